"""Dates, times of day and durations: Python's and numpy's."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta, timezone
from typing import Any

import numpy as np

from autograder.values.kind import Comparison, Decoder, Encoder, Json, Mismatch, ValueKind
from autograder.values.printing import unlike

# A datetime is a date too, so it stands first.
_CLASSES_BY_TAG: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}


class Dates(ValueKind):
    """Two agree if they are the same moment or the same length of time, in whatever class."""

    tags = (*_CLASSES_BY_TAG, "timedelta", "datetime64")

    def claims(self, cls: type) -> bool:
        return issubclass(cls, date | time | timedelta | np.datetime64 | np.timedelta64)

    def encode(self, value: Any, encoder: Encoder) -> Json:
        for tag, cls in _CLASSES_BY_TAG.items():
            if isinstance(value, cls):
                return {tag: value.isoformat()}
        if isinstance(value, timedelta):
            return {"timedelta": [value.days, value.seconds, value.microseconds]}
        return {"datetime64": encoder.encode(np.asarray(value))}

    def decode(self, tag: str, content: Json, decoder: Decoder) -> Any:
        if tag == "timedelta":
            return timedelta(*content)
        if tag == "datetime64":
            return decoder.decode(content).reshape(())[()]
        return _CLASSES_BY_TAG[tag].fromisoformat(content)

    def compare(
        self, actual: Any, expected: Any, comparison: Comparison, path: str
    ) -> Mismatch | None:
        return None if same_time(actual, expected) else unlike(actual, expected, path)

    def show(self, value: Any, depth: int) -> str:
        return str(value)

    def version_text(self, value: Any) -> str:
        # The unit of numpy's depends on the version of the library that made it.
        return "" if isinstance(value, np.generic) else str(value)


def same_time(actual: Any, expected: Any) -> bool:
    """Whether two values are the same moment, time of day or duration."""
    if isinstance(actual, time) or isinstance(expected, time):
        return type(actual) is type(expected) and bool(actual == expected)
    if _has_zone(actual) != _has_zone(expected):
        return False
    try:
        first, second = _in_numpy(actual), _in_numpy(expected)
        if first is None or second is None or type(first) is not type(second):
            return False
        return bool(first == second or (np.isnat(first) and np.isnat(second)))
    except (TypeError, OverflowError):
        return False  # No unit can hold both.


def _has_zone(value: Any) -> bool:
    return isinstance(value, datetime) and value.tzinfo is not None


def _in_numpy(value: Any) -> Any:
    """Give a moment in UTC or a duration as numpy's scalar, and None for anything else."""
    if isinstance(value, np.datetime64 | np.timedelta64):
        return value
    if not isinstance(value, date | timedelta):
        return None
    if hasattr(value, "to_numpy"):
        return value.to_numpy()  # pandas keeps nanoseconds.
    if isinstance(value, timedelta):
        return np.timedelta64(value)
    if isinstance(value, datetime) and value.tzinfo:
        value = value.astimezone(timezone.utc).replace(tzinfo=None)
    return np.datetime64(value)
