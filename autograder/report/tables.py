"""Grades as sheets: one assignment's, and a whole term's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from autograder.course.sheets import Value
from autograder.gradebook.entries import Entry, Record
from autograder.gradebook.marks import question_titles
from autograder.model import Grade

PENDING = "pending"


def grade_rows(questions: Sequence[str], entries: Sequence[Entry]) -> Iterator[list[Value]]:
    yield [
        *("student", "status", *question_titles(questions).values(), "total", "max"),
        *("so_far", "days_late", "penalty", "name", "group", "note", "comment", "folder"),
    ]
    for entry in entries:
        grade = entry.grade
        scores = [_or_pending(mark.score) for mark in grade.marks.values()]
        yield [
            *(entry.id, grade.status, *scores, _or_pending(grade.total), grade.maximum),
            *(grade.so_far, days_late(grade), grade.penalty, entry.student.name, entry.group),
            *(grade.reason, grade.comment, f"students/{entry.folder}"),
        ]


def days_late(grade: Grade) -> int | str:
    if grade.days_late is not None:
        return grade.days_late
    return "late" if grade.late else "" if grade.status == "missing" else "unknown"


def term_rows(records: Sequence[Record]) -> Iterator[list[Value]]:
    """A row per student and a column per assignment."""
    maximum = sum(record.entries[0].grade.maximum for record in records if record.entries)
    yield ["student", "name", *(record.name for record in records), "total", "max", "note"]
    for entries in _people(records):
        grades = {name: entry.grade for name, entry in entries.items()}
        cells = [_or_pending(grades[r.name].total) if r.name in grades else None for r in records]
        total = PENDING if PENDING in cells else sum(grade.so_far for grade in grades.values())
        states = {r.name: grades[r.name].status if r.name in grades else "absent" for r in records}
        note = "; ".join(f"{name}: {state}" for name, state in states.items() if state != "graded")
        first = next(iter(entries.values()))
        yield [first.student.sid or first.id, first.student.name, *cells, total, maximum, note]


def _people(records: Sequence[Record]) -> list[dict[str, Entry]]:
    """Each person's entries by assignment. An id that two in one class share joins nothing."""
    people: list[dict[str, Entry]] = []
    known: dict[tuple[str, str], dict[str, Entry]] = {}
    for record in records:
        uses = Counter(key for entry in record.entries for key in _keys(entry, record))
        for entry in record.entries:
            keys = [key for key in _keys(entry, record) if uses[key] == 1]
            found = (known[key] for key in keys if key in known)
            person = next((one for one in found if record.name not in one), {})
            if not person:
                people.append(person)
            person[record.name] = entry
            known.update(dict.fromkeys(keys, person))
    return people


def _keys(entry: Entry, record: Record) -> list[tuple[str, str]]:
    student = entry.student
    ids = [("sid", student.sid), ("login", student.login), ("email", student.email)]
    keys = [(kind, id) for kind, id in ids if id]
    if record.source == "Moodle":  # It numbers its participants anew for each assignment.
        return keys or [("name", student.name)]
    return [*keys, ("id", entry.id)]


def _or_pending(score: float | None) -> Value:
    return PENDING if score is None else score
