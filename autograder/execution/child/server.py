"""The child's end of the conversation: it does to its program what the host asks."""

from __future__ import annotations

import contextlib
import copy
import enum
import functools
import inspect
import sys
import time
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

import numpy as np
from msgspec.structs import replace

from autograder.course.config import Limits
from autograder.execution.child.endless import LoopFinder
from autograder.execution.child.faults import fault_of
from autograder.execution.child.hosted import HostedProgram
from autograder.execution.child.inputs import by_key, changed_inputs
from autograder.execution.child.output import Output
from autograder.execution.child.seeding import seed_generators
from autograder.execution.child.tracing import StepLimit
from autograder.execution.protocol import paths
from autograder.execution.protocol.endpoint import Endpoint, Kept, Remote, Unpacked, label_of
from autograder.execution.protocol.exceptions import PORTABLE_ERRORS
from autograder.execution.protocol.messages import (
    BeforeStatement,
    CheckStart,
    Fault,
    HostRequest,
    Load,
    Observe,
    Observed,
    Redefine,
    Replace,
    Reply,
    Swap,
    Use,
    decode_host_request,
    decode_reply,
    encode_message,
)
from autograder.execution.protocol.pipes import Respond
from autograder.execution.protocol.specials import SPECIALS
from autograder.values.limits import TooLarge

Exchange = Callable[[bytes, Respond], bytes]

_FUNCTIONS = (FunctionType, MethodType, BuiltinFunctionType, functools.partial, np.ufunc, type)
_NO_OPERATORS = (
    "That object lives in another process. Call its named methods, or read its attributes."
)


