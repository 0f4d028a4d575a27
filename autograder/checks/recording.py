"""The reference's answers, and those of each known mistake. A release has them as `answers.bin`."""

from __future__ import annotations

import zlib
from pathlib import Path

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.results import FailureKind

VERSION = 2
# Version 2 added kinds of value and fields with defaults, so version 1 is read as it is.
READABLE_VERSIONS = (1, 2)
_SIGNATURE = b"autograder recording "


class RecordedCall(Struct, array_like=True):
    """One use of `match` or `reference`. The values are in the wire format.

    A replay sends these arguments and not the check's own, since computed ones differ between CPUs.
    """

    label: str
    arguments: bytes
    answer: bytes
    # False for a call through `own`, or an attribute that was read only to assign into it.
    is_compared: bool = True
    # For each name given to `changes` or `keeps`, the argument's position or keyword.
    watched: dict[str, int | str] = {}
    # A dict of the arguments in `changes`, by position or keyword, as the reference left them.
    arguments_after: bytes = b""


class RecordedCheck(Struct, array_like=True):
    """What the reference did in one check."""

    calls: list[RecordedCall] = []
    # For each thing asked of `student`, by its label, the form of the reference's answer.
    forms: dict[str, bytes] = {}
    # The reference changes an argument, so a student may too.
    changes_input: bool = False
    # For each method or returned function that it calls, by its label, the names of its parameters.
    parameters: dict[str, list[str]] = {}


class FailureSignature(Struct, frozen=True, array_like=True):
    """How a check failed, exactly enough to tell whether two programs failed it alike."""

    kind: FailureKind
    # How many calls the check had made by then.
    calls: int
    # The last answer, or the message of the exception that came in its place.
    evidence: bytes


class KnownMistake(Struct, frozen=True, array_like=True):
    question: str
    name: str
    advice: str
    # By check id, for the checks that it fails.
    signatures: dict[str, FailureSignature]


class Recording(Struct):
    name: str
    stub: str
    # By check id.
    checks: dict[str, RecordedCheck] = field(name="tapes", default_factory=dict)
    mistakes: list[KnownMistake] = []
    # The other questions that each question's reference calls, directly or not.
    helpers: dict[str, list[str]] = {}
    # Those of its helpers that a question's checks call through `own`.
    own_calls: dict[str, list[str]] = {}
    parameters: dict[str, list[str]] = {}
    # Each question's weight of checks, the hidden ones included.
    weights: dict[str, float] = {}
    # The files that came with a student's folder, which they need not hand in.
    released: list[str] = []
    # The stub of each file of the reference, by its POSIX path. `stub` is that of NAME.py.
    stub_files: dict[str, str] = {}
    # The sort of value of each question that is a variable or a choice, such as "a number".
    variables: dict[str, str] = {}
    # Tells one release of the assignment from the next. It is empty for one that has none.
    version: str = ""

    def public(self) -> Recording:
        """Give the part that students may have."""
        checks = {id: check for id, check in self.checks.items() if id.startswith("public::")}
        mistakes = []
        for mistake in self.mistakes:
            signatures = {id: one for id, one in mistake.signatures.items() if id in checks}
            if signatures:
                mistakes.append(replace(mistake, signatures=signatures))
        return replace(self, checks=checks, mistakes=mistakes)

    def to_bytes(self) -> bytes:
        body = zlib.compress(msgspec.msgpack.encode(self), level=1)
        return b"%s%d\n%s" % (_SIGNATURE, VERSION, body)

    @classmethod
    def read(cls, path: Path) -> Recording:
        try:
            header, _, body = path.read_bytes().partition(b"\n")
            version = int(header.removeprefix(_SIGNATURE))
            if version not in READABLE_VERSIONS:
                raise UserError(
                    f"{path} has format {version}, and this autograder reads up to {VERSION}."
                )
            return msgspec.msgpack.decode(zlib.decompress(body), type=cls)
        except (OSError, ValueError, zlib.error, msgspec.DecodeError):
            remedy = "Take a fresh copy of it from the assignment's download."
            raise UserError(f"{path} is missing or damaged. {remedy}") from None
