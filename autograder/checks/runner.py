"""A pass: the same checks, run against one program."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable

import numpy as np

from autograder.checks.attempt import Attempt, Move, Trial
from autograder.checks.fixtures import Fixtures
from autograder.checks.recording import Recording, Tape
from autograder.checks.session import Check, Session, explain
from autograder.model import CourseError
from autograder.worker.client import Worker
from autograder.worker.watchdog import TIME_SHARE

# After this many time-outs, a question's other checks are not run.
MOST_TIMEOUTS = 5


class Runner:
    """Runs checks against one recording."""

    def __init__(
        self, session: Session, fixtures: Fixtures, recording: Recording, salt: str
    ) -> None:
        self.session = session
        self.fixtures = fixtures
        self.recording = recording
        self.salt = salt
        # A check that never asks `student` makes the same moves for everyone, so once they are
        # known it needs no pytest.
        self.scripts: dict[Check, list[Move]] = {}

    def run(
        self,
        worker: Worker,
        checks: Iterable[Check],
        time_share: float = 1.0,
        stop_at_failure: bool = False,
    ) -> dict[Check, Trial]:
        trials: dict[Check, Trial] = {}
        timeouts: Counter[str] = Counter()
        last_timeout: dict[str, Trial] = {}
        # The questions that have failed in the worker's present process.
        suspects: set[str] = set()
        try:
            for check in checks:
                question = check.question
                if timeouts[question] >= MOST_TIMEOUTS:
                    trials[check] = last_timeout[question]
                    continue
                share = min(time_share, TIME_SHARE) if timeouts[question] else time_share
                trial = trials[check] = self._isolated(worker, check, share, suspects)
                if trial.failure and stop_at_failure:
                    break
                if trial.failure and trial.failure.kind == "timeout":
                    timeouts[question] += 1
                    trials[check] = last_timeout.setdefault(question, trial)
        finally:
            self.session.end_pass()
        return trials

    def _isolated(self, worker: Worker, check: Check, share: float, suspects: set[str]) -> Trial:
        """Faulty code can damage its process, say by replacing `np.mean`.

        A process per question would double the cost of grading, so a new one is started only
        when a check fails where another question has failed before it.
        """
        trial = self.attempt(worker, check, share)
        if _is_suspect(trial) and suspects - {check.question}:
            worker.stop()
            suspects.clear()
            if trial.failure and trial.failure.kind != "timeout":
                trial = self.attempt(worker, check, share)
        if _is_suspect(trial):
            suspects.add(check.question)
        return trial

    def attempt(
        self, worker: Worker, check: Check, time_share: float = 1.0, record: bool = False
    ) -> Trial:
        assignment = self.session.assignment
        self.fixtures.seed = check.seed(assignment.name, self.salt)
        # Another seed than the check's, or a student's draws would repeat the check's data.
        worker.start_check(check.question, check.seed("worker", self.salt), time_share)
        tape = self.recording.tapes.setdefault(check.id, Tape())
        parameters = self.recording.parameters.get(check.question, [])
        attempt = self.fixtures.attempt = Attempt(check, worker, tape, parameters, record)
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            error = self._play(attempt) if check in self.scripts else self.session.run(check)
            if error is None and record and not (attempt.moves or attempt.asked_student):
                error = CourseError("it calls neither `match` nor `student`, so it cannot fail")
            if error is None and attempt.moves and not attempt.asked_student:
                self.scripts[check] = attempt.moves
            return attempt.outcome(error, lambda error: explain(error, assignment))

    def _play(self, attempt: Attempt) -> BaseException | None:
        try:
            for move in self.scripts[attempt.check]:
                attempt.play(move)
        except Exception as error:
            return error
        return None


def _is_suspect(trial: Trial) -> bool:
    return trial.failure is not None and trial.failure.kind not in ("not_started", "missing")
