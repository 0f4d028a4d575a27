"""What the server knows while it runs. Only the holds are not also on the disk."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from autograder.course.config import Question
from autograder.gradebook import changes
from autograder.gradebook.grades import Grade
from autograder.gradebook.history import ClassMarks, History, open_history
from autograder.gradebook.member_grades import grade_of
from autograder.gradebook.members import Member, class_file_time
from autograder.gradebook.rubric import Rubric
from autograder.gradebook.storing import short_digest
from autograder.grading.refresh import Say
from autograder.marking.holds import Holds
from autograder.marking.messages import Refused
from autograder.marking.rubrics import current_rubric
from autograder.marking.snapshot import read_snapshot, written_questions
from autograder.marking.work import Work, read_work

# How many students' files stay in memory, for the pictures that a page asks for next.
RECENT_WORKS = 16


class _KnownGrade(NamedTuple):
    # Of the student's marks when the grade was worked out.
    revision: int
    grade: Grade


class Session:
    """A graded folder that is being marked. Use its marks and holds only while `reading`."""

    def __init__(self, folder: Path, say: Say, course: Path = Path()) -> None:
        self.folder = folder
        # Where to look for the assignment's checks, which only `locate` needs.
        self.course = course.resolve()
        self.snapshot = read_snapshot(folder, say)
        self.marks: ClassMarks = ClassMarks()
        # The number of the last change in `marks`.
        self.revision = 0
        self.holds = Holds()
        # Why the reports are behind the marks, if something keeps them from following.
        self.trouble = ""
        self._say = say
        self._lock = threading.Lock()
        self._writer_lock = threading.Lock()
        self._grades: dict[int, _KnownGrade] = {}
        self._read_work = lru_cache(RECENT_WORKS)(self._read_work_afresh)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Take in what any process has added to the history, and keep other threads out."""
        with self._lock:
            # The file cannot be read while a change goes to the disk, and its writer catches up.
            if not self._writer_lock.locked():
                with open_history(self.folder) as history:
                    self._catch_up(history)
            yield

    @contextmanager
    def writing(self) -> Iterator[History]:
        """Give the history to write to. All is on the disk when the block ends, or nothing is."""
        with self._writer_lock, open_history(self.folder) as history:
            with history.writing():
                yield history
            with self._lock:
                self._catch_up(history)

    def _catch_up(self, history: History) -> None:
        for change in history.changes_since(self.revision):
            self.marks[change.student].add(change)
            self.revision = change.number

    def follow_grade(self) -> None:
        """Read the class again if it was graded again."""
        if class_file_time(self.folder) != self.snapshot.time:
            snapshot = read_snapshot(self.folder, self._say)
            with self._lock:
                self.snapshot = snapshot
                self._grades.clear()

    def member(self, key: int) -> Member:
        if key not in self.snapshot.members:
            raise Refused("This student is not in the class.")
        return self.snapshot.members[key]

    def question(self, name: str) -> Question:
        questions = self.snapshot.cohort.config.questions
        if name not in questions:
            raise Refused(f"There is no question called {name}.")
        return questions[name]

    def rubric(self, question: str) -> Rubric:
        return current_rubric(self.snapshot.cohort, self.marks[changes.WHOLE_CLASS], question)

    def is_removed(self, key: int) -> bool:
        return bool(self.marks[key].value(changes.REMOVED))

    def grade(self, key: int) -> Grade:
        """Return a student's grade with all that is entered so far."""
        marks = self.marks[key]
        known = self._grades.get(key)
        if known is None or known.revision != marks.revision:
            snapshot = self.snapshot
            grade = grade_of(snapshot.cohort, self.member(key), marks, snapshot.checked[key])
            known = self._grades[key] = _KnownGrade(marks.revision, grade)
        return known.grade

    def label(self, key: int, show_names: bool) -> str:
        """Return a student's name, or else a code that stands for them in this assignment."""
        member = self.member(key)
        if show_names:
            return member.student.name or member.id
        return f"Student {short_digest((self.snapshot.cohort.name, key))[:5].upper()}"

    def work(self, key: int) -> Work:
        """Return what a student handed in. Any thread may ask at any time."""
        return self._read_work(key, self.snapshot.time)

    def _read_work_afresh(self, key: int, snapshot_time: int) -> Work:
        """Read a student's files. `snapshot_time` keeps the cache from outliving a `grade`."""
        work = read_work(self.folder, self.member(key), written_questions(self.snapshot.cohort))
        return work._replace(documents=self.snapshot.earlier_documents.get(key, work.documents))
