"""The data that flows through the package: submission → program → result → grade."""

from __future__ import annotations

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace


class UserError(Exception):
    """Something that the person at the keyboard can mend. Shown without a traceback."""


class CourseError(UserError):
    """A fault in an assignment, its checks or its solution. Never the student's."""


class Ungradable(UserError):
    """A submission that holds nothing to run. The message is the reason."""


class Cell(Struct, frozen=True):
    """A notebook's code cell, counted from 1, or a whole `.py` file as number 0."""

    source: str
    number: int = 0


class Program(Struct, frozen=True):
    """One implementation of an assignment, ready to be sent to a worker."""

    file: str
    cells: tuple[Cell, ...]
    # The student's other Python files, by the name that imports them.
    modules: dict[str, str] = {}
    # Their data files, by POSIX path relative to the answer file.
    files: dict[str, bytes] = {}
    # For student and staff alike, such as why this file was taken and not another.
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, file: str, source: str) -> Program:
        return cls(file, (Cell(source),))


Kind = Literal[
    "wrong",  # an answer that disagrees with the reference's, or lacks a property
    "raised",
    "not_started",
    "missing",  # not defined, or its definition did not load
    "forbidden",
    "timeout",
    "memory",
    "crashed",
    "too_large",
    "course",  # a fault in the check itself
]

# All that a student learns of a hidden failure. No word of it comes from their code.
HIDDEN_REASONS: dict[Kind, str] = {
    "wrong": "The answer is not right.",
    "raised": "Your code raised an exception.",
    "not_started": "Not started.",
    "missing": "It is not defined, or its definition did not load.",
    "forbidden": "Your code uses something that this question does not allow.",
    "timeout": "Your code ran past the time limit.",
    "memory": "Your code ran past the memory limit.",
    "crashed": "Your code ended or broke the process that ran it.",
    "too_large": "Your code made something too large.",
    "course": "This check has a fault of its own, which is not yours. Staff have been told.",
}


class Failure(Struct, frozen=True, omit_defaults=True):
    """Why a check failed. All fields are plain text of bounded length."""

    kind: Kind
    reason: str
    call: str = ""
    expected: str = ""
    actual: str = ""
    # What the difference looks like: "transposed", "twice too large".
    clues: tuple[str, ...] = ()
    # The student's own frames, innermost last.
    where: str = ""
    printed: str = ""
    # Equal for equal wrong answers to this check, so that a report can group them.
    fingerprint: str = ""
    # Bytes of arguments, so that the smallest failing case can be shown first.
    size: int = 0


class Outcome(Struct, frozen=True, omit_defaults=True):
    """How one check went. Points are not part of it: they are applied on reading."""

    # "public::test_ridge_small[0.5]". The id of a hidden check can hold its inputs.
    check: str
    question: str
    sentence: str
    hidden: bool = False
    weight: float = 1.0
    failure: Failure | None = None

    @property
    def passed(self) -> bool:
        return self.failure is None


class Diagnosis(Struct, frozen=True):
    """A named mistake that gives the same answers as the student's code."""

    mistake: str
    advice: str


class Result(Struct, frozen=True, omit_defaults=True):
    """One pass of an assignment's checks over one program. The dicts are keyed by question."""

    outcomes: tuple[Outcome, ...] = ()
    diagnoses: dict[str, Diagnosis] = {}
    # The failing helpers that were replaced by the reference's, where that won checks back.
    carried: dict[str, tuple[str, ...]] = {}
    # The failing helpers that stand in the way, when there is no reference to replace them.
    blocked: dict[str, tuple[str, ...]] = {}
    # The file that was run, and remarks that are safe to show to its author.
    file: str = ""
    notes: tuple[str, ...] = ()

    def of(self, question: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.question == question]

    def share(self, question: str) -> float:
        """The part of a question's points that was earned, from 0 to 1."""
        outcomes = self.of(question)
        earned = sum(outcome.weight for outcome in outcomes if outcome.passed)
        return earned / sum(outcome.weight for outcome in outcomes) if earned else 0.0

    def failures(self, question: str) -> list[tuple[Outcome, Failure]]:
        """A question's failed checks: public before hidden, and the smallest case first."""
        failed = [(outcome, outcome.failure) for outcome in self.of(question) if outcome.failure]
        return sorted(failed, key=lambda pair: (pair[0].hidden, pair[1].size))

    def state(self, question: str) -> Literal["passed", "failed", "not started", "blocked"]:
        kinds = {failure.kind for _, failure in self.failures(question)}
        if self.of(question) and not kinds:
            return "passed"
        if question in self.blocked:
            return "blocked"
        return "not started" if kinds == {"not_started"} else "failed"

    def for_student(self) -> Result:
        """This result without hidden inputs, hidden answers or details of the course's faults.

        Everything that a student receives is rendered from this copy.
        """
        return replace(self, outcomes=tuple(map(_redact, self.outcomes)))


