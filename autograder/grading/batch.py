"""Grade a class: keep what is given, run the work that has changed, and write the reports."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from autograder.errors import UserError
from autograder.gradebook.entries import GradeChange
from autograder.gradebook.given import GIVEN
from autograder.gradebook.history import open_history
from autograder.gradebook.kept_files import in_folder
from autograder.gradebook.listing import listing
from autograder.gradebook.marks import HISTORY
from autograder.gradebook.members import Member
from autograder.gradebook.merging import merge_sheets
from autograder.gradebook.store import Gradebook, open_gradebook
from autograder.grading.checks import ChecksEngine
from autograder.grading.engine import BatchRunner, Engine, Job, machine_trouble
from autograder.grading.intake import Inputs, read_downloads, secret_paths
from autograder.grading.outdated import refresh_release_notes
from autograder.grading.reporting import report_on_class
from autograder.grading.unread import READ_ERRORS
from autograder.grading.updating import update_class
from autograder.lms.submission import read_files
from autograder.reports.folder import GradedFolder
from autograder.reports.overview import Overview
from autograder.reports.privacy import writing_privately

# Moves a progress bar on by one student.
Advance = Callable[[], None]


class Console(NamedTuple):
    """How a batch tells of its progress."""

    say: Callable[[str], None]
    # Opens a progress bar for the given number of submissions.
    progress: Callable[[int], AbstractContextManager[Advance]]


SILENT = Console(say=lambda message: None, progress=lambda length: nullcontext(lambda: None))


class Summary(NamedTuple):
    """What a batch found, for the terminal."""

    overview: Overview
    folder: GradedFolder
    # How many runs it took. Identical submissions share one, and unchanged ones need none.
    ran: int
    moves: list[GradeChange]
    notes: list[str]


def grade_with(
    engine: Engine,
    runner: BatchRunner,
    downloads: Path | Sequence[Path],
    out: Path,
    *,
    roster: Path | None = None,
    times: Sequence[Path] = (),
    marks: Sequence[Path] = (),
    gives_slip_days: bool = False,
    console: Console = SILENT,
) -> Summary:
    """Add any downloads and sheets to the folder `out`, and grade all that it then holds.

    `marks` are markers' own copies of `marks.csv`. It works with any engine and runner.
    """
    paths = [downloads] if isinstance(downloads, Path) else list(downloads)
    folder = GradedFolder(out)
    for path in paths:
        _require_apart(folder, path)
    if not paths and not roster and not folder.gradebook.exists() and not (out / GIVEN).exists():
        raise UserError(f"{out} holds no work yet. Give a download.")
    inputs = Inputs(read_downloads(paths, out, roster), roster, times, marks)
    for _, download in inputs.downloads:
        console.say(download.summary)

    folder.make_private()
    with ExitStack() as stack:
        with writing_privately(folder.gradebook, folder.marks, out / HISTORY):
            book = stack.enter_context(open_gradebook(out, console.say))
            cohort, merge = update_class(out, book, engine, inputs, gives_slip_days)
        notes = merge.notes

        batch = _Batch(engine, book, out)
        secrets = [*paths, *secret_paths(out)]
        if isinstance(engine, ChecksEngine):
            refresh_release_notes(engine, book, cohort.members, out, secrets)
        with console.progress(len(cohort.members)) as advance:
            batch.run(cohort.members, runner, secrets, advance)

        if batch.ran:  # That took time, in which markers may have gone on.
            with writing_privately(folder.marks), open_history(out) as history:
                with history.writing():
                    merge = merge_sheets(out, cohort, history, history.class_marks())
                merge.save_sheet()
            notes = list(dict.fromkeys([*notes, *merge.notes]))
        report = report_on_class(folder, cohort, book, merge.marks, notes)
    return Summary(report.overview, folder, batch.ran, report.moves, report.notes)


class _Batch:
    """Gets a result for each student's work.

    Results go through the gradebook, so that no class is too large for memory.
    """

    def __init__(self, engine: Engine, book: Gradebook, folder: Path) -> None:
        self.ran = 0
        self._engine = engine
        self._book = book
        self._folder = folder

    def run(
        self, members: Sequence[Member], runner: BatchRunner, secrets: list[Path], advance: Advance
    ) -> None:
        """Run the work that has no current result, and store what it gets."""
        fingerprint = self._engine.fingerprint
        work = self._find_work(members, fingerprint, advance)
        first = next(work, None)
        if first is None:
            return  # Preparing the engine would be most of this regrade's time.
        # This proves the sandbox, and for our own checks it records the reference's answers.
        engine = self._engine.prepared(secrets)
        with closing(runner(engine, chain([first], work))) as finished:
            for digest, checked in finished:
                self._book.put_run(digest, fingerprint, checked)
                self.ran += 1
                advance()

    def _find_work(
        self, members: Sequence[Member], fingerprint: str, advance: Advance
    ) -> Iterator[Job]:
        """Yield the work whose files are not known, reading it one student at a time."""
        known_digests = self._book.digests(fingerprint)
        for member in members:
            digest = member.work.digest
            if not digest or member.work.earlier or digest in known_digests:
                advance()
                continue
            known_digests.add(digest)
            try:
                files = read_files(in_folder(member.work.submission, self._folder))
            except READ_ERRORS as error:
                self._put_unread(digest, fingerprint, error)
                advance()
                continue
            self._book.put_listing(digest, listing(files))
            yield Job(digest, files)

    def _put_unread(self, digest: str, fingerprint: str, error: Exception) -> None:
        """Leave work pending whose kept files cannot be read. They could be when they came."""
        detail = str(error) or "There is not enough memory."
        reason = f"The kept submission could not be read. {detail} Give its download again."
        self._book.put_listing(digest, [])
        self._book.put_run(digest, fingerprint, machine_trouble(self._engine.config, reason))


def require_outside(out: Path, folder: Path) -> None:
    if out.resolve().is_relative_to(folder.resolve()):
        raise UserError(f"The grades cannot go inside {folder}. Give an --out that is outside it.")


def _require_apart(folder: GradedFolder, download: Path) -> None:
    """Refuse to write reports among the submissions, where the next run would read them as work."""
    require_outside(folder.root, download)
    for own in (folder.students, folder.reviews, folder.root / GIVEN):
        if download.resolve() == own.resolve():
            raise UserError(f"Reports go in {own}, where the download is. Give another --out.")
