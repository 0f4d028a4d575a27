"""Comparators for questions that have more than one right answer."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.compare.agreement import Comparator, Mismatch, as_comparator
from autograder.compare.show import show
from autograder.compare.values import Array, as_numbers, is_sequence

# For each of the reference's labels, the answer's.
Pairing = dict[Any, Any]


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
        actual, expected = (
            list(x) if isinstance(x, set | frozenset) else x for x in (actual, expected)
        )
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

    The answer is the labels, or a tuple, list or dict that holds them as its first vector of
    integers or strings. Its members with a row or column per cluster must be numbered as the
    labels are, but for those whose positions or keys are in `fixed`.
    """

    fixed: tuple[Any, ...] = ()

    def compare(self, actual: Any, expected: Any) -> Mismatch | None:
        ours, theirs = _members(expected), _members(actual)
        where = _place_of_labels(expected)
        if where is None:
            return self._grouping(actual, expected, "")
        if ours.keys() != theirs.keys() or isinstance(actual, dict) != isinstance(expected, dict):
            return self.walk(actual, expected)
        labels, given = ours.pop(where), theirs[where]
        if found := self._grouping(given, labels, f"[{where!r}]"):
            return found
        pairing = dict(_links(given, labels))
        axes = _cluster_axes({k: e for k, e in ours.items() if k not in self.fixed}, labels)
        for key, e in ours.items():
            a, path = theirs[key], f"[{key!r}]"
            faults = [self._along(axis, a, e, pairing, path) for axis in axes.get(key, [None])]
            if all(faults):
                return faults[0]
        return None

    def _grouping(self, actual: Any, expected: Any, path: str) -> Mismatch | None:
        a, e = _labels(actual), _labels(expected)
        if a is None or e is None or a.shape != e.shape:
            return self.walk(actual, expected, path)
        links = _links(a, e)
        if len(links) == len(dict(links)) == len({label for _, label in links}):
            return None
        return Mismatch("The labels group the points differently, however they are numbered.")

    def _along(
        self, axis: int | None, actual: Any, expected: Any, pairing: Pairing, path: str
    ) -> Mismatch | None:
        """Compare one member, whose clusters lie along `axis`, or which has none."""
        shape = _shape(expected)
        if axis is None or _shape(actual) != shape:
            return self.walk(actual, expected, path)
        actual, expected = (np.swapaxes(x, 0, 1) if axis else x for x in (actual, expected))
        faults = [
            self._rows(actual, expected, names, pairing, path)
            for names in _row_names(set(pairing), shape[axis])
        ]
        return faults[0] if all(faults) else None

    def _rows(
        self, actual: Any, expected: Any, names: list[Any], pairing: Pairing, path: str
    ) -> Mismatch | None:
        row = {name: index for index, name in enumerate(names)}
        if any(a not in row if e in row else a != e for e, a in pairing.items()):
            return Mismatch(f"The labels should number answer{path} from {names[0]!r}.")
        moves = {row[e]: row[pairing[e]] for e in names if e in pairing}
        # An empty cluster has no label to go by.
        spare = (
            [member[i] for i in row.values() if i not in used]
            for member, used in ((actual, set(moves.values())), (expected, set(moves)))
        )
        found = self.walk([actual[i] for i in moves.values()], [expected[i] for i in moves], path)
        return found or AnyOrder(rtol=self.rtol, atol=self.atol).compare(*spare)


def _members(value: Any) -> dict[Any, Any]:
    return dict(
        value if isinstance(value, dict) else enumerate(value) if is_sequence(value) else ()
    )


def _shape(value: Any) -> tuple[int, ...]:
    array = as_numbers(value)
    if array is None:
        return (len(value),) if is_sequence(value) else ()
    return tuple(array.shape)


def _labels(value: Any) -> Array | None:
    """Whole numbers, or a vector of strings, as an array. Anything else gives None."""
    array = as_numbers(value)
    if array is not None:
        return array if np.isfinite(array).all() and (array.real // 1 == array).all() else None
    words = is_sequence(value) and all(isinstance(x, str) for x in value)
    return np.array(value, dtype=object) if words else None


def _links(actual: Any, expected: Any) -> set[tuple[Any, Any]]:
    return set(zip(*(np.asarray(x, dtype=object).flat for x in (expected, actual))))


def _place_of_labels(answer: Any) -> Any:
    """The position or key of the labels, or None if the answer is nothing else."""
    if not isinstance(answer, dict | tuple) and _labels(answer) is not None:
        return None
    found = {key: _labels(member) for key, member in _members(answer).items()}
    vectors = {k: v for k, v in found.items() if v is not None and v.ndim == 1 and v.size}
    # Floats that happen to be whole are the labels only if nothing else can be.
    return min(vectors, key=lambda key: vectors[key].dtype.kind in "fb", default=None)


def _row_names(labels: set[Any], rows: int) -> list[list[Any]]:
    """The label of each row, in every way that fits. Noise has no row."""
    used = _clusters(labels)
    counted = [list(range(first, first + rows)) for first in (0, 1)]
    return [names for names in counted if used <= set(names)] or [sorted(used)]


def _clusters(labels: Any) -> set[Any]:
    """-1 is noise, as in scikit-learn, unless the labels are ±1."""
    used = set(labels)
    return used if used == {-1, 1} else used - {-1}


def _cluster_axes(members: dict[Any, Any], labels: Any) -> dict[Any, list[int | None]]:
    """The axes along which each member may list the clusters. None is for no axis at all.

    A length can equal the number of clusters by chance, and then both readings are allowed.
    """
    shapes = {key: shape for key, member in members.items() if (shape := _shape(member))}
    n, used = len(labels), len(_clusters(labels))
    shares = [key for key, shape in shapes.items() if _is_shares(members[key], n)]
    sizes = [s[0] for s in shapes.values() if len(s) > 1 and s[0] != n]
    sizes += [shapes[key][1] for key in shares]
    k = min((size for size in sizes if size >= used), default=used)
    by_row = [key for key, shape in shapes.items() if shape[0] == k]
    centres = min(by_row, key=lambda key: len(shapes[key]) == 1, default=None)
    axes: dict[Any, list[int | None]] = {}
    for key, shape in shapes.items():
        axes[key] = [axis for axis in (0, 1) if shape[axis : axis + 1] == (k,)]
        if key in by_row and key not in shares:
            axes[key] = [0, None] if key != centres and _is_history(members[key]) else [0]
        elif not axes[key] or (key not in shares and (by_row or shape[0] == n)):
            axes[key].append(None)
        if len(shape) > 1 and shape[0] == n > k and not (sizes or by_row):
            axes[key].append(0)  # As many centres as points, some of them empty.
    return axes


def _is_shares(value: Any, points: int) -> bool:
    """Whether each point has a row that sums to one, as responsibilities do."""
    array = as_numbers(value)
    if array is None or array.ndim != 2 or len(array) != points:
        return False
    return bool(np.allclose(array.sum(axis=1), 1))


def _is_history(value: Any) -> bool:
    """Whether it only falls or only rises, as a cost or a likelihood does."""
    array = as_numbers(value)
    if array is None or array.ndim != 1:
        return False
    steps = np.diff(array * 1.0)
    return bool((steps <= 0).all() or (steps >= 0).all())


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

    def __init__(self, *given: Any, **fields: Any) -> None:
        super().__init__(*map(as_comparator, given), **fields)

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
            comparator: Comparator = replace(member, **tolerances)
            if found := comparator.compare(a, e):
                return found._replace(reason=f"In answer[{i}]: {found.reason}")
        return None
