"""The commands for writing and releasing assignments."""

from __future__ import annotations

import os
import sys
import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from autograder.cli.options import course_option
from autograder.course import filenames
from autograder.course.assignment import Assignment, Course

if TYPE_CHECKING:
    from autograder.authoring.verification import Verification

T = TypeVar("T")
names_argument = click.argument("names", nargs=-1, metavar="[NAME]...")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a course in DIR, with one small working assignment."""
    from autograder.authoring.scaffold import STARTER, new_course

    new_course(folder)
    click.echo(f"Made a course in {folder}, with the assignment {STARTER}. In that folder, try:")
    click.echo(f"  autograder verify\n  autograder release {STARTER} --out out")


@click.command()
@click.argument("name")
@course_option
def new(name: str, course: Path) -> None:
    """Add an assignment that already verifies."""
    from autograder.authoring.scaffold import new_assignment

    assignment = new_assignment(Course.find(course), name)
    assert assignment.solution
    click.echo(f"Made {name}, a working example. Replace these files with your own:")
    files = {
        assignment.folder / filenames.CONFIG: "the questions and their points",
        assignment.folder / filenames.HANDOUT: "the handout",
        assignment.folder / filenames.PUBLIC_CHECKS: "the public checks",
        assignment.solution / assignment.module_file: "your solution",
        assignment.solution / filenames.HIDDEN_CHECKS: "the hidden checks (or delete it)",
        assignment.solution / filenames.MISTAKES: "wrong answers, with advice (or delete it)",
        assignment.solution / filenames.ALTERNATIVES: "other right answers (or delete it)",
    }
    width = max(len(_shown(path)) for path in files)
    for path, purpose in files.items():
        click.echo(f"  {_shown(path):<{width}}  {purpose}")


def _shown(path: Path) -> str:
    """Give a path from the working directory, if it lies under that."""
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


@click.command("list")
@course_option
def list_assignments(course: Path) -> None:
    """List the course's assignments."""
    from autograder.reports.amounts import count

    assignments = Course.find(course).assignments()
    width = max((len(assignment.name) for assignment in assignments), default=0)
    for assignment in assignments:
        config = assignment.config
        points = sum(question.points for question in config.questions.values())
        questions = count(len(config.questions), "question")
        size = f"{questions:>12}  {count(points, 'point'):>10}"
        click.echo(f"{assignment.name:<{width}}  {size}  {config.title}")


@click.command()
@names_argument
@course_option
def stubs(names: tuple[str, ...], course: Path) -> None:
    """Write the stubs in assignments/ afresh from the solutions."""
    from autograder.authoring.scaffold import write_stubs

    for assignment in Course.find(course).assignments(names):
        for path in write_stubs(assignment):
            click.echo(_shown(path))


@click.command()
@names_argument
@click.option("--mutate", is_flag=True, help="List small edits to the solution that go unnoticed.")
@course_option
def verify(names: tuple[str, ...], mutate: bool, course: Path) -> None:
    """Prove that assignments are sound. Exits 0 only if they all are."""
    from autograder.authoring import verification

    all_sound = True
    work = partial(verification.verify, mutate=mutate)
    for verdict in _for_each_assignment(work, course, names):
        _print_verdict(verdict)
        if verdict.faults:
            all_sound = False
    if not all_sound:
        sys.exit(1)


def _print_verdict(verdict: Verification) -> None:
    """Print whether an assignment is sound, and then each finding."""
    state = click.style("FAULTY", fg="red") if verdict.faults else click.style("sound", fg="green")
    summary = f" ({verdict.summary})" if verdict.summary else ""
    click.echo(f"{verdict.name}: {state}{summary}")
    findings = {"error": verdict.faults, "warning": verdict.warnings, "survived": verdict.survivors}
    for label, messages in findings.items():
        for message in messages:
            hanging = textwrap.indent(message, "    ").lstrip()
            click.echo(f"  {label}: {hanging}")


@click.command()
@names_argument
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each assignment's folder and zip in DIR.",
)
@click.option("--gradescope", is_flag=True, help="Also build the staff's zip for Gradescope.")
@click.option("--otter", is_flag=True, help="Also write otter's tests/ and autograder zip.")
@click.option("--solved", is_flag=True, help="Also write a solved notebook, for staff.")
@course_option
def release(
    names: tuple[str, ...], out: Path, gradescope: bool, otter: bool, solved: bool, course: Path
) -> None:
    """Build the students' folder and zip for each assignment."""
    work = partial(_release, out=out, gradescope=gradescope, otter=otter, solved=solved)
    for lines in _for_each_assignment(work, course, names):
        click.echo("\n".join(lines))


def _release(
    assignment: Assignment, out: Path, gradescope: bool, otter: bool, solved: bool
) -> list[str]:
    """Release one assignment, and return the lines to print. Nothing is written if it is faulty."""
    from autograder.authoring import build

    name = assignment.name
    staff_files = {}
    with build.recorded(assignment) as grader:
        if otter:
            from autograder.integrations.otter.export import autograder_zip, student_tests

            files = build.checked_files(grader, student_tests(grader))
            staff_files[f"{name}-otter.zip"] = autograder_zip(grader, files[filenames.REQUIREMENTS])
        else:
            files = build.checked_files(grader)
    if gradescope:
        from autograder.integrations.gradescope.bundle import bundle, settings_needed

        staff_files[f"{name}-gradescope.zip"] = bundle(assignment, grader.recording)
    if solved:
        from autograder.authoring.notebook import solved_notebook

        staff_files[f"{name}-solved.ipynb"] = solved_notebook(assignment)

    build.write_release(name, files, out)
    lines = [f"{name}: for students, {out / name} and {out / filenames.release_zip(name)}"]
    for file, data in staff_files.items():
        path = build.write_staff_file(file, data, out)
        lines.append(f"{name}: for staff only, {path}")
    if gradescope:
        lines.append(f"  On Gradescope, set {settings_needed(assignment)}.")
    return lines


def _for_each_assignment(
    work: Callable[[Assignment], T], course: Path, names: tuple[str, ...]
) -> Iterator[T]:
    """Do `work` for the named assignments, or for all, on every core."""
    assignments = Course.find(course).assignments(names)
    if not assignments:
        raise click.ClickException("This course has no assignments. Add one with `autograder new`.")
    if len(assignments) == 1:
        yield work(assignments[0])
        return
    from concurrent.futures import ProcessPoolExecutor

    processes = min(len(assignments), os.cpu_count() or 1)
    with ProcessPoolExecutor(processes) as pool:
        yield from pool.map(work, assignments)
