"""The clean parent that children come from.

It has numpy loaded, and has never seen a reference, an answer or a submission. On Linux it forks
a child for each request. Elsewhere it is started once for each child, and becomes that child.
"""

from __future__ import annotations

import contextlib
import gc
import os
import pkgutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from typing import Any, NoReturn

import msgspec
import numpy as np

from autograder.course.config import Limits
from autograder.execution.child.faults import Overrun
from autograder.execution.child.libraries import adapt_libraries
from autograder.execution.child.preloading import preload
from autograder.execution.child.server import Server
from autograder.execution.protocol import wire
from autograder.execution.protocol.messages import (
    CheckStart,
    Load,
    QuestionRules,
    Rules,
    Use,
    encode_message,
)
from autograder.execution.protocol.pipes import Hangup, Pipes
from autograder.execution.protocol.settings import END_HUNG_UP, FORK, ZygoteSettings
from autograder.execution.scratch import add_data, remove_tree
from autograder.source.program import Program

if sys.platform != "win32":
    import resource

MB = 2**20
# Room to report that the memory has run out.
SPARE_MB = 32
MOST_OPEN_FILES = 128
_REHEARSED = "import numpy as np\ndef f(x):\n    return np.exp(x - x.mean(axis=0)).sum() / x.std()"


def main(settings_json: str) -> None:
    settings = msgspec.json.decode(settings_json.encode(), type=ZygoteSettings)
    if sys.platform != "win32":
        # So that an interrupt from outside is not taken for an exception in student code.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()  # Imports make little garbage, and to look for it adds a tenth to their time.
    adapt_libraries()
    server_class = pkgutil.resolve_name(settings.server)
    preload(settings.imports)
    _rehearse()
    if settings.control is not None:
        _Zygote(settings, socket.socket(fileno=settings.control), server_class).serve()
        os._exit(0)  # The host is waiting, and to unload numpy would take 20 ms.
    else:
        _start_collecting()
        pipes = Pipes.from_descriptors(os.dup(0), os.dup(1))
        _enter_scratch(settings.scratch)
        _serve(server_class, pipes, lambda limits: None)


def _rehearse() -> None:
    """Load and call a small program.

    Python sets up its parser and specialises its bytecode on first use, which would take 3 ms in
    each child.
    """
    rules = Rules("rehearsal", (), Limits(), {"f": QuestionRules(Limits())})
    load = Load(rules, Program.of("rehearsal.py", _REHEARSED))
    arguments, _ = wire.pack(((np.eye(2),), {}))
    call = Use("call", "f", arguments=arguments, start=CheckStart("f", 0))
    streams = sys.stdout, sys.stderr
    hooks = list(sys.meta_path)
    for _ in range(10):
        server = Server(lambda request, respond: b"")
        server.respond(encode_message(load))
        server.respond(encode_message(call))
        server.program.patches.close()
    sys.stdout, sys.stderr = streams
    sys.meta_path[:] = hooks


def _start_collecting() -> None:
    """Collect garbage from now on, but only among new objects.

    To look at the others would touch them, and so copy their pages into every child.
    """
    gc.freeze()
    gc.enable()


def _enter_scratch(scratch: str) -> None:
    """Move into the scratch folder, and silence the streams."""
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null, descriptor)
    os.close(null)


def _serve(server_class: Any, pipes: Pipes, set_limits: Callable[[Limits], None]) -> NoReturn:
    """Answer the host's requests until it hangs up."""
    if sys.platform != "win32":
        signal.signal(signal.SIGUSR1, _raise_overrun)
    with contextlib.suppress(Hangup, Overrun):
        pipes.serve(server_class(pipes.exchange, set_limits).respond)
    os._exit(0)


def _raise_overrun(*_: object) -> None:
    raise Overrun


