"""Say what a wrong answer looks like."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from autograder.compare.agreement import Comparator
from autograder.compare.values import Array, as_numbers

NO_RETURN = "The function returned None. Is a `return` missing?"
TRANSPOSED = "The answer is transposed: its rows should be its columns."


class Clue(NamedTuple):
    text: str
    # The same for every answer that is wrong in this way, whatever its input.
    pattern: str = ""
    # So few values show the pattern that it could be chance: -4 is 4/3 of -3, and 1 is int(1.5).
    doubtful: bool = False


def find_clue(actual: Any, expected: Any, sizes: Collection[int] = ()) -> Clue | None:
    """`sizes` are the lengths among the arguments: the values that `n` could have."""
    if actual is None and expected is not None:
        return Clue(NO_RETURN)
    a, e = as_numbers(actual), as_numbers(expected)
    if a is None or e is None or a.size != e.size or not e.size:
        return None
    if a.imag.any() or e.imag.any():
        return None if e.imag.any() else Clue("The answer holds complex numbers.")
    integers = e.dtype.kind in "biu"
    with np.errstate(all="ignore"):
        a, e = a.real.astype(float), e.real.astype(float)
        if a.shape != e.shape:
            return next(_shape_clues(a, e), None)
        # A fault too fine for the tolerance used here would fit every pattern.
        return None if _same(a, e) else next(_value_clues(a, e, sizes, integers), None)


def confirmed(clue: Clue, clues: list[Clue | None]) -> bool:
    """Whether to believe `clue`. `clues` has one for each check of its question, itself too."""
    alike = sum(other is not None and other.pattern == clue.pattern for other in clues)
    return not clue.doubtful or 2 * alike > len(clues)


def _same(a: Array, e: Array) -> bool:
    """Among tiny values, the default `atol` would make any two the same."""
    scale = min(1.0, abs(e[np.isfinite(e)]).max(initial=0.0))
    return a.shape == e.shape and bool(Comparator(atol=Comparator.atol * scale).close(a, e).all())


def _few(values: Array) -> bool:
    return np.unique(values[values != 0]).size < 3


def _shape_clues(a: Array, e: Array) -> Iterator[Clue]:
    if _same(a.T, e):
        yield Clue(TRANSPOSED)
    if _same(a.squeeze(), e.squeeze()):
        fix = "Drop the extra axis" if a.ndim > e.ndim else "Add the missing axis"
        yield Clue(f"The values are right, but the shape is {a.shape}, not {e.shape}. {fix}.")
    if _same(a.ravel(), e.ravel()):
        yield Clue(f"The values are right, but need reshaping to {e.shape}.")


def _value_clues(a: Array, e: Array, sizes: Collection[int], integers: bool) -> Iterator[Clue]:
    if (np.isnan(a) & ~np.isnan(e)).any():
        causes = "0/0, 0 * inf, log of a negative or an empty mean"
        yield Clue(f"The answer holds NaN. Look for {causes}.")
    if (np.isinf(a) & np.isfinite(e)).any():
        yield Clue("The answer holds inf. Look for a division by zero, log(0) or an overflow.")
    if e.ndim > 1 and _same(a.T, e):
        yield Clue(TRANSPOSED, "transposed", _few(e))
    if _same(-a, e):
        text = "The answer is negated: it has the right size and the wrong sign."
        yield Clue(text, "negated", _few(e) and _same(e, np.round(e)))
    # Zeros or ones throughout are what placeholders give, so they are no evidence of truncation.
    varied = np.unique(a).size > 1 if a.size > 1 else a.any()
    if varied and (a % 1 == 0).all() and (_same(a, np.trunc(e)) or _same(a, np.floor(e))):
        text = "The answer is truncated to integers. Look for `//` or an array of integer dtype."
        yield Clue(text, "truncated", _few(a[a != e]))
    yield from _order_clues(a, e)
    # A wrong index or label is often a multiple of the right one.
    if not (integers and _few(e)):
        yield from _factor_clues(a, e, sizes)
    if np.unique(e).size > 2 and _same(a - (a - e).mean(), e):
        yield Clue(f"Every value is off by the same amount, {(a - e).mean():+.6g}.")


def _order_clues(a: Array, e: Array) -> Iterator[Clue]:
    if e.size < 2 or not _same(np.sort(a, axis=None), np.sort(e, axis=None)):
        return
    # Wrong labels or indices are often the right ones over again.
    whole = _same(e, np.round(e))
    if _same(a[::-1], e) or _same(a[..., ::-1], e):
        yield Clue("The values are right, but their order is reversed.", "order", _few(e))
    elif not (whole and np.unique(e).size < min(e.size, 3)):
        yield Clue("The values are right, but reordered.", "order", whole)


def _factor_clues(a: Array, e: Array, sizes: Collection[int]) -> Iterator[Clue]:
    factor = float((a * e).sum() / (e * e).sum())
    if not (factor and np.isfinite(factor) and _same(a / factor, e)):
        return
    scale = f"The answer is off by a constant factor: it is {factor:.6g} times the right one"
    # Values of many digits do not fall into a simple ratio by chance.
    doubtful = _few(e) and np.array_equal(a * 120, np.round(a * 120))
    for n in sorted(n for n in sizes if n > 2):
        known = {
            "n/(n−1)": (n / (n - 1), "Is it divided by n − 1 where n is wanted?"),
            "(n−1)/n": ((n - 1) / n, "Is it divided by n where n − 1 is wanted?"),
            "n": (n, "Is it a sum where a mean is wanted?"),
            "1/n": (1 / n, "Is it a mean where a sum is wanted?"),
        }
        for name, (ratio, cause) in known.items():
            if abs(factor / ratio - 1) < 1e-7:
                yield Clue(f"{scale}, which is {name} for n = {n}. {cause}", name, doubtful)
    # Any one number is some multiple of any other, so alone it takes a round factor to count.
    rounded = any(abs(x - round(x)) < 1e-7 * abs(x) < 1e-4 for x in (factor, 1 / factor))
    if np.unique(e[e != 0]).size > 1 or rounded:
        yield Clue(f"{scale}.", f"{factor:.5g}", doubtful)
