"""Release one assignment: record its answers, check its files, and write them.

This imports neither numpy nor pytest, so that they load while the zygote starts up.
"""

from __future__ import annotations

import contextlib
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from autograder.authoring.folder import student_files
from autograder.authoring.layout import require_layout
from autograder.authoring.leaks import find_leaks, solution_bodies
from autograder.checks.opening import open_grader
from autograder.course import filenames
from autograder.course.assignment import Assignment, files_in
from autograder.errors import CourseError, UserError
from autograder.files.archives import read_zip, zip_bytes
from autograder.source.program import Cell

if TYPE_CHECKING:
    from autograder.checks.grader import Grader


@contextlib.contextmanager
def recorded(assignment: Assignment) -> Iterator[Grader]:
    """Check the assignment's files, and give a grader that has recorded the reference's answers.

    It runs only the course's own code, and so is not confined.
    """
    require_layout(assignment)
    _ = assignment.written  # Reading the model answers and rubrics checks them.
    with open_grader(assignment) as grader:
        yield grader


def checked_files(grader: Grader, extra: dict[str, bytes] | None = None) -> dict[str, bytes]:
    """The files of the student's folder, once they are known to hold no solution."""
    _require_notebook_to_pass(grader)
    files = student_files(grader.assignment, grader.recording, extra)
    # The recording is compressed, so search its only text of the author's, the advice, instead.
    advice = "\n".join(mistake.advice for mistake in grader.recording.public().mistakes)
    require_no_solution(grader.assignment, files | {filenames.RECORDING: advice.encode()})
    return files


def _require_notebook_to_pass(grader: Grader) -> None:
    """Refuse a reference notebook that would lose marks if a student handed it in.

    Answers are recorded without its demos, which a student's notebook does have.
    """
    notebook = grader.assignment.notebook
    if notebook is None:
        return
    cells = [Cell(cell.source, cell.number) for cell in notebook.authors_cells if cell.is_code]
    result = grader.grade(replace(grader.programs.reference_program(), cells=tuple(cells)))
    for question in grader.assignment.questions:
        for _, failure in result.failures(question):
            raise CourseError(
                f"{notebook.origin.path} fails its own question {question} when it is graded as a "
                f"student's notebook: {failure.reason}\nA line that prints or plots may change the "
                "answer, as by a random draw. Do that in a statement of its own."
            )


def require_no_solution(assignment: Assignment, files: dict[str, bytes]) -> None:
    """Refuse files that hold a solution of any assignment of the course."""
    # The runtime is the same for every course, so any likeness to a solution is chance.
    runtime = f"{filenames.RUNTIME}/"
    authors_files = {name: data for name, data in files.items() if not name.startswith(runtime)}
    leaks = find_leaks(authors_files, solution_bodies(assignment.course))
    if leaks:
        raise CourseError("\n".join(leaks))


def write_release(name: str, files: dict[str, bytes], out: Path) -> None:
    """Write `files` as the folder `out/NAME`, and as a zip of that folder beside it."""
    folder = out / name
    zip_file = out / filenames.release_zip(name)
    _require_replaceable(folder, zip_file, files)
    shutil.rmtree(folder, ignore_errors=True)
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    zip_file.write_bytes(zip_bytes({f"{name}/{path}": data for path, data in files.items()}))


def write_staff_file(name: str, data: bytes, out: Path) -> Path:
    """Write a file that holds solutions into a private folder of `out`, and return its path."""
    folder = out / filenames.STAFF_OUTPUT
    folder.mkdir(exist_ok=True)
    folder.chmod(0o700)
    (folder / name).write_bytes(data)
    return folder / name


def _require_replaceable(folder: Path, earlier_zip: Path, new_files: dict[str, bytes]) -> None:
    """Refuse to replace a folder that holds anything but an untouched release."""
    present = files_in(folder)
    untouched = dict(new_files)
    if filenames.RECORDING in present and zipfile.is_zipfile(earlier_zip):
        for path, data in read_zip(earlier_zip).items():
            untouched[path.removeprefix(f"{folder.name}/")] = data

    work = []
    for name, file in present.items():
        is_figure = name.startswith(f"{filenames.FIGURES}/")
        if not is_figure and file.read_bytes() != untouched.get(name):
            work.append(name)
    # `files_in` passes over hidden folders.
    work += [name for name in (".git", ".venv") if (folder / name).exists()]
    if work:
        raise UserError(
            f"{folder} holds work that a release would overwrite: {', '.join(work[:5])}. "
            "Move or delete the folder, or give another --out."
        )
