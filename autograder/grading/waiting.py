"""Say what a folder's pending grades wait for, and what staff should do next."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from autograder.gradebook.grades import Grade
from autograder.gradebook.store import finished_gradebook
from autograder.grading.refresh import Say, require_class
from autograder.grading.stored import StoredResults
from autograder.reports.overview import reasons_for_a_person
from autograder.reports.pending import HOW_TO_CLEAR
from autograder.results import FailureKind, Result, pending_kinds

_NEXT_STEPS: dict[FailureKind, str] = {
    "course": "{question} met a fault in the course. Mend it, and run `grade` again.",
    "machine": "The machine had trouble. Run `grade` again.",
    "undecided": "Enter a score for {question}, in marks.csv or with `autograder mark`.",
}


def pending_by_reason(folder: Path, say: Say) -> dict[str, list[str]]:
    """Map each reason for which a grade is pending to the ids of those whom it holds up."""
    ids = defaultdict(list)
    with finished_gradebook(folder, say) as (book, record):
        pending = [entry for entry in record.entries if entry.grade.waiting]
        if record.revision is None:
            for entry in pending:
                waiting = ", ".join(entry.grade.waiting)
                ids[f"Waiting for {waiting}. Run `grade` to see why."].append(entry.id)
            return ids
        graded = require_class(folder)
        stored = StoredResults(folder, graded.config, book)
        work = {member.id: member.work for member in graded.members}
        for entry in pending:
            for reason in _reasons(entry.grade, stored.result(work[entry.id]).result):
                ids[reason].append(entry.id)
    return ids


def _reasons(grade: Grade, result: Result) -> list[str]:
    """List what holds up one grade, in the words of `grade`, and the steps that would settle it."""
    reasons = []
    for reason, question in reasons_for_a_person(grade, result).items():
        if not question or question in grade.waiting:
            reasons.append(reason)
    if grade.doubts:
        reasons.append(HOW_TO_CLEAR)
    for question in grade.waiting:
        for kind in pending_kinds(result.of(question)):
            reasons.append(_NEXT_STEPS[kind].format(question=question))
    return list(dict.fromkeys(reasons))
