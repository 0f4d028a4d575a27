"""Grade a program: run the checks and their retries, wherever the program runs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from autograder.checks.findings import result_of
from autograder.checks.fixtures import Fixtures
from autograder.checks.helper_graph import HelperGraph
from autograder.checks.programs import Programs
from autograder.checks.recording import Recording
from autograder.checks.reruns import Rerunner
from autograder.checks.retries import Retries
from autograder.checks.runner import Runner
from autograder.checks.session import Check, Session, comparing_check, form_check
from autograder.checks.variables import moments_to_try
from autograder.checks.verdicts import failing_questions
from autograder.course.assignment import Assignment
from autograder.execution.host.connections import Launches
from autograder.execution.host.worker import Worker
from autograder.execution.protocol.messages import Loaded
from autograder.results import Result
from autograder.source.moments import Moments
from autograder.source.program import Program

if TYPE_CHECKING:
    from autograder.checks.reference import ReferencePasses


class Grader:
    """Grades any number of programs for one assignment, in a pytest session that stays open.

    With no `recording`, it makes one from the reference.
    """

    def __init__(
        self, assignment: Assignment, launcher: Launches, recording: Recording | None = None
    ) -> None:
        self.assignment = assignment
        # For each variable, whether the reference's value is at hand. A release may lack it.
        if recording:
            ids = {name: comparing_check(name).id for name in recording.variables}
            variables = {name: id in recording.checks for name, id in ids.items()}
        else:
            variables = dict.fromkeys(assignment.variables, True)
        self._variables = list(variables)
        self._choices = [name for name, one in assignment.config.questions.items() if one.choices]
        self._has_reference = assignment.solution is not None
        self.programs = Programs(assignment, launcher, self._variables)
        self.fixtures = Fixtures()
        self._session = Session(assignment, self.fixtures, variables)
        self.checks = self._session.checks
        try:
            if recording:
                self.runner = Runner(self._session, self.fixtures, recording, assignment.salt)
            else:
                self.runner = self.reference_passes.prepare()
        except BaseException:
            self.close()
            raise
        self.recording = self.runner.recording

    def __enter__(self) -> Grader:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()

    @cached_property
    def reference_passes(self) -> ReferencePasses:
        """What makes a recording. A student's `check` has one, and need not import this."""
        from autograder.checks.reference import ReferencePasses

        return ReferencePasses(self.programs, self._session, self.fixtures)

    @property
    def launcher(self) -> Launches:
        """Where programs run. A notebook changes it from one check to the next."""
        return self.programs.launcher

    @launcher.setter
    def launcher(self, launcher: Launches) -> None:
        self.programs.launcher = launcher

    def checks_of(self, *questions: str) -> list[Check]:
        return self._session.checks_of(*questions)

    def public_checks(self) -> list[Check]:
        """Give the checks that a student's own folder has."""
        public = [check for check in self.checks if not check.hidden]
        checked = {check.question for check in public}
        return public + [form_check(name) for name in self._variables if name not in checked]

    def with_helpers(self, questions: list[str]) -> list[Check]:
        """Give the checks of these questions, and of those that might be blocking them."""
        helpers = [helper for question in questions for helper in self.recording.helpers[question]]
        return self.checks_of(*questions, *helpers)

    def grade(self, program: Program, checks: Sequence[Check] | None = None) -> Result:
        """Run `checks`, or all of them, with their retries. Nothing the program does raises."""
        with self.programs.worker(program) as worker:
            # It is known only once the program has loaded, and needed only after a failure.
            graph = cache(partial(self._helper_graph, worker))

            def is_blocked(question: str, failing: set[str]) -> bool:
                return bool(failing and worker.loaded and graph().blockers(question, failing))

            chosen = self.checks if checks is None else checks
            verdicts = self.runner.run(worker, chosen, is_blocked=is_blocked)

        loaded = worker.loaded or Loaded()
        with Rerunner(self.runner, self.programs, worker, loaded.harmless) as rerun:
            retries = Retries(verdicts, rerun, self._choices)
            self._retry(retries, loaded, graph())
        return result_of(program, loaded, graph(), retries, self.recording, self._has_reference)

    def _retry(self, retries: Retries, loaded: Loaded, graph: HelperGraph) -> None:
        """Give each failed question its further chances. Two of them need the reference."""
        if not failing_questions(retries.verdicts):
            return
        retries.alone(loaded.harmless)
        if self._has_reference:
            retries.with_reference_helpers(graph)
            retries.with_full_time()
        moments = {}
        for name, sort in self.recording.variables.items():
            moments[name] = moments_to_try(loaded.moments.get(name, Moments()), sort)
        retries.at_earlier_moments(moments, graph if self._has_reference else None)
        retries.finish()

    def _helper_graph(self, worker: Worker) -> HelperGraph:
        questions = self.recording.helpers
        uses = worker.loaded.uses if worker.loaded else {}
        own_calls = self.recording.own_calls
        in_program = {}
        for question in questions:
            called = [question, *own_calls.get(question, ())]
            reached = {name for one in called for name in (one, *uses.get(one, ()))}
            # The program has said this, so only the names of questions are taken from it.
            in_program[question] = [name for name in questions if name in reached]
        return HelperGraph(self.recording.helpers, in_program, self._variables, own_calls)
