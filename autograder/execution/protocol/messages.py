"""The requests and replies that the host and the child exchange.

A field of type `bytes` holds a value in the format of `wire`. The host sends `Load`, `Swap`,
`Replace`, `Redefine`, `Observe` and `Use`. While it waits for the `Reply`, the child may send
`BeforeStatement` and `Use`.
"""

from __future__ import annotations

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from autograder.course.config import Limits
from autograder.results import FailureKind
from autograder.source.moments import Moments
from autograder.source.program import Program

MOST_CHANGED = 100
MOST_PROBLEMS = 1000

# For "special", the path is the name of a method in `specials.SPECIALS`.
Operation = Literal[
    "call", "special", "read", "assign", "delete", "copy", "length", "parameters", "keep"
]
EventKind = Literal[
    "nan",  # numpy made a NaN out of numbers
    "overflow",
    "infinity",  # numpy divided by zero, or took its logarithm
    "broadcast",  # an (n, 1) array met an (n,) one
    "truncated",  # a fraction was stored in an array of integers
    "changed",  # an argument was changed
    "exception",
    "caller",  # the outermost line that the exception passed through, if that is another
]


class QuestionRules(Struct, frozen=True, array_like=True):
    limits: Limits
    forbid: tuple[str, ...] = ()
    # The module that holds the answer, if that is not the answer file.
    module: str = ""
    is_variable: bool = False
    is_choice: bool = False
    keep_figures: bool = False


class Rules(Struct, frozen=True):
    """What the child needs to know of an assignment."""

    module: str
    imports: tuple[str, ...]
    limits: Limits
    questions: dict[str, QuestionRules]


class Swap(Struct, tag=True, frozen=True):
    """Answer `question` with `name` from `module`, such as a known mistake."""

    question: str
    module: str
    name: str


class Helper(Struct, frozen=True):
    """How the reference's answer to a question is called."""

    name: str
    # The parameters that may be given by position, and how many of them have no default.
    positional: tuple[str, ...] = ()
    required: int = 0
    keyword_only: tuple[str, ...] = ()
    # It takes `*args` or `**kwargs`, so any arguments suit it.
    takes_any: bool = False
    # For a class, its public and special methods. Its own parameters are those of `__init__`.
    methods: tuple[Helper, ...] | None = None
    is_variable: bool = False
    # The student's own runs too, to show how it gives its answers and what else it keeps.
    keeps_habits: bool = False


class Load(Struct, tag=True):
    """Run a program's top level. The reply's value is a `Loaded`, in MessagePack."""

    rules: Rules
    program: Program
    swap: Swap | None = None
    # The statements that ended an earlier process, by their number, with the reason.
    left_out: dict[int, str] = {}
    # The program is the reference, and a student's code calls its helpers. So its objects show only
    # their public side, and its replies give its time and the arguments that it changed.
    serves_helpers: bool = False
    # Nothing confines this process, so it must itself refuse what the sandbox would.
    imitates_sandbox: bool = False
    # If this names a question, what only other questions' variables need is left out.
    only: str = ""
    # From the statement of this number on, only its file's definitions and imports are run.
    until: int | None = None
    # Each is replaced as soon as it is defined, so that the variables below it use the reference's.
    helpers: list[Helper] = []


class Replace(Struct, tag=True):
    """From now on, pass each call of these helpers to the host."""

    helpers: list[Helper]


class NewDefinition(Struct, frozen=True, array_like=True):
    """The source of one top-level function or class."""

    # The module that holds it, or "" for the answer file.
    module: str
    name: str
    source: str
    # The file name that it is compiled under.
    label: str


class Redefine(Struct, tag=True):
    """Use these definitions until the next such request, and trace each call."""

    definitions: list[NewDefinition]
    # A call that runs more of the student's lines than this raises `TooManySteps`.
    most_steps: int
    # Note the lines that run and the events on them, and not only how many there are.
    watches: bool = False


class Observe(Struct, tag=True):
    """Ask what the calls since `Redefine` did. The reply's value is an `Observed`."""


