"""The class as the last `grade` left it, read once so that no request waits for the gradebook."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from autograder.gradebook.changes import StudentMarks
from autograder.gradebook.grades import Grade
from autograder.gradebook.listing import Document
from autograder.gradebook.member_grades import grade_of
from autograder.gradebook.members import Cohort, Member, class_file_time
from autograder.gradebook.scoring import SubmissionResult
from autograder.gradebook.store import finished_gradebook
from autograder.grading.refresh import Say, require_class
from autograder.grading.stored import StoredResults
from autograder.marking.groups import Group, WrittenGroups, WrittenSummary, coded_groups, summarise
from autograder.marking.work import read_work
from autograder.parallel.forking import map_on_cores


@dataclass(frozen=True)
class Snapshot:
    """All that marking does not change."""

    cohort: Cohort
    # The `class_file_time` that it was read at.
    time: int
    # These three are by the student's key. `automatic` is the grade with nothing entered.
    members: dict[int, Member]
    checked: dict[int, SubmissionResult]
    automatic: dict[int, Grade]
    # The text of work whose files an earlier version did not keep, by the student's key.
    earlier_documents: dict[int, list[Document]]
    # By question. Students who handed in nothing are in no group.
    groups: dict[str, list[Group]]
    # The digests of the extras that are not worth a marker's time.
    released: frozenset[str]


def written_questions(cohort: Cohort) -> list[str]:
    return [name for name, question in cohort.config.questions.items() if question.manual]


def read_snapshot(folder: Path, say: Say) -> Snapshot:
    """Read a graded folder, after waiting for any `grade` that is running in it."""
    checked = {}
    earlier_documents = {}
    with finished_gradebook(folder, say) as (book, _):
        cohort = require_class(folder)
        time = class_file_time(folder)
        stored = StoredResults(folder, cohort.config, book)
        for member in cohort.members:
            checked[member.key] = stored.result(member.work)
            if member.work.earlier:
                earlier_documents[member.key] = stored.listing(member.work)

    automatic = {}
    for member in cohort.members:
        automatic[member.key] = grade_of(cohort, member, StudentMarks(0), checked[member.key])

    handed_in = [member for member in cohort.members if not member.work.submission.missing]
    written = written_questions(cohort)
    written_groups = _read_written_answers(folder, handed_in, written)
    results = {key: each.result for key, each in checked.items()}
    groups = {}
    for name in cohort.config.questions:
        if name in written:
            groups[name] = written_groups.groups(name)
        else:
            groups[name] = coded_groups(name, handed_in, results)

    members = {member.key: member for member in cohort.members}
    released = written_groups.released()
    return Snapshot(cohort, time, members, checked, automatic, earlier_documents, groups, released)


def _read_written_answers(folder: Path, members: list[Member], written: list[str]) -> WrittenGroups:
    """Read everyone's files, if there are written questions. That is most of the app's start."""

    def read(member: Member) -> WrittenSummary:
        return summarise(member, read_work(folder, member, written))

    groups = WrittenGroups()
    if written:
        for member, summary in zip(members, map_on_cores(read, members)):
            groups.add(member, summary)
    return groups
