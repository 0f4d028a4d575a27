"""Tell what kind of download a folder or zip is, and list its submissions."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from autograder.course.policy import Policy
from autograder.errors import Ungradable, UserError
from autograder.files.uploads import digest, read_uploads
from autograder.lms.attempts import by_id
from autograder.lms.base import Lms
from autograder.lms.folders import ClassFolder, find_class_folders, separate_work
from autograder.lms.owners import apply_roster
from autograder.lms.registry import PLAIN, lms_named
from autograder.lms.roster import read_roster
from autograder.lms.submission import Student, Submission
from autograder.lms.times import GivenSheet, apply_times, read_times, read_worksheet_times


class Download(Struct, frozen=True):
    """What a folder or zip holds."""

    # The `name` of the `Lms` that it is from.
    lms_name: str
    # A student's attempts have the same id.
    attempts: tuple[Submission, ...]
    # One for every file that is part of no attempt.
    notes: tuple[str, ...]
    # What was seen, as a sentence.
    summary: str


class MatchedClass(NamedTuple):
    """A class, with one submission for each student or group."""

    submissions: tuple[Submission, ...]
    # Those of the submissions' notes that tell of work which matched nobody on the roster.
    unmatched: frozenset[str]


def read_download(path: Path, roster: Path | None = None) -> Download:
    """Every attempt in a folder or zip. The roster only helps to read the files' names."""
    folders, are_in_order = find_class_folders(path)
    lms = folders[0].lms
    students = read_roster(roster, lms).students if roster else []
    attempts: list[Submission] = []
    unused: list[str] = []
    for folder in folders:
        its_attempts, its_unused = _read_class_folder(folder, students)
        for own in by_id(its_attempts).values():
            attempts += _mark_unordered(own)
        unused += its_unused
    attempts, test_students = _separate_test_students(attempts, lms)
    if not attempts:
        raise UserError(f"{path} holds no submissions. Give a folder, zip or file per student.")

    by_student = by_id(attempts)
    distinct = []
    for own in by_student.values():
        own = _without_copies(own)
        distinct += own if are_in_order else _mark_unordered(own)
    notes = [f"{name} was not used: it is no student's work." for name in unused + test_students]
    return Download(lms.name, tuple(distinct), tuple(notes), _summary(lms, len(by_student)))


def match_class(
    submissions: Sequence[Submission],
    kind: str,
    *,
    roster: GivenSheet | None = None,
    times: Sequence[GivenSheet] = (),
    policy: Policy | None = None,
    whole_class: bool = True,
) -> MatchedClass:
    """Apply the roster and the sheets of times, oldest first, to a class's combined submissions.

    `kind` names the LMS that they are from. They may have been stored by an earlier command. A
    roster that fits nobody is refused, unless they are only a part of the class.
    """
    lms = lms_named(kind)
    rows = _note_overlaps(list(submissions))
    unmatched: set[str] = set()
    time_sheets = []
    if roster:
        rows, unmatched = apply_roster(rows, read_roster(roster.path, lms), lms, whole_class)
        worksheet = read_worksheet_times(roster, lms)
        if worksheet:
            time_sheets.append(worksheet)
    time_sheets += [read_times(sheet, lms) for sheet in times]
    if time_sheets:
        rows = apply_times(rows, time_sheets, lms, policy or Policy())

    rows = sorted(_with_unique_ids(rows), key=lambda row: row.id)
    return MatchedClass(tuple(rows), frozenset(unmatched))


def _without_copies(attempts: list[Submission]) -> list[Submission]:
    """Keep one of each of a student's attempts that several downloads hold."""
    if len(attempts) == 1:
        return attempts
    distinct: dict[object, Submission] = {}
    for attempt in attempts:
        try:
            contents: object = digest(read_uploads(attempt.uploads))
        except Ungradable:
            contents = attempt.uploads
        key = (attempt.submitted, attempt.attachment, contents)
        distinct.pop(key, None)  # So that it takes the place of its last copy.
        distinct[key] = attempt
    return list(distinct.values())


def _mark_unordered(attempts: list[Submission]) -> list[Submission]:
    """Mark those of a student's attempts that the download does not put in order."""
    if len(attempts) == 1:
        return attempts
    keys = [attempt.submitted or attempt.attachment for attempt in attempts]
    marked = []
    for attempt, key in zip(attempts, keys):
        has_place = all(keys) and keys.count(key) == 1
        marked.append(replace(attempt, unordered=not has_place))
    return marked


def _read_class_folder(
    folder: ClassFolder, roster: Sequence[Student]
) -> tuple[list[Submission], list[str]]:
    """The attempts in a class's folder, and the names of all that is no student's work."""
    claimed_names = {item.name for item in folder.claimed}
    unclaimed = [item for item in folder.items if item.name not in claimed_names]
    loose_work, unused = separate_work(unclaimed)
    loose = PLAIN.read(loose_work, roster)
    lms = folder.lms
    if lms is PLAIN:
        return loose, [*folder.outside, *unused]

    attempts = lms.read(list(folder.claimed), roster) if folder.claimed else []
    note = f"Its name is not one that {lms.name} gives, so it was graded under that name."
    taken_ids = {attempt.id for attempt in attempts}
    for submission in loose:
        if submission.id in taken_ids:
            # Its name may be a number of another kind, so it must not pass for their attempt.
            submission = submission.with_notes(f"Another row has the id {submission.id}.")
            submission = replace(submission, id=f"{submission.id} (2)")
        attempts.append(submission.with_notes(note))
    return attempts, [*folder.outside, *unused]


def _separate_test_students(
    submissions: list[Submission], lms: Lms
) -> tuple[list[Submission], list[str]]:
    """The real students' submissions, and a description of each of the others."""
    real = []
    descriptions = []
    for submission in submissions:
        if lms.is_test_student(submission.name):
            descriptions.append(f"{lms.name}'s Test Student ({submission.id})")
        else:
            real.append(submission)
    if not real:  # Someone is trying the assignment out.
        return submissions, []
    return real, descriptions


def _note_overlaps(submissions: list[Submission]) -> list[Submission]:
    """Add a note wherever a student is in two groups."""
    submission_ids: dict[Student, list[str]] = defaultdict(list)
    for submission in submissions:
        for student in submission.students:
            submission_ids[student].append(submission.id)

    noted = []
    for submission in submissions:
        notes = []
        for student in submission.students:
            ids = submission_ids[student]
            if len(ids) > 1 and (student.sid or student.email):
                notes.append(f"{student.name} is in several submissions: {', '.join(ids)}.")
        noted.append(submission.with_notes(*notes))
    return noted


def _with_unique_ids(rows: list[Submission]) -> list[Submission]:
    """Number each row whose id an earlier row has, so that the two never merge."""
    taken = {row.id for row in rows}
    copies: Counter[str] = Counter()
    unique = []
    for row in rows:
        copies[row.id] += 1
        if copies[row.id] == 1:
            unique.append(row)
            continue
        while f"{row.id} ({copies[row.id]})" in taken:
            copies[row.id] += 1
        numbered = replace(row, id=f"{row.id} ({copies[row.id]})")
        unique.append(numbered.with_notes(f"Another row has the id {row.id}."))
    return unique


def _summary(lms: Lms, found: int) -> str:
    """Say in one sentence what the download holds."""
    count = "1 submission" if found == 1 else f"{found} submissions"
    return f"Found {lms.describe(count)}."
