"""What there is to say about a grade, question by question, whatever the format."""

from __future__ import annotations

from typing import NamedTuple

from autograder.gradebook.grades import STAFF_CHECK, Explanation, Grade, Mark
from autograder.reports.amounts import count, number, signed
from autograder.reports.pending import WAITING_FOR
from autograder.results import Failure, Outcome, Result, pending_kinds, score_text

# Failures of these kinds tell of one case. The others read the same whichever check met them.
_ABOUT_ONE_CASE = ("wrong", "course", "undecided")
_UNEXPLAINED = Explanation()


class Finding(NamedTuple):
    """The smallest of some failures that say the same thing, and how many more there are."""

    outcome: Outcome
    failure: Failure
    more: int

    @property
    def details(self) -> list[tuple[str, str]]:
        """The label and the text of each part of the failure that is not empty."""
        failure = self.failure
        labelled = [
            ("Call", failure.call),
            ("Expected", failure.expected),
            ("Got", failure.actual),
            ("Where", failure.where),
            ("Printed", failure.printed),
        ]
        return [(label, text.rstrip()) for label, text in labelled if text]


class Section(NamedTuple):
    """The feedback on one question. A text is empty if there is nothing to say."""

    question: str
    mark: Mark
    summary: str
    # The advice of the named mistake that the answer matches.
    advice: str
    # Which of the reference's helpers the question was graded again with.
    carried: str
    # A sentence for each score that its checks measured.
    scores: tuple[str, ...]
    findings: tuple[Finding, ...]
    # The rubric items and the comment that a marker gave it.
    explanation: Explanation

    @property
    def gist(self) -> str:
        """The most useful thing that there is to say, in a sentence or two."""
        if self.advice:
            return self.advice
        if self.findings:
            failure = self.findings[0].failure
            return " ".join([failure.reason, *failure.clues[:1]])
        return " ".join(self.scores) or self.summary


class StudentFeedback(NamedTuple):
    """What a student may be told. Their page and their `results.json` are both made from it."""

    result: Result
    sections: list[Section]


def student_feedback(result: Result, grade: Grade) -> StudentFeedback:
    """Give the feedback without hidden inputs, hidden answers or the course's faults."""
    redacted = result.for_student()
    return StudentFeedback(redacted, sections(redacted, grade))


def sections(result: Result, grade: Grade) -> list[Section]:
    """Give the feedback on each question, in full. A student gets `student_feedback`."""
    return [_section(result, grade, question) for question in grade.marks]


def _section(result: Result, grade: Grade, question: str) -> Section:
    """Gather the feedback on one question."""
    mark = grade.marks[question]
    diagnosis = result.diagnoses.get(question)
    started = result.state(question) != "not started"
    outcomes = result.of(question)
    return Section(
        question,
        mark,
        summary=_summary(outcomes, mark) if started else "Not started.",
        advice=diagnosis.advice if diagnosis else "",
        carried=_explain_carried(result, question),
        scores=tuple(score_text(outcome.score) for outcome in outcomes if outcome.score),
        findings=_findings(result.failures(question)) if started else (),
        explanation=grade.explanations.get(question, _UNEXPLAINED),
    )


def _summary(outcomes: list[Outcome], mark: Mark) -> str:
    """Say how a question's mark came about, or what it is waiting for."""
    if mark.optional:
        return "It carries no points, and needs no mark."
    if mark.score is None:
        reasons = [WAITING_FOR[kind] for kind in pending_kinds(outcomes)]
        return " ".join(reasons) or "Waiting for staff to mark it."
    if not outcomes:
        return "Marked by staff." if mark.by_staff else "Nothing was run."
    summary = _count_checks(outcomes)
    return f"{summary} Staff set this score." if mark.by_staff else summary


def _count_checks(outcomes: list[Outcome]) -> str:
    """Say how many checks passed. One that looks only at the answer's form is not counted."""
    judged = [outcome for outcome in outcomes if not outcome.form_only]
    if not judged:
        if all(outcome.passed for outcome in outcomes):
            return "Answered, in the right form. This does not say whether the answer is right."
        return "There is no answer of the right form."
    passed = [outcome for outcome in judged if outcome.passed]
    partly = [outcome for outcome in judged if not outcome.passed and outcome.partial_credit]
    summary = f"{len(passed)} of {count(len(judged), 'check')} passed"
    return f"{summary}, and {len(partly)} earned partial credit." if partly else f"{summary}."


