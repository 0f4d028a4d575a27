"""The gradebook: one SQLite file per assignment, held by one command at a time.

It holds only what can be worked out again. The work is in `given/`, and the marks are in
`marks.sqlite`.
"""

from __future__ import annotations

import json
import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from autograder.errors import UserError
from autograder.gradebook.entries import GradedClass
from autograder.gradebook.given import GIVEN
from autograder.gradebook.listing import Document
from autograder.gradebook.scoring import SubmissionResult
from autograder.gradebook.series import Combined
from autograder.results import pending_kinds

T = TypeVar("T")

GRADEBOOK = "gradebook.sqlite"
FORMAT = 1
# `digest` is that of a submission's files, and `fingerprint` that of the engine which ran them.
SCHEMA = f"""
BEGIN;
CREATE TABLE runs (digest TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, run BLOB NOT NULL);
CREATE TABLE listings (digest TEXT PRIMARY KEY, documents BLOB NOT NULL);
CREATE TABLE facts (name TEXT PRIMARY KEY, value);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# No engine has this fingerprint, so a result that is stored under it is worked out again.
NEVER_CURRENT = ""
# The kinds of failure that another run could mend. An "undecided" one would only come again.
RUN_AGAIN = ("course", "machine")


class Gradebook:
    """An open gradebook. Each write is a transaction, so a killed command loses nothing stored."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection

    def require_assignment(self, assignment: str) -> None:
        """Refuse a gradebook that is another assignment's."""
        owner = self._fact("assignment")
        if owner is not None and owner != assignment:
            raise UserError(f"{self.path.parent} holds the grades of {owner}. Give another --out.")

    def begin(self, assignment: str) -> None:
        """Note that grading has begun. Until `finish`, the reports may disagree with the record."""
        self._set_fact("assignment", assignment)
        self._set_fact("finished", False)

    def finish(self, graded: GradedClass) -> None:
        """Store the class's grades, and note that grading is over."""
        self._connection.execute("BEGIN")
        self._set_fact("record", _encode(graded))
        self._set_fact("finished", True)
        self._connection.execute("COMMIT")

    @property
    def finished(self) -> bool:
        """Whether the last grading that began also finished."""
        return bool(self._fact("finished"))

    def record(self) -> GradedClass | None:
        """The grades from the last grading that finished, if any has."""
        stored = self._fact("record")
        return self._decode(stored, GradedClass) if stored else None

    def digests(self, fingerprint: str) -> set[str]:
        """The digests of the submissions that the engine with this fingerprint need not run."""
        query = "SELECT digest FROM runs WHERE fingerprint = ?"
        return {digest for (digest,) in self._connection.execute(query, [fingerprint])}

    def put_run(self, digest: str, fingerprint: str, checked: SubmissionResult) -> None:
        """Store a submission's result. One that another run could mend is only for the reports."""
        if any(kind in RUN_AGAIN for kind in pending_kinds(checked.result.outcomes)):
            fingerprint = NEVER_CURRENT
        values = [digest, fingerprint, _encode(checked)]
        self._connection.execute("REPLACE INTO runs VALUES (?, ?, ?)", values)

    def run(self, digest: str) -> SubmissionResult:
        """The stored result of the submission with this digest."""
        stored = self._select("SELECT run FROM runs WHERE digest = ?", digest)
        return self._decode(stored, SubmissionResult)

    def put_listing(self, digest: str, documents: list[Document]) -> None:
        """Store the text of a submission's files, for staff to read."""
        values = [digest, _encode(documents)]
        self._connection.execute("REPLACE INTO listings VALUES (?, ?)", values)

    def listing(self, digest: str) -> list[Document]:
        """The stored text of the files of the submission with this digest."""
        stored = self._select("SELECT documents FROM listings WHERE digest = ?", digest)
        return self._decode(stored, list[Document])

    def combined(self, fingerprint: str) -> dict[str, Combined]:
        """The attempts that were last combined, if for the engine with this fingerprint."""
        stored = self._fact("combined")
        if not stored or self._fact("combined for") != fingerprint:
            return {}
        return self._decode(stored, dict[str, Combined])

    def put_combined(self, fingerprint: str, combined: dict[str, Combined]) -> None:
        """Store the work that several attempts make up, in place of what was stored before."""
        self._connection.execute("BEGIN")
        self._set_fact("combined", _encode(combined))
        self._set_fact("combined for", fingerprint)
        self._connection.execute("COMMIT")

    def page_digests(self) -> dict[str, str]:
        """What each student's pages showed when they were last written, by their folder."""
        return self._decode(self._fact("pages") or b"{}", dict[str, str])

    def put_page_digests(self, digests: dict[str, str]) -> None:
        self._set_fact("pages", _encode(digests))

    def wording(self) -> str | None:
        """The digest of the handout under which the stored notes on older releases were made."""
        digest: str | None = self._fact("wording")
        return digest

    def put_wording(self, digest: str) -> None:
        self._set_fact("wording", digest)

    def _fact(self, name: str) -> Any:
        return self._select("SELECT value FROM facts WHERE name = ?", name)

    def _set_fact(self, name: str, value: object) -> None:
        self._connection.execute("REPLACE INTO facts VALUES (?, ?)", [name, value])

    def _select(self, query: str, key: str) -> Any:
        """The one value that a query finds, or None."""
        row = self._connection.execute(query, [key]).fetchone()
        return row[0] if row else None

    def _decode(self, stored: bytes | None, kind: type[T]) -> T:
        """Read stored JSON. A value that is gone or unreadable means that the file is damaged."""
        try:
            return msgspec.json.decode(stored or b"", type=kind)
        except msgspec.DecodeError as error:
            raise _damaged(self.path, error) from None


