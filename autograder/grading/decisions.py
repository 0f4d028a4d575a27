"""What staff decide besides marks: which attempt counts, and who and what is in the class."""

from __future__ import annotations

import getpass
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from autograder.errors import UserError
from autograder.files.saving import save
from autograder.gradebook import changes
from autograder.gradebook.given import Attempt, Index, KeptDownload, read_index, save_index
from autograder.gradebook.history import open_history
from autograder.gradebook.kept_files import KeptFiles
from autograder.gradebook.members import Cohort, Member
from autograder.gradebook.store import open_gradebook
from autograder.gradebook.students import RowFinder
from autograder.lms.keys import name_key
from autograder.reports.privacy import writing_privately


def find_member(cohort: Cohort, written: str) -> Member:
    """Return the one student who has this id or full name."""
    by_id = {member.id: member for member in cohort.members}
    other_ids = {member.id: member.other_ids for member in cohort.members}
    ids = RowFinder(cohort.members, other_ids).find(written)
    if not ids and name_key(written):
        ids = [id for id in by_id if name_key(by_id[id].student.name) == name_key(written)]
    if not ids:
        raise UserError(f"Nobody in the class has the id or name {written!r}.")
    if len(ids) > 1:
        raise UserError(f"{written!r} could be {' or '.join(ids)}. Give one of those ids.")
    return by_id[ids[0]]


def require_index(folder: Path) -> Index:
    index = read_index(folder)
    if index is None:
        raise UserError(f"{folder} keeps no downloads. Give the --out folder of `grade`.")
    return index


def choose_attempt(folder: Path, member: Member, attempt: str | None) -> None:
    """Have the attempt with this id graded, or with None, whichever is the latest."""
    choice = {"chosen": attempt, "among": list(member.attempts)} if attempt else None
    _enter(folder, [member], changes.ATTEMPT, choice)


def set_removed(folder: Path, members: Sequence[Member], removed: bool) -> None:
    """Leave students out of the reports and exports, or put them back. Nothing is deleted."""
    _enter(folder, members, changes.REMOVED, True if removed else None)


def _enter(folder: Path, members: Sequence[Member], field: str, value: Any) -> None:
    with open_history(folder) as history, history.writing():
        for member in members:
            history.enter(history.marks_of(member.key), field, value, user_name())


def undo_change(folder: Path, member: Member, number: int) -> None:
    """Give back to a field the value that it had before the student's change with this number."""
    with open_history(folder) as history, history.writing():
        marks = history.marks_of(member.key)
        found = [change for change in marks.entered if change.number == number]
        if not found:
            raise UserError(f"{member.id} has no change {number}.")
        (change,) = found
        if not change.conflict and marks.value(change.field) != change.value:
            raise UserError(f"Change {number} no longer stands. Undo the later ones first.")
        history.undo(marks, change, user_name())


def user_name() -> str:
    """Return the name of the account that runs this command."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have none.
        return "staff"


def withdraw_download(folder: Path, number: int, say: Callable[[str], None]) -> KeptDownload:
    """Take back the download with this number, from 1. Giving it again undoes that."""
    require_index(folder)
    with writing_privately(), open_gradebook(folder, say) as book:
        index = require_index(folder)
        if not 1 <= number <= len(index.downloads):
            raise UserError(f"There is no download {number}. There are {len(index.downloads)}.")
        download = index.downloads[number - 1]
        download.withdrawn = True
        book.begin(index.assignment)  # Nothing is exported until the class is graded again.
        save_index(folder, index)
    return download


def save_attempts(folder: Path, attempts: Sequence[Attempt], target: Path) -> None:
    """Write the files of each attempt into a folder that has its number, from 1."""
    if target.exists() and any(target.iterdir()):
        raise UserError(f"{target} is not empty. Give a new folder.")
    with writing_privately():
        for number, attempt in enumerate(attempts, start=1):
            files = KeptFiles(folder, attempt.submission.uploads) if attempt.digest else {}
            for name, data in files.items():
                save(target.joinpath(str(number), *PurePosixPath(name).parts), data)