class Event(Struct, frozen=True, array_like=True):
    """Something that happened on a line. `details` has the names and sizes that describe it."""

    label: str
    line: int
    details: dict[str, str]


class Observed(Struct, array_like=True):
    # The most steps that one call took.
    steps: int = 0
    # The label and the number of each line that ran.
    lines: set[tuple[str, int]] = set()
    # The first event of each kind, but the last exception.
    events: dict[EventKind, Event] = {}


class CheckStart(Struct, array_like=True):
    question: str
    seed: int
    # The objects of earlier checks are still in use, as a fixture is shared.
    keeps_handles: bool = False


class Use(Struct, tag=True, omit_defaults=True):
    """Do something to a function or object on the other side."""

    operation: Operation
    # The name of a question. If it is empty, the target is the first of `objects`.
    question: str = ""
    # The attributes and items that lead from the target to what is read, assigned or deleted.
    path: bytes = b""
    # `(args, kwargs)`, in which a handle is a position among the rest of `objects`.
    arguments: bytes = b""
    objects: bytes = b""
    # The answer should hold an object, so one of the program's classes crosses as a handle,
    # even if it inherits from dict or list.
    wants_object: bool = False
    # The answer stays in the child, whatever it is, and only a handle comes back.
    keeps_answer: bool = False
    # The positions and names of the arguments to send back, as they are after the call.
    returned_arguments: list[int | str] = []
    # On the first request of each check.
    start: CheckStart | None = None


class BeforeStatement(Struct, tag=True):
    """The child is about to run a top-level statement. The reply's value says whether it may."""

    number: int
    # An answer depends on it.
    essential: bool
    # If it is not essential, it is plain scratch code, and no setting that an answer might rely on.
    optional: bool
    # It is essential only because it uses an answer's data, which it might change.
    is_indirect: bool = False


class Fault(Struct, array_like=True):
    """Why a request gave no answer."""

    kind: FailureKind
    reason: str
    where: str = ""
    # The nearest of the exceptions in `exceptions.PORTABLE_ERRORS`.
    error: str = ""
    # The process is no longer fit to use.
    fatal: bool = False


class Reply(Struct, omit_defaults=True):
    value: bytes = b""
    fault: Fault | None = None
    printed: str = ""
    # The arguments that the call changed, by position or name.
    changed: Annotated[list[int | str], Meta(max_length=MOST_CHANGED)] = []
    # A dict of the arguments that were asked for. The reference sends all that it has changed.
    arguments_after: bytes = b""
    # The CPU time that it took. Only the reference is believed.
    seconds: float = 0.0
    # The system has refused this process something, as it would if the disk were full.
    met_os_error: bool = False
    # A replaced helper could not do all that was asked: take an extra argument, or pass a gradient.
    helper_fell_short: bool = False


class Problem(Struct, frozen=True, array_like=True):
    """A top-level statement that did not run to its end."""

    place: str
    message: str
    # The questions that depend on it.
    questions: tuple[str, ...]
    # Not a missing import, nor the mere consequence of an earlier problem.
    real: bool


class Loaded(Struct, array_like=True):
    """What the child found out while it loaded a program."""

    problems: Annotated[list[Problem], Meta(max_length=MOST_PROBLEMS)] = []
    # The other questions that each question's code leads to.
    uses: dict[str, list[str]] = {}
    # The questions whose code cannot leave anything behind in the process.
    harmless: list[str] = []
    # For each variable, when it may have been finished, by the numbers of statements.
    moments: dict[str, Moments] = {}


HostRequest = Load | Swap | Replace | Redefine | Observe | Use

encode_message = msgspec.msgpack.Encoder().encode
decode_reply = msgspec.msgpack.Decoder(Reply).decode
decode_loaded = msgspec.msgpack.Decoder(Loaded).decode
decode_observed = msgspec.msgpack.Decoder(Observed).decode
decode_host_request = msgspec.msgpack.Decoder(HostRequest).decode
decode_child_request = msgspec.msgpack.Decoder(BeforeStatement | Use).decode


def sendable(text: str) -> str:
    """Escape the halves of characters that a student's text may hold and no message can."""
    return text.encode(errors="backslashreplace").decode()
