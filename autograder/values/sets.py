"""Sets and frozen sets."""

from __future__ import annotations

from collections.abc import Set
from typing import Any

from autograder.values.kind import Comparison, Decoder, Encoder, Json, Mismatch, ValueKind, kind_of
from autograder.values.limits import checked_keys
from autograder.values.printing import members_differ, show_container, show_member, unlike


class Sets(ValueKind):
    """The members must be the same. Numbers among them may differ by rounding."""

    tags = ("set", "frozenset")

    def claims(self, cls: type) -> bool:
        return issubclass(cls, set | frozenset)

    def encode(self, value: Any, encoder: Encoder) -> Json:
        tag = "frozenset" if isinstance(value, frozenset) else "set"
        return {tag: encoder.encode_each(value)}

    def decode(self, tag: str, content: Json, decoder: Decoder) -> Set[Any]:
        members = checked_keys(decoder.decode_each(content))
        return frozenset(members) if tag == "frozenset" else set(members)

    def compare(
        self, actual: Any, expected: Set[Any], comparison: Comparison, path: str
    ) -> Mismatch | None:
        if not isinstance(actual, set | frozenset):
            return unlike(actual, expected, path)
        if pair_up(actual, expected, comparison) is None:
            return members_differ(actual, expected, "members", path)
        return None

    def show(self, value: Set[Any], depth: int) -> str:
        texts = (show_member(member, depth - 1) for member in value)
        return show_container("{}", texts, len(value), depth)

    def version_text(self, value: Set[Any]) -> str:
        return " ".join(sorted(map(self._member_text, value)))

    def _member_text(self, member: Any) -> str:
        if isinstance(member, float):
            return f"{member:.3g}"
        if isinstance(member, tuple):
            return f"({','.join(map(self._member_text, member))})"
        return str(member) if isinstance(member, int) else kind_of(member).version_text(member)


def pair_up(actual: Set[Any], expected: Set[Any], comparison: Comparison) -> dict[Any, Any] | None:
    """Give the actual member for each expected one that differs from it only by rounding.

    Gives None if the two sets differ by more than that.
    """
    if actual == expected:
        return {}
    try:
        found, wanted = sorted(actual - expected), sorted(expected - actual)
    except (TypeError, ValueError, ArithmeticError):
        return None  # The members that differ have no order, so they are not numbers.
    return None if comparison.walk(found, wanted) else dict(zip(wanted, found))
