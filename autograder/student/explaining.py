"""Add to a result what only the student's own machine takes the time to find out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from autograder.results import Result
from autograder.student.shadowing import library_names_in

if TYPE_CHECKING:
    from autograder.checks.grader import Grader
    from autograder.source.program import Cell, Program
    from autograder.student.workspace import Workspace


def explained(
    workspace: Workspace,
    grader: Grader,
    program: Program,
    result: Result,
    questions: list[str],
    history: Sequence[Cell] = (),
) -> Result:
    """Add what the failing calls do when they are watched, and why an answer did not count.

    In a notebook, `history` has the cells that were run.
    """
    result = replace(result, notes=(*result.notes, *_notes_on_file_names(workspace)))
    if not any(result.failures(question) for question in questions):
        return result
    # Imported only now, so that a passing check does not wait for them.
    from autograder.student.locating.watching import with_observations
    from autograder.student.oversights import explain_unanswered

    result = with_observations(grader, program, result, questions)
    return explain_unanswered(result, workspace.release, workspace.files, history)


def _notes_on_file_names(workspace: Workspace) -> list[str]:
    """Name each script of the student's that Python would import in place of a library.

    `python -m pytest` and `python experiment.py` fail on it before any code of ours can say why.
    """
    notes = []
    for name in sorted(library_names_in(str(workspace.folder))):
        file = f"{name}.py"
        if (workspace.folder / file).is_file() and file not in workspace.recording.released:
            notes.append(
                f"Rename your file {file}. Python takes it for the library {name}, which can "
                "break `python -m pytest`, the experiment and the notebook."
            )
    return notes
