"""The first half of `grade`: add what is given to a folder, and bring its class up to date."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebook import changes
from autograder.gradebook.assembly import ClassAssembly
from autograder.gradebook.enrolment import enrol
from autograder.gradebook.entries import folder_names
from autograder.gradebook.given import Index, read_index, save_index
from autograder.gradebook.history import ClassMarks, History, open_history
from autograder.gradebook.members import Cohort, Member, read_class, save_class
from autograder.gradebook.merging import Merge, merge_sheets
from autograder.gradebook.migration import migrate
from autograder.gradebook.new_points import rescore_newly_counted
from autograder.gradebook.series import Combiner
from autograder.gradebook.store import Gradebook
from autograder.grading.checks import ChecksEngine
from autograder.grading.engine import Engine
from autograder.grading.intake import Inputs, Intake, make_given_folder
from autograder.grading.notes import note_old_work_back
from autograder.grading.staleness import basis_of
from autograder.reports.amounts import count


def update_class(
    folder: Path, book: Gradebook, engine: Engine, inputs: Inputs, gives_slip_days: bool
) -> tuple[Cohort, Merge]:
    """Keep what is given, put the class together, and take in the sheets of marks."""
    book.require_assignment(engine.name)
    make_given_folder(folder)
    combiner = Combiner(folder, cache(lambda: engine.release), book.combined(engine.fingerprint))
    index = read_index(folder) or _first_index(folder, book, engine, combiner)
    if index.assignment != engine.name:
        raise UserError(f"{folder} holds the grades of {index.assignment}. Give another --out.")

    intake = Intake(folder, index)
    intake.add(inputs)
    assembly = ClassAssembly(folder, index, combiner, engine.config.policy, intake.new_sheets)
    members = assembly.members()
    if not members:
        raise UserError(f"{folder} holds no work. Give a download.")
    basis = basis_of(engine.assignment, folder) if isinstance(engine, ChecksEngine) else None
    book.begin(engine.name)
    intake.commit()

    with open_history(folder) as history, history.writing():
        marks = history.class_marks()
        before = marks.revision
        members = _enrol(history, marks, assembly, members)
        _note_questions(history, marks, list(engine.config.questions))
        last_class = _last_class(folder)
        if last_class:
            rescore_newly_counted(history, marks, last_class.config, engine.config)
        notes = [*_download_notes(index, inputs), *note_old_work_back(last_class, members)]
        cohort = Cohort(
            engine.name,
            engine.config,
            assembly.source,
            members,
            _summary(index, members),
            notes,
            frozenset(assembly.unmatched),
            gives_slip_days,
            # Only an assignment of a course has model answers. An otter zip has none.
            guides=getattr(engine, "guides", {}),
            basis=basis,
        )
        merge = merge_sheets(folder, cohort, history, marks, inputs.marks, before)
    save_class(folder, cohort)
    merge.save_sheet()
    book.put_combined(engine.fingerprint, combiner.remembered)
    return cohort, merge


def _first_index(folder: Path, book: Gradebook, engine: Engine, combiner: Combiner) -> Index:
    """Start a folder's index, with the class that an earlier version graded there, if one did."""
    record = book.record()
    if record is None or not record.entries:
        return Index(engine.name)
    index = migrate(folder, book, record)
    assembly = ClassAssembly(folder, index, combiner, engine.config.policy, {})
    # The marks in the sheet were given on that work and those questions, whatever comes now.
    with open_history(folder) as history, history.writing():
        marks = history.class_marks()
        _enrol(history, marks, assembly, assembly.members())
        _note_questions(history, marks, list(record.entries[0].grade.marks))
    save_index(folder, index)
    return index


def _enrol(
    history: History, marks: ClassMarks, assembly: ClassAssembly, members: list[Member]
) -> list[Member]:
    """Give each student their key, their folder and any chosen attempt, and note their work."""
    folders = folder_names(member.id for member in members)
    enrolled = []
    for member in enrol(history, marks, members, assembly.source):
        choice = marks[member.key].value(changes.ATTEMPT)
        if choice:
            member = assembly.with_attempt(member, choice["chosen"])
        history.note(marks[member.key], changes.WORK, member.work.version)
        enrolled.append(replace(member, folder=folders[member.id]))
    return enrolled


def _note_questions(history: History, marks: ClassMarks, questions: list[str]) -> None:
    """Remember the questions' names, so that a sheet's column is still read once one is renamed."""
    whole_class = marks[changes.WHOLE_CLASS]
    former = whole_class.value(changes.QUESTIONS) or []
    history.note(whole_class, changes.QUESTIONS, sorted({*former, *questions}))


def _last_class(folder: Path) -> Cohort | None:
    try:
        return read_class(folder)
    except UserError:  # It is about to be written afresh.
        return None


def _download_notes(index: Index, inputs: Inputs) -> list[str]:
    """Return the notes on the downloads of this command, or else on the one that was given last."""
    downloads = sorted(index.counted_downloads, key=lambda download: download.last_turn)
    notes: list[str] = []
    for download in downloads[-max(1, len(inputs.downloads)) :]:
        notes += download.notes
    return notes


def _summary(index: Index, members: list[Member]) -> str:
    """Say what the class is made of."""
    downloads = index.counted_downloads
    missing = len([member for member in members if member.work.submission.missing])
    if len(downloads) == 1:
        summary = downloads[0].summary
    else:
        students = count(len(members) - missing, "student")
        summary = f"{students} handed in, in {count(len(downloads), 'download')}."
    return f"{summary} {missing} on the roster handed in nothing." if missing else summary
