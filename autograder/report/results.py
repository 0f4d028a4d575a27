"""A grade in the format of Gradescope's `results.json`."""

from __future__ import annotations

from textwrap import indent
from typing import Any

from autograder.model import Grade, Result
from autograder.report.feedback import Finding, Section, count, remarks, sections

FORMAT = 1


def to_results(result: Result, grade: Grade) -> dict[str, Any]:
    """One test per question, safe for the student to read."""
    result = result.for_student()
    comment = [f"Comment from staff: {grade.comment}"] if grade.comment else []
    return {
        # Gradescope takes this over the sum of the tests, which is how a penalty is applied.
        "score": grade.so_far,
        "output": "\n".join([*remarks(result, grade), *comment]),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": [_test(place, part) for place, part in enumerate(sections(result, grade), 1)],
        "extra_data": {
            "format": FORMAT,
            "status": grade.status,
            "max_score": grade.maximum,
            "pending": list(grade.waiting),
            "days_late": grade.days_late,
            "penalty": grade.penalty,
            "file": result.file,
            "mistakes": {question: found.mistake for question, found in result.diagnoses.items()},
            "carried": {question: list(names) for question, names in result.carried.items()},
        },
    }


def _test(place: int, section: Section) -> dict[str, Any]:
    mark = section.mark
    parts = [section.summary, section.advice, section.carried, *map(_text, section.findings)]
    test: dict[str, Any] = {
        "name": section.question,
        "number": str(place),
        "max_score": mark.points,
        "output": "\n\n".join(filter(None, parts)),
        "output_format": "text",
    }
    if mark.score is not None:  # A pending question has no score, not a score of zero.
        test["score"] = mark.score
        test["status"] = "passed" if mark.full else "failed"
    return test


def _text(finding: Finding) -> str:
    outcome, failure, more = finding
    lines = [failure.reason, *failure.clues]
    for label, text in finding.details:
        lines.append(f"{label}:\n{indent(text, '  ')}" if "\n" in text else f"{label}: {text}")
    if more:
        lines.append(f"And {count(more, 'more check')} like it.")
    heading = f"{'Hidden check' if outcome.hidden else 'Check'}: {outcome.sentence}"
    return "\n".join([heading, indent("\n".join(lines), "  ")])
