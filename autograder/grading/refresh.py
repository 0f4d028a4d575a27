"""Bring a graded folder up to date with what staff entered, with no course and no code run.

Each function waits for a `grade` that is running in the folder. Entering marks never has to: see
`gradebook/history.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook import changes
from autograder.gradebook.entries import GradedClass
from autograder.gradebook.given import GIVEN
from autograder.gradebook.history import open_history
from autograder.gradebook.marks import HISTORY, MARKS, sheet_digest
from autograder.gradebook.members import Cohort, read_class, save_class
from autograder.gradebook.merging import merge_sheets
from autograder.gradebook.slip_days import SlipDays
from autograder.gradebook.store import GRADEBOOK, Gradebook, finished_gradebook
from autograder.grading.reporting import report_on_class
from autograder.reports.folder import GradedFolder
from autograder.reports.privacy import writing_privately

Say = Callable[[str], None]


def current_grades(folder: Path, say: Say, marks: Sequence[Path] = ()) -> GradedClass:
    """Return a folder's grades, after taking in `marks.csv` and the copies of it in `marks`.

    The reports are written again as far as they have changed.
    """
    with finished_gradebook(folder, say) as (book, record):
        if record.revision is None:
            if marks or record.marks_digest != sheet_digest(folder / MARKS):
                raise _from_earlier_version(folder)
            return record
        return _refresh(folder, book, record, require_class(folder), say, marks)


def set_slip_days(
    folder: Path, course_gives: bool, by_entry_id: Mapping[str, SlipDays], say: Say
) -> GradedClass:
    """Store the slip days that were decided, and return the grades with them applied.

    A student who is not in `by_entry_id` gets none.
    """
    with finished_gradebook(folder, say) as (book, record):
        if record.revision is None:
            if course_gives:
                raise _from_earlier_version(folder)
            return record
        cohort = require_class(folder)
        if cohort.gives_slip_days != course_gives:
            cohort = replace(cohort, gives_slip_days=course_gives)
            save_class(folder, cohort)
        with open_history(folder) as history, history.writing():
            marks = history.class_marks()
            for member in cohort.members:
                decided = msgspec.to_builtins(by_entry_id.get(member.id))
                history.note(marks[member.key], changes.SLIP_DAYS, decided)
        return _refresh(folder, book, record, cohort, say)


def require_class(folder: Path) -> Cohort:
    """Return the class that the last `grade` stored. This waits for nothing."""
    cohort = read_class(folder)
    if cohort and (folder / HISTORY).exists():
        return cohort
    if (folder / GRADEBOOK).is_file() or (folder / GIVEN).is_dir():
        raise UserError(f"Run `grade` on {folder} first. It needs no download.")
    raise UserError(f"{folder} holds no grades. Give the --out folder of `grade`.")


def _refresh(
    folder: Path,
    book: Gradebook,
    record: GradedClass,
    cohort: Cohort,
    say: Say,
    copies: Sequence[Path] = (),
) -> GradedClass:
    """Merge the sheets, and report again if anything has changed since `record` was made."""
    with writing_privately(folder / MARKS), open_history(folder) as history:
        with history.writing():
            marks = history.class_marks()
            if marks.time_of(record.revision or 0) != record.revised:
                raise UserError(f"{folder / HISTORY} was replaced. Run `grade` again first.")
            merge = merge_sheets(folder, cohort, history, marks, copies)
        merge.save_sheet()
    for note in merge.notes:
        say(note)
    same_rules = record.gives_slip_days == cohort.gives_slip_days
    if same_rules and marks.revision == record.revision:
        return record
    return report_on_class(GradedFolder(folder), cohort, book, marks, merge.notes).record


def _from_earlier_version(folder: Path) -> UserError:
    return UserError(
        f"{folder} was graded by an earlier version, and must be scored again. Run `grade` on it "
        "first. It needs no download."
    )
