"""Verify one assignment: gather every fault and warning about it."""

from __future__ import annotations

from typing import NamedTuple

from autograder.authoring.build import checked_files, recorded
from autograder.authoring.mutation import try_mutants
from autograder.authoring.soundness import find_faults, find_warnings
from autograder.checks.grader import Grader
from autograder.course.assignment import Assignment
from autograder.errors import CourseError
from autograder.reports.amounts import count


class Verification(NamedTuple):
    """What `verify` found. The assignment is sound if there are no faults."""

    name: str
    faults: list[str]
    warnings: list[str]
    # Such as "3 questions, 6 checks, 2 mistakes, 1 alternative".
    summary: str = ""
    # The edits to the reference that no check noticed.
    survivors: tuple[str, ...] = ()


def verify(assignment: Assignment, mutate: bool = False) -> Verification:
    """Find every fault of an assignment. With `mutate`, also try small edits to its reference."""
    faults: list[str] = []
    survivors: list[str] = []
    try:
        with recorded(assignment) as grader:
            faults.extend(find_faults(grader))
            checked_files(grader)
            summary = _summary(grader)
            warnings = list(find_warnings(grader))
            if mutate:
                total, survivors, lookalikes = try_mutants(grader)
                warnings += lookalikes
                summary += f"; {total - len(survivors)} of {count(total, 'mutant')} caught"
    except CourseError as error:
        return Verification(assignment.name, [*faults, str(error)], [])
    return Verification(assignment.name, faults, warnings, summary, tuple(survivors))


def _summary(grader: Grader) -> str:
    counts = [
        count(len(grader.assignment.config.questions), "question"),
        count(len(grader.checks), "check"),
        count(len(grader.recording.mistakes), "mistake"),
        count(len(grader.assignment.variants("alternatives")), "alternative"),
    ]
    return ", ".join(counts)
