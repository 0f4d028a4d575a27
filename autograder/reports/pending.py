"""Why a grade is pending, and what to do about it, in words."""

from __future__ import annotations

from autograder.results import FailureKind

# What staff read.
CAUSES: dict[FailureKind, str] = {
    "course": "a fault in the course",
    "machine": "the machine had trouble: grade again",
    "undecided": "the checks cannot tell: a person must mark it",
}
# What the student reads.
WAITING_FOR: dict[FailureKind, str] = {
    "course": "Waiting for staff to fix a fault in the course.",
    "machine": "Waiting for staff to grade again, as the machine had trouble.",
    "undecided": "Waiting for staff, as the checks cannot tell: a person must mark it.",
}
LATE_BY_UNKNOWN = (
    "Late, but the download does not say by how much. Give `grade` the times with --times FILE, "
    "or enter days_late in marks.csv or in `autograder mark`."
)
# What staff read beside the doubts of a grade.
HOW_TO_CLEAR = (
    "To clear a doubt, correct the student's marks in marks.csv if they need it, "
    "type yes under confirm in their row, and grade or export again."
)
