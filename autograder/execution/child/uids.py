"""Find uids for root's children, so that each runs as a user that nobody else is."""

from __future__ import annotations

import errno
import os
import pwd
import random
import socket
from pathlib import Path

# Far above any real user's.
HIGH_UIDS = range(1_900_000_000, 1_910_000_000)
# A rootless container has only 65,536 uids. systemd keeps these for users with no account.
LOW_UIDS = range(61_184, 65_520)

# CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_FOWNER, CAP_KILL, CAP_SETGID and CAP_SETUID, by number. It takes
# them all to give a child a uid, to end it, and to remove its files.
_CAPABILITIES_NEEDED = (0, 1, 3, 5, 6, 7)
_MOST_TRIES = 1000


class Uids:
    """Lends uids that no account has, and that no other zygote is lending.

    A zygote claims a uid by binding a socket to a name made from it. The kernel gives each name
    to one socket only, and frees it when the zygote ends, however that happens.
    """

    def __init__(self, candidates: range) -> None:
        self._candidates = candidates
        self._claims: list[socket.socket] = []
        self._idle: list[int] = []

    def take(self) -> int:
        """Give a uid that no living child has."""
        if self._idle:
            return self._idle.pop()
        for _ in range(_MOST_TRIES):
            # At random, since containers can share uids without seeing each other's sockets.
            uid = random.SystemRandom().choice(self._candidates)
            if not _has_account(uid) and self._claim(uid):
                return uid
        raise OSError(errno.EUSERS, os.strerror(errno.EUSERS))

    def give_back(self, uid: int) -> None:
        self._idle.append(uid)

    def close(self) -> None:
        """Close this process's copy of the claims. The zygote's copy keeps them."""
        for claim in self._claims:
            claim.close()

    def _claim(self, uid: int) -> bool:
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0autograder-uid-{uid}")
        except OSError:
            claim.close()
            return False
        self._claims.append(claim)
        return True


def spare_uids() -> Uids | None:
    """Give the uids that children can take, or None if they must keep this process's own."""
    if os.geteuid() != 0 or not _may_change_user():
        return None
    for candidates in (HIGH_UIDS, LOW_UIDS):
        if _is_mapped(candidates, "uid_map") and _is_mapped(candidates, "gid_map"):
            return Uids(candidates)
    return None


def capabilities() -> int:
    """Give root's powers that this process has, with one bit for each."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("CapEff:")[2].split()[0], 16)


def _may_change_user() -> bool:
    """Whether root has the powers for it, which a container can take away."""
    setgroups = Path("/proc/self/setgroups")
    if setgroups.exists() and setgroups.read_text().strip() == "deny":
        return False
    held = capabilities()
    return all(held & (1 << number) for number in _CAPABILITIES_NEEDED)


def _is_mapped(ids: range, map_name: str) -> bool:
    """Whether all of `ids` exist in this user namespace."""
    path = Path("/proc/self", map_name)
    if not path.exists():
        return True  # The kernel has no user namespaces.
    for line in path.read_text().splitlines():
        first, _, count = map(int, line.split())
        if first <= ids.start and ids.stop <= first + count:
            return True
    return False


def _has_account(uid: int) -> bool:
    try:
        pwd.getpwuid(uid)
    except KeyError:
        return False
    return True
