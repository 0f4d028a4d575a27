"""A grading process, which keeps one engine's session warm and grades a submission at a time.

`HostProcess` is the pool's hold on it, and `_serve` is what it runs. It is trusted: student code
runs in children that the session starts in turn.
"""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import ExitStack, suppress
from multiprocessing.connection import wait
from typing import Any, NamedTuple

from autograder.course.config import Limits
from autograder.errors import CourseError, MachineTrouble, Ungradable, UserError
from autograder.gradebook.scoring import SubmissionResult
from autograder.grading.engine import Engine, Files, GradeFiles, machine_trouble, pending_result
from autograder.grading.timer import PausingTimer
from autograder.results import Failure

# A session keeps a submission to its `total_seconds` of CPU time. The deadline is for when the
# session itself hangs, so it leaves room for sleeping, for a busy machine and for starting up.
DEADLINE_FACTOR = 4
SECONDS_TO_START = 60.0
# How long a process has to clear up before it is killed.
SECONDS_TO_STOP = 2.0

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_GRADER_FAILED = (
    "The grader failed. This is likely a bug in ml-autograder and not in your checks. "
    "Please report it with the lines below, and meanwhile enter this student's scores by hand."
)


class NotStarted(NamedTuple):
    """A process's reply when it could not open a session."""

    reason: str


def deadline_seconds(limits: Limits) -> float:
    """Return how long a grading process may take over one submission before it is ended."""
    return DEADLINE_FACTOR * limits.total_seconds + SECONDS_TO_START


class HostProcess:
    """Starts a grading process, which begins on `files` at once. With a `core`, it runs there."""

    def __init__(self, engine: Engine, files: Files, core: int | None) -> None:
        self.core = core
        self._config = engine.config
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.pipe, child_pipe = context.Pipe()
        with child_pipe:
            # Sending the first files down the pipe would wait until the session had opened.
            self._process = context.Process(target=_serve, args=(engine, files, child_pipe, core))
            self._process.start()
        self._deadline = PausingTimer(deadline_seconds(self._config.limits), self._end_hung_process)

    @property
    def hung(self) -> bool:
        """Whether it was ended for passing its deadline."""
        return self._deadline.expired

    def send(self, files: Files) -> None:
        """Give it another submission, once the last one's reply has been received."""
        self._deadline.restart()
        with suppress(OSError):  # It has died, which `receive` will find.
            self.pipe.send(files)

    def receive(self) -> SubmissionResult | NotStarted:
        """Wait for its reply. If it dies or hangs, return a pending result in its place."""
        try:
            reply: SubmissionResult | NotStarted = self.pipe.recv()
        except (EOFError, OSError):
            return machine_trouble(self._config, self._why_it_ended())
        finally:
            self._deadline.hold()
        return reply

    def ask_to_stop(self) -> None:
        """Have it close its session when it has no work. This does not wait."""
        with suppress(OSError):
            self.pipe.send(None)

    def interrupt(self) -> None:
        """Have it drop its work and close its session. This does not wait."""
        self._process.terminate()

    def close(self) -> None:
        """Wait a little for it to end, and kill it if it does not."""
        self._deadline.cancel()
        self._kill_unless_it_ends()
        self._process.join()
        self.pipe.close()

    def _end_hung_process(self) -> None:
        """End the process, which frees a `send` or `receive` that is waiting for it."""
        self.interrupt()
        self._kill_unless_it_ends()

    def _kill_unless_it_ends(self) -> None:
        if not wait([self._process.sentinel], SECONDS_TO_STOP):
            self._process.kill()

    def _why_it_ended(self) -> str:
        if self.hung:
            seconds = deadline_seconds(self._config.limits)
            return f"The grading process gave no result in {seconds:g} s, and was ended."
        return "The grading process died. The machine may be short of memory."


def _serve(engine: Engine, first_files: Files, pipe: Any, core: int | None) -> None:
    """Open a session, and reply to each submission until None is sent in place of one."""
    gc.freeze()  # A collection would touch, and so copy, every page of the parent's.
    _stop_with_parent()
    if core is not None and sys.platform == "linux":
        # A session and its children take turns, so on one core they share a warm cache.
        os.sched_setaffinity(0, {core})
    with suppress(KeyboardInterrupt, EOFError, ConnectionError), ExitStack() as stack:
        try:
            grade = stack.enter_context(engine.session())
        except Exception as error:
            pipe.send(NotStarted(str(error) or type(error).__name__))
            return
        gc.freeze()  # The session's objects last, so no collection need search them.
        files: Files | None = first_files
        while files is not None:
            pipe.send(_grade_one(engine, grade, files))
            files = pipe.recv()


def _grade_one(engine: Engine, grade: GradeFiles, files: Files) -> SubmissionResult:
    """Grade one submission, and turn any error into a result that says whose trouble it is."""
    try:
        return SubmissionResult(grade(files))
    except Ungradable as error:
        return SubmissionResult(status="ungradable", reason=str(error))
    except CourseError as error:
        return pending_result(engine.config, Failure("course", str(error)))
    except (OSError, MemoryError, MachineTrouble, UserError) as error:
        # A launcher raises UserError when it can start no child.
        return machine_trouble(engine.config, f"Grading failed: {type(error).__name__}: {error}")
    except Exception:
        reason = f"{_GRADER_FAILED}\n{traceback.format_exc()}"
        return pending_result(engine.config, Failure("course", reason))


def _stop_with_parent() -> None:
    """Raise KeyboardInterrupt once, on a signal or the parent's death, to close the session."""

    def unwind(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    def watch_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(SECONDS_TO_STOP)
        os._exit(1)

    for number in _STOP_SIGNALS:
        signal.signal(number, unwind)
    threading.Thread(target=watch_parent, daemon=True).start()
