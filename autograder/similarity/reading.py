"""Read the work in a graded folder, and a course's stub and reference."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from autograder.errors import Ungradable
from autograder.files.names import is_code
from autograder.gradebook.entries import Entry, GradedClass
from autograder.gradebook.given import GIVEN, read_index
from autograder.gradebook.listing import Document
from autograder.gradebook.members import Cohort, CountedWork, read_class
from autograder.gradebook.migration import earlier_result
from autograder.gradebook.store import Gradebook, finished_gradebook
from autograder.lms.matching import StudentIndex
from autograder.lms.registry import lms_named
from autograder.lms.roster import read_roster
from autograder.similarity.parsing import Code, plain_code
from autograder.similarity.work import Work, wrong_answers
from autograder.source.sources import read_sources


class GradedWork(NamedTuple):
    """What a graded folder holds."""

    # The assignment's.
    name: str
    title: str
    questions: list[str]
    works: list[Work]


def read_graded(folder: Path, say: Callable[[str], None]) -> GradedWork:
    """Return the work that counts for each student. A group's is there once."""
    with finished_gradebook(folder, say) as (book, record):
        # A folder from before `given/` has no class, and all of its work is in the gradebook.
        reader = _WorkReader(folder, book, read_class(folder))
        groups = _roster_groups(folder, record)
        works: dict[tuple[str, ...], Work] = {}
        for entry in record.entries:
            if not entry.digest:
                continue
            key = (entry.group, entry.digest) if entry.group else (entry.id,)
            if key not in works:
                works[key] = reader.read(entry)
                works[key].group = groups.get(entry.id, entry.group)
            works[key].entries.append(entry)
    questions = list(record.entries[0].grade.marks) if record.entries else []
    return GradedWork(record.name, record.title, questions, list(works.values()))


def _roster_groups(folder: Path, record: GradedClass) -> dict[str, str]:
    """Return the group that the roster gives each student, by their id."""
    index = read_index(folder)
    if index is None or index.roster is None:
        return {}
    roster = read_roster(folder / GIVEN / index.roster.name, lms_named(record.source))
    if not roster.groups:
        return {}
    identities = dict(zip(roster.students, roster.identities))
    in_class = StudentIndex(record.identities())
    groups = {}
    for group, members in roster.groups.items():
        for student in members:
            positions = in_class.candidates(identities[student])
            if len(positions) == 1:
                groups[record.entries[positions[0]].id] = group
    return groups


def codes_of(files: Mapping[str, str]) -> list[Code]:
    """Return scripts, given by their paths, in the form that is compared."""
    codes: list[Code] = []
    for path, text in files.items():
        codes += plain_code(path, text)
    return codes


class _WorkReader:
    """Reads submissions from the gradebook's listings, which is quicker than from their files."""

    def __init__(self, folder: Path, book: Gradebook, cohort: Cohort | None) -> None:
        self._folder = folder
        self._book = book
        self._cohort = cohort
        self._counted = {member.id: member.work for member in cohort.members} if cohort else {}

    def read(self, entry: Entry) -> Work:
        """Return a student's code and wrong answers."""
        counted = self._counted.get(entry.id)
        if self._cohort and counted and counted.earlier:
            try:
                kept = earlier_result(self._folder, counted.earlier, self._cohort.config)
            except Ungradable:  # It is then named among those that have no code to compare.
                return Work(entry.id, [])
            result, documents = kept.checked.result, kept.documents
        else:
            result = self._book.run(entry.digest).result
            documents = self._book.listing(entry.digest)

        # The last definition of a name counts, so the file that was graded goes last.
        documents = sorted(documents, key=lambda each: _file_name(each.name) == result.file)
        codes: list[Code] = []
        for document in documents:
            if is_code(document.name):
                codes += self._codes(document, counted)
        return Work(entry.id, codes, wrong_answers(result))

    def _codes(self, document: Document, counted: CountedWork | None) -> Iterable[Code]:
        """Return a file's code. A listing lacks the end of a long file, so that is read itself."""
        cells = [(each.text, each.heading) for each in document.excerpts if each.code]
        if document.cut and counted:
            with suppress(Ungradable, KeyError):
                cells = _cells_of(document.name, counted.files(self._folder)[document.name])
        for text, heading in cells:
            yield from plain_code(document.name, text, heading)


def _cells_of(name: str, data: bytes) -> list[tuple[str, str]]:
    """Return the text and the heading of each cell of a file, or raise `Ungradable`."""
    sources, faults = read_sources({name: data})
    if faults:
        raise Ungradable(faults[0])
    return [
        (cell.source, f"Cell {cell.number}" if cell.number else "") for cell in sources[0].cells
    ]


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]
