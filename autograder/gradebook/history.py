"""`marks.sqlite`: all that staff ever entered, with who entered it, when, and on which work.

    with open_history(folder) as history:
        seen = history.marks_of(key).revision
        ...  # The marker reads the answer.
        with history.writing():
            marks = history.marks_of(key)
            change = history.enter(marks, SCORE + "essay", 2.5, who="ann", seen=seen)

Changes are only ever added. Any number of processes may have the file open, and each holds its
lock only while it is `writing`. A change is on the disk when that block ends.
"""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from autograder.errors import UserError
from autograder.gradebook.changes import CONFIRMED, WORK, Change, StudentMarks
from autograder.gradebook.marks import HISTORY, MARKS
from autograder.lms.submission import Student

FORMAT = 1
# The columns of `changes` are the fields of `Change`. `person` and `value` hold JSON.
SCHEMA = (
    """CREATE TABLE students (
        key INTEGER PRIMARY KEY, id TEXT NOT NULL, person TEXT NOT NULL, merged_into INTEGER)""",
    """CREATE TABLE changes (
        number INTEGER PRIMARY KEY, student INTEGER NOT NULL, field TEXT NOT NULL,
        value TEXT NOT NULL, who TEXT NOT NULL, time TEXT NOT NULL, work TEXT NOT NULL,
        seen INTEGER NOT NULL, conflict INTEGER NOT NULL, copy TEXT NOT NULL)""",
    "CREATE INDEX changes_by_student ON changes (student)",
    "CREATE INDEX changes_by_field ON changes (field)",
    f"PRAGMA user_version = {FORMAT}",
)
# How long to wait while other processes write.
PATIENCE_SECONDS = 120
# `Change.who` for what no person entered.
AUTOMATIC = "autograder"


class KnownStudent(NamedTuple):
    """Someone who is in the class, or once was."""

    key: int
    id: str
    student: Student
    # Set if this turned out to be the student with that key.
    merged_into: int | None = None


class ClassMarks(dict[int, StudentMarks]):
    """All that staff have entered for each student, by key. It is empty for most."""

    def __missing__(self, key: int) -> StudentMarks:
        self[key] = StudentMarks(key)
        return self[key]

    @property
    def revision(self) -> int:
        """The number of the last change to anyone's marks."""
        return max((marks.revision for marks in self.values()), default=0)

    def time_of(self, revision: int) -> str:
        """Return the time of the change with this number, or "" if there is none."""
        for marks in self.values():
            for change in marks.changes:
                if change.number == revision:
                    return change.time
        return ""


