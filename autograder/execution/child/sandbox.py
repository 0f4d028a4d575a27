"""Confinement on Linux. `docs/confinement.md` says what each layer is for.

`Sandbox()` does the slow preparation once, in the zygote. For each child, the zygote calls
`prepare` before the fork and `clear_up` after its end, and the child itself calls `enter`.
"""

from __future__ import annotations

import contextlib
import ctypes
import errno
import fcntl
import os
import resource
import signal
import socket
import stat
import sys
import tempfile
import termios
from collections.abc import Iterable
from pathlib import Path

import landlockpy
from landlockpy import AccessFS

from autograder.execution.child.refusals import SYSTEM_DATA
from autograder.execution.child.uids import capabilities, spare_uids
from autograder.execution.scratch import remove_tree

SYSTEM_LIBRARIES = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/usr/local/lib"]
SYSTEM_FILES = ["/etc/ld.so.cache", *SYSTEM_DATA]
SHARED_FOLDERS = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock", "/dev/mqueue"]

# All that computing, importing and using a scratch folder take. Everything else is refused:
# sockets, new processes, signals, ptrace, chmod, IPC, io_uring, and whatever Linux adds next.
# `truncate`, `creat` and `openat2` must stay out, for the reason given at `_OPEN_FLAGS`.
ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 sendfile
    stat lstat fstat newfstatat statx fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir fsync fdatasync ftruncate flock
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    mmap munmap mremap mprotect madvise brk msync mbind get_mempolicy
    futex set_robust_list rseq set_tid_address sched_yield sched_getaffinity getcpu membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall pause
    alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday
    time times getrusage sysinfo uname getrandom getrlimit setrlimit
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp exit exit_group
""".split()  # noqa: SIM905

# The flags that a file may be opened with, each as a mask and a value. Before Linux 6.2, Landlock
# does not look at O_TRUNC, so only an open that it checks as a write may have that flag. Nor does
# it check an open with both bits of the access mode set, which neither reads nor writes.
_ACCESS_MODE = os.O_WRONLY | os.O_RDWR
_OPEN_FLAGS = (
    (_ACCESS_MODE | os.O_TRUNC, os.O_RDONLY),
    (_ACCESS_MODE, os.O_WRONLY),
    (_ACCESS_MODE, os.O_RDWR),
)
_CAPABILITY_VERSION = 0x20080522
_CLONE_THREAD = 0x10000
_SOCKET_TYPE_MASK = 0xF
_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
_libc = ctypes.CDLL(None, use_errno=True)


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))


class Sandbox:
    """Landlock's rules for files, a uid of its own for root's children, and a seccomp filter."""

    def __init__(self, readable: Iterable[str]) -> None:
        self._uids = spare_uids()
        self._uid_by_scratch: dict[str, int] = {}
        self._has_capabilities = capabilities() != 0
        self.has_landlock = landlockpy.supported()
        paths = {*readable, *SYSTEM_LIBRARIES, *SYSTEM_FILES}
        self.readable = [(str(path), path.is_dir()) for path in _outermost(paths)]
        code = _seccomp_filter()
        self.filter = _Filter(len(code) // 8, code)
        if self.has_landlock:
            self._file_rules(".").close()  # The first set of rules takes longest to make.

    def prepare(self, scratch: str) -> None:
        """Choose the uid of the child that will use this folder, and give it the folder."""
        if self._uids:
            uid = self._uid_by_scratch[scratch] = self._uids.take()
            os.chown(scratch, uid, uid)

    def enter(self, scratch: str, threads: int) -> None:
        """Confine this process for good."""
        _prctl(_PR_SET_NO_NEW_PRIVS, 1)
        if self.has_landlock:
            with self._file_rules(scratch) as rules:
                rules.restrict()
        if self._uids:
            uid = self._uid_by_scratch[scratch]
            self._uids.close()
            os.setgroups([])
            os.setresgid(uid, uid, uid)
            os.setresuid(uid, uid, uid)
            resource.setrlimit(resource.RLIMIT_NPROC, (threads + 2, threads + 2))
        elif self._has_capabilities:
            _drop_capabilities()
        _prctl(_PR_SET_DUMPABLE, 0)
        die_with_parent()  # A change of uid clears this, and the filter forbids it.
        _prctl(_PR_SET_SECCOMP, 2, ctypes.addressof(self.filter))

    def clear_up(self, scratch: str) -> None:
        """Free the uid of a child that has ended, once nothing is left that belongs to it."""
        if self._uids:
            uid = self._uid_by_scratch.pop(scratch)
            if not self.has_landlock:
                _sweep(uid)
            self._uids.give_back(uid)

    def _file_rules(self, scratch: str) -> landlockpy.Ruleset:
        read = AccessFS.READ_FILE | AccessFS.READ_DIR
        write = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
        make = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REFER
        remove = AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
        rules = landlockpy.Ruleset()
        for path, is_folder in self.readable:
            rules.allow_path(path, read if is_folder else AccessFS.READ_FILE)
        rules.allow_path(os.devnull, AccessFS.READ_FILE | write)
        rules.allow_path(scratch, read | write | make | remove)
        return rules


def _outermost(paths: Iterable[str]) -> list[Path]:
    """Give those that exist and lie in no other, since every child pays for each rule."""
    found = {Path(path).resolve() for path in paths if os.path.exists(path)}
    return sorted(path for path in found if found.isdisjoint(path.parents))


def _sweep(uid: int) -> None:
    """Remove what a child left in shared folders, which only Landlock keeps it out of."""
    for folder in {*SHARED_FOLDERS, tempfile.gettempdir()}:
        with contextlib.suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                with contextlib.suppress(OSError):
                    if entry.stat(follow_symlinks=False).st_uid == uid:
                        remove_tree(entry.path)


def _drop_capabilities() -> None:
    """Give up root's powers, in a child that has no other uid to change to."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
    empty_sets = (ctypes.c_uint32 * 6)()
    if _libc.capset(header, empty_sets):
        raise OSError(ctypes.get_errno(), "capset failed")


