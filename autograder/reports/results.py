"""A student's `results.json`: their grade, in the format that Gradescope defined."""

from __future__ import annotations

from textwrap import indent
from typing import Any

from autograder.gradebook.grades import Grade
from autograder.reports.amounts import count, signed
from autograder.reports.feedback import (
    Finding,
    Section,
    StudentFeedback,
    item_label,
    remarks,
    slip_day_remark,
    student_feedback,
)
from autograder.reports.scores import contenders, lower_is_better
from autograder.results import FailureKind, Result, pending_kinds

# The version of what we put under `extra_data`.
FORMAT = 1
Results = dict[str, Any]


def to_results(result: Result, grade: Grade) -> Results:
    """Make the contents of `results.json`, with one test per question. The student may read it."""
    return results_of(student_feedback(result, grade), grade)


def results_of(feedback: StudentFeedback, grade: Grade) -> Results:
    """Do as `to_results` does, with feedback that is at hand."""
    result = feedback.result
    output = remarks(result, grade)
    if grade.slip_days_left is not None:
        output.append(slip_day_remark(grade))
    if grade.comment:
        output.append(f"Comment from staff: {grade.comment}")
    tests = []
    for number, section in enumerate(feedback.sections, start=1):
        tests.append(_test(number, section))
    results = {
        # Gradescope takes this over the sum of the tests, which is how a penalty is applied.
        "score": grade.so_far,
        "output": "\n".join(output),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": {
            "format": FORMAT,
            "status": grade.status,
            "max_score": grade.maximum,
            "pending": list(grade.waiting),
            "pending_causes": _pending_causes(result, grade),
            "days_late": grade.days_late,
            "penalty": grade.penalty,
            "slip_days": grade.slip_days,
            "scores": {score.name: score.value for score in result.scores()},
            "file": result.file,
            "mistakes": {question: found.mistake for question, found in result.diagnoses.items()},
            "carried": {question: list(names) for question, names in result.carried.items()},
        },
    }
    leaderboard = _leaderboard(result)
    if leaderboard:
        results["leaderboard"] = leaderboard
    return results


def _leaderboard(result: Result) -> list[dict[str, Any]]:
    """Make the student's row of Gradescope's leaderboard."""
    row = []
    for _, score, value in contenders(result):
        order = "asc" if lower_is_better(score) else "desc"
        row.append({"name": score.name, "value": value, "order": order})
    return row


def _pending_causes(result: Result, grade: Grade) -> dict[str, list[FailureKind]]:
    """Map each pending question that has checks to the kinds of failure that hold it up."""
    causes = {}
    for question in grade.waiting:
        kinds = pending_kinds(result.of(question))
        if kinds:
            causes[question] = kinds
    return causes


def _test(number: int, section: Section) -> dict[str, Any]:
    """Make the entry of `tests` for one question."""
    paragraphs = [section.summary, _explanation_text(section), *section.scores]
    paragraphs += [section.advice, section.carried]
    paragraphs += [_finding_text(finding) for finding in section.findings]
    mark = section.mark
    test: dict[str, Any] = {
        "name": section.question,
        "number": str(number),
        "max_score": mark.points,
        "output": "\n\n".join(paragraph for paragraph in paragraphs if paragraph),
        "output_format": "text",
    }
    if mark.score is not None:  # A pending question has no score, not a score of zero.
        test["score"] = mark.score
        test["status"] = "passed" if mark.full else "failed"
    return test


def _explanation_text(section: Section) -> str:
    """Write a line for each rubric item, and then the marker's comment."""
    explanation = section.explanation
    with_points = section.mark.points > 0
    lines = [f"{item_label(points, with_points)} {text}" for points, text in explanation.items]
    if explanation.adjustment and with_points:
        lines.append(f"{signed(explanation.adjustment)} Adjusted by staff.")
    if explanation.comment:
        lines.append(f"Comment from staff: {explanation.comment}")
    return "\n".join(lines)


def _finding_text(finding: Finding) -> str:
    """Write a finding as a heading with indented lines under it."""
    lines = [finding.failure.reason, *finding.failure.clues]
    for label, text in finding.details:
        if "\n" in text:
            lines.append(f"{label}:\n{indent(text, '  ')}")
        else:
            lines.append(f"{label}: {text}")
    if finding.more:
        lines.append(f"And {count(finding.more, 'more check')} like it.")
    check = "Hidden check" if finding.outcome.hidden else "Check"
    body = indent("\n".join(lines), "  ")
    return f"{check}: {finding.outcome.sentence}\n{body}"
