"""Find a question's rubric, and change it for everyone."""

from __future__ import annotations

import json

import msgspec
from msgspec.structs import replace

from autograder.gradebook import changes
from autograder.gradebook.changes import Change, StudentMarks
from autograder.gradebook.doubts import changed_work_key
from autograder.gradebook.history import History
from autograder.gradebook.members import Cohort
from autograder.gradebook.rubric import (
    FROM_RUBRIC,
    Item,
    Rubric,
    field_values,
    read_marking,
    stored_rubric,
)
from autograder.marking.messages import Refused, SaveItem, SaveStart

MAX_ITEM_CHARACTERS = 1_000


def authors_rubric(cohort: Cohort, question: str) -> Rubric:
    """Return the rubric of the author's file, which may be empty."""
    guide = cohort.guides.get(question)
    items = []
    for number, item in enumerate(guide.rubric if guide else (), start=1):
        items.append(Item(str(number), item.points, item.text))
    return Rubric(tuple(items))


def current_rubric(cohort: Cohort, whole_class: StudentMarks, question: str) -> Rubric:
    """Return the rubric that markers have, which is the author's until they first use it."""
    return stored_rubric(whole_class, question) or authors_rubric(cohort, question)


def author_has_moved_on(cohort: Cohort, whole_class: StudentMarks, question: str) -> bool:
    """Whether the author's file has changed since marking began, and differs from the rubric."""
    versions = whole_class.changes_to(changes.RUBRIC + question)
    if not versions:
        return False
    authors = authors_rubric(cohort, question)
    if authors == stored_rubric(whole_class, question, at=versions[0].number):
        return False
    in_use = current_rubric(cohort, whole_class, question).items
    present = {(item.points, item.text) for item in in_use if not item.removed}
    return any((item.points, item.text) not in present for item in authors.items)


def pin_rubric(history: History, cohort: Cohort, question: str) -> Rubric:
    """Store a question's rubric, so that no later edit of the author's file can move a mark."""
    whole_class = history.marks_of(changes.WHOLE_CLASS)
    rubric = current_rubric(cohort, whole_class, question)
    if rubric.items:
        history.note(whole_class, changes.RUBRIC + question, _as_stored(rubric))
    return rubric


def save_item(history: History, cohort: Cohort, message: SaveItem) -> None:
    """Add, change or remove an item. Call it while the history is `writing`."""
    item = replace(message.after, text=message.after.text.strip())
    points = cohort.config.questions[message.question].points
    if not 0 < len(item.text) <= MAX_ITEM_CHARACTERS:
        raise Refused(f"An item needs a text of up to {MAX_ITEM_CHARACTERS:,} characters.")
    # A question worth nothing keeps its items' points for the day that staff give it some.
    if 0 < points < abs(item.points) and not item.removed:
        raise Refused(f"The whole question is worth only {points:g}.")

    rubric = pin_rubric(history, cohort, message.question)
    by_id = {each.id: each for each in rubric.items}
    standing = by_id.get(item.id)
    if standing not in (message.before, item):
        raise Refused(
            f"Someone else changed this item first, so yours was not saved: "
            f"{item.points:+g} {item.text}"
        )
    by_id[item.id] = item
    # A rubric that starts with a deduction would otherwise give everyone 0.
    deducts = rubric.deducts or (not rubric.items and item.points < 0)
    _replace_rubric(history, points, message, rubric, Rubric(tuple(by_id.values()), deducts))


def save_start(history: History, cohort: Cohort, message: SaveStart) -> None:
    """Have answers start from 0 or from full marks. Call it while the history is `writing`."""
    points = cohort.config.questions[message.question].points
    rubric = pin_rubric(history, cohort, message.question)
    _replace_rubric(history, points, message, rubric, replace(rubric, deducts=message.deducts))


def _replace_rubric(
    history: History, points: float, message: SaveItem | SaveStart, old: Rubric, new: Rubric
) -> None:
    """Store a rubric, and score again everyone who has any of its items."""
    question = message.question
    whole_class = history.marks_of(changes.WHOLE_CLASS)
    history.enter(whole_class, changes.RUBRIC + question, _as_stored(new), message.who)
    for key in sorted(history.keys_with(changes.RUBRIC_ITEMS + question)):
        marks = history.marks_of(key)
        marking = read_marking(marks, question, points, old)
        if not marking.items or new.score(marking, points) == old.score(marking, points):
            continue
        for field, value in field_values(question, points, new, marking).items():
            last = marks.last_change(field)
            if last and last.value != value:
                # Nobody has looked at the answer again, so any doubt or conflict stays as it is.
                work = _work_marked(marks, last)
                history.add(marks, field, value, message.who, work, last.seen, copy=FROM_RUBRIC)


def _work_marked(marks: StudentMarks, change: Change) -> str:
    """Return the version of the work that a change holds for."""
    version: str = marks.value(changes.WORK) or ""
    is_confirmed = marks.value(changes.CONFIRMED + changed_work_key(change, version))
    return version if is_confirmed else change.work


def _as_stored(rubric: Rubric) -> object:
    """Return a rubric as the history gives it back, with lists for its tuples."""
    return json.loads(msgspec.json.encode(rubric))
