"""The engine that runs an assignment's own checks.

Its methods import what runs student code only when there is work, so that a regrade which runs
nothing loads neither numpy nor pytest.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.assignment import Assignment
from autograder.course.config import Config
from autograder.course.written import MarkingGuide
from autograder.grading.engine import Files, GradeFiles
from autograder.grading.fingerprint import fingerprint
from autograder.grading.rivals import GradedFile, with_rivals
from autograder.results import Result
from autograder.source.answer import choose_work
from autograder.source.release import Release

if TYPE_CHECKING:
    from autograder.checks.recording import Recording


@dataclass(frozen=True)
class ChecksEngine:
    """An `Engine` for an assignment of a course. `prepared` sets `confined` and `recording`."""

    assignment: Assignment
    # Go on even if this machine cannot confine student code.
    trusting: bool = False
    confined: bool = True
    recording: Recording | None = None

    @property
    def name(self) -> str:
        return self.assignment.name

    @property
    def config(self) -> Config:
        return self.assignment.config

    @property
    def release(self) -> Release:
        """What students were given, by which an answer is told from an untouched file.

        It lacks the version, which only the recording has, so that a regrade need run nothing.
        """
        assignment = self.assignment
        files = {question: assignment.file_of(question) for question in assignment.questions}
        return Release(assignment.name, files, assignment.stub_files)

    @property
    def guides(self) -> dict[str, MarkingGuide]:
        """The model answers and rubrics, which the graded folder keeps for markers."""
        has_written = any(question.manual for question in self.config.questions.values())
        return self.assignment.written if has_written else {}

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.assignment)

    def prepared(self, secrets: list[Path]) -> ChecksEngine:
        """Prove the sandbox unless submissions are trusted, and record the reference's answers."""
        from autograder.checks.opening import open_grader

        assignment = self.assignment
        if self.trusting:
            # It loads numpy, which `open_grader` would rather do while the zygote starts up.
            from autograder.execution.host.probe import sandbox_starts

            confined = sandbox_starts(assignment)
            unreadable = None
        else:
            confined = True
            unreadable = [*assignment.reference_paths, *secrets]
        opened = open_grader(assignment, self.recording, confined=confined, secrets=unreadable)
        with opened as grader:
            return replace(self, confined=confined, recording=grader.recording)

    @contextmanager
    def session(self) -> Iterator[GradeFiles]:
        """Give a function that finds the answer among a submission's files, and checks it."""
        from autograder.checks.opening import open_grader
        from autograder.student.oversights import explain_unanswered

        with open_grader(self.assignment, self.recording, confined=self.confined) as grader:
            release = Release.of(self.assignment, grader.recording)

            def grade(files: Files) -> Result:
                work = choose_work(files, release)
                result = grader.grade(work.program)
                answer_files = {path: files[path] for path in work.answer_paths}
                result = explain_unanswered(result, release, lambda: answer_files)
                if not work.rivals:
                    return result
                rivals = [GradedFile(label, grader.grade(other)) for label, other in work.rivals]
                return with_rivals(GradedFile(work.label, result), rivals, self.config.questions)

            yield grade