class History:
    """An open `marks.sqlite`. Read the marks that you mean to change inside `writing`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keep other writers waiting, and store all of the block's changes or none."""
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def students(self) -> dict[int, KnownStudent]:
        """Return everyone who ever had a key, by key."""
        students = {}
        for key, id, person, merged_into in self._connection.execute("SELECT * FROM students"):
            student = msgspec.json.decode(person, type=Student)
            students[key] = KnownStudent(key, id, student, merged_into)
        return students

    def add_student(self, id: str, student: Student) -> KnownStudent:
        """Give someone a new key."""
        values = [id, msgspec.json.encode(student).decode()]
        cursor = self._connection.execute("INSERT INTO students VALUES (NULL, ?, ?, NULL)", values)
        assert cursor.lastrowid
        return KnownStudent(cursor.lastrowid, id, student)

    def update_student(self, known: KnownStudent) -> None:
        """Store what is now known of who has a key."""
        person = msgspec.json.encode(known.student).decode()
        values = [known.key, known.id, person, known.merged_into]
        self._connection.execute("REPLACE INTO students VALUES (?, ?, ?, ?)", values)

    def marks_of(self, key: int) -> StudentMarks:
        """Return one student's marks."""
        marks = StudentMarks(key)
        for change in self._changes("student = ?", key):
            marks.add(change)
        return marks

    def class_marks(self) -> ClassMarks:
        """Return everyone's marks."""
        class_marks = ClassMarks()
        for change in self.changes_since(0):
            class_marks[change.student].add(change)
        return class_marks

    def keys_with(self, field: str) -> set[int]:
        """Return the keys of the students for whom a field is filled."""
        values = {}
        for change in self._changes("field = ? AND NOT conflict", field):
            values[change.student] = change.value
        return {key for key, value in values.items() if value is not None}

    def changes_since(self, revision: int) -> list[Change]:
        """Return the changes to anyone's marks after a revision, the oldest first."""
        return self._changes("number > ?", revision)

    def enter(
        self,
        marks: StudentMarks,
        field: str,
        value: Any,
        who: str,
        *,
        seen: int | None = None,
        work: str | None = None,
        copy: str = "",
    ) -> Change | None:
        """Give a field a value, both here and in `marks`. Return None if that changes nothing.

        `seen` is the revision that `who` had before them, and by default the latest. If the field
        has changed since, it keeps its value and the change is stored as a conflict. `work` is by
        default the version of the work at that revision.
        """
        if seen is None:
            seen = marks.revision
        if work is None:
            work = marks.value(WORK, at=seen) or ""
        last = marks.last_change(field)
        current = last.value if last else None
        if value == current:
            # The same mark, given again on new work, says that it holds for that work too.
            if last is None or work == last.work or work != marks.value(WORK):
                return None
            return self.add(marks, field, value, who, work, seen, copy=copy)

        corrects_own = last is not None and copy != "" and last.copy == copy and last.seen <= seen
        conflict = current != marks.value(field, at=seen) and not corrects_own
        return self.add(marks, field, value, who, work, seen, conflict, copy)

    def note(self, marks: StudentMarks, field: str, value: Any) -> None:
        """Give a field that no person enters a value, unless it has that value."""
        if marks.value(field) != value:
            self.add(marks, field, value, AUTOMATIC, marks.value(WORK) or "", marks.revision)

    def confirm(self, marks: StudentMarks, doubt: str, who: str) -> None:
        """Clear the doubt that has this key."""
        if not marks.value(CONFIRMED + doubt):
            self.enter(marks, CONFIRMED + doubt, True, who)

    def undo(self, marks: StudentMarks, change: Change, who: str) -> Change | None:
        """Give a field the value that it had before a change. The undoing is a change too."""
        if change.conflict:  # It never took effect, so there is only its doubt to clear.
            self.confirm(marks, conflict_key(change), who)
            return None
        before = marks.last_change(change.field, at=change.number - 1)
        value, work = (before.value, before.work) if before else (None, change.work)
        conflict = marks.value(change.field) != change.value
        return self.add(marks, change.field, value, who, work, change.number, conflict)

    def add(
        self,
        marks: StudentMarks,
        field: str,
        value: Any,
        who: str,
        work: str,
        seen: int,
        conflict: bool = False,
        copy: str = "",
    ) -> Change:
        """Store a change just as it is given. `enter` works out whether one is a conflict."""
        assert self._connection.in_transaction, "Changes are made inside `writing`."
        time = datetime.now(timezone.utc).isoformat(timespec="microseconds")
        text = json.dumps(value)
        values = [marks.key, field, text, who, time, work, seen, conflict, copy]
        query = "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        change = _change(self._connection.execute(query, values).lastrowid, *values)
        marks.add(change)
        return change

    def _changes(self, condition: str, value: int | str) -> list[Change]:
        query = f"SELECT * FROM changes WHERE {condition} ORDER BY number"
        # Fetched at once, since a reader keeps writers from finishing.
        rows = self._connection.execute(query, [value]).fetchall()
        return [_change(*row) for row in rows]


def _change(*row: Any) -> Change:
    """Make a change of a row of the table."""
    change = Change(*row)
    return change._replace(value=json.loads(change.value), conflict=bool(change.conflict))


def conflict_key(change: Change) -> str:
    """Return the key of the doubt that a conflict raises."""
    return f"conflict:{change.number}"


@contextmanager
def open_history(folder: Path) -> Iterator[History]:
    """Open a graded folder's `marks.sqlite`, which is made if there is none."""
    path = folder / HISTORY
    if not path.exists():
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    try:
        # SQLite's default journal leaves every finished change in the one file, to be backed up.
        connection = sqlite3.connect(path, timeout=PATIENCE_SECONDS, isolation_level=None)
        with closing(connection):
            history = History(connection)
            if _format(connection) == 0:
                with history.writing():
                    _create_tables(connection)
            version = _format(connection)
            if version != FORMAT:
                raise UserError(f"{path} has format {version}; this version reads only {FORMAT}.")
            yield history
    except sqlite3.OperationalError as error:
        raise UserError(
            f"{path} cannot be used: {error}. Make sure that its disk has free space and that you "
            "may write to its folder, then run the command again."
        ) from None
    except sqlite3.DatabaseError as error:
        raise UserError(
            f"{path} is damaged: {error}. Put back a backup of it. If you have none, move it "
            f"aside, and `grade` will start a new history from {MARKS}."
        ) from None


def _format(connection: sqlite3.Connection) -> int:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    return int(version)


def _create_tables(connection: sqlite3.Connection) -> None:
    if _format(connection) == 0:  # Another process may have been quicker.
        for statement in SCHEMA:
            connection.execute(statement)
