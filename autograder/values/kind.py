"""What a kind of value has to say about itself, and how a value's kind is found."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

Array = NDArray[Any]
# What `json` can write. A kind writes `{tag: content}`, under one of its own tags.
Json = Any


class Mismatch(NamedTuple):
    """A disagreement, with the smallest parts of the two answers that show it."""

    reason: str
    actual: Any = None
    expected: Any = None
    # What to show in place of the two whole answers.
    compared: tuple[Any, Any] | None = None


class Encoder(Protocol):
    """What the wire format offers a kind that writes a value."""

    # If false, a numpy scalar is written as a plain Python number.
    keeps_numpy_scalars: bool

    def encode(self, value: Any) -> Json:
        """Write a member of the value, whatever its kind."""

    def encode_each(self, values: Collection[Any]) -> list[Json]:
        """Write several members."""

    def add_bytes(self, data: bytes | memoryview) -> None:
        """Send bytes beside the JSON. The decoder takes them in the same order."""

    def export(self, value: Any) -> Json:
        """Give a handle for an object that stays in this process."""


class Decoder(Protocol):
    """What the wire format offers a kind that reads a value."""

    def decode(self, tree: Json) -> Any:
        """Read a member of the value, whatever its kind."""

    def decode_each(self, trees: Json) -> list[Any]:
        """Read several members."""

    def take_bytes(self, size: int) -> memoryview:
        """Take the next bytes that were sent beside the JSON."""

    def resolve(self, handle: Json) -> Any:
        """Give what stands for a handle in this process."""

    def count(self, things: str, most: int, amount: int = 1) -> None:
        """Count things that cost more to build than to send, and refuse more than `most`."""


class Comparison(Protocol):
    """What a comparator offers a kind that compares two values."""

    def walk(self, actual: Any, expected: Any, path: str = "") -> Mismatch | None:
        """Compare two members, whatever their kind."""

    def close(self, actual: Array, expected: Array) -> Array:
        """Say for each pair of numbers whether they are within the tolerance."""


class ValueKind:
    """A family of Python classes that cross, compare and print alike.

    A kind writes the first five methods, though one that JSON holds as it is needs no `decode`.
    The defaults of the others suit a value with no members.
    """

    # The tags that `encode` writes and `decode` reads.
    tags: tuple[str, ...] = ()

    def claims(self, cls: type) -> bool:
        """Whether values of this class are of this kind. It must not import their library."""
        raise NotImplementedError

    def encode(self, value: Any, encoder: Encoder) -> Json:
        """Write the value as JSON, losing nothing that could tell two answers apart."""
        raise NotImplementedError

    def decode(self, tag: str, content: Json, decoder: Decoder) -> Any:
        """Build the value again. Any exception refuses the message.

        Student code may have written `content`. So this must run no code that `content` names,
        and use no more time or memory than the size of `content` justifies.
        """
        raise NotImplementedError

    def compare(
        self, actual: Any, expected: Any, comparison: Comparison, path: str
    ) -> Mismatch | None:
        """Give None if the two agree. `expected` is of this kind, and `actual` of any.

        `path` says where in the whole answer they stand, such as `[0]['w']`.
        """
        raise NotImplementedError

    def show(self, value: Any, depth: int) -> str:
        """Give the value as short text, with members down to `depth` levels."""
        raise NotImplementedError

    def show_alone(self, value: Any) -> str:
        """Give the value as text that may take several lines."""
        return self.show(value, SHOWN_DEPTH)

    def members(self, value: Any) -> Iterable[Any] | None:
        """Give the values that this one holds, in a fixed order, or None if it is a leaf."""
        return None

    def version_text(self, value: Any) -> str:
        """Give a leaf that is no number as text, for a release's version to follow.

        The text must be the same on every machine. With "", a corrected answer of this kind gives
        no new version.
        """
        return ""

    def left_out(self, value: Any) -> str:
        """Name what `compare` does not look at in this value, or give "" if it looks at all."""
        return ""

    def as_array(self, value: Any) -> Any:
        """Give the array that the value stands for where an array is wanted, or else itself."""
        return value

    def without_labels(
        self, actual: Any, expected: Any, any_order: bool = False
    ) -> tuple[Any, Any] | Mismatch:
        """Give both values as plain rows, for a comparator that knows only lists and arrays.

        A kind with labels compares those first, since the rows will not show them.
        """
        return kind_of(actual).as_array(actual), self.as_array(expected)

    def form(self, value: Any) -> Any:
        """Give a small value with the same containers and number types, or None for any."""
        return None

    def conform(self, value: Any, form: Any) -> Any:
        """Convert a value of any kind to `form`, which is of this kind, if that loses nothing."""
        return value


SHOWN_DEPTH = 8

_KINDS: list[ValueKind] = []
_KINDS_BY_TAG: dict[str, ValueKind] = {}
_KINDS_BY_CLASS: dict[type, ValueKind] = {}


def register(*kinds: ValueKind) -> None:
    """Make kinds known, in the order in which they may claim a class."""
    for kind in kinds:
        _KINDS.append(kind)
        for tag in kind.tags:
            if tag in _KINDS_BY_TAG:
                raise ValueError(f"two kinds of value have the tag {tag!r}")
            _KINDS_BY_TAG[tag] = kind


def kind_of(value: Any) -> ValueKind:
    """Give the first kind that claims the value's class."""
    cls = type(value)
    if cls not in _KINDS_BY_CLASS:
        _KINDS_BY_CLASS[cls] = next(kind for kind in _KINDS if kind.claims(cls))
    return _KINDS_BY_CLASS[cls]


def kind_of_tag(tag: str) -> ValueKind:
    """Give the kind that reads a tag. Raises KeyError if none does."""
    return _KINDS_BY_TAG[tag]


def inherits(cls: type, package: str, *names: str) -> bool:
    """Whether a class is or inherits from one of a package's, told without importing that."""
    for base in cls.__mro__:
        if base.__name__ in names and str(base.__module__).partition(".")[0] == package:
            return True
    return False
