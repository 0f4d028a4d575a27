"""Call a program that runs in another process, and believe nothing that comes back."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from autograder.course.config import Limits
from autograder.errors import MachineTrouble
from autograder.execution.host.connections import Launches
from autograder.execution.host.process import GARBLED, ChildProcess, Failed
from autograder.execution.host.serving import ChildRequests, HelperService
from autograder.execution.host.statements import StatementTimer
from autograder.execution.host.watchdog import Budget
from autograder.execution.protocol import wire
from autograder.execution.protocol.endpoint import Endpoint
from autograder.execution.protocol.exceptions import PORTABLE_ERRORS
from autograder.execution.protocol.messages import (
    BeforeStatement,
    CheckStart,
    HostRequest,
    Load,
    Loaded,
    Observe,
    Observed,
    Redefine,
    Replace,
    Reply,
    Rules,
    Swap,
    Use,
    decode_child_request,
    decode_loaded,
    decode_observed,
    decode_reply,
    encode_message,
)
from autograder.execution.protocol.pipes import Garbled
from autograder.results import PENDING_KINDS, Failure, FailureKind
from autograder.source.program import Program
from autograder.values.limits import WireError
from autograder.values.printing import clip

T = TypeVar("T")

# A new interpreter has to start within the time of its first request.
LEAST_SECONDS_TO_LOAD = 10.0
MOST_WHERE_CHARACTERS = 2000

# Each is both a `Failed` and the exception that student code raised, so that a check can say
# `with pytest.raises(ValueError)`.
_FAILED_AS = {name: type(name, (Failed, cls), {}) for name, cls in PORTABLE_ERRORS.items()}


class Worker(Endpoint):
    """One program, and the calls that are made to it.

    It holds a process, which it starts when one is needed and again after a crash.
    """

    def __init__(
        self,
        launcher: Launches,
        rules: Rules,
        program: Program,
        serves_helpers: bool = False,
        imitates_sandbox: bool = True,
    ) -> None:
        super().__init__()
        self.launcher = launcher
        self.budget = Budget(rules.limits.total_seconds)
        self._load = Load(
            rules, program, serves_helpers=serves_helpers, imitates_sandbox=imitates_sandbox
        )
        self._timer = StatementTimer(rules.limits.seconds)
        self._process: ChildProcess | None = None
        self._requests = ChildRequests(self, serves_helpers)
        # The helpers that have been replaced in the present process.
        self._replaced: set[str] = set()
        self._unloadable: Failure | None = None
        # From the first load only, since a later one may follow a hidden input.
        self.loaded: Loaded | None = None
        # The questions whose code has run in the present process.
        self.served: set[str] = set()
        # The CPU time of all requests, as the program reports it.
        self.seconds_used = 0.0
        # The CPU time that this thread has spent on requests, and whether it is in one now.
        self.host_seconds = 0.0
        self.is_in_request = False
        # Those of the latest check.
        self.limits = rules.limits
        self._seconds = rules.limits.seconds
        self._check_start: CheckStart | None = None
        self._met_os_error = False
        # The rest are about the present check.
        self.printed = ""
        self.changed: list[int | str] = []
        self.helper_fell_short = False
        self._trouble: MachineTrouble | None = None

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def twin(
        self,
        question: str,
        service: HelperService | None = None,
        early: bool = False,
        until: int | None = None,
    ) -> Worker:
        """Give a worker for one question of the same program, with the same time budget.

        The `service`'s helpers are replaced once it has loaded, or if `early`, as it loads.
        With `until`, the top level stops before the statement of that number.
        """
        twin = Worker(self.launcher, self._load.rules, self._load.program)
        twin.budget = self.budget
        twin._load.only = question
        twin._load.until = until
        twin._timer.left_out.update(self._timer.left_out)
        twin._timer.indirect_seconds.update(self._timer.indirect_seconds)
        if service:
            twin.use_helpers(service)
            names = [question, *(helper.name for helper in service.helpers)]
            if early or any(self._load.rules.questions[name].is_variable for name in names):
                twin._load.helpers = service.helpers
            if self._load.rules.questions[question].is_variable:
                # With the reference's helper, a statement that never ended may end.
                twin._timer.left_out.clear()
        return twin

    def start(self) -> None:
        """Load the program in a new process, leaving out each statement that ends a process."""
        while self._unloadable is None and not self._try_to_load():
            pass
        if self._unloadable:
            raise Failed(self._unloadable)
        self.printed = ""

    def use_helpers(self, service: HelperService) -> None:
        """Have `service` answer the calls of its helpers, which include any replaced before."""
        self._requests.service = service

    def stop(self) -> None:
        if self._process:
            self._process.stop()

    def swap(self, question: str, module: str, name: str) -> None:
        """Answer `question` with `name` from `module`, and every other as the program does."""
        self._load.swap = Swap(question, module, name)
        self.budget.left = self._load.rules.limits.total_seconds
        if self.is_running():
            self._ask(self._load.swap, self._load.rules.limits.seconds)

    def skip_scratch_code(self) -> None:
        """Leave out the top-level statements that no answer depends on, so that loads are quick."""
        self._timer.runs_scratch = False

    def redefine(self, request: Redefine) -> None:
        """Use other definitions, until the next such request or the end of the process."""
        if not self.is_running():
            self.start()
        self._ask(request, self._load.rules.limits.seconds)

    def observed(self) -> Observed:
        """Give what the calls since `redefine` did. That is lost if they ended the process."""
        if not self.is_running():
            return Observed()
        reply = self._ask(Observe(), self._load.rules.limits.seconds)
        return self._decoded(decode_observed, reply.value)

    def limits_of(self, question: str) -> Limits:
        return self._load.rules.questions[question].limits

    def start_check(
        self, question: str, seed: int, time_share: float = 1.0, keeps_handles: bool = False
    ) -> None:
        """Put the following requests under a question's limits."""
        self.limits = self.limits_of(question)
        self._seconds = self.limits.seconds * time_share
        self._check_start = CheckStart(question, seed, keeps_handles)
        self.printed = ""
        self.helper_fell_short = False
        self._trouble = None
        if not self.is_running():
            self.served = set()
        # The program may keep an object of a replaced class from one check to the next.
        if not self._requests.service and not keeps_handles:
            self.forget_handles()

    def end_check(self, failed: bool) -> None:
        """Raise `MachineTrouble` if the check met any, even if the check's own code caught it."""
        if self._trouble:
            raise self._trouble
        if failed and self._process:
            self._process.require_disk_space(self.limits, self._met_os_error)

    def send(self, request: Use) -> Any:
        is_outermost = not self.is_in_request
        started = time.thread_time()
        try:
            self.is_in_request = True
            if not self.is_running():
                self.start()
            self._replace_helpers()
            request.start, self._check_start = self._check_start, None
            if request.start:
                self.served.add(request.start.question)
            return self._decoded(self.answer_in, self._ask(request, self._seconds))
        except MachineTrouble as trouble:
            self._trouble = trouble
            raise
        finally:
            if is_outermost:
                self.host_seconds += time.thread_time() - started
                self.is_in_request = False

    def is_running(self) -> bool:
        return self._process is not None and self._process.is_running

    def _replace_helpers(self) -> None:
        """Replace those of the service's helpers that this process still has its own of."""
        service = self._requests.service
        if service and len(self._replaced) < len(service.helpers):
            new = [helper for helper in service.helpers if helper.name not in self._replaced]
            self._replaced.update(helper.name for helper in new)
            self._ask(Replace(new), self._load.rules.limits.seconds)

    def _try_to_load(self) -> bool:
        """Load the program in a new process. False if that ended the process."""
        self._process = ChildProcess(self.launcher, self.budget)
        self._remotes.clear()
        self._remote_numbers_by_id.clear()
        self.served = set()
        self._replaced = {helper.name for helper in self._load.helpers}
        self._timer.start_load()
        imitates = self._load.imitates_sandbox and not self._process.confined
        request = replace(self._load, left_out=self._timer.left_out, imitates_sandbox=imitates)
        seconds = max(request.rules.limits.seconds, LEAST_SECONDS_TO_LOAD)
        try:
            loaded = self._decoded(decode_loaded, self._ask(request, seconds).value)
        except Failed as error:
            self.stop()
            if error.failure.kind == "crashed" and not self._timer.has_started:
                raise MachineTrouble("A process ended before it ran any student code.") from None
            if not self._timer.leave_out_latest(error.failure):
                self._unloadable = error.failure
            return False
        self.loaded = self.loaded or loaded
        return True

    def _ask(self, request: HostRequest, seconds: float) -> Reply:
        """Send a request, and give its reply unless that tells of a fault."""
        process = self._process
        assert process
        is_call = not isinstance(request, Load)
        respond = self._respond_in_call if is_call else self._respond_in_load
        data = process.ask(encode_message(request), respond, self.limits, seconds, is_call)
        reply = self._decoded(decode_reply, data)
        self._take_note(reply)
        fault = reply.fault
        where = clip(fault.where, MOST_WHERE_CHARACTERS) if fault else ""
        if process.broken_limit:
            raise Failed(replace(process.broken_limit, where=where))
        if fault is None:
            return reply
        if fault.fatal:
            self.stop()
        # Only the trusted side may say that a failure is not the student's.
        kind: FailureKind = "raised" if fault.kind in PENDING_KINDS else fault.kind
        raise _FAILED_AS.get(fault.error, Failed)(Failure(kind, clip(fault.reason), where=where))

    def _take_note(self, reply: Reply) -> None:
        self.changed = reply.changed
        self.seconds_used += reply.seconds
        self.helper_fell_short |= reply.helper_fell_short
        self._met_os_error |= reply.met_os_error
        if reply.printed:
            most_characters = int(self.limits.output_kb * 1024) + 100
            self.printed = clip(self.printed + reply.printed, most_characters)

    def _decoded(self, decode: Callable[[Any], T], data: bytes | Reply) -> T:
        """Decode something that the child sent. Junk ends its process."""
        try:
            return decode(data)
        except (WireError, msgspec.DecodeError, UnicodeError, RecursionError):
            assert self._process
            self.stop()
            raise Failed(self._process.broken_limit or GARBLED) from None

    def _respond_in_load(self, data: bytes) -> bytes:
        request = _child_request(data)
        if isinstance(request, Use) and self._load.helpers:
            return self._respond_in_call(data)
        if not isinstance(request, BeforeStatement) or self._process is None:
            raise Garbled
        return encode_message(Reply(wire.encode(self._timer.admit(request, self._process))))

    def _respond_in_call(self, data: bytes) -> bytes:
        """Serve the child's use of a replaced helper, or of something that a check gave it."""
        request = _child_request(data)
        if not isinstance(request, Use):
            raise Garbled
        assert self._process
        return encode_message(self._requests.reply_to(request, self._process))


def _child_request(data: bytes) -> BeforeStatement | Use:
    try:
        return decode_child_request(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Garbled from None
