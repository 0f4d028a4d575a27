"""Work out one student's grade and entry, from their result and from what staff entered."""

from __future__ import annotations

from msgspec.structs import replace

from autograder.gradebook import changes
from autograder.gradebook.changes import StudentMarks
from autograder.gradebook.doubts import open_doubts
from autograder.gradebook.entries import Entry
from autograder.gradebook.grades import Grade
from autograder.gradebook.history import ClassMarks
from autograder.gradebook.members import Cohort, Member
from autograder.gradebook.rubric import explanations
from autograder.gradebook.scoring import Adjustment, SubmissionResult, Timing, compute_grade
from autograder.gradebook.slip_days import SlipDays, apply_slip_days
from autograder.lms.submission import Submission


def entry_of(cohort: Cohort, member: Member, marks: ClassMarks, checked: SubmissionResult) -> Entry:
    """Make what the gradebook stores of a student: their grade, with the markers' explanations."""
    work = member.work
    own = marks[member.key]
    grade = grade_of(cohort, member, own, checked)
    explained = explanations(own, marks[changes.WHOLE_CLASS], cohort.config)
    return Entry(
        member.id,
        member.student,
        member.folder,
        replace(grade, explanations=explained),
        work.group,
        work.digest,
        submission=replace(work.submission, uploads=(), others=(), notes=()),
        source=work.source,
        address=work.submission.address,
        scores=tuple(checked.result.scores()),
    )


def grade_of(
    cohort: Cohort, member: Member, marks: StudentMarks, checked: SubmissionResult
) -> Grade:
    """Score a student, and apply their doubts and their slip days."""
    config = cohort.config
    submission = member.work.submission
    timing = Timing(submission.submitted, submission.late)
    doubts = tuple(doubt.text for doubt in open_doubts(member, marks, config))
    grade = compute_grade(checked, config, timing, _adjustment(cohort, marks, submission), doubts)
    decided = marks.value(changes.SLIP_DAYS)
    slip_days = SlipDays(**decided) if decided else None
    return apply_slip_days(grade, config.policy, slip_days, cohort.gives_slip_days)


def _adjustment(cohort: Cohort, marks: StudentMarks, submission: Submission) -> Adjustment:
    """Gather what staff entered. Where they entered no extension, the LMS's counts."""
    scores = marks.values(changes.SCORE)
    extension = marks.value(changes.EXTENSION_DAYS)
    return Adjustment(
        scores={name: scores[name] for name in cohort.config.questions if name in scores},
        total=marks.value(changes.TOTAL),
        extension_days=submission.extension_days if extension is None else extension,
        days_late=marks.value(changes.DAYS_LATE),
        comment=marks.value(changes.COMMENT) or "",
    )
