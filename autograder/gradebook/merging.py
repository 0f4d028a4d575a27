"""Merge `marks.csv` and markers' own copies into the history, and write the sheet afresh.

    with history.writing():
        merge = merge_sheets(folder, graded, history, history.class_marks(), copies)
    merge.save_sheet()

The sheet is saved last, so that it never has a stamp that the history does not know. If a command
is killed in between, the next one reads the same cells again, and finds them taken in already.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.files.sheets import write_sheet
from autograder.gradebook import changes
from autograder.gradebook.doubts import Doubt, open_doubts
from autograder.gradebook.history import ClassMarks, History, KnownStudent
from autograder.gradebook.marks import MARKS, column_titles, sheet_digest
from autograder.gradebook.members import Cohort
from autograder.gradebook.sheet_reading import SheetReader
from autograder.gradebook.sheet_writing import SheetWriter


@dataclass(frozen=True)
class Merge:
    """Everyone's marks after a merge, and what staff should know of the sheets."""

    marks: ClassMarks
    notes: list[str]
    _path: Path
    _digest: str
    _writer: SheetWriter

    def save_sheet(self) -> None:
        """Save `marks.csv`, unless a marker has meanwhile. The next command takes that in."""
        if sheet_digest(self._path) == self._digest:
            self._writer.save()


def merge_sheets(
    folder: Path,
    cohort: Cohort,
    history: History,
    marks: ClassMarks,
    copies: Sequence[Path] = (),
    before: int | None = None,
) -> Merge:
    """Take in a folder's `marks.csv`, and then each of `copies`, which are left as they are.

    `before` is the revision from before this command, if it has changed `marks` already.
    """
    if before is None:
        before = marks.revision
    path = folder / MARKS
    if not path.exists():
        write_sheet(path, [list(column_titles(cohort.config.questions).values())])
    digest = sheet_digest(path)
    reader = SheetReader(path, cohort, history, marks, before)
    reader.take_in()

    notes = list(reader.notes)
    for copy in copies:
        copy_reader = SheetReader(copy, cohort, history, marks, before)
        copy_reader.take_in()
        notes += [f"{copy.name}: cells taken in: {copy_reader.taken}.", *copy_reader.notes]

    writer = SheetWriter(reader, cohort, marks)
    writer.update(_show_doubts(cohort, history, marks))
    listed = [reader.owners.known[key] for key in reader.rows]
    notes += writer.notes + _notes_on_absent(cohort, listed, marks)
    return Merge(marks, notes, path, digest, writer)


def _show_doubts(cohort: Cohort, history: History, marks: ClassMarks) -> dict[int, list[Doubt]]:
    """Return each student's doubts, and note them as those that the next `confirm` clears."""
    doubts = {}
    for member in cohort.members:
        own = marks[member.key]
        doubts[member.key] = open_doubts(member, own, cohort.config)
        keys = [doubt.key for doubt in doubts[member.key] if doubt.key]
        history.note(own, changes.SHOWN_DOUBTS, keys or None)
    return doubts


def _notes_on_absent(cohort: Cohort, listed: list[KnownStudent], marks: ClassMarks) -> list[str]:
    """Name those who have something entered in the sheet, and are not in the class."""
    in_class = {member.key for member in cohort.members}
    notes = []
    for student in listed:
        if student.key in in_class:
            continue
        own = marks[student.key]
        if own.values(changes.SCORE) or own.value(changes.TOTAL) is not None:
            notes.append(f"Nobody in the class has the id {student.id!r}. Their marks wait.")
        elif own.value(changes.EXTENSION_DAYS):
            notes.append(f"Nobody in the class has the id {student.id!r}. The extension waits.")
    return notes
