"""The screens about the class and about one student, as HTML for the page to show."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from autograder.gradebook import changes
from autograder.gradebook.doubts import open_doubts
from autograder.gradebook.grades import Grade
from autograder.gradebook.rubric import marking_fields
from autograder.gradebook.wording import describe_change
from autograder.marking.access import Access
from autograder.marking.answers import Answers
from autograder.marking.files_views import StudentFiles
from autograder.marking.messages import AboutStudent, Message
from autograder.marking.rendering import render
from autograder.marking.saving import unsettled
from autograder.marking.session import Session
from autograder.reports.overview import reasons_for_a_person
from autograder.reports.pending import CAUSES
from autograder.results import pending_kinds


class Need(NamedTuple):
    """Something about one student that a person has to settle."""

    text: str
    # The question on whose screen it is settled, if there is one.
    question: str = ""
    # The key of the doubt, if confirming settles it.
    doubt: str = ""


class Row(NamedTuple):
    """A student in a list."""

    key: int
    label: str
    grade: Grade


def overview(session: Session, message: Message) -> str:
    """Render the progress of each question, and all that needs a person."""
    config = session.snapshot.cohort.config
    rows = _rows(session, message)
    needs = defaultdict(list)
    for row in rows:
        for need in _needs(session, row.key):
            needs[need.text, need.question].append(row)
    tallies = {name: Answers(session, name).tally() for name in config.questions}
    written = [name for name, question in config.questions.items() if question.manual]
    return render(
        "overview.html",
        config=config,
        tallies=tallies,
        unmarked=any(tallies[name].unmarked for name in written),
        needs=needs,
        rows=rows,
        final=len([row for row in rows if row.grade.total is not None]),
        trouble=session.trouble,
    )


def students(session: Session, message: Message) -> str:
    """Render the table of all students."""
    questions = session.snapshot.cohort.config.questions
    rows = _rows(session, message)
    return render("students.html", questions=questions, rows=rows, show_names=message.show_names)


def student(session: Session, message: AboutStudent) -> str:
    """Render one student's grade, with the fields that are not about one question."""
    key = message.key
    member = session.member(key)
    marks = session.marks[key]
    history = []
    for change in reversed(marks.entered):
        if not change.field.startswith(changes.RUBRIC_ITEMS):
            history.append((change, describe_change(change)))
    return render(
        "student.html",
        key=key,
        label=session.label(key, message.show_names),
        work=member.work,
        grade=session.grade(key),
        needs=_needs(session, key),
        marks=marks,
        seen=session.revision,
        history=history,
    )


def all_files(session: Session, access: Access, message: AboutStudent) -> str:
    """Render every file of a student's."""
    work = session.work(message.key)
    files = StudentFiles(access, message.key, work, message.show_names)
    return render("files.html", documents=work.documents, files=files)


def _rows(session: Session, message: Message) -> list[Row]:
    rows = []
    for key in session.snapshot.members:
        if not session.is_removed(key):
            rows.append(Row(key, session.label(key, message.show_names), session.grade(key)))
    return sorted(rows, key=lambda row: row.label.casefold())


def _needs(session: Session, key: int) -> list[Need]:
    """List what needs a person for one student, but for written answers that are unmarked."""
    cohort = session.snapshot.cohort
    questions = cohort.config.questions
    member = session.member(key)
    marks = session.marks[key]
    grade = session.grade(key)
    result = session.snapshot.checked[key].result

    needs = []
    disputed: set[str] = set()
    for name in questions:
        if grade.doubts and unsettled(marks, name):
            needs.append(Need(f"Two people marked {name} differently.", name))
            disputed.update(marking_fields(name))
    for doubt in open_doubts(member, marks, cohort.config) if grade.doubts else ():
        if doubt.conflict_field not in disputed:
            needs.append(Need(doubt.text, doubt=doubt.key))
    for text, name in reasons_for_a_person(grade, result).items():
        is_written = name in questions and questions[name].manual
        if text not in grade.doubts and not is_written:
            needs.append(Need(text, name))
    for name in grade.waiting:
        for kind in pending_kinds(result.of(name)):
            if kind != "undecided":
                needs.append(Need(f"{name} is pending ({CAUSES[kind]}).", name))
    for note in member.work.submission.notes:
        if note in cohort.unmatched and note not in grade.doubts:
            needs.append(Need(note))
    return needs
