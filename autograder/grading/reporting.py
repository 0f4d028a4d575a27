"""Score a class from its stored results and marks, and write its reports."""

from __future__ import annotations

from typing import NamedTuple

from autograder.gradebook import changes
from autograder.gradebook.entries import (
    Entry,
    GradeChange,
    GradedClass,
    grade_changes,
    with_current_ids,
)
from autograder.gradebook.history import ClassMarks
from autograder.gradebook.marks import sheet_digest
from autograder.gradebook.member_grades import entry_of
from autograder.gradebook.members import Cohort, Member
from autograder.gradebook.store import Gradebook
from autograder.grading.notes import class_notes
from autograder.grading.stored import StoredResults
from autograder.grading.student_pages import PageContents, StudentPages
from autograder.reports.folder import GradedFolder
from autograder.reports.overview import Overview
from autograder.reports.pages import class_page
from autograder.reports.review import Neighbours


class Report(NamedTuple):
    """What was found for the class as a whole."""

    record: GradedClass
    overview: Overview
    moves: list[GradeChange]
    notes: list[str]


def report_on_class(
    folder: GradedFolder, cohort: Cohort, book: Gradebook, marks: ClassMarks, sheet_notes: list[str]
) -> Report:
    """Score everyone, write the reports and store the grades. All work must have been run."""
    config = cohort.config
    last_record = book.record()
    before = last_record.entries if last_record else []
    members = [each for each in cohort.members if not marks[each.key].value(changes.REMOVED)]
    _remove_pages_of_others(folder, members, [*before, *cohort.members])
    overview = _report_on_students(folder, cohort, members, book, marks)

    now = overview.entries
    before = with_current_ids(before, cohort.members)
    moves = grade_changes(before, now)
    notes = [*cohort.notes, *sheet_notes, *class_notes(cohort, before, now)]
    folder.write_grades(list(config.questions), now)
    folder.write_index(class_page(config, overview, [cohort.summary, *notes], moves))
    record = GradedClass(
        cohort.name,
        config.title,
        cohort.source,
        now,
        marks_digest=sheet_digest(folder.marks),
        policy=config.policy,
        revision=marks.revision,
        revised=marks.time_of(marks.revision),
        gives_slip_days=cohort.gives_slip_days,
    )
    # Last, so that a run that is killed leaves the next one to say whose marks moved.
    book.finish(record)
    return Report(record, overview, moves, notes)


def _remove_pages_of_others(
    folder: GradedFolder, members: list[Member], may_have_pages: list[Entry | Member]
) -> None:
    """Remove the pages of all who are not among `members`."""
    kept = {member.folder for member in members}
    for name in {student.folder for student in may_have_pages} - kept:
        folder.remove_student(name)


def _report_on_students(
    folder: GradedFolder, cohort: Cohort, members: list[Member], book: Gradebook, marks: ClassMarks
) -> Overview:
    """Score each of `members` and write their pages, without holding all results in memory."""
    stored = StoredResults(folder.root, cohort.config, book)
    pages = StudentPages(folder, cohort.config, stored, book.page_digests())
    overview = Overview(cohort.unmatched)
    for position, member in enumerate(members):
        checked = stored.result(member.work)
        entry = entry_of(cohort, member, marks, checked)
        pages.add(PageContents(member.work, entry, checked, _neighbours_at(members, position)))
        overview.add(entry, checked.result, member.work.submission.notes)
    book.put_page_digests(pages.finish())
    return overview


def _neighbours_at(members: list[Member], position: int) -> Neighbours:
    """Return the folders of the students before and after one."""
    previous = members[position - 1].folder if position else ""
    following = members[position + 1].folder if position + 1 < len(members) else ""
    return Neighbours(previous, following)
