"""Take what a marker changed in a copy of `marks.csv` into the history.

Each cell is compared with what it held when its row was written, which the row's stamp tells. A
cell that the marker left alone changes nothing, however old the copy is. A row with no stamp is
compared with an empty row, so it can add marks and never erase one.
"""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

from autograder.files.sheets import Row, read_sheet
from autograder.gradebook import changes
from autograder.gradebook.changes import Change, StudentMarks
from autograder.gradebook.history import ClassMarks, History
from autograder.gradebook.marks import (
    CONFIRM,
    MARKS,
    NAME,
    ROW_VERSION,
    STUDENT,
    column_titles,
    find_columns,
    holds_field,
)
from autograder.gradebook.members import Cohort
from autograder.gradebook.ranges import OutOfRange, checked_number
from autograder.gradebook.sheet_cells import plain_text, shows
from autograder.gradebook.sheet_rows import SCIENTIFIC, Label, RowOwners
from autograder.gradebook.stamps import STAMP, Stamps
from autograder.lms.keys import id_key
from autograder.lms.submission import Student

YES = ("yes", "y", "x", "ok", "true")
NO = ("", "no", "n", "false")

# Values by field.
Cells = dict[str, Any]


class Base(NamedTuple):
    """What a row is compared with."""

    # The marks that it showed, as of the revision.
    marks: StudentMarks
    revision: int
    # The version of the work that its marker had before them.
    work: str


