"""Turn what the checks found into a grade. This reads no file or clock, and runs no code."""

from __future__ import annotations

from datetime import datetime

from msgspec import Struct

from autograder.course.config import Config, Question
from autograder.course.policy import Policy
from autograder.gradebook.grades import DIGITS, LATE_PENALTY, STAFF_CHECK, Grade, Mark, Status
from autograder.results import Outcome, Result, pending_kinds


class SubmissionResult(Struct, frozen=True, omit_defaults=True):
    """What came of one submission: the checks' result, or the reason why there is none."""

    result: Result = Result()
    # "graded" if the checks were run, and otherwise "ungradable" or "missing".
    status: Status = "graded"
    reason: str = ""

    @property
    def met_machine_trouble(self) -> bool:
        """Whether any check failed because the machine did."""
        return "machine" in pending_kinds(self.result.outcomes)


class Adjustment(Struct, frozen=True, omit_defaults=True):
    """What staff entered for one student. It wins over anything worked out."""

    # By question.
    scores: dict[str, float] = {}
    total: float | None = None
    extension_days: float = 0.0
    days_late: int | None = None
    comment: str = ""


class Timing(Struct, frozen=True):
    """When work came in. Some downloads say only whether it was late, and some say nothing."""

    time: datetime | None = None
    late: bool | None = None


UNKNOWN_TIMING = Timing()
UNADJUSTED = Adjustment()


def compute_grade(
    checked: SubmissionResult,
    config: Config,
    timing: Timing = UNKNOWN_TIMING,
    adjustment: Adjustment = UNADJUSTED,
    doubts: tuple[str, ...] = (),
) -> Grade:
    """Apply the points, the late policy and what staff entered to one submission's result.

    Any of `doubts` leaves the grade pending, even if staff entered its total.
    """
    marks = {}
    waiting = []
    for name, question in config.questions.items():
        marks[name] = _mark(checked, name, question, adjustment.scores.get(name))
        if marks[name].score is None and not marks[name].optional:
            waiting.append(name)
    earned = points_so_far(marks)

    days_late = _days_late(config.policy, timing, adjustment)
    late = bool(timing.late) if days_late is None else days_late > 0
    penalty = late_penalty(earned, config.policy, days_late or 0)
    if late and days_late is None and config.policy.percent_per_day and earned:
        waiting.append(LATE_PENALTY)

    if adjustment.total is not None:
        earned = adjustment.total
        penalty = 0.0
        waiting = []

    status = "graded" if _staff_scored_the_code(config, adjustment) else checked.status
    if status == "graded" and waiting:
        status = "pending"
    if doubts:
        status = "pending"
        waiting.append(STAFF_CHECK)
    return Grade(
        status=status,
        marks=marks,
        so_far=round(earned - penalty, DIGITS),
        waiting=tuple(waiting),
        late=late,
        days_late=days_late,
        penalty=round(penalty, DIGITS),
        total_by_staff=adjustment.total is not None,
        reason=checked.reason,
        comment=adjustment.comment,
        doubts=doubts,
    )


def points_earned(result: Result, question: str, points: float) -> float:
    """Return what the checks give on a question that is worth `points`."""
    return round(points * result.share(question), DIGITS)


def points_so_far(marks: dict[str, Mark]) -> float:
    """Add up the scores that there are, before any penalty."""
    return sum(mark.score or 0.0 for mark in marks.values())


def late_penalty(earned: float, policy: Policy, days_late: int) -> float:
    """Return how many of the earned points are lost."""
    return earned * policy.percent_lost(days_late) / 100


def _mark(checked: SubmissionResult, name: str, question: Question, entered: float | None) -> Mark:
    """One question's mark. `entered` is the score that staff gave it, if they gave one."""
    points = question.points
    outcomes = checked.result.of(name)
    carries_no_points = round(points, DIGITS) == 0

    if entered is not None:
        # Out of 0, staff can only enter 0. That settles a doubt, but makes no wrong answer right.
        wrong = any(not outcome.passed and not outcome.pending for outcome in outcomes)
        return Mark(entered, points, by_staff=True, failed=carries_no_points and wrong)

    if _needs_staff(checked.status, question, outcomes):
        return Mark(None, points, optional=question.manual and points == 0)

    failed = carries_no_points and checked.result.state(name) != "passed"
    return Mark(points_earned(checked.result, name, points), points, failed=failed)


def _needs_staff(status: Status, question: Question, outcomes: list[Outcome]) -> bool:
    """Whether a question has no score until staff give it one, or mend its checks."""
    if question.manual:
        return status != "missing"
    if not outcomes:
        # If the submission was run and yet no check judged this question, a 0 would be a guess.
        return status not in ("missing", "ungradable")
    return any(outcome.pending for outcome in outcomes)


def _staff_scored_the_code(config: Config, adjustment: Adjustment) -> bool:
    """Whether staff entered a total, or a score for a question that has checks.

    A mark for a written answer says nothing about code that could not be run.
    """
    if adjustment.total is not None:
        return True
    return any(not config.questions[name].manual for name in adjustment.scores)


def _days_late(policy: Policy, timing: Timing, adjustment: Adjustment) -> int | None:
    """How many days late the work was, or None if that is not known."""
    if adjustment.days_late is not None:
        return adjustment.days_late
    if timing.time and policy.due is not None:
        return policy.days_late(timing.time, adjustment.extension_days)
    if timing.late is False:
        return 0
    return None
