"""What the checks found: outcomes and failures, with no points applied."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

FailureKind = Literal[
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
    "machine",  # the machine gave out, as when its disk is full or it killed the process
    "undecided",  # the checks cannot tell whether the answer is right, so a person must
]
# A failure of one of these kinds is never the student's. Its question waits for staff.
PENDING_KINDS: tuple[FailureKind, ...] = ("course", "machine", "undecided")

# All that a student learns of a hidden failure. No word of it comes from their code.
HIDDEN_REASONS: dict[FailureKind, str] = {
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
    "machine": "The grading machine had trouble, which is not your fault. Staff have been told.",
    "undecided": "The checks cannot tell whether this is right, so staff will look at it.",
}


# "answered" is for a variable or choice that only grading compares with the reference's.
State = Literal["passed", "answered", "failed", "not started", "blocked"]


# Among cases with no more numbers than this, the author's order stands. The one that can be
# followed by hand comes first there, and the smallest is often an extreme one.
SMALL_CASE = 30


class Failure(Struct, frozen=True, omit_defaults=True):
    """Why a check failed. All fields are plain text of bounded length."""

    kind: FailureKind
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
    # How many numbers the arguments hold, so that the smallest failing case can be shown first.
    size: int = 0


class Score(Struct, frozen=True):
    """A measure of quality that a check gave to `score`, such as an accuracy."""

    name: str
    # Rounded, since students are told it. None if the answer gave no finite number.
    value: float | None
    # The values that earn nothing and everything. Lower is better if `full` is below `zero`.
    zero: float
    full: float
    leaderboard: bool = False


class Outcome(Struct, frozen=True, omit_defaults=True):
    """How one check went. Points are not part of it: they are applied on reading."""

    # "public::test_ridge_small[0.5]". The id of a hidden check can hold its inputs.
    check: str
    question: str
    sentence: str
    hidden: bool = False
    weight: float = 1.0
    failure: Failure | None = None
    # The share of its weight that a failed check still earns, from 0 to 1.
    partial_credit: float = 0.0
    score: Score | None = None
    # It says only whether there is an answer of the right form, and has no weight.
    form_only: bool = False

    @property
    def passed(self) -> bool:
        return self.failure is None

    @property
    def pending(self) -> bool:
        """Whether it failed for a reason that is not the student's."""
        return self.failure is not None and self.failure.kind in PENDING_KINDS

    @property
    def earned(self) -> float:
        """The part of its weight that it earned."""
        return self.weight if self.passed else self.weight * self.partial_credit


class Diagnosis(Struct, frozen=True):
    """A named mistake that gives the same answers as the student's code."""

    mistake: str
    advice: str


class Result(Struct, frozen=True, omit_defaults=True, dict=True):
    """What the checks found in one program, after any retries. The dicts are keyed by question."""

    outcomes: tuple[Outcome, ...] = ()
    diagnoses: dict[str, Diagnosis] = {}
    # The helpers that were replaced by the reference's, where that won checks back. One may have
    # passed its own checks.
    carried: dict[str, tuple[str, ...]] = {}
    # The failing helpers that stand in the way, when there is no reference to replace them.
    blocked: dict[str, tuple[str, ...]] = {}
    # The file that was run, and remarks that are safe to show to its author.
    file: str = ""
    notes: tuple[str, ...] = ()

    def of(self, question: str) -> list[Outcome]:
        return list(self._by_question.get(question, ()))

    @cached_property
    def _by_question(self) -> dict[str, list[Outcome]]:
        """The outcomes, sorted once, since scores and pages ask for each question's many times."""
        by_question: dict[str, list[Outcome]] = {}
        for outcome in self.outcomes:
            by_question.setdefault(outcome.question, []).append(outcome)
        return by_question

    def scores(self) -> list[Score]:
        return [outcome.score for outcome in self.outcomes if outcome.score]

    def share(self, question: str) -> float:
        """The part of a question's points that was earned, from 0 to 1."""
        outcomes = self.of(question)
        earned = sum(outcome.earned for outcome in outcomes)
        return earned / sum(outcome.weight for outcome in outcomes) if earned else 0.0

    def failures(self, question: str) -> list[tuple[Outcome, Failure]]:
        """A question's failed checks: public before hidden, and the smallest case first."""
        failed = [(outcome, outcome.failure) for outcome in self.of(question) if outcome.failure]
        return sorted(failed, key=lambda pair: (pair[0].hidden, max(pair[1].size, SMALL_CASE)))

    def state(self, question: str) -> State:
        """Say in a word how a question stands."""
        outcomes = self.of(question)
        kinds = {outcome.failure.kind for outcome in outcomes if outcome.failure}
        if outcomes and not kinds:
            is_unjudged = all(outcome.form_only for outcome in outcomes)
            return "answered" if is_unjudged else "passed"
        if question in self.blocked:
            return "blocked"
        return "not started" if kinds == {"not_started"} else "failed"

    def for_student(self) -> Result:
        """This result without hidden inputs, hidden answers or details of the course's faults.

        Everything that a student receives is rendered from this copy.
        """
        return replace(self, outcomes=tuple(map(_redact, self.outcomes)))


def pending_kinds(outcomes: Iterable[Outcome]) -> list[FailureKind]:
    """List the pending kinds of failure that occur among `outcomes`, each once."""
    found = {outcome.failure.kind for outcome in outcomes if outcome.failure}
    return [kind for kind in PENDING_KINDS if kind in found]


def score_text(score: Score) -> str:
    """Say what a score is, and what it would have to be."""
    value = "not a number" if score.value is None else f"{score.value:g}"
    scale = f"Marks begin at {score.zero:g}, and are full at {score.full:g}."
    return f"Your {score.name} is {value}. {scale}"


def _redact(outcome: Outcome) -> Outcome:
    failure = outcome.failure
    if failure and (outcome.hidden or outcome.pending):
        failure = Failure(failure.kind, HIDDEN_REASONS[failure.kind])
    if failure and failure.kind == "wrong" and outcome.hidden and outcome.score:
        failure = replace(failure, reason=score_text(outcome.score))
    return replace(outcome, check="hidden" if outcome.hidden else outcome.check, failure=failure)
