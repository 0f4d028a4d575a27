"""The commands that a student runs in their own folder. Staff's `cli/` builds on this group.

Each command imports what is heavy only when it runs, so that the others start fast.
"""

from __future__ import annotations

import atexit
import contextlib
import gc
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from autograder import __version__
from autograder.course import filenames
from autograder.errors import UserError
from autograder.files.streams import allow_any_character
from autograder.results import Result
from autograder.student.explaining import explained
from autograder.student.startup import long_lived_objects
from autograder.student.terminal import (
    COMMAND,
    blocked_advice,
    check_report,
    offers_locate,
    packed_report,
    shown_state,
    written_report,
)

if TYPE_CHECKING:
    from autograder.checks.grader import Grader
    from autograder.student.workspace import Workspace


class Commands(click.Group):
    """A group of commands that shows an error of the user's making without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one.
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands)
@click.version_option(__version__)
def student_commands() -> None:
    """Check your answers, get help with them, hand them in, and take a corrected release."""


def main() -> None:
    """Run the student's command that the command line names."""
    run(student_commands)


def run(commands: click.Group) -> None:
    """Set the process up, and hand the command line to `commands`."""
    # Checks are small, and starting BLAS's threads takes longer than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    allow_any_character()
    # Or Python would search every library's objects for garbage, on its way out.
    atexit.register(gc.freeze)
    commands()


@student_commands.command()
@click.argument("question", required=False)
@click.option("--watch", is_flag=True, help="Check again whenever you save.")
@click.option("--pdb", is_flag=True, help="Stop in your own code at the smallest failing case.")
def check(question: str | None, watch: bool, pdb: bool) -> None:
    """Run the public checks on your answers, or on one QUESTION."""
    workspace = _find_workspace()
    questions = workspace.chosen_questions(question)
    if not questions:
        _report_written(workspace, question)
        return
    with _open_grader(workspace) as grader:
        if watch:
            _check_on_every_save(workspace, grader, question)
            return
        result = _check_and_report(workspace, grader, question)
        if pdb:
            _debug_first_failure(workspace, grader, result, questions)
    if any(result.failures(name) for name in questions):
        sys.exit(1)


@student_commands.command()
@click.argument("question", required=False)
def hint(question: str | None) -> None:
    """Give the next hint for QUESTION, or for the first question that does not pass."""
    from autograder.student.hints import reveal_next_hint

    workspace = _find_workspace()
    if question:
        workspace.require_question(question)
    else:
        question = _first_failing_question(workspace)
    if question is None:
        click.echo("Every public check passes. For a question's hints, give its name.")
        return
    hints = workspace.assignment.config.questions[question].hints
    if not hints:
        click.echo(f"{question} has no hints.")
    revealed = reveal_next_hint(workspace.folder, question, hints) if hints else ()
    for number, text in enumerate(revealed, start=1):
        click.echo(f"{question}, hint {number} of {len(hints)}: {text}")
    has_code = question not in (*workspace.written_questions, *workspace.recording.variables)
    if has_code and len(revealed) == len(hints):
        _suggest_next_step(workspace, question)


def _suggest_next_step(workspace: Workspace, question: str) -> None:
    """After the last hint, name what blocks the question, or else offer `locate` if it can help."""
    try:
        with _open_grader(workspace) as grader:
            result = grader.grade(workspace.program(), grader.with_helpers([question]))
    except UserError:
        return  # A hint needs no work that can be run, and `check` says what is wrong with it.
    blockers = result.blocked.get(question)
    if blockers:
        click.echo(f"{blocked_advice(question, blockers)} Run: {COMMAND} check {blockers[0]}")
    elif offers_locate(workspace.assignment.config, result, question):
        click.echo(f"To look for a wrong line in your code, run: {COMMAND} locate {question}")


