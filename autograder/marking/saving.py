"""Write what a marker entered to the history. Call these while it is `writing`.

A page sends whole values and never a difference, so a request whose reply was lost can be sent
again.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from autograder.gradebook import changes
from autograder.gradebook.changes import Change, StudentMarks
from autograder.gradebook.doubts import open_doubts
from autograder.gradebook.history import History, conflict_key
from autograder.gradebook.members import Cohort
from autograder.gradebook.ranges import OutOfRange, checked_number
from autograder.gradebook.rubric import FROM_RUBRIC, field_values, marking_fields
from autograder.marking.messages import ConfirmDoubt, Message, Refused, SaveField, SaveMarking
from autograder.marking.rubrics import pin_rubric

MAX_COMMENT_CHARACTERS = 10_000


def save_marking(history: History, cohort: Cohort, message: SaveMarking) -> list[int]:
    """Give students a marking. Return the keys of those whom someone else had marked meanwhile.

    They keep what they have, and this marking is stored beside it as a conflict.
    """
    question = message.question
    rubric = pin_rubric(history, cohort, question)
    if not set(message.marking.items) <= {item.id for item in rubric.items}:
        raise Refused("The rubric has no such item.")
    _require_short(message.marking.comment)
    points = cohort.config.questions[question].points
    values = field_values(question, points, rubric, message.marking)

    in_conflict = []
    for student in message.students:
        marks = history.marks_of(student.key)
        if message.settles:
            _settle(history, marks, message)
        if not _save_together(history, marks, values, message, student.work):
            in_conflict.append(student.key)
    return in_conflict


def save_field(history: History, cohort: Cohort, message: SaveField) -> list[int]:
    """Enter a total, an extension, days late or a comment. Return the key if that conflicts."""
    marks = history.marks_of(message.student.key)
    values: dict[str, Any] = {message.field: _checked_value(cohort, message)}
    stands = _save_together(history, marks, values, message, message.student.work)
    return [] if stands else [marks.key]


def confirm_doubt(history: History, cohort: Cohort, message: ConfirmDoubt) -> None:
    """Clear one of a student's doubts, if they still have it."""
    member = next(member for member in cohort.members if member.key == message.key)
    marks = history.marks_of(member.key)
    for doubt in open_doubts(member, marks, cohort.config):
        if doubt.key and doubt.key == message.doubt:
            history.confirm(marks, doubt.key, message.who)


def unsettled(marks: StudentMarks, question: str) -> list[Change]:
    """Return the conflicts over a question that nobody has settled."""
    fields = marking_fields(question)
    conflicts = []
    for conflict in marks.open_conflicts():
        if conflict.field in fields and not marks.value(changes.CONFIRMED + conflict_key(conflict)):
            conflicts.append(conflict)
    return conflicts


def _settle(history: History, marks: StudentMarks, message: SaveMarking) -> None:
    """Confirm each conflict over a question that the marker had before them."""
    for field in marking_fields(message.question):
        for change in marks.changes_to(field):
            if change.conflict and change.number <= message.seen:
                history.confirm(marks, conflict_key(change), message.who)


def _save_together(
    history: History,
    marks: StudentMarks,
    values: dict[str, Any],
    message: SaveMarking | SaveField,
    work: str,
) -> bool:
    """Store values so that all of them stand or none does. Return whether they do."""
    copy = _copy_of(message)
    differs = any(marks.value(field) != value for field, value in values.items())
    if differs and _changed_elsewhere(marks, values, message.seen, copy):
        if not _is_stored_conflict(marks, values, copy):
            for field, value in values.items():
                history.add(marks, field, value, message.who, work, message.seen, True, copy)
        return False

    is_current_work = work == marks.value(changes.WORK)
    for field, value in values.items():
        last = marks.last_change(field)
        # The same mark, given again on new work, says that it holds for that work too.
        renews = last is not None and value is not None and is_current_work and last.work != work
        if marks.value(field) != value or renews:
            history.add(marks, field, value, message.who, work, message.seen, copy=copy)
    return True


def _copy_of(message: Message) -> str:
    """Return the `Change.copy` of a page's changes. No page conflicts with itself."""
    return f"page {message.page}"


def _changed_elsewhere(marks: StudentMarks, fields: Iterable[str], seen: int, copy: str) -> bool:
    """Whether another page or a sheet has changed any of the fields since the revision `seen`."""
    for field in fields:
        for change in marks.changes_to(field, after=seen):
            if not change.conflict and change.copy not in (copy, FROM_RUBRIC):
                return True
    return False


def _is_stored_conflict(marks: StudentMarks, values: dict[str, Any], copy: str) -> bool:
    """Whether a student's last changes are this very conflict, from a request that came twice."""
    last = marks.entered[-len(values) :]
    stored = {each.field: each.value for each in last if each.conflict and each.copy == copy}
    return stored == values


def _checked_value(cohort: Cohort, message: SaveField) -> float | str | None:
    """Return a field's value as it is stored. The limits are those of `marks.csv`."""
    value = message.value
    if value is None:
        return None
    if message.field == changes.COMMENT:
        _require_short(str(value))
        return str(value).strip() or None

    if isinstance(value, str):
        raise Refused(f"{message.field} must be a number.")
    try:
        return checked_number(message.field, value, cohort.config)
    except OutOfRange as error:
        raise Refused(f"{message.field} {error}") from None


def _require_short(comment: str) -> None:
    if len(comment) > MAX_COMMENT_CHARACTERS:
        raise Refused(f"A comment may have up to {MAX_COMMENT_CHARACTERS:,} characters.")