def _redact(outcome: Outcome) -> Outcome:
    failure = outcome.failure
    if failure and (outcome.hidden or failure.kind == "course"):
        failure = Failure(failure.kind, HIDDEN_REASONS[failure.kind])
    return replace(outcome, check="hidden" if outcome.hidden else outcome.check, failure=failure)


class Student(Struct, frozen=True, omit_defaults=True):
    """A person, by whatever the download and the roster say of them. Ids are text."""

    name: str = ""
    # The institution's number: Canvas's SIS User ID, Brightspace's OrgDefinedId.
    sid: str = ""
    login: str = ""
    email: str = ""
    # Canvas's ID, Moodle's participant number, or the number on a Brightspace folder.
    lms_id: str = ""


class Packed(Struct, frozen=True, array_like=True):
    """Where a file lies in a zip, so that reading it needs no look at the zip's directory."""

    offset: int
    packed_size: int
    size: int
    crc: int
    method: int
    encrypted: bool = False
    link: bool = False


class Upload(Struct, frozen=True, array_like=True):
    """A file or folder that was handed in. `name` is its POSIX path within the submission."""

    name: str
    # The file or folder on disk, or the zip that it is `packed` in.
    path: str
    packed: Packed | None = None


class Submission(Struct, frozen=True, omit_defaults=True):
    """What one student or group handed in. It says where the files are, and holds none."""

    # Unique in its class, and the same in every download. Any text: not safe as a path.
    id: str
    name: str = ""
    # One student, or each member of a group.
    students: tuple[Student, ...] = ()
    uploads: tuple[Upload, ...] = ()
    # Naive where the LMS gives no time zone, and None where it gives no time.
    submitted: datetime | None = None
    # The LMS's own verdict, where it gives that and no time. Both None: unknown.
    late: bool | None = None
    # Why there is nothing to grade, if that is known before any file is read.
    problem: str = ""
    # Nothing was handed in. `problem` says so too.
    missing: bool = False
    # The attempts that are not graded. A written answer may have come with one.
    others: tuple[Submission, ...] = ()
    # For staff: they can name other students.
    notes: tuple[str, ...] = ()


Status = Literal["graded", "pending", "ungradable", "missing"]


class Mark(Struct, frozen=True, array_like=True):
    """One question's score, which is None while it waits for staff."""

    score: float | None
    points: float
    by_staff: bool = False

    @property
    def full(self) -> bool:
        return self.score is not None and self.score >= round(self.points, 4)


class Grade(Struct, frozen=True, omit_defaults=True):
    """A result with the points, the late policy and what staff entered applied to it."""

    status: Status
    marks: dict[str, Mark]
    # What is earned already, less the penalty, and what the total still waits for.
    so_far: float
    waiting: tuple[str, ...] = ()
    # Work can be known to be late with no way to tell by how much: then `days_late` is None.
    late: bool = False
    days_late: int | None = None
    penalty: float = 0.0
    total_by_staff: bool = False
    # Why nothing was run.
    reason: str = ""
    comment: str = ""

    @property
    def total(self) -> float | None:
        return None if self.waiting else self.so_far

    @property
    def by_staff(self) -> bool:
        return self.total_by_staff or any(mark.by_staff for mark in self.marks.values())

    @property
    def maximum(self) -> float:
        return round(sum(mark.points for mark in self.marks.values()), 4)