@student_commands.command()
@click.argument("question")
def locate(question: str) -> None:
    """Look for the line that makes QUESTION fail. Your files are not changed."""
    started = time.monotonic()
    workspace = _find_workspace()
    workspace.require_question(question)
    workspace.require_locate()
    with _open_grader(workspace) as grader:
        from autograder.student.locating import locate as locating

        finding = locating.locate(grader, workspace.program(), question, started=started)
    click.echo(finding.text)
    if finding.place is None:
        sys.exit(1)


@student_commands.command()
def pack() -> None:
    """Make the zip to hand in."""
    from autograder.student.packing import pack_work

    click.echo(packed_report(pack_work(_find_workspace())))


@student_commands.command()
@click.argument("release", metavar="ZIP", type=click.Path(exists=True, path_type=Path))
def update(release: Path) -> None:
    """Take a corrected release, and keep your answers."""
    from autograder.student.updating.folder import update_folder

    click.echo(update_folder(_find_workspace(), release))


def _find_workspace() -> Workspace:
    with long_lived_objects():
        from autograder.student.workspace import Workspace

    return Workspace.find(Path.cwd())


@contextlib.contextmanager
def _open_grader(workspace: Workspace) -> Iterator[Grader]:
    with contextlib.ExitStack() as stack:
        with long_lived_objects():
            from autograder.checks.opening import open_grader

            grader = stack.enter_context(open_grader(workspace.assignment, workspace.recording))
        yield grader


def _first_failing_question(workspace: Workspace) -> str | None:
    """Run the checks, and return the first question that does not pass them."""
    with _open_grader(workspace) as grader:
        result = grader.grade(workspace.program())
    for question in workspace.assignment.questions:
        if result.failures(question):
            return question
    return None


def _check_and_report(workspace: Workspace, grader: Grader, question: str | None) -> Result:
    """Run the checks of `question`, or of all, on the saved work, and print what they find."""
    questions = workspace.chosen_questions(question)
    program = workspace.program()
    result = grader.grade(program, grader.with_helpers(questions))
    result = explained(workspace, grader, program, result, questions)
    config = workspace.assignment.config
    click.echo(check_report(config, result, grader.recording.weights, questions))
    _report_written(workspace, question)
    return result


def _report_written(workspace: Workspace, question: str | None) -> None:
    """Say whether the written questions have answers, or `question` if it is one of them."""
    place = f"{filenames.ANSWERS} or the notebook"
    report = written_report(workspace.written_states(question), place)
    if report:
        click.echo(report)


def _check_on_every_save(workspace: Workspace, grader: Grader, question: str | None) -> None:
    """Check now, and again whenever a module or notebook is saved, until Ctrl-C."""
    import watchfiles

    rounds = watchfiles.watch(
        workspace.folder,
        watch_filter=watchfiles.PythonFilter(extra_extensions=[".ipynb", ".md"]),
        step=10,
        rust_timeout=20,
        yield_on_timeout=True,
    )
    with contextlib.suppress(KeyboardInterrupt):
        # The first, empty round starts the watcher, so a save during the first check is seen.
        for number, changes in enumerate(rounds):
            if number > 0 and not changes:
                continue
            click.clear()
            try:
                _check_and_report(workspace, grader, question)
            except UserError as error:
                click.echo(error)
            click.echo("\nWatching for changes. Ctrl-C stops.")


def _debug_first_failure(
    workspace: Workspace, grader: Grader, result: Result, questions: list[str]
) -> None:
    """Start pdb on the smallest failing check of the first question that fails."""
    from autograder.checks.debugger import debug

    unpassed = [question for question in questions if result.failures(question)]
    if not unpassed:
        return
    # A question in any other state has less to show than one with a bug of its own.
    failed = [question for question in unpassed if shown_state(result, question) == "failed"]
    question = failed[0] if failed else unpassed[0]
    smallest, _ = result.failures(question)[0]
    checks_by_id = {check.id: check for check in grader.checks}
    click.echo(f"\nStopping in {question}. `n` runs a line, `p NAME` prints, `q` quits.")
    debug(grader, workspace.program(), checks_by_id[smallest.check])
