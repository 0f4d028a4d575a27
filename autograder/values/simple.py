"""None, text, bytes and slices: values that agree only if they are equal."""

from __future__ import annotations

from types import EllipsisType, NoneType
from typing import Any

import numpy as np

from autograder.values.handles import is_object
from autograder.values.kind import Comparison, Decoder, Encoder, Json, Mismatch, ValueKind
from autograder.values.printing import show_member, unlike

SHOWN_CHARACTERS = 200


class Nones(ValueKind):
    def claims(self, cls: type) -> bool:
        return cls is NoneType

    def encode(self, value: None, encoder: Encoder) -> Json:
        return None

    def compare(
        self, actual: Any, expected: None, comparison: Comparison, path: str
    ) -> Mismatch | None:
        # Where the reference's `fit` returns nothing, a student's may return `self`.
        if actual is None or (is_object(actual) and not path):
            return None
        return unlike(actual, expected, path)

    def show(self, value: None, depth: int) -> str:
        return "None"


class Texts(ValueKind):
    """Strings and bytes."""

    tags = ("bytes",)

    def claims(self, cls: type) -> bool:
        return issubclass(cls, str | bytes | bytearray)

    def encode(self, value: str | bytes, encoder: Encoder) -> Json:
        if isinstance(value, str):
            return str.__str__(value)  # The text itself, whatever a subclass would say.
        encoder.add_bytes(value)
        return {"bytes": len(value)}

    def decode(self, tag: str, content: Json, decoder: Decoder) -> bytes:
        return bytes(decoder.take_bytes(content))

    def compare(
        self, actual: Any, expected: str | bytes, comparison: Comparison, path: str
    ) -> Mismatch | None:
        if isinstance(actual, np.ndarray) and actual.ndim == 0:
            actual = actual.item()
        if isinstance(actual, str | bytes) and actual == expected:
            return None
        return unlike(actual, expected, path)

    def show(self, value: str | bytes, depth: int) -> str:
        return repr(value[:SHOWN_CHARACTERS])

    def version_text(self, value: str | bytes) -> str:
        return value if isinstance(value, str) else value.hex()


class Slices(ValueKind):
    """`1:3` and `...`, as a check writes them in an index."""

    tags = ("slice", "ellipsis")

    def claims(self, cls: type) -> bool:
        return cls in (slice, EllipsisType)

    def encode(self, value: Any, encoder: Encoder) -> Json:
        if value is Ellipsis:
            return {"ellipsis": None}
        return {"slice": encoder.encode_each([value.start, value.stop, value.step])}

    def decode(self, tag: str, content: Json, decoder: Decoder) -> Any:
        if tag == "ellipsis":
            return Ellipsis
        return slice(*decoder.decode_each(content))

    def compare(
        self, actual: Any, expected: Any, comparison: Comparison, path: str
    ) -> Mismatch | None:
        if type(actual) is not type(expected):
            return unlike(actual, expected, path)
        return comparison.walk(self.members(actual), self.members(expected), path)

    def show(self, value: Any, depth: int) -> str:
        if value is Ellipsis or not depth:
            return "..."
        ends = ["" if end is None else show_member(end, depth - 1) for end in self.members(value)]
        return ":".join(ends).removesuffix(":")

    def members(self, value: Any) -> list[Any]:
        return [] if value is Ellipsis else [value.start, value.stop, value.step]
