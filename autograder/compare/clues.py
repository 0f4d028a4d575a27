"""Say what a wrong answer looks like. Each clue is a fact about the numbers, not a guess."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from autograder.compare.agreement import Comparator
from autograder.compare.values import Array, as_numbers

NO_RETURN = "The function returned None. Is a `return` missing?"


def find_clues(actual: Any, expected: Any, sizes: Collection[int] = ()) -> tuple[str, ...]:
    """`sizes` are the lengths among the arguments: the values that `n` could have."""
    if actual is None and expected is not None:
        return (NO_RETURN,)
    a, e = as_numbers(actual), as_numbers(expected)
    if a is None or e is None or a.size != e.size or not e.size:
        return ()
    with np.errstate(all="ignore"):
        a, e = a.real.astype(float), e.real.astype(float)
        clues = _shape_clues(a, e) if a.shape != e.shape else _value_clues(a, e, sizes)
        first = next(clues, None)
    return (first,) if first else ()


def _same(a: Array, e: Array) -> bool:
    return a.shape == e.shape and bool(Comparator().close(a, e).all())


def _shape_clues(a: Array, e: Array) -> Iterator[str]:
    if _same(a.T, e):
        yield "The answer is transposed: its rows should be its columns."
    if _same(a.squeeze(), e.squeeze()):
        fix = "Drop the extra axis" if a.ndim > e.ndim else "Add the missing axis"
        yield f"The values are right, but the shape is {a.shape}, not {e.shape}. {fix}."
    if _same(a.ravel(), e.ravel()):
        yield f"The values are right, but need reshaping to {e.shape}."


def _value_clues(a: Array, e: Array, sizes: Collection[int]) -> Iterator[str]:
    if (np.isnan(a) & ~np.isnan(e)).any():
        yield "The answer holds NaN. Look for 0/0, 0 * inf, log of a negative or an empty mean."
    if (np.isinf(a) & np.isfinite(e)).any():
        yield "The answer holds inf. Look for a division by zero, log(0) or an overflow."
    if e.ndim > 1 and _same(a.T, e):
        yield "The answer is transposed: its rows should be its columns."
    if _same(-a, e):
        yield "The answer is negated: it has the right size and the wrong sign."
    # One zero is what many faults give, so it is no evidence of truncation.
    if (a.any() or a.size > 1) and (_same(a, np.trunc(e)) or _same(a, np.floor(e))):
        yield "The answer is truncated to integers. Look for `//` or an array of integer dtype."
    if e.size > 1 and _same(np.sort(a, axis=None), np.sort(e, axis=None)):
        how = "reversed" if _same(a[::-1], e) or _same(a[..., ::-1], e) else "reordered"
        yield f"The values are right, but in the wrong order: they are {how}."
    yield from _factor_clues(a, e, sizes)
    if np.unique(e).size > 2 and _same(a - (a - e).mean(), e):
        yield f"Every value is off by the same amount, {(a - e).mean():+.6g}."


def _factor_clues(a: Array, e: Array, sizes: Collection[int]) -> Iterator[str]:
    factor = float((a * e).sum() / (e * e).sum())
    if not (factor and np.isfinite(factor) and _same(a / factor, e)):
        return
    scale = f"The answer is off by a constant factor: it is {factor:.6g} times the right one"
    for n in sorted(n for n in sizes if n > 2):
        known = {
            n / (n - 1): f"n/(n−1) for n = {n}. Divide by n, not n − 1.",
            (n - 1) / n: f"(n−1)/n for n = {n}. Divide by n − 1, not n.",
            n: f"n for n = {n}. Is it a sum where a mean is wanted?",
            1 / n: f"1/n for n = {n}. Is it a mean where a sum is wanted?",
        }
        for ratio, meaning in known.items():
            if abs(factor / ratio - 1) < 1e-7:
                yield f"{scale}, which is {meaning}"
    # Any one number is some multiple of any other, so alone it takes a round factor to count.
    rounded = any(abs(x - round(x)) < 1e-7 * abs(x) < 1e-4 for x in (factor, 1 / factor))
    if rounded or np.unique(e[e != 0]).size > 1:
        yield f"{scale}."
