"""Comparators for questions that have more than one right answer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.compare.agreement import Comparator, Mismatch
from autograder.compare.show import show
from autograder.compare.values import Array, as_numbers, is_sequence


def alike(actual: Any, expected: Any) -> tuple[Array, Array] | None:
    """Both as arrays, if they are numbers of one shape. If not, the default rules say why."""
    a, e = as_numbers(actual), as_numbers(expected)
    return (a, e) if a is not None and e is not None and a.shape == e.shape and e.size else None


@dataclass(frozen=True)
class UpToSign(Comparator):
    """A vector, or each row of a matrix, may flip. With `axis=0`, each column may."""

    axis: int = -1

    def align(self, actual: Any, expected: Any) -> Any:
        if not (pair := alike(actual, expected)):
            return actual
        a, e = pair[0] * 1.0, pair[1]
        with np.errstate(all="ignore"):
            overlap = np.nansum(a * e, axis=self.axis if e.ndim > 1 else None, keepdims=True)
        return np.where(overlap.real < 0, -a, a)


@dataclass(frozen=True)
class SameSubspace(Comparator):
    """The rows may be any basis of the same space. With `axis=0`, the columns."""

    axis: int = -1

    def compare(self, actual: Any, expected: Any) -> Mismatch | None:
        pair = alike(actual, expected)
        if not pair or not np.isfinite(pair[0]).all():
            return self.walk(actual, expected)
        a, e = (_orthonormal(np.atleast_2d(x.T if self.axis == 0 else x) * 1.0) for x in pair)
        if len(a) != len(e):
            return Mismatch(f"The vectors span {len(a)} dimensions, but should span {len(e)}.")
        sine = np.linalg.norm(a - a @ e.conj().T @ e, 2) if len(a) else 0.0
        if sine <= self.rtol + self.atol:
            return None
        angle = np.degrees(np.arcsin(min(sine, 1.0)))
        return Mismatch(f"The vectors span a space that is {angle:.3g}° from the right one.")


def _orthonormal(rows: Array) -> Array:
    _, spread, basis = np.linalg.svd(rows, full_matrices=False)
    return np.asarray(basis[spread > 1e-10 * spread[0]])


@dataclass(frozen=True)
class AnyOrder(Comparator):
    """The items of a list or set, or the rows of a matrix, may come in any order."""

    def compare(self, actual: Any, expected: Any) -> Mismatch | None:
        actual, expected = (list(x) if isinstance(x, set) else x for x in (actual, expected))
        if not (is_sequence(actual) and is_sequence(expected)) or len(actual) != len(expected):
            return self.walk(actual, expected)
        pair = alike(actual, expected)
        if pair and self.close(*map(_sorted_rows, pair)).all():
            return None
        lonely = _unmatched(self._candidates(actual, expected, pair))
        if lonely is None:
            return None
        return Mismatch(f"In any order, the answer lacks {show(expected[lonely])}.", *pair or ())

    def _candidates(self, actual: Any, expected: Any, pair: tuple[Array, Array] | None) -> Any:
        """For each expected item in turn, the positions of the actual items that agree with it."""
        if pair:
            a, e = (x.reshape(len(x), -1) for x in pair)
            return (np.flatnonzero(self.close(a, row).all(axis=1)).tolist() for row in e)
        return ([i for i, a in enumerate(actual) if not self.walk(a, e)] for e in expected)


def _sorted_rows(array: Array) -> Array:
    rows = array.reshape(len(array), -1)
    return np.asarray(rows[np.lexsort(rows.T[::-1])])


def _unmatched(candidates: Any) -> int | None:
    """The first item left without a partner. Within a tolerance, greedy pairing can go wrong."""
    options: list[list[int]] = []
    owner: dict[int, int] = {}

    def place(item: int, seen: set[int]) -> bool:
        for spot in sorted(options[item], key=owner.__contains__):
            if spot not in seen:
                seen.add(spot)
                if spot not in owner or place(owner[spot], seen):
                    owner[spot] = item
                    return True
        return False

    for item, spots in enumerate(candidates):
        options.append(spots)
        if not place(item, set()):
            return item
    return None


@dataclass(frozen=True)
class UpToRelabelling(Comparator):
    """Clusters may be numbered in any way.

    The answer is the labels, or a tuple or dict that holds them as its first vector of integers.
    Its other arrays with one row per cluster, such as centres, must be numbered as the labels are.
    """

    def compare(self, actual: Any, expected: Any) -> Mismatch | None:
        if isinstance(expected, dict):
            if not isinstance(actual, dict) or actual.keys() != expected.keys():
                return self.walk(actual, expected)
            return self._together([actual[key] for key in expected], list(expected.values()))
        if not (isinstance(expected, tuple) and any(map(is_sequence, expected))):
            return self._together([actual], [expected], alone=True)
        if not is_sequence(actual) or len(actual) != len(expected):
            return self.walk(actual, expected)
        return self._together(list(actual), list(expected))

    def _together(
        self, actual: list[Any], expected: list[Any], alone: bool = False
    ) -> Mismatch | None:
        where = 0 if alone else next(i for i, part in enumerate(expected) if _is_labels(part))
        pair = alike(actual[where], expected[where])
        if not pair or not np.isfinite(pair[0]).all():
            return self.walk(actual[where], expected[where], "" if alone else f"[{where}]")
        links = set(zip(pair[1].ravel().tolist(), pair[0].ravel().tolist()))
        theirs = dict(links)
        if not len(links) == len(theirs) == len(set(theirs.values())):
            return Mismatch("The labels group the points differently, however they are numbered.")
        others = [(i, a, e) for i, (a, e) in enumerate(zip(actual, expected)) if i != where]
        clusters = next((len(e) for _, _, e in others if np.ndim(e) > 1), len(theirs))
        for i, a, e in others:
            rows = alike(a, e) if is_sequence(e) and len(e) == clusters else None
            if found := self._rows(*rows, theirs, f"[{i}]") if rows else self.walk(a, e, f"[{i}]"):
                return found
        return None

    def _rows(
        self, actual: Array, expected: Array, theirs: dict[Any, Any], path: str
    ) -> Mismatch | None:
        rows = set(range(len(expected)))
        if not set(theirs.values()) <= rows:
            return Mismatch(f"The labels should number the rows of answer{path}, from 0.")
        used = sorted(theirs)
        matched = [int(theirs[label]) for label in used]
        # An empty cluster has no label to go by.
        spare = actual[sorted(rows - set(matched))], expected[sorted(rows - set(used))]
        any_order = AnyOrder(rtol=self.rtol, atol=self.atol)
        return self.walk(actual[matched], expected[used], path) or any_order.compare(*spare)


def _is_labels(value: Any) -> bool:
    array = as_numbers(value)
    return array is not None and array.ndim == 1 and array.dtype.kind in "iu"


@dataclass(frozen=True, init=False)
class _Several(Comparator):
    members: tuple[Any, ...] = ()

    def __init__(self, *given: Any, **fields: Any) -> None:
        for name, value in ({"rtol": 1e-5, "atol": 1e-8, "members": given} | fields).items():
            object.__setattr__(self, name, value)


class OneOf(_Several):
    """`OneOf(a, b)`: the reference's answer is right, and so is each of these."""

    def compare(self, actual: Any, expected: Any) -> Mismatch | None:
        found = self.walk(actual, expected)
        if found is None or any(not self.walk(actual, option) for option in self.members):
            return None
        return Mismatch(f"The answer is {show(actual)}, and not one of {show(self.members)}.")


class Each(_Several):
    """`Each(None, UpToSign())`: a comparator for each member of a tuple. None is the default."""

    def compare(self, actual: Any, expected: Any) -> Mismatch | None:
        if not is_sequence(actual) or len(actual) != len(expected):
            return self.walk(actual, expected)
        default = Comparator()
        tolerances = {
            name: getattr(self, name)
            for name in ("rtol", "atol")
            if getattr(self, name) != getattr(default, name)
        }
        for i, (member, a, e) in enumerate(zip(self.members, actual, expected, strict=True)):
            if found := replace(member or default, **tolerances).compare(a, e):
                return found._replace(reason=f"In answer[{i}]: {found.reason}")
        return None
