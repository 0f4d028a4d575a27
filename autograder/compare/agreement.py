"""What it means, by default, for two answers to agree."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from autograder.compare.show import clip, show
from autograder.compare.values import Array, as_numbers, conform, form_of, is_object, is_sequence


class Mismatch(NamedTuple):
    """A disagreement, with the smallest parts of the two answers that show it."""

    reason: str
    actual: Any = None
    expected: Any = None
    # What to show in place of the two whole answers.
    compared: tuple[Any, Any] | None = None


@dataclass(frozen=True)
class Comparator:
    """The same shape and the same values, within a tolerance.

    A subclass that allows some freedom overrides `align`, to use that freedom up.
    """

    rtol: float = field(default=1e-5, kw_only=True)
    atol: float = field(default=1e-8, kw_only=True)

    def align(self, actual: Any, expected: Any) -> Any:
        """The equivalent of `actual` that comes closest to `expected`."""
        return actual

    def compare(self, actual: Any, expected: Any) -> Mismatch | None:
        """None if the answers agree."""
        return self.walk(self.align(actual, expected), expected)

    def walk(self, actual: Any, expected: Any, path: str = "") -> Mismatch | None:
        """Compare member by member. `path` says where in the whole answer these two stand."""
        if is_object(expected) or expected is None:
            agrees = is_object(actual) or (expected is None and actual is None)
            return None if agrees else _unlike(actual, expected, path)
        if isinstance(expected, dict):
            return self._dicts(actual, expected, path)
        if isinstance(expected, set | frozenset):
            return self._sets(actual, expected, path)
        several = isinstance(expected, tuple) and any(map(is_sequence, expected))
        if not several and (numbers := as_numbers(expected)) is not None:
            theirs = as_numbers(actual)
            if theirs is not None:
                return self._arrays(theirs, numbers, path)
        if is_sequence(expected):
            return self._sequences(actual, expected, path)
        same = isinstance(actual, str | bytes | int) and actual == expected
        return None if same else _unlike(actual, expected, path)

    def close(self, actual: Array, expected: Array) -> Array:
        """Element by element, for arrays that broadcast."""
        kind = complex if "c" in (actual.dtype.kind, expected.dtype.kind) else float
        with np.errstate(all="ignore"):
            a, e = actual.astype(kind, copy=False), expected.astype(kind, copy=False)
            near = (abs(a - e) <= self.atol + self.rtol * abs(e)) & np.isfinite(e)
            return np.asarray(near if near.all() else near | (a == e) | ((a != a) & (e != e)))

    def _arrays(self, actual: Array, expected: Array, path: str) -> Mismatch | None:
        if actual.shape != expected.shape:
            if actual.shape == (0,) and expected.shape[:1] == (0,):
                return None  # An empty list has no way to say how long its rows would be.
            reason = f"{_name(path)} is {_shape(actual)}, but should be {_shape(expected)}."
            return Mismatch(reason, actual, expected)
        if actual.dtype == expected.dtype and actual.tobytes() == expected.tobytes():
            return None
        wrong = ~self.close(actual, expected)
        if not wrong.any():
            return None
        if not expected.ndim:
            return _unlike(actual, expected, path)
        with np.errstate(all="ignore"):
            gaps = np.nan_to_num(abs(actual * 1.0 - expected), nan=np.inf)
        worst = np.unravel_index(np.where(wrong, gaps, -1).argmax(), wrong.shape)
        return Mismatch(
            f"{_name(path)} is wrong in {wrong.sum()} of {wrong.size} elements. The worst is "
            f"{list(map(int, worst))}: {show(actual[worst])}, not {show(expected[worst])}.",
            actual,
            expected,
        )

    def _sequences(self, actual: Any, expected: Any, path: str) -> Mismatch | None:
        if not is_sequence(actual):
            return _unlike(actual, expected, path)
        if len(actual) != len(expected):
            reason = f"{_name(path)} has {len(actual)} items, but should have {len(expected)}."
            return Mismatch(reason, actual, expected)
        pairs = enumerate(zip(actual, expected))
        return next(filter(None, (self.walk(a, e, f"{path}[{i}]") for i, (a, e) in pairs)), None)

    def _dicts(self, actual: Any, expected: dict[Any, Any], path: str) -> Mismatch | None:
        if not isinstance(actual, dict):
            return _unlike(actual, expected, path)
        if actual.keys() != expected.keys():
            return _members_differ(set(actual), set(expected), "keys", path)
        found = (self.walk(actual[k], e, f"{path}[{k!r}]") for k, e in expected.items())
        return next(filter(None, found), None)

    def _sets(self, actual: Any, expected: Any, path: str) -> Mismatch | None:
        if not isinstance(actual, set | frozenset):
            return _unlike(actual, expected, path)
        return None if actual == expected else _members_differ(actual, expected, "members", path)


@dataclass(frozen=True)
class ByKey(Comparator):
    """`match(key=fn)`: compare `fn(answer)` in place of the answers."""

    key: Callable[[Any], Any]
    inner: Comparator

    def compare(self, actual: Any, expected: Any) -> Mismatch | None:
        keys = self.key(conform(actual, form_of(expected))), self.key(expected)
        found = self.inner.compare(*keys)
        if found is None:
            return None
        name = getattr(self.key, "__name__", "<lambda>").replace("<lambda>", "key")
        return Mismatch(f"Compared by {name}(answer). {found.reason}", compared=keys)


@dataclass(frozen=True)
class ByFunction(Comparator):
    """`match(fn)`: `fn(actual, expected)` asserts, or returns False or a reason, to disagree."""

    function: Callable[[Any, Any], object]

    def compare(self, actual: Any, expected: Any) -> Mismatch | None:
        try:
            verdict = self.function(conform(actual, form_of(expected)), expected)
        except AssertionError as error:
            verdict = str(error)
        if (each := as_numbers(verdict)) is not None and each.ndim and each.dtype == bool:
            # Broadcasting would let an answer of another shape pass, an empty one included.
            a, e = as_numbers(actual), as_numbers(expected)
            if a is not None and e is not None and a.shape != e.shape:
                return self.walk(a, e)
            verdict = each.all()
        if verdict is None or (not isinstance(verdict, str) and verdict):
            return None
        return Mismatch(clip(str(verdict or "The answer does not agree with the reference's.")))


def as_comparator(how: object) -> Comparator:
    """What an author may give to `match` or `Each`: a comparator, a function or None."""
    if isinstance(how, type):
        raise TypeError(f"write {how.__name__}(), with the brackets")
    if callable(how):
        return ByFunction(how)
    if how is None or isinstance(how, Comparator):
        return how or Comparator()
    raise TypeError(
        f"{show(how)} is not a comparator or a function. "
        "A tolerance needs its name, as in match(rtol=1e-3)"
    )


def _name(path: str) -> str:
    return f"answer{path}" if path else "The answer"


def _shape(array: Array) -> str:
    return f"of shape {array.shape}" if array.ndim else "a single number"


def _unlike(actual: Any, expected: Any, path: str) -> Mismatch:
    found, wanted = (clip(" ".join(show(value).split()), 120) for value in (actual, expected))
    return Mismatch(f"{_name(path)} is {found}, but should be {wanted}.", actual, expected)


def _members_differ(actual: Any, expected: Any, noun: str, path: str) -> Mismatch:
    faults = {"lacks": expected - actual, "should not have": actual - expected}
    parts = [f"{verb} the {noun} {show(members)}" for verb, members in faults.items() if members]
    return Mismatch(f"{_name(path)} {' and '.join(parts)}.", actual, expected)