class _Zygote:
    """Forks and ends children as the launcher asks. Only Linux has this."""

    def __init__(self, settings: ZygoteSettings, control: socket.socket, server_class: Any) -> None:
        self._settings = settings
        self._control = control
        self._server_class = server_class
        self._scratch_by_pid: dict[int, str] = {}
        self._sandbox: Any = None
        with open("/proc/self/statm") as sizes:
            self._own_bytes = int(sizes.read().split()[0]) * os.sysconf("SC_PAGE_SIZE")

    def serve(self) -> None:
        """Serve until the socket closes, as it does even on SIGKILL, and then clear up."""
        try:
            if self._settings.confined:
                # Students' machines need not have the libraries that it imports.
                from autograder.execution.child.sandbox import Sandbox

                self._sandbox = Sandbox([*self._settings.readable, self._settings.data])
            _start_collecting()
            with contextlib.suppress(ConnectionError):
                while self._answer_request():
                    pass
        finally:
            for pid in list(self._scratch_by_pid):
                self._end(pid, hung_up=False)
            remove_tree(self._settings.root)

    def _answer_request(self) -> bool:
        """Wait for one request, and answer it. False if none will come."""
        request, descriptors, _, _ = socket.recv_fds(self._control, 4096, 2)
        if not request:
            return False
        action, argument = request[:1], request[1:]
        if action == FORK:
            answer = self._fork(os.fsdecode(argument), *descriptors)
        else:
            answer = self._end(int(argument), hung_up=action == END_HUNG_UP)
        self._control.send(b"%d" % answer)
        return True

    def _fork(self, scratch: str, reader: int, writer: int) -> int:
        """Give the new child's id, or if the machine has no room for one, minus the `errno`."""
        try:
            os.mkdir(scratch, 0o700)
            if self._sandbox:
                self._sandbox.prepare(scratch)
            pid = os.fork()
        except OSError as error:
            pid = -(error.errno or 1)
        if pid == 0:
            self._become_child(scratch, reader, writer)
        os.close(reader)
        os.close(writer)
        if pid > 0:
            self._scratch_by_pid[pid] = scratch
        return pid

    def _become_child(self, scratch: str, reader: int, writer: int) -> NoReturn:
        try:
            self._control.close()
            self._confine(scratch)
            _serve(self._server_class, Pipes.from_descriptors(reader, writer), self._set_limits)
        except BaseException as error:
            os.write(writer, f"{error!r:200}".encode())
        finally:
            os._exit(1)

    def _end(self, pid: int, hung_up: bool) -> int:
        """Kill a child and clear up after it. Gives its exit status, or 0 if it was alive."""
        if pid not in self._scratch_by_pid:
            return -signal.SIGKILL  # It belonged to a zygote that was killed.
        was_alive = True
        if hung_up:
            # Our own SIGKILL must not be mistaken for another's. A process that is already on
            # its way out cannot be stopped, and any other cannot help it.
            os.kill(pid, signal.SIGSTOP)
            event = os.waitid(os.P_PID, pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
            was_alive = event is not None and event.si_code == os.CLD_STOPPED
        for kill in (os.killpg, os.kill):
            with contextlib.suppress(OSError):
                kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        scratch = self._scratch_by_pid.pop(pid)
        remove_tree(scratch)
        if self._sandbox:
            self._sandbox.clear_up(scratch)
        return 0 if was_alive else status

    def _confine(self, scratch: str) -> None:
        """Set the ceilings that the child can never raise, and enter the sandbox."""
        os.setpgid(0, 0)
        os.umask(0o077)
        add_data(self._settings.data, scratch)
        _enter_scratch(scratch)
        ceiling = self._settings.ceiling
        for limit, size in (
            (resource.RLIMIT_AS, self._own_bytes + (ceiling.memory_mb + SPARE_MB) * MB),
            (resource.RLIMIT_FSIZE, ceiling.file_mb * MB),
            (resource.RLIMIT_NOFILE, MOST_OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(limit)[1]
            size = int(size if hard == resource.RLIM_INFINITY else min(size, hard))
            resource.setrlimit(limit, (size, size))
        self._set_limits(Limits())
        if self._sandbox:
            self._sandbox.enter(scratch, ceiling.threads)

    def _set_limits(self, limits: Limits) -> None:
        """Set a question's own limits, under the ceilings."""
        for limit, size in (
            (resource.RLIMIT_AS, self._own_bytes + limits.memory_mb * MB),
            (resource.RLIMIT_FSIZE, limits.file_mb * MB),
        ):
            hard = resource.getrlimit(limit)[1]
            resource.setrlimit(limit, (min(int(size), hard), hard))
