"""Give the retries of one submission their processes, and start as few as is safe."""

from __future__ import annotations

from collections.abc import Collection

from msgspec.structs import replace

from autograder.checks.programs import Programs
from autograder.checks.reference_helpers import ReferenceHelpers
from autograder.checks.retries import Replacement, Rerun, StopAt, could_be_damage
from autograder.checks.runner import Runner
from autograder.checks.session import Check
from autograder.execution.host.worker import Worker


class Rerunner:
    """Implements `retries.Reruns` for the program of the `first` worker.

    The reference stays in a process of its own. A student's process that has had its helpers goes
    on to another question only if that one may have them all too. So nothing that it learns from
    them can be used where they are not allowed.
    """

    def __init__(
        self, runner: Runner, programs: Programs, first: Worker, harmless: Collection[str]
    ) -> None:
        self._runner = runner
        self._programs = programs
        self._first = first
        self._harmless = harmless
        self._reference: Worker | None = None
        # The worker of the latest rerun, if another question may share it, and its helpers.
        self._shared: Worker | None = None
        self._shared_helpers: set[str] = set()

    def __enter__(self) -> Rerunner:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_sharing()
        if self._reference:
            self._reference.stop()

    def __call__(
        self,
        checks: list[Check],
        replacement: Replacement,
        stop_at: StopAt,
        until: int | None = None,
    ) -> Rerun:
        question = checks[0].question
        can_share = until is None and self._loads_as_usual(question, replacement)
        if can_share and self._shared and self._suits(self._shared, question, replacement):
            rerun = self._run_shared(self._shared, checks, replacement, stop_at)
            if not any(could_be_damage(one, self._harmless) for one in rerun.verdicts.values()):
                return rerun
        self._end_sharing()

        if can_share:
            self._shared = self._first.twin(question)
            return self._run_shared(self._shared, checks, replacement, stop_at)
        service = self._service(replacement) if replacement.helpers else None
        # Habits show in what the program works out as it loads, too.
        early = replacement.keeps_habits
        with self._first.twin(question, service, early=early, until=until) as worker:
            verdicts = self._runner.run(worker, checks, stop_at=stop_at)
        return Rerun(verdicts, service.calls if service else {})

    def _loads_as_usual(self, question: str, replacement: Replacement) -> bool:
        """Whether a rerun has helpers, and loads the program just as any other such rerun does."""
        if not replacement.helpers or replacement.keeps_habits:
            return False
        helpers = self._programs.helpers
        return not any(helpers[name].is_variable for name in (question, *replacement.helpers))

    def _suits(self, shared: Worker, question: str, replacement: Replacement) -> bool:
        """Whether a process has had only helpers that this rerun may have, and no stale cache."""
        may_have_cached = question in shared.served and question not in self._harmless
        return self._shared_helpers <= set(replacement.helpers) and not may_have_cached

    def _run_shared(
        self, worker: Worker, checks: list[Check], replacement: Replacement, stop_at: StopAt
    ) -> Rerun:
        service = self._service(replacement)
        worker.use_helpers(service)
        self._shared_helpers = set(replacement.helpers)
        return Rerun(self._runner.run(worker, checks, stop_at=stop_at), service.calls)

    def _end_sharing(self) -> None:
        if self._shared:
            self._shared.stop()
            self._shared = None
        # Through the reference's objects, one process could leave something for the next.
        if self._reference and (self._reference.holds_remotes or self._reference.exported):
            self._reference.stop()
            self._reference = None

    def _service(self, replacement: Replacement) -> ReferenceHelpers:
        if self._reference is None:
            self._reference = self._programs.reference(serves_helpers=True)
            self._reference.budget = self._first.budget
        helpers = []
        for name in replacement.helpers:
            helper = self._programs.helpers[name]
            helpers.append(replace(helper, keeps_habits=replacement.keeps_habits))
        return ReferenceHelpers(self._reference, helpers)
