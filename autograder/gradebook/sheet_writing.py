"""Bring `marks.csv` up to date with the history, in the order and layout that staff gave it."""

from __future__ import annotations

from autograder.files.sheets import Row, Value
from autograder.gradebook import changes
from autograder.gradebook.changes import StudentMarks
from autograder.gradebook.doubts import Doubt
from autograder.gradebook.history import ClassMarks
from autograder.gradebook.marks import (
    CONFIRM,
    NAME,
    ROW_VERSION,
    STUDENT,
    TO_CONFIRM,
    column_titles,
)
from autograder.gradebook.members import Cohort
from autograder.gradebook.sheet_cells import SHEET_DIGITS
from autograder.gradebook.sheet_reading import SheetReader
from autograder.gradebook.sheet_rows import is_rounded
from autograder.gradebook.stamps import Stamps
from autograder.lms.keys import id_key

BOM = "\ufeff"


class SheetWriter:
    """Changes the cells of a sheet that was just taken in, where they differ from the history."""

    def __init__(self, reader: SheetReader, cohort: Cohort, marks: ClassMarks) -> None:
        self._reader = reader
        self._sheet = reader.sheet
        self._cohort = cohort
        self._marks = marks
        self._stamps = Stamps(cohort.name, marks)
        self._is_changed = False
        self.notes: list[str] = []

    def update(self, doubts: dict[int, list[Doubt]]) -> None:
        """Give everyone a row with their marks and doubts, which are given by key."""
        self._add_columns()
        rows = self._reader.rows
        for member in self._cohort.members:
            if member.key not in rows and not self._marks[member.key].value(changes.REMOVED):
                rows[member.key].append(self._sheet.add_row([None] * len(self._sheet.header)))
        for key, own_rows in rows.items():
            for row in self._without_spare(own_rows):
                self._update_row(row, self._marks[key], doubts.get(key, []))

    def save(self) -> None:
        """Write the sheet if it has changed, in an encoding that nobody has to guess."""
        if not self._is_changed:
            return
        sheet = self._sheet
        is_ascii = all("".join(row.cells).isascii() for row in sheet.records)
        if not sheet.encoding.startswith(("utf-16", "utf-32")) and not is_ascii:
            sheet.encoding = "utf-8"
            sheet.prefix = BOM + sheet.prefix.removeprefix(BOM)
        sheet.write(sheet.path)

    def _add_columns(self) -> None:
        """Add the columns that the sheet lacks, and one for each old question that has marks."""
        questions = dict.fromkeys(self._cohort.config.questions)
        for member in self._cohort.members:
            questions.update(dict.fromkeys(self._marks[member.key].values(changes.SCORE)))
        columns = self._reader.columns
        for name, title in column_titles(questions).items():
            if name in columns:
                continue
            at = 0 if name == STUDENT else columns.get(ROW_VERSION, len(self._sheet.header))
            for other, column in columns.items():
                if column >= at:
                    columns[other] = column + 1
            columns[name] = self._sheet.add_column(title, at)
            self._is_changed = True

    def _without_spare(self, rows: list[Row]) -> list[Row]:
        """Delete all of a student's rows but the first and those with cells of staff's own."""
        kept = rows[:1]
        for row in rows[1:]:
            own_columns = set(range(len(row.cells))) - set(self._reader.columns.values())
            if any(row.text(column) for column in own_columns):
                kept.append(row)
            else:
                self._sheet.records[:] = [each for each in self._sheet.records if each is not row]
                self._is_changed = True
        return kept

    def _update_row(self, row: Row, marks: StudentMarks, doubts: list[Doubt]) -> None:
        """Give a row its student's id, name, marks and doubts, and a new stamp."""
        known = self._reader.owners.known[marks.key]
        written = self._reader.text(row, STUDENT)
        if written and id_key(written) != id_key(known.id) and not is_rounded(written, known.id):
            where = f"{self._sheet.path.name}:{row.line}"
            self.notes.append(f"{where}: {written} now goes by the id {known.id}.")
        self._set_text(row, STUDENT, known.id)
        if known.student.name:
            self._set_text(row, NAME, known.student.name)

        for field, cell in self._reader.cells(row).items():
            if cell != _as_written(marks.value(field)):
                self._set(row, field, marks.value(field))
        self._set_text(row, TO_CONFIRM, " ".join(doubt.text for doubt in doubts))
        self._set_text(row, CONFIRM, "")
        self._set_text(row, ROW_VERSION, self._stamps.write(marks.changes[-1]))

    def _set_text(self, row: Row, column: str, text: str) -> None:
        if self._reader.text(row, column) != text.replace("\xa0", " ").strip():
            self._set(row, column, text)

    def _set(self, row: Row, column: str, value: Value) -> None:
        self._sheet.set(row, self._reader.columns[column], value)
        self._is_changed = True


def _as_written(value: Value) -> Value:
    """Return a value as a cell holds it."""
    return round(value, SHEET_DIGITS) if isinstance(value, float) else value
