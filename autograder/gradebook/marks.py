"""The columns of `marks.csv`, the sheet in which staff enter marks, extensions and comments."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from pathlib import Path

from autograder.files.sheets import Sheet, title_key
from autograder.gradebook import changes

# The sheet that staff can edit.
MARKS = "marks.csv"
# Every change that staff have made, in the sheet or elsewhere.
HISTORY = "marks.sqlite"

STUDENT = "student"
NAME = "name"
# The doubts on a student's grade, and where staff clear them.
TO_CONFIRM = "to_confirm"
CONFIRM = "confirm"
# Holds the row's stamp. As the last cell, it is pushed out of the sheet by a stray separator.
ROW_VERSION = "row_version"

BEFORE_QUESTIONS = (STUDENT, NAME)
# Each of these is the title of a column, and the name of its field.
ADJUSTMENTS = (changes.TOTAL, changes.EXTENSION_DAYS, changes.DAYS_LATE, changes.COMMENT)
AFTER_QUESTIONS = (*ADJUSTMENTS, TO_CONFIRM, CONFIRM, ROW_VERSION)
ONLY_IN_GRADES_CSV = ("status", "max", "so_far", "penalty", "group", "note", "folder")
# No question's column has one of these titles, in this sheet or in grades.csv.
RESERVED_TITLES = (*BEFORE_QUESTIONS, *AFTER_QUESTIONS, *ONLY_IN_GRADES_CSV)


def question_titles(questions: Iterable[str]) -> dict[str, str]:
    """Each question's column title: its name, unless one of the sheets' own columns has that."""
    reserved = {title_key(title) for title in RESERVED_TITLES}
    titles = {}
    for name in questions:
        titles[name] = f"{name} (question)" if title_key(name) in reserved else name
    return titles


def column_titles(questions: Iterable[str]) -> dict[str, str]:
    """The title of each column, in order. One that holds a field goes by that field's name."""
    titles = {title: title for title in BEFORE_QUESTIONS}
    for name, title in question_titles(questions).items():
        titles[changes.SCORE + name] = title
    return titles | {title: title for title in AFTER_QUESTIONS}


def find_columns(sheet: Sheet, titles: dict[str, str]) -> dict[str, int]:
    """The columns that a sheet has of `titles`. That of question `f` is not that of `F`."""
    columns: dict[str, int] = {}
    for name, title in titles.items():
        column = sheet.column(title)
        if column is None or column in columns.values():
            continue
        found = sheet.header[column]
        if found == title or found not in titles.values():
            columns[name] = column
    return columns


def holds_field(column: str) -> bool:
    """Whether a column of `column_titles` is one in which staff enter a field."""
    return column in ADJUSTMENTS or column.startswith(changes.SCORE)


def sheet_digest(path: Path) -> str:
    """The digest of a sheet's bytes, or "" if there is no such file."""
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else ""
