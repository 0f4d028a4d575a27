"""Run student code in this very process, for a notebook or a debugger.

Values still go through the wire format, so they are copied and converted as in a worker.
There are no limits and no confinement.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

from autograder.worker.messages import Fault, Load
from autograder.worker.output import Output
from autograder.worker.pipes import Respond
from autograder.worker.server import Server

Invoke = Callable[[Callable[..., Any], tuple[Any, ...], dict[str, Any]], Any]


class InProcess:
    """Stands in for a `Launcher`.

    With a `namespace`, the functions already in it are the answers, and no program is loaded.
    With `invoke`, each call goes through it, and output goes to the terminal.
    """

    def __init__(
        self, namespace: dict[str, Any] | None = None, invoke: Invoke | None = None
    ) -> None:
        self.namespace = namespace
        self.invoke = invoke

    def launch(self) -> _Guest:
        return _Guest(self)


class _Guest(Server):
    """The server, and the trusted side's connection to it."""

    pid = scratch = None
    confined = False

    def __init__(self, host: InProcess) -> None:
        super().__init__(lambda request, _: self.reply_to(request))
        self.host = host
        self.hooks = list(sys.meta_path)
        self.reply_to: Respond

    def ask(self, request: bytes, respond: Respond, most_bytes: int) -> bytes:
        self.reply_to = respond
        return self.respond(request)

    def kill(self) -> None:
        raise RuntimeError("nothing watches a guest, so nothing should kill one")

    def close(self) -> int:
        self.cleanup.close()
        if self.host.namespace is None:
            sys.meta_path[:] = self.hooks
            for name in (self.terms.module, *self.loader.modules):
                sys.modules.pop(name, None)
        return 0

    def load(self, load: Load, announce: Callable[[int, bool], object] | None) -> None:
        if self.host.namespace is None:
            return super().load(load, None)
        self.namespace = self.host.namespace
        self.loader.namespaces.append(self.namespace)
        return self.set_traps()

    @contextlib.contextmanager
    def capture(self) -> Iterator[None]:
        if self.host.invoke or self.depth > 1:
            yield
            return
        self.output = Output(int(self.limits.output_kb * 1024))
        stream = self.output.stream
        with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(stream):
            yield

    def invoke(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self.host.invoke and self.depth == 1:
            return self.host.invoke(function, args, kwargs)
        return function(*args, **kwargs)

    def fault_of(self, error: BaseException) -> Fault:
        if isinstance(error, KeyboardInterrupt):
            raise error
        return super().fault_of(error)

    def write_files(self, files: dict[str, bytes]) -> None:
        """The student's files are here already."""

    def check_threads(self) -> None:
        """This process has threads of its own."""
