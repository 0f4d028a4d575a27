"""The class as `grade` last put it together: who is in it, and which work counts for each.

It is stored in `given/class.json`, which any process may read at any time, so that a student can
be scored again with no course and no download.
"""

from __future__ import annotations

from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.course.config import Config
from autograder.course.written import MarkingGuide
from autograder.gradebook.basis import Basis
from autograder.gradebook.given import GIVEN, EarlierGrading
from autograder.gradebook.kept_files import KeptFiles
from autograder.gradebook.storing import FORMAT, read_json, short_digest, write_durably
from autograder.lms.submission import Student, Submission

CLASS_FILE = "class.json"


class CountedWork(Struct, frozen=True, omit_defaults=True):
    """The work that a student's grade is for. A student who is missing has this too."""

    submission: Submission
    # The name of the LMS that it came from.
    source: str
    # Of its files. Empty if there are none to run.
    digest: str = ""
    # Of a later attempt that is not run, as one that holds only an essay.
    later_digest: str = ""
    group: str = ""
    machine_trouble: bool = False
    # Where the files lie in downloads that still exist, by the digests of their contents.
    places: dict[str, str] = {}
    earlier: EarlierGrading | None = None

    @property
    def version(self) -> str:
        """What a mark is given on. It changes when there is something new to mark."""
        if self.submission.missing:
            return ""
        if not self.digest:
            return f"unread-{short_digest(self.submission.problem)}"
        return self.digest[:16] + self.later_digest[:16]

    def files(self, folder: Path) -> KeptFiles:
        """Return its files by name, each of which is read from the graded folder when asked for."""
        return KeptFiles(folder, self.submission.uploads if self.digest else ())


class Member(Struct, frozen=True, omit_defaults=True):
    """A student of the class."""

    # The id of their row in `marks.csv` and in the reports.
    id: str
    student: Student
    work: CountedWork
    # The ids of their attempts, the oldest first, and of the one that staff chose, if any.
    attempts: tuple[str, ...] = ()
    chosen: str = ""
    # The other ids that their work was filed under.
    other_ids: tuple[str, ...] = ()
    # What their marks are stored under.
    key: int = 0
    # Their `Entry.folder`.
    folder: str = ""


class Cohort(Struct, frozen=True):
    """An assignment's students, removed ones included, with all that their grades depend on."""

    name: str
    config: Config
    # The name of the LMS whose ids the students have.
    source: str
    members: list[Member]
    # What the downloads hold, as a sentence, and what else staff should know of them.
    summary: str
    notes: list[str]
    # Those of the submissions' notes that tell of work which matched nobody on the roster.
    unmatched: frozenset[str]
    gives_slip_days: bool = False
    format: int = FORMAT
    # The model answer and the author's rubric of each written question that has them.
    guides: dict[str, MarkingGuide] = {}
    # None if the class was graded with an otter zip.
    basis: Basis | None = None


def read_class(folder: Path) -> Cohort | None:
    """Return a graded folder's class, or None if `grade` has stored none."""
    return read_json(folder / GIVEN / CLASS_FILE, Cohort)


def save_class(folder: Path, cohort: Cohort) -> None:
    """Store the class, and move `class_file_time` on even if the class is as it was."""
    path = folder / GIVEN / CLASS_FILE
    write_durably(path, msgspec.json.encode(cohort))
    path.touch()


def class_file_time(folder: Path) -> int:
    """Return a number that changes with each `grade`, after which any result may be another."""
    return (folder / GIVEN / CLASS_FILE).stat().st_mtime_ns
