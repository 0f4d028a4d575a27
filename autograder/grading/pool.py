"""Run an engine over many submissions on this machine's cores. It stores and reports nothing.

The standard library's pools do not tell which work a dead process held. Pebble's does, but when
its parent is killed, its processes grade on with their sessions open. Its time-outs also go by the
clock, so a pause by Ctrl-Z would use them up.
"""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import islice
from multiprocessing.connection import wait
from typing import NamedTuple

from autograder.errors import UserError
from autograder.gradebook.scoring import SubmissionResult
from autograder.grading.engine import GRADER, Engine, Finished, Job, machine_trouble
from autograder.grading.process import HostProcess, NotStarted

# A submission that meets trouble in this many processes in a row is left pending.
MAX_TRIES = 3


def run_locally(engine: Engine, work: Iterable[Job], jobs: int | None = None) -> Finished:
    """Grade in `jobs` processes, or in one per core. This is a `BatchRunner`."""
    remaining = iter(work)
    cores = _usable_cores()
    first_round = deque(islice(remaining, jobs or len(cores)))
    # With cores to spare, the system knows better which of them are free.
    pinned_cores = cores if len(first_round) == len(cores) else []
    with closing(Pool(engine, pinned_cores)) as pool:
        while first_round:
            pool.give(first_round.popleft())
        for item in remaining:
            finished = pool.take()
            pool.give(item)
            yield finished
        while pool.has_work:
            yield pool.take()


def _usable_cores() -> list[int]:
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return list(range(os.cpu_count() or 1))


class _Try(NamedTuple):
    """One try at grading a submission. The first has the number 1."""

    work: Job
    number: int


class Pool:
    """Grading processes, as many as there are submissions given and not yet taken.

    A submission that meets trouble is tried again in a new process. Each process is pinned to one
    of `cores`, as far as they go.
    """

    def __init__(self, engine: Engine, cores: Sequence[int] = ()) -> None:
        self._engine = engine
        self._cores = cores
        self._idle: list[HostProcess] = []
        self._busy: dict[HostProcess, _Try] = {}
        self._finished: deque[tuple[str, SubmissionResult]] = deque()
        self._ever_started = False

    @property
    def has_work(self) -> bool:
        """Whether `take` has anything left to return."""
        return bool(self._busy or self._finished)

    def give(self, work: Job) -> None:
        """Start grading a submission."""
        self._begin(_Try(work, 1))

    def take(self) -> tuple[str, SubmissionResult]:
        """Wait until any submission is done, and return its key and its result."""
        while not self._finished:
            by_pipe = {process.pipe: process for process in self._busy}
            ready = wait(list(by_pipe))
            self._collect(by_pipe[ready[0]])
        return self._finished.popleft()

    def close(self) -> None:
        """End every process, and drop any work that is not done."""
        for process in self._idle:
            process.ask_to_stop()
        for process in self._busy:
            process.interrupt()
        for process in (*self._idle, *self._busy):
            process.close()

    def _begin(self, this_try: _Try) -> None:
        """Hand a submission to an idle process, or to a new one."""
        files = this_try.work.files
        if self._idle:
            process = self._idle.pop()
            self._busy[process] = this_try
            process.send(files)
            return
        try:
            process = HostProcess(self._engine, files, self._free_core())
        except OSError as error:
            self._after_failed_start(this_try, str(error))
        else:
            self._busy[process] = this_try

    def _free_core(self) -> int | None:
        taken = {process.core for process in self._busy}
        for core in self._cores:
            if core not in taken:
                return core
        return None

    def _collect(self, process: HostProcess) -> None:
        """Receive a process's reply, and either finish its submission or try that again."""
        reply = process.receive()
        this_try = self._busy.pop(process)
        if isinstance(reply, NotStarted):
            process.close()
            self._after_failed_start(this_try, reply.reason)
            return
        self._ever_started = True
        if not process.hung and not _met_trouble(reply):
            self._idle.append(process)
            self._finished.append((this_try.work.key, reply))
            return
        # Its session may be left in any state, which the next submission must not meet.
        process.ask_to_stop()
        process.close()
        if process.hung:
            # Another try could hold the class up for as long again.
            self._finished.append((this_try.work.key, reply))
        else:
            self._try_again(this_try, otherwise=reply)

    def _after_failed_start(self, this_try: _Try, reason: str) -> None:
        """Try again. If no process has ever started, the whole batch has no hope, and stops."""
        message = f"Grading could not start: {reason}"
        if this_try.number == MAX_TRIES and not self._ever_started:
            raise UserError(message)
        self._try_again(this_try, otherwise=machine_trouble(self._engine.config, message))

    def _try_again(self, failed_try: _Try, otherwise: SubmissionResult) -> None:
        """Begin the next try. After the last, finish the submission with `otherwise`."""
        if failed_try.number < MAX_TRIES:
            self._begin(_Try(failed_try.work, failed_try.number + 1))
        else:
            self._finished.append((failed_try.work.key, otherwise))


def _met_trouble(checked: SubmissionResult) -> bool:
    """Tell whether the machine or the grader itself failed, so that a new process may do better."""
    grader_failed = any(outcome.check == GRADER for outcome in checked.result.outcomes)
    return grader_failed or checked.met_machine_trouble