def _encode(value: object) -> bytes:
    """Write a value as JSON, with `?` for half a surrogate pair, which no report could hold."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # This way is several times slower.
        text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
        return text.encode("utf-8", "replace")


@contextmanager
def open_gradebook(folder: Path, say: Callable[[str], None]) -> Iterator[Gradebook]:
    """Open or create a folder's gradebook, after waiting for any other command that has it open."""
    path = folder / GRADEBOOK
    try:
        with closing(_wait_for_lock(path, say)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version == 0:
                connection.executescript(SCHEMA)
            elif version != FORMAT:
                raise UserError(f"{path} has format {version}; this version reads only {FORMAT}.")
            yield Gradebook(path, connection)
    except sqlite3.DatabaseError as error:
        raise _explain(path, error) from None


@contextmanager
def finished_gradebook(
    folder: Path, say: Callable[[str], None]
) -> Iterator[tuple[Gradebook, GradedClass]]:
    """Open the gradebook of a folder whose last `grade` finished, and give its grades too."""
    if not (folder / GRADEBOOK).is_file():
        if (folder / GIVEN).is_dir():
            raise UserError(f"{folder} has no {GRADEBOOK}. Run `grade`, which needs no download.")
        raise UserError(f"{folder} has no {GRADEBOOK}. Give the --out folder of `grade`.")
    with open_gradebook(folder, say) as book:
        record = book.record()
        if record is None or not book.finished:
            raise UserError(f"The last `grade` into {folder} did not finish. Run it again first.")
        yield book, record


def _wait_for_lock(path: Path, say: Callable[[str], None]) -> sqlite3.Connection:
    """Connect as soon as no other command has the gradebook open."""
    connection = _try_to_lock(path)
    if connection is None:
        say(f"Another command is using {path.parent}. Waiting for it to finish.")
    while connection is None:
        # At random, so that two commands do not keep getting in each other's way.
        time.sleep(random.uniform(0.05, 0.3))
        connection = _try_to_lock(path)
    return connection


def _try_to_lock(path: Path) -> sqlite3.Connection | None:
    """Connect and take the lock, or give None if it is taken. The lock ends with the process."""
    connection = sqlite3.connect(path, timeout=0, isolation_level=None)
    try:
        # The lock is then kept between transactions, and so guards the reports as well.
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.executescript("BEGIN EXCLUSIVE; COMMIT;")
    except sqlite3.DatabaseError as error:
        connection.close()
        if "locked" not in str(error):
            raise
        return None
    return connection


def _explain(path: Path, error: sqlite3.DatabaseError) -> UserError:
    """Turn an error of SQLite's into advice. Only a damaged file is worth deleting."""
    # An OperationalError tells of the machine, unless it is about a table or column that is gone.
    if not isinstance(error, sqlite3.OperationalError) or str(error).startswith("no such"):
        return _damaged(path, error)
    return UserError(
        f"{path} cannot be written: {error}. Make sure that its disk has free space and that you "
        "may write to its folder, then run the command again. The results stored so far are kept."
    )


def _damaged(path: Path, error: Exception) -> UserError:
    return UserError(
        f"{path} cannot be used: {error}. If it is damaged, delete it and grade again. "
        "The students' work and what staff entered are kept."
    )