class SheetReader:
    """One copy of `marks.csv`. Use it while the history is `writing`.

    `before` is the revision from before this command. A row with no stamp is taken to be about the
    work as it was then.
    """

    def __init__(
        self, path: Path, cohort: Cohort, history: History, marks: ClassMarks, before: int
    ) -> None:
        self._config = cohort.config
        self._history = history
        self._marks = marks
        self._before = before
        self._stamps = Stamps(cohort.name, marks)
        self.owners = RowOwners(cohort.members, history.students())

        former = marks[changes.WHOLE_CLASS].value(changes.QUESTIONS) or []
        titles = column_titles(self._config.questions)
        self.sheet = read_sheet(path, *titles.values())
        # A question that is gone has a column only if no question of today takes it for its own.
        self.columns = find_columns(self.sheet, titles)
        for name, column in find_columns(self.sheet, column_titles(former)).items():
            if column not in self.columns.values():
                self.columns.setdefault(name, column)
        if ROW_VERSION not in self.columns:
            self.sheet.require(STUDENT)

        # Many people's copies pass through a file called marks.csv. One of another name is one's.
        self._copy = "" if path.name == MARKS else str(path.resolve())
        # By the student's key.
        self.rows: dict[int, list[Row]] = defaultdict(list)
        self._unstamped: dict[int, Row] = {}
        self.notes: list[str] = []
        # How many cells were taken in.
        self.taken = 0

    def take_in(self) -> None:
        """Enter all that the marker changed. A faulty cell raises `UserError` with its line."""
        for row in self.sheet.rows:
            self._read_row(row)
        known = set(self.columns.values())
        for column, title in enumerate(self.sheet.header):
            if column not in known and any(row.text(column) for row in self.sheet.rows):
                problem = f"the column {title!r} is no question's, so it counts for nothing."
                self.notes.append(f"{self.sheet.path.name}: {problem}")

    def text(self, row: Row, column: str) -> str:
        """Return a cell's text, or "" if the sheet lacks its column."""
        return row.text(self.columns.get(column))

    def cells(self, row: Row) -> Cells:
        """Return the value of each field that the sheet has a column for."""
        cells: Cells = {}
        for field, column in self.columns.items():
            if field == changes.COMMENT:
                cells[field] = plain_text(row.text(column)) or None
            elif holds_field(field):
                cells[field] = self.sheet.number(row, column)
        return cells

    def _read_row(self, row: Row) -> None:
        """Find whose a row is, and enter each cell that differs from what the row showed."""
        stamped = self._stamped_change(row)
        cells = self.cells(row)
        if stamped:
            key = self.owners.current_key(stamped.student)
            shown = self._marks[stamped.student]
            work = shown.value(changes.WORK, at=stamped.number) or ""
            base = Base(shown, stamped.number, work)
        else:
            found = self._find_owner(row, cells)
            if found is None:
                return
            key = found
            marks = self._marks[key]
            work_then = marks.last_change(changes.WORK, at=self._before)
            base = Base(marks, 0, work_then.value if work_then else marks.value(changes.WORK))
        self.rows[key].append(row)

        edits = {}
        for field, value in cells.items():
            if not shows(value, base.marks.value(field, at=base.revision)):
                edits[field] = value
        for field, value in (edits | self._moved_scores(edits, base)).items():
            self._enter(row, self._marks[key], field, value, base)
        if self._is_confirmed(row):
            self._confirm(row, self._marks[key], base)

    def _stamped_change(self, row: Row) -> Change | None:
        """Return the change that a row's stamp names, if the stamp belongs with the row."""
        text = self.text(row, ROW_VERSION)
        if self._stamps.is_of_other_assignment(text):
            advice = f"If you mean to use its marks here, delete the column {ROW_VERSION}."
            raise self.sheet.error(row, f"this row is from another assignment's sheet. {advice}")
        change = self._stamps.read(text)
        lacks_stamp = ROW_VERSION in self.columns and not STAMP.fullmatch(text)
        if lacks_stamp and any(STAMP.fullmatch(cell.strip()) for cell in row.cells):
            advice = f"Put quotes around a cell that holds {self.sheet.separator!r}."
            raise self.sheet.error(row, f"this row's cells have moved sideways. {advice}")
        if change and self.owners.fits(self._label(row), change.student):
            return change
        return None

    def _label(self, row: Row) -> Label:
        return Label(self.text(row, STUDENT), self.text(row, NAME))

    def _find_owner(self, row: Row, cells: Cells) -> int | None:
        """Return whose a row with no stamp is. If it holds marks, any doubt on that is an error."""
        label = self._label(row)
        filled = _filled(cells)
        found = self.owners.find(label)
        if len(found) == 1:
            self._require_single(row, found[0], bool(filled))
            return found[0]
        if not filled:
            return None
        if found:
            ids = " or ".join(self.owners.known[key].id for key in found)
            raise self.sheet.error(row, f"{label.id!r} could be {ids}.")
        if SCIENTIFIC.fullmatch(label.id):
            advice = "Type the whole id again, with a ' before it. The row's marks are then kept."
            raise self.sheet.error(row, f"a spreadsheet rounded this id to {label.id}. {advice}")
        if filled != [changes.EXTENSION_DAYS] or not label.id:
            advice = "Mend the id, or give `grade` their work or a roster that lists them."
            raise self.sheet.error(row, f"nobody in the class has the id {label.id!r}. {advice}")

        # An extension for work to come.
        known = self._history.add_student(label.id, Student())
        self._history.note(self._marks[known.key], changes.WORK, "")
        self.owners.known[known.key] = known
        return known.key

    def _require_single(self, row: Row, key: int, has_marks: bool) -> None:
        """Refuse a student's second row with no stamp, if either could be someone else's."""
        earlier = self._unstamped.setdefault(key, row)
        if earlier is row:
            return
        written = self.text(row, STUDENT)
        had_marks = bool(_filled(self.cells(earlier)))
        both_marked = has_marks and had_marks
        # Where ids are alike, even an empty second row shows that a spreadsheet merged them.
        maybe_merged = (has_marks or had_marks) and len(self.owners.similar(written)) > 1
        if both_marked or maybe_merged:
            problem = f"{written!r} is also on line {earlier.line}"
            other = self.text(earlier, STUDENT)
            if id_key(written) != id_key(other):
                problem += f", under their other id, {other!r}"
            advice = "Put what you entered in one row, and delete the other."
            raise self.sheet.error(row, f"{problem}. {advice}")
        if has_marks:
            self._unstamped[key] = row

    def _moved_scores(self, edits: Cells, base: Base) -> Cells:
        """Return an empty cell for each old question whose column was given a new one's title."""
        if not edits:
            return {}
        scores = [value for field, value in edits.items() if field.startswith(changes.SCORE)]
        moved: Cells = {}
        for name in base.marks.values(changes.SCORE):
            field = changes.SCORE + name
            score = base.marks.value(field, at=base.revision)
            is_gone = name not in self._config.questions and field not in self.columns
            if is_gone and score is not None and score in scores:
                moved[field] = None
        return moved

    def _enter(self, row: Row, marks: StudentMarks, field: str, value: Any, base: Base) -> None:
        """Enter one changed cell, unless it was taken in when this copy was read before."""
        # A row of a key that was merged into this one has seen none of its changes.
        seen = base.revision if base.marks is marks else 0
        last = marks.last_change(field)
        if last and self._copy and last.copy == self._copy and last.seen == seen:
            earlier = [last]  # The marker may go back to a value that they gave before.
        else:
            earlier = marks.changes_to(field, after=seen)
        if any(shows(value, change.value) for change in earlier):
            return
        value = self._checked(row, field, value)
        who = self.sheet.path.name
        self._history.enter(marks, field, value, who, seen=seen, work=base.work, copy=self._copy)
        self.taken += 1

    def _checked(self, row: Row, field: str, value: Any) -> Any:
        """Return a cell's value as it is stored, or raise if it is out of range."""
        if value is None or field == changes.COMMENT:
            return value
        try:
            return checked_number(field, value, self._config)
        except OutOfRange as error:
            title = self.sheet.header[self.columns[field]]
            raise self.sheet.error(row, f"{title} {error}") from None

    def _is_confirmed(self, row: Row) -> bool:
        text = self.text(row, CONFIRM)
        if text.casefold() not in (*YES, *NO):
            raise self.sheet.error(row, f"{CONFIRM} is {text!r}. Write yes, or leave it empty.")
        return text.casefold() in YES

    def _confirm(self, row: Row, marks: StudentMarks, base: Base) -> None:
        """Clear the doubts that the row showed, and none that has arisen since."""
        if not base.revision:
            problem = f"a row with no {ROW_VERSION} cannot confirm. Do it again in {MARKS}."
            self.notes.append(f"{self.sheet.path.name}:{row.line}: {problem}")
        for key in base.marks.value(changes.SHOWN_DOUBTS, at=base.revision) or []:
            self._history.confirm(marks, key, self.sheet.path.name)


def _filled(cells: Cells) -> list[str]:
    return [field for field, value in cells.items() if value is not None]
