"""Add downloads and sheets to what a graded folder keeps. Nothing counts until `commit`."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from autograder.files.names import printable
from autograder.files.upload import Upload
from autograder.files.uploads import digest, read_uploads
from autograder.gradebook.given import GIVEN, Attempt, Index, KeptSheet, read_index, save_index
from autograder.gradebook.kept_files import FileKeeper, keeping_files
from autograder.gradebook.marks import HISTORY, MARKS
from autograder.gradebook.store import GRADEBOOK
from autograder.gradebook.storing import write_durably
from autograder.grading.unread import READ_ERRORS, machine_cause
from autograder.lms.discover import Download, read_download
from autograder.lms.download import locate
from autograder.lms.submission import Submission
from autograder.reports.privacy import make_private_folder

# The files in `given/` that are ours.
OWN_FILES = ("index.*", "class.*", "files-*.zip", "files.part", "roster-*", "times-*", "exported-*")
# Stands in place of the zip of a file that could not be read, and so is not kept.
NOT_KEPT = "not-kept"


class Inputs(NamedTuple):
    """What one command was given."""

    downloads: list[tuple[Path, Download]]
    roster: Path | None
    times: Sequence[Path]
    # Markers' own copies of `marks.csv`.
    marks: Sequence[Path]


def read_downloads(
    paths: Sequence[Path], folder: Path, roster: Path | None
) -> list[tuple[Path, Download]]:
    """List the attempts in each download, with the help of `roster` or of the one that is kept."""
    if paths and roster is None:
        index = read_index(folder)
        if index and index.roster:
            roster = folder / GIVEN / index.roster.name
    return [(path, read_download(path, roster)) for path in paths]


class Intake:
    """What one command adds to a folder's index."""

    def __init__(self, folder: Path, index: Index) -> None:
        self._folder = folder
        self._index = index
        self._has_downloads = False
        # The paths of the sheets that were given, by the names that they are kept under.
        self.new_sheets: dict[str, Path] = {}

    def add(self, given: Inputs) -> None:
        """Add the downloads in their order, and then the sheets, which are as new as the last."""
        for path, download in given.downloads:
            self._add_download(path, download)
        if given.roster:
            self._add_roster(given.roster)
        for path in given.times:
            self._add_times(path)

    def _add_download(self, path: Path, download: Download) -> None:
        """Read a download's files, and keep those that are new."""
        origin = printable(str(path.resolve()))
        with keeping_files(self._folder, self._index) as keeper:
            attempts = []
            for submission in download.attempts:
                attempt = self._keep(submission, download.lms_name, keeper)
                attempts.append(replace(attempt, origin=origin))
        self._index.add_download(origin, download.summary, download.notes, attempts)
        self._has_downloads = True

    def _keep(self, submission: Submission, source: str, keeper: FileKeeper) -> Attempt:
        """Keep one attempt's files, or else the reason why they cannot be read."""
        try:
            files = read_uploads(submission.uploads)
        except READ_ERRORS as error:
            return self._unread(submission, source, error)
        uploads = tuple(keeper.keep(name, data) for name, data in files.items())
        places = {str(upload.entry): locate(submission, upload.name) for upload in uploads}
        return Attempt(source, replace(submission, uploads=uploads), digest(files), places=places)

    def _unread(self, submission: Submission, source: str, error: Exception) -> Attempt:
        """Describe an attempt that cannot be read. Its names still show whether it held code."""
        trouble = machine_cause(error)
        problem = submission.problem or str(error)
        if trouble:
            problem = f"The submission could not be read. {trouble} Give its download again."
        names = {upload.name.partition("/")[0] or "a folder" for upload in submission.uploads}
        uploads = tuple(Upload(name, NOT_KEPT) for name in sorted(names))
        submission = replace(submission, uploads=uploads, problem=problem)
        return Attempt(source, submission, machine_trouble=bool(trouble))

    def _add_roster(self, path: Path) -> None:
        """Put a roster in place of the one before."""
        roster = self._index.roster
        self._index.roster = self._sheet("roster", path, [roster] if roster else [])

    def _add_times(self, path: Path) -> None:
        """Add a sheet of times to those before."""
        times = self._index.times
        sheet = self._sheet("times", path, times)
        if sheet not in times:
            times[:] = [*(old for old in times if old.name != sheet.name), sheet]

    def _sheet(self, kind: str, path: Path, kept: list[KeptSheet]) -> KeptSheet:
        """Name a sheet by its contents. An old one does not become newer beside a new download."""
        name = f"{kind}-{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}.csv"
        self.new_sheets[name] = path
        for old in kept:
            if old.name == name and self._has_downloads:
                return old
        return KeptSheet(name, self._index.turn)

    def commit(self) -> None:
        """Make all that was added a part of the folder."""
        for name, path in self.new_sheets.items():
            write_durably(self._folder / GIVEN / name, path.read_bytes())
        save_index(self._folder, self._index)


def make_given_folder(folder: Path) -> None:
    """Make `given/`, or close what an earlier run left open in it."""
    given = folder / GIVEN
    own = {path.name for pattern in OWN_FILES for path in given.glob(pattern)}
    make_private_folder(given, own)


def secret_paths(folder: Path) -> list[Path]:
    """Return files that stand for all of a graded folder, to prove that students can read none."""
    given = folder / GIVEN
    zips = sorted(given.glob("files-*.zip"), key=os.path.getmtime)
    stores = [folder / name for name in (GRADEBOOK, MARKS, HISTORY)]
    return [*stores, *given.glob("*.json"), *zips[-1:]]
