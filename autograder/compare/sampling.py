"""Checks for code that draws at random, which a right answer fails less than once in 10⁷ times.

Both rest on bounds that hold for any distribution and any sample size, given independent draws.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.compare.agreement import Comparator, Mismatch
from autograder.compare.freedoms import alike
from autograder.compare.show import show
from autograder.compare.values import Array, as_numbers

FALSE_FAILURE_RATE = 1e-7


def _margin(draws: int, tests: int) -> float:
    """The ε at which `tests` events, each of probability 2·exp(−2·draws·ε²), add up to the rate.

    That is Hoeffding's bound on one frequency, and the DKW bound on a whole empirical CDF.
    """
    return math.sqrt(math.log(2 * tests / FALSE_FAILURE_RATE) / (2 * draws))


@dataclass(frozen=True)
class SameDistribution(Comparator):
    """Each row is one draw, and each column must be distributed as the reference's is."""

    def compare(self, actual: Any, expected: Any) -> Mismatch | None:
        a, e = _table(actual), _table(expected)
        if a is None or e is None or a.shape != e.shape or not e.size:
            return self.walk(actual, expected)
        a, e = a.reshape(len(a), -1), e.reshape(len(e), -1)
        allowed = 2 * _margin(len(e), tests=2 * e.shape[1])
        if allowed > 0.5:
            raise ValueError(f"{len(e)} draws are too few to tell distributions apart")
        for column, (ours, theirs) in enumerate(zip(e.T, a.T)):
            if fault := self._column(theirs, ours, allowed):
                which = f" in column {column}" if e.shape[1] > 1 else ""
                return Mismatch(f"The draws{which} come from the wrong distribution: {fault}.")
        return None

    def _column(self, actual: Array, expected: Array, allowed: float) -> str:
        pair = alike(actual, expected)
        if not pair or not np.isfinite(pair[0]).all():
            return _unlike_categories(actual.tolist(), expected.tolist(), allowed)
        theirs, ours = (x.real.astype(float) for x in pair)
        if self._largest_gap(theirs, ours) <= allowed:
            return ""
        return (
            f"they have mean {theirs.mean():.3g} and standard deviation {theirs.std():.3g}, "
            f"and the reference's have {ours.mean():.3g} and {ours.std():.3g}"
        )

    def _largest_gap(self, first: Array, second: Array) -> float:
        """Between the two empirical CDFs. Values that differ only by rounding count as one."""
        gaps = []
        for a, b in ((first, second), (second, first)):
            a = np.sort(a)
            below = np.searchsorted(np.sort(b), a + self.atol + self.rtol * abs(a), side="right")
            gaps.append((np.arange(1, len(a) + 1) - below).max() / len(a))
        return float(max(gaps))


def _table(draws: Any) -> Array | None:
    """Finite numbers, or rows that may hold strings, as an array."""
    if (numbers := as_numbers(draws)) is not None:
        return numbers if np.isfinite(numbers).all() else None
    try:
        table = np.array(draws, dtype=object)
    except ValueError:
        return None
    plain = all(isinstance(x, str | int | float | np.generic | None) for x in table.flat)
    return table if plain and table.ndim else None


def _unlike_categories(actual: list[Any], expected: list[Any], allowed: float) -> str:
    """The DKW bound holds for the CDF in any fixed order of the values, so sorted text serves."""
    theirs, ours = Counter(actual), Counter(expected)
    gaps = {value: theirs[value] - ours[value] for value in sorted(ours | theirs, key=str)}
    if abs(np.cumsum(list(gaps.values()))).max() <= allowed * len(expected):
        return ""
    worst = max(gaps, key=lambda value: abs(gaps[value]))
    return (
        f"{show(worst)} makes up {theirs[worst] / len(actual):.1%} of them, "
        f"and {ours[worst] / len(expected):.1%} of the reference's"
    )


def assert_frequencies(draws: Iterable[Any], probabilities: Mapping[Any, float]) -> None:
    """Fail unless `draws` could be independent draws with these probabilities."""
    counts = Counter(draws)
    total = counts.total()
    if not total:
        raise AssertionError("Nothing was drawn.")
    for value in counts:
        if not probabilities.get(value):
            raise AssertionError(f"{show(value)} was drawn, and never should be.")
    for value, probability in probabilities.items():
        if abs(counts[value] / total - probability) > _margin(total, len(probabilities)):
            raise AssertionError(
                f"{show(value)} made up {counts[value] / total:.1%} of {total} draws, "
                f"and should be about {probability:.1%}."
            )
