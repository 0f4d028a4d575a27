"""A pass: a list of checks, run against one program."""

from __future__ import annotations

import contextlib
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from autograder.checks import variables
from autograder.checks.check_run import CheckRun
from autograder.checks.fixtures import Fixtures
from autograder.checks.known_checks import KnownCheck
from autograder.checks.patience import Patience
from autograder.checks.recorder import Recorder
from autograder.checks.recording import RecordedCheck, Recording
from autograder.checks.replayer import Replayer
from autograder.checks.session import Check, Session, explain
from autograder.checks.verdicts import (
    Verdict,
    Verdicts,
    is_the_programs_fault,
    spread_forbidden,
    verdict_of,
)
from autograder.errors import MachineTrouble
from autograder.execution.host.alarm import alarm
from autograder.execution.host.process import Failed
from autograder.execution.host.worker import Worker
from autograder.results import Failure
from autograder.values.printing import clip

# For one check. If all fail, `grading/pool.py` tries the whole submission in another host.
TRIES_AFTER_MACHINE_TROUBLE = 3
# A check's own code may take this many times its question's limit, over a student's answer.
CHECK_TIME_FACTOR = 4
LEAST_CHECK_SECONDS = 5.0
MOST_FAULT_CHARACTERS = 3000


class _CheckOverrun(BaseException):
    """Ends a check's own code. No `except Exception` in that code can catch it."""


class Runner:
    """Runs checks against one recording, whatever the program."""

    def __init__(
        self, session: Session, fixtures: Fixtures, recording: Recording, salt: str
    ) -> None:
        self._session = session
        self._fixtures = fixtures
        self._salt = salt
        self.recording = recording
        # Those that have passed once without asking `student`.
        self._known_checks: dict[Check, KnownCheck] = {}

    def run(
        self,
        worker: Worker,
        checks: Iterable[Check],
        *,
        is_blocked: Callable[[str, set[str]], bool] = lambda question, failing: False,
        time_share: float = 1.0,
        stop_at: Callable[[Verdict], object] = lambda verdict: False,
    ) -> Verdicts:
        """Run the checks in order, and give a verdict for each, up to one for which `stop_at`.

        `is_blocked` says whether a question calls one of those that have failed so far. A faulty
        helper often makes its callers crash or loop, so such a question is not waited for.
        """
        verdicts: Verdicts = {}
        failing: set[str] = set()
        patience_by_question: defaultdict[str, Patience] = defaultdict(Patience)
        with self._pass():
            for check in checks:
                patience = patience_by_question[check.question]
                if patience.given_up:
                    verdicts[check] = patience.given_up
                    continue
                blocked = is_blocked(check.question, failing)
                share = min(time_share, patience.time_share(blocked))
                left_before = worker.budget.left
                verdict = self._replay_until_decided(worker, check, share)
                share_used = (left_before - worker.budget.left) / worker.limits.seconds
                verdict = verdicts[check] = patience.settle(verdict, blocked, share_used)
                if verdict.failure:
                    failing.add(check.question)
                if stop_at(verdict):
                    break
        spread_forbidden(verdicts)
        return verdicts

    def record(self, reference: Worker, check: Check) -> tuple[Recorder, Verdict]:
        """Run one check against the reference, and add its calls to the recording."""
        self.recording.checks[check.id] = RecordedCheck()
        recorder = Recorder(check, reference, self.recording.checks[check.id])

        def run_check() -> None:
            self._run_check(recorder)
            recorder.require_complete()

        return recorder, self._judge(recorder, run_check, time_share=1.0)

    @contextlib.contextmanager
    def _pass(self) -> Iterator[None]:
        """Keep one timer going for all the checks' alarms, and end their fixtures afterwards."""
        try:
            with alarm(lambda: None):
                yield
        finally:
            self._session.end_pass()

    def _replay_until_decided(self, worker: Worker, check: Check, time_share: float) -> Verdict:
        """Replay one check, and again in a new process if the machine has had trouble."""
        reason = ""
        for _ in range(TRIES_AFTER_MACHINE_TROUBLE):
            try:
                return self._replay(worker, check, time_share)
            except MachineTrouble as trouble:
                reason = str(trouble)
                worker.stop()
        return Verdict(Failure("machine", reason))

    def _replay(self, worker: Worker, check: Check, time_share: float) -> Verdict:
        recorded = self.recording.checks.get(check.id) or RecordedCheck()
        replayer = Replayer(check, worker, recorded)

        def run_check() -> None:
            if check in self._known_checks:
                self._known_checks[check].replay(replayer)
            else:
                self._run_check(replayer)

        with alarm(self._overrun_test(check, worker)):
            return self._judge(replayer, run_check, time_share)

    def _judge(self, run: CheckRun, run_check: Callable[[], None], time_share: float) -> Verdict:
        """Run a check, and turn whatever it raises into a verdict."""
        check, worker = run.check, run.worker
        assignment = self._session.assignment
        self._fixtures.start(run, check.seed(assignment.name, self._salt))
        # With the check's own seed, a student's draws would repeat the check's data.
        seed = check.seed("worker", self._salt)
        worker.start_check(check.question, seed, time_share, self._session.shares_student)
        if self._session.shares_student and not worker.is_running():
            self._session.end_pass()  # A shared fixture's objects have ended with their process.
        ran_after = frozenset(worker.served - {check.question})
        error = _raised_by(run_check)
        worker.end_check(failed=error is not None)
        if isinstance(error, _CheckOverrun):
            reason = f"{check.place} did not finish with this student's answer."
            return Verdict(Failure("undecided", reason))
        if isinstance(error, MemoryError) and not isinstance(error, Failed):
            # Here in the host, either the answer or the machine could be to blame.
            reason = f"{check.place} ran out of memory with this student's answer."
            return Verdict(Failure("undecided", reason))
        if error and not is_the_programs_fault(run, error):
            reason = clip(explain(error, assignment), MOST_FAULT_CHARACTERS)
            return Verdict(Failure("course", reason))
        if error is None and run.matches and not run.has_asked_student and not run.scored:
            self._known_checks[check] = KnownCheck(run.matches)
        return verdict_of(run, error, self.recording.parameters)._replace(ran_after=ran_after)

    def _run_check(self, run: CheckRun) -> None:
        """Run a check's own code, or the built-in check of a variable that has none."""
        check = run.check
        if check.item:
            self._session.run(check.item)
        elif check.form_only:
            choices = self._session.assignment.config.questions[check.question].choices
            variables.require_form(run, self.recording.variables[check.question], list(choices))
        else:
            variables.compare_with_reference(run)

    def _overrun_test(self, check: Check, worker: Worker) -> Callable[[], None]:
        """Give what ends a check whose own code goes on and on, outside any call of the program."""
        seconds = worker.limits_of(check.question).seconds
        allowed = max(CHECK_TIME_FACTOR * seconds, LEAST_CHECK_SECONDS)
        started = time.thread_time() - worker.host_seconds

        def test() -> None:
            own_seconds = time.thread_time() - worker.host_seconds - started
            if own_seconds > allowed and not worker.is_in_request:
                raise _CheckOverrun

        return test


def _raised_by(run_check: Callable[[], None]) -> BaseException | None:
    """Run a check in silence, and give what it raised. An interrupt goes through."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            run_check()
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return error
    return None