def _explain_carried(result: Result, question: str) -> str:
    """Say which helpers were replaced. Only one that failed its own checks is called a bug."""
    bugs, others = [], []
    for helper in result.carried.get(question, ()):
        if any(not outcome.pending for outcome, _ in result.failures(helper)):
            bugs.append(helper)
        else:
            others.append(helper)

    sentences = []
    if bugs:
        charged = "that bug is" if len(bugs) == 1 else "those bugs are"
        sentences.append(
            f"Graded again with the reference's {' and '.join(bugs)} in place, "
            f"so {charged} charged once."
        )
    if others:
        opening = "It was also graded" if bugs else "Graded again"
        yours = "yours costs" if len(others) == 1 else "yours cost"
        sentences.append(
            f"{opening} with the reference's version of {' and '.join(others)}, "
            f"so {yours} nothing here."
        )
    return " ".join(sentences)


def _findings(failures: list[tuple[Outcome, Failure]]) -> tuple[Finding, ...]:
    """Merge the failures that say the same thing, keeping the first of each."""
    findings: dict[object, Finding] = {}
    for outcome, failure in failures:
        if outcome.score and failure.reason == score_text(outcome.score):
            continue  # `Section.scores` says it already.
        subject = outcome.sentence if failure.kind in _ABOUT_ONE_CASE else failure.reason
        key = (outcome.hidden, failure.kind, subject, failure.where)
        if key in findings:
            findings[key] = findings[key]._replace(more=findings[key].more + 1)
        else:
            findings[key] = Finding(outcome, failure, more=0)
    return tuple(findings.values())


def to_fix(result: Result, feedback: list[Section]) -> list[Section]:
    """List the questions that the student got wrong, in the order in which to mend them.

    Helpers that other answers depend on come first, and questions that were not started come
    last. Within each kind, the one that lost most points is first.
    """
    helpers: set[str] = set()
    for names in (*result.carried.values(), *result.blocked.values()):
        helpers.update(names)

    def urgency(section: Section) -> tuple[bool, bool, float]:
        lost = section.mark.points - (section.mark.score or 0.0)
        not_started = result.state(section.question) == "not started"
        return section.question not in helpers, not_started, -lost

    wrong = []
    for section in feedback:
        has_lost = section.mark.score is not None and not section.mark.full
        if has_lost and any(
            not outcome.pending for outcome, _ in result.failures(section.question)
        ):
            wrong.append(section)
    return sorted(wrong, key=urgency)


def remarks(result: Result, grade: Grade) -> list[str]:
    """List what there is to say about the submission as a whole."""
    sentences = []
    if grade.reason:
        sentences.append(grade.reason)
    if grade.waiting:
        sentences.append(_explain_waiting(grade))
    if grade.total_by_staff:
        sentences.append("Staff set the total.")
    if grade.late:
        late = f"{count(grade.days_late, 'day')} late" if grade.days_late else "late"
        cost = f", which cost {count(grade.penalty, 'point')}" if grade.penalty else ""
        sentences.append(f"Handed in {late}{cost}.")
    return [*sentences, *result.notes]


def slip_day_remark(grade: Grade) -> str:
    """Say how many slip days a student used, or nothing if the course has not given any."""
    if grade.slip_days_left is None:
        return ""
    used = count(grade.slip_days, "slip day") if grade.slip_days else "no slip days"
    return f"Used {used} on this assignment, which leaves {grade.slip_days_left}."


def _explain_waiting(grade: Grade) -> str:
    """Say why a total is not final. Of a doubt, the student learns only that there is one."""
    sentences = ["This is not the final score."]
    pending = [name for name in grade.waiting if name != STAFF_CHECK]
    if pending:
        sentences.append(f"Still pending: {', '.join(pending)}.")
    if STAFF_CHECK in grade.waiting:
        sentences.append("Staff are looking at it.")
    return " ".join(sentences)


def points(score: float | None) -> str:
    """Write a score, which is None while it is pending."""
    return "pending" if score is None else number(score)


def item_label(item_points: float, with_points: bool) -> str:
    """Write what stands before a rubric item. On a question worth 0, it earns nothing."""
    if with_points:
        return signed(item_points)
    return "✗" if item_points < 0 else "✓"


def standing(grade: Grade) -> str:
    """Write the total, or what is earned so far while the total is pending."""
    return f"{number(grade.so_far)} so far" if grade.waiting else number(grade.so_far)