def die_with_parent() -> None:
    """Have the kernel kill this process when the zygote ends."""
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def reach_past_private_folders() -> None:
    """Keep imports working after the uid is dropped, when Python lives under a 0700 home.

    A path through `/proc/self/fd` starts at an open folder, without passing its parents.
    """
    for folder in [entry for entry in sys.path if os.path.isdir(entry)]:
        if all(parent.stat().st_mode & stat.S_IXOTH for parent in Path(folder).resolve().parents):
            continue
        alias = f"/proc/self/fd/{os.open(folder, os.O_PATH)}"
        sys.path[sys.path.index(folder)] = alias
        for module in list(sys.modules.values()):
            paths = vars(module).get("__path__")
            if isinstance(paths, list):
                paths[:] = [path.replace(f"{folder}/", f"{alias}/", 1) for path in paths]
        # Libraries that resolve their own paths, as matplotlib does for fonts, would undo this.
        os.path.realpath = lambda path, **_: os.path.abspath(path)  # type: ignore[assignment]


def _prctl(option: int, *arguments: int) -> None:
    padded = map(ctypes.c_ulong, (*arguments, 0, 0, 0, 0)[:4])
    if _libc.prctl(option, *padded):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


def _seccomp_filter() -> bytes:
    """Give the filter as BPF code, which each child can install without libseccomp."""
    try:
        import pyseccomp as seccomp  # It raises if libseccomp is missing, which only this needs.
    except RuntimeError:
        sys.exit("Install the system's libseccomp: on Debian and Ubuntu, `libseccomp2`.")

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    with contextlib.suppress(OSError):  # The kernel installs a tree four times as fast as a list.
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)

    def allow(call: str, *conditions: object, action: int = seccomp.ALLOW) -> None:
        with contextlib.suppress(OSError):  # An older libseccomp does not know the call.
            rules.add_rule(action, call, *conditions)

    for call in ALLOWED_CALLS:
        allow(call)
    for mask, value in _OPEN_FLAGS:
        allow("open", seccomp.Arg(1, seccomp.MASKED_EQ, mask, value))
        allow("openat", seccomp.Arg(2, seccomp.MASKED_EQ, mask, value))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # A filter cannot read clone3's flags. On ENOSYS the C library uses clone.
    allow("clone3", action=seccomp.ERRNO(errno.ENOSYS))
    # asyncio wakes itself through a pair of connected sockets, which can reach nothing else.
    is_local = seccomp.Arg(0, seccomp.EQ, socket.AF_UNIX)
    is_stream = seccomp.Arg(1, seccomp.MASKED_EQ, _SOCKET_TYPE_MASK, socket.SOCK_STREAM)
    allow("socketpair", is_local, is_stream)
    for call in ("sendto", "recvfrom", "getsockname"):
        allow(call)
    allow("prlimit64", seccomp.Arg(0, seccomp.EQ, 0))
    # Not F_SETOWN or its ioctl twins, which have the kernel signal another process.
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL):
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("fcntl", seccomp.Arg(1, seccomp.EQ, fcntl.F_DUPFD_CLOEXEC))
    for command in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", seccomp.Arg(1, seccomp.EQ, command))
    # The code is far smaller than a pipe. Conda's Python has no `os.memfd_create`.
    reader, writer = os.pipe()
    with open(writer, "wb") as sink:
        rules.export_bpf(sink)
    with open(reader, "rb") as source:
        return source.read()