class Server(Endpoint):
    """Serves the program that it is sent, in a process that exists for nothing else."""

    # The first request brings it.
    program: HostedProgram

    def __init__(
        self, exchange: Exchange, set_limits: Callable[[Limits], None] = lambda _: None
    ) -> None:
        super().__init__()
        self._exchange = exchange
        self._set_limits = set_limits
        self._serves_helpers = False
        self._tracer: StepLimit | None = None
        self.limits = Limits()
        self.output = Output(0)
        # The figures that were open before the program was served.
        self.kept_figures: set[int] = set()
        # How many requests are in progress. A function of a check may call back.
        self.depth = 0

    @functools.cached_property
    def _loop_finder(self) -> LoopFinder:
        return LoopFinder(self.program.loader)

    def respond(self, data: bytes) -> bytes:
        """Give the reply to a request, whatever student code does."""
        reply = Reply()
        started = time.process_time() if self._serves_helpers else 0.0
        self.depth += 1
        try:
            self._fill_in(reply, decode_host_request(data))
        except BaseException as error:
            self.program.note_error(error)
            reply.value, reply.fault = b"", self.fault_of(error)
        finally:
            self.depth -= 1
        reply.printed = "" if self.depth else self.output.take()
        reply.met_os_error = self.program.met_os_error
        reply.helper_fell_short = self.program.replacer.helper_fell_short
        if self._serves_helpers:
            reply.seconds = time.process_time() - started
        return encode_message(reply)

    def send(self, request: Use | BeforeStatement) -> Any:
        reply = decode_reply(self._exchange(encode_message(request), self.respond))
        if reply.fault:
            raise PORTABLE_ERRORS.get(reply.fault.error, RuntimeError)(reply.fault.reason)
        return self.answer_in(reply)

    def _fill_in(self, reply: Reply, request: HostRequest) -> None:
        if isinstance(request, Load):
            self.program = self.make_program(request)
            self._serves_helpers = request.serves_helpers
            self._use_limits(request.rules.limits)
        elif isinstance(request, Redefine | Observe | Replace):
            # These come between checks, and the last check has been told what it met.
            self.program.forbidden.called = ""
            self.program.replacer.helper_fell_short = False
        elif isinstance(request, Use) and request.start:
            self._start_check(request.start)
        with self.capture_output():
            self._carry_out(request, reply)
        if self.depth == 1:
            self.program.require_no_stray_threads()
        reply.fault = self.program.forbidden_call_fault()

    def _carry_out(self, request: HostRequest, reply: Reply) -> None:
        match request:
            case Use() if self._tracer and self.depth == 1:
                with self._tracer.following():
                    self._use(request, reply)
            case Use():
                self._use(request, reply)
            case Load():
                self.load()
                reply.value = encode_message(self.program.findings())
            case Swap():
                self.program.swap(request)
            case Replace():
                self.program.replace(request.helpers)
            case Redefine():
                self._tracer = self.program.redefine(request)
            case Observe():
                observed = self._tracer.observed if self._tracer else Observed()
                reply.value = encode_message(observed)

    def _start_check(self, start: CheckStart) -> None:
        self.program.start_check(start.question)
        rules = self.program.rules.questions[start.question]
        self._use_limits(rules.limits)
        if not start.keeps_handles:
            self.forget_handles()
        if rules.keep_figures:
            self.close_figures()
        seed_generators(start.seed)

    def _use_limits(self, limits: Limits) -> None:
        if limits != self.limits:
            self.limits = limits
            self._set_limits(limits)

    def _use(self, request: Use, reply: Reply) -> None:
        """Do what the request asks, and put the answer in the reply."""
        use = self.unpack(request)
        answer = self._operate(request, use)
        if request.operation == "call":
            reply.changed = changed_inputs(request.arguments, use)
        # The reference's helpers, and whatever a function of the check calls back, give their
        # numbers in the types that plain Python would.
        keeps_numpy_scalars = self._serves_helpers or self.depth > 1
        stays = self._is_the_programs_container if request.wants_object else None
        # A generator runs only now, so this too is part of the call.
        answer = Kept(answer) if request.keeps_answer else answer
        reply.value = self.encode(answer, keeps_numpy_scalars, stays)
        returned = reply.changed if self._serves_helpers else request.returned_arguments
        if returned:
            arguments = by_key(use.args, use.kwargs)
            reply.arguments_after = self.encode({key: arguments[key] for key in returned})
        if len(reply.value) + len(reply.arguments_after) > self.limits.answer_mb * 2**20:
            raise TooLarge(f"it takes more than {self.limits.answer_mb:g} MB")

    def _operate(self, request: Use, use: Unpacked) -> Any:
        """Apply the request's operation to its target, and give what that gives."""
        target = self._answer_to(request.question) if request.question else use.target
        match request.operation:
            case "call":
                return self.invoke(target, use.args, use.kwargs)
            case "special":
                ((_, name),) = use.path
                if self._serves_helpers:
                    self._require_written_method(target, name)
                return self.invoke(SPECIALS[name].function, (target, *use.args), {})
            case "read":
                return paths.read(target, use.path, self._serves_helpers)
            case "assign":
                paths.assign(target, use.path, use.args[0], self._serves_helpers)
            case "delete" if not self._serves_helpers:
                paths.delete(target, use.path)
            case "copy":
                return copy.deepcopy(target)
            case "keep":
                return use.args[0]
            case "length":
                return len(target)
            case "parameters":
                return _positional_parameters(target)
        return None

    def _require_written_method(self, target: Any, name: str) -> None:
        """Refuse a special method that the reference does not define itself.

        One that Python supplies, such as a dataclass's `__repr__`, may show private attributes.
        """
        method = getattr(type(target), name, None)
        home = getattr(method, "__globals__", None)
        if not any(home is namespace for namespace in self.program.loader.namespaces):
            raise AttributeError(f"{name} of this {type(target).__name__} cannot be used from here")

    def _answer_to(self, question: str) -> Any:
        rules = self.program.rules.questions[question]
        if not rules.is_variable and not rules.keep_figures:
            self.close_figures()
        return self.program.answer_to(question)

    def close_figures(self) -> None:
        """Close the program's figures, or `plt.plot` would draw on what an earlier call left."""
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot:
            for number in set(pyplot.get_fignums()) - self.kept_figures:
                pyplot.close(number)

    def stand_in_for(self, remote: Remote) -> Any:
        """Give a function of a check as a real function, for code that asks whether it is one."""
        if remote._label != label_of(FunctionType.__name__):
            return remote

        def function(*args: Any, **kwargs: Any) -> Any:
            return remote(*args, **kwargs)

        return function

    def is_the_programs(self, value: Any) -> bool:
        if isinstance(value, enum.Enum):
            return False  # A member is data, which its class merely gives a name.
        return isinstance(value, _FUNCTIONS) or self.program.loader.defines(type(value))

    def _is_the_programs_container(self, value: Any) -> bool:
        is_container = isinstance(value, dict | list | tuple | set | np.ndarray)
        return is_container and self.is_the_programs(value)

    # These differ for a server that shares its process with a notebook or a debugger.

    def make_program(self, request: Load) -> HostedProgram:
        return HostedProgram(request, self, admit=self.send)

    def load(self) -> None:
        self.program.load()

    def invoke(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self.depth == 1:
            return self._loop_finder.call(function, args, kwargs)
        return function(*args, **kwargs)

    def capture_output(self) -> contextlib.AbstractContextManager[Any]:
        """Send what is printed to `output`. Student code may have put another stream there."""
        most_bytes = int(self.limits.output_kb * 1024)
        if self.output.half != most_bytes // 2:
            self.output = Output(most_bytes)
        sys.stdout = sys.stderr = self.output.stream
        return contextlib.nullcontext()

    def fault_of(self, error: BaseException) -> Fault:
        """Say what went wrong. A forbidden call counts, whatever error followed from it."""
        if isinstance(error, MemoryError):
            self._set_limits(replace(self.limits, memory_mb=1e6))  # Room to word the fault.
        program = self.program
        fault = fault_of(error, self.limits, program.is_student, program.other_question_at)
        if isinstance(error, TypeError) and f"'{Remote.__name__}'" in fault.reason:
            # An operator met a handle. If that came through a replaced helper, nobody is at fault.
            program.replacer.helper_fell_short = True
            fault.reason += f"\n{_NO_OPERATORS}"
        return program.forbidden_call_fault(fault.where) or fault


def _positional_parameters(function: Any) -> list[str]:
    """Give the names of the parameters that take one argument by position, if they are known."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    kinds = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    return [parameter.name for parameter in parameters if parameter.kind in kinds]
