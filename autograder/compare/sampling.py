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
from autograder.compare.values import Array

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
        pair = alike(actual, expected)
        if not pair or not np.isfinite(pair[0]).all():
            return self.walk(actual, expected)
        a, e = (x.reshape(len(x), -1).real.astype(float) for x in pair)
        allowed = 2 * _margin(len(e), tests=2 * e.shape[1])
        if allowed > 0.5:
            raise ValueError(f"{len(e)} draws are too few to tell distributions apart")
        for column, (ours, theirs) in enumerate(zip(e.T, a.T)):
            if self._largest_gap(theirs, ours) > allowed:
                which = f" in column {column}" if e.shape[1] > 1 else ""
                return Mismatch(
                    f"The draws{which} come from the wrong distribution: they have mean "
                    f"{theirs.mean():.3g} and standard deviation {theirs.std():.3g}, and the "
                    f"reference's have {ours.mean():.3g} and {ours.std():.3g}."
                )
        return None

    def _largest_gap(self, first: Array, second: Array) -> float:
        """Between the two empirical CDFs. Values that differ only by rounding count as one."""
        gaps = []
        for a, b in ((first, second), (second, first)):
            a = np.sort(a)
            below = np.searchsorted(np.sort(b), a + self.atol + self.rtol * abs(a), side="right")
            gaps.append((np.arange(1, len(a) + 1) - below).max() / len(a))
        return float(max(gaps))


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
