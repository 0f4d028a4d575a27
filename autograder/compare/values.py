"""Plain data, as it comes from student code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Stacking small-typed arrays can multiply their size by sixteen, so it is bounded.
MOST_STACKED = 8_000_000


class Opaque:
    """An object or function that stays where it was made. It is never compared."""

    _label = "object"

    def __repr__(self) -> str:
        return f"<{self._label}>"


def is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def is_object(value: Any) -> bool:
    return isinstance(value, Opaque) or callable(value)


def leaves(value: Any) -> Iterator[Any]:
    """The scalars, arrays and objects inside nested containers."""
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=repr)]
    if isinstance(value, list | tuple):
        for member in value:
            yield from leaves(member)
    else:
        yield value


def as_numbers(value: Any) -> Array | None:
    """A number, or a rectangular nest of numbers, as an array. Anything else gives None."""
    if isinstance(value, list | tuple):
        size = 0
        for leaf in leaves(value):
            if not isinstance(leaf, int | float | complex | np.ndarray | np.number | np.bool_):
                return None
            if isinstance(leaf, np.ndarray) and leaf.dtype.kind not in "biufc":
                return None
            size += getattr(leaf, "size", 1)
        if size > MOST_STACKED:
            return None
    elif not isinstance(value, int | float | complex | np.ndarray | np.generic):
        return None
    try:
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(x, int | float) for x in array.flat):
            array = array.astype(float)  # Integers past 64 bits.
    except (ValueError, OverflowError):
        return None
    return array if array.dtype.kind in "biufc" else None


def form_of(value: Any) -> Any:
    """A small value with the same containers, dtypes and dimensions as `value`."""
    if isinstance(value, np.ndarray):
        return np.zeros((1,) * value.ndim, value.dtype if value.dtype.kind in "biufc" else "U1")
    if isinstance(value, tuple):
        return tuple(map(form_of, value))
    if isinstance(value, list):
        forms = [form_of(member) for member in value[:100]]
        return forms[:1] if len(set(map(repr, forms))) == 1 else []
    if isinstance(value, dict):
        return {key: form_of(member) for key, member in value.items() if isinstance(key, str)}
    return type(value)() if isinstance(value, int | float) else None


def conform(value: Any, form: Any) -> Any:
    """`value` in the containers and number types of `form`, wherever that loses nothing.

    Checks are written against the reference's answer. This lets `labels.max()` and
    `centres[labels]` work as well for a student who returns a list of floats.
    """
    if isinstance(form, np.ndarray):
        return _conform_array(value, form)
    if isinstance(form, tuple) and is_sequence(value) and len(value) == len(form):
        return tuple(map(conform, value, form))
    if isinstance(form, list) and is_sequence(value) and len(value) <= 1_000_000:
        return [conform(member, form[0] if form else None) for member in value]
    if isinstance(form, dict) and isinstance(value, dict):
        return {key: conform(member, form.get(key)) for key, member in value.items()}
    if isinstance(form, int | float) and isinstance(value, np.ndarray | np.generic | int | float):
        number = _conform_array(value, np.asarray(form))
        return number.item() if isinstance(number, np.ndarray) and not number.ndim else value
    return value


def _conform_array(value: Any, form: Array) -> Any:
    array = as_numbers(value)
    if array is None:
        words = isinstance(value, list | tuple) and all(isinstance(x, str) for x in value)
        return np.array(value, dtype=object) if words and form.dtype.kind == "U" else value
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real
    if array.dtype.kind == "c" or form.dtype.kind not in "biuf" or array.size > MOST_STACKED:
        return array
    with np.errstate(all="ignore"):
        cast = array.astype(form.dtype)
    return cast if np.array_equal(cast, array) else array
