"""numpy's arrays: of numbers, dates, text, records or any objects, and masked ones."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.values.kind import (
    Array,
    Comparison,
    Decoder,
    Encoder,
    Json,
    Mismatch,
    ValueKind,
    inherits,
)
from autograder.values.limits import MOST_STACKED, checked_shape
from autograder.values.nesting import (
    NUMERIC_DTYPE_KINDS,
    as_array,
    as_numbers,
    has_large_integers,
    is_sequence,
)
from autograder.values.printing import SHOWN_ITEMS, show, show_member, subject, unlike

# The dtypes that mean the same on every machine, by the name that a message gives them.
_NUMERIC_DTYPES = {np.dtype(code).str: np.dtype(np.dtype(code).str) for code in "?bBhHiIqQefdFD"}
_DATE_DTYPE = re.compile(r"<[Mm]8(\[\d{0,4}[a-zA-Z]{1,2}\])?")
# An array past this size is copied only once, into the message.
_LARGE_BYTES = 1 << 16
_SHOWN_DIMENSIONS = 3


class Arrays(ValueKind):
    tags = ("array", "items", "records", "matrix")

    def claims(self, cls: type) -> bool:
        return issubclass(cls, np.ndarray | np.void)

    def encode(self, value: Any, encoder: Encoder) -> Json:
        array = np.asarray(value)
        if isinstance(value, np.matrix):
            return {"matrix": encoder.encode(array)}
        if array.dtype.names:
            fields = {name: array[name] for name in array.dtype.names}
            return {"records": [array.shape, encoder.encode(fields)]}
        if array.dtype.kind in "Mm":
            encoder.add_bytes(array.tobytes())
            return {"array": [array.dtype.str, array.shape]}
        if array.dtype.kind not in NUMERIC_DTYPE_KINDS:
            return {"items": [array.shape, encoder.encode_each(array.ravel().tolist())]}
        if array.dtype.str not in _NUMERIC_DTYPES:
            array = array.astype(_portable_dtype(array.dtype))
        encoder.add_bytes(array.ravel().data if array.nbytes > _LARGE_BYTES else array.tobytes())
        return {"array": [array.dtype.str, array.shape]}

    def decode(self, tag: str, content: Json, decoder: Decoder) -> Any:
        if tag == "matrix":
            return decoder.decode(content).view(np.matrix)
        if tag == "items":
            items = _array_of_items(decoder.decode_each(content[1]))
            return items.reshape(checked_shape(content[0]))
        if tag == "records":
            return _array_of_records(checked_shape(content[0]), decoder.decode(content[1]))
        dtype = _named_dtype(content[0])
        shape = checked_shape(content[1])
        data = decoder.take_bytes(math.prod(shape) * dtype.itemsize)
        return np.frombuffer(data, dtype).reshape(shape).copy()

    def compare(
        self, actual: Any, expected: Array, comparison: Comparison, path: str
    ) -> Mismatch | None:
        if isinstance(expected, np.matrix):
            expected = np.asarray(expected)  # The rows of a matrix are matrices, without end.
        if expected.dtype.names:
            return _compare_records(actual, expected, comparison, path)
        if expected.dtype != object:
            actual_numbers = as_numbers(actual)
            expected_numbers = as_numbers(expected)
            if actual_numbers is not None and expected_numbers is not None:
                return compare_numbers(actual_numbers, expected_numbers, comparison, path)
        if expected.ndim == 0:
            return comparison.walk(actual, expected[()], path)
        return compare_items(actual, expected, comparison, path)

    def show(self, value: Array, depth: int) -> str:
        if not depth:
            return "[…]"
        return _show_rows(np.asarray(value), " ", _SHOWN_DIMENSIONS, depth)

    def show_alone(self, value: Array) -> str:
        text = _show_rows(np.asarray(value), "\n ", _SHOWN_DIMENSIONS, depth=2)
        if value.ndim > 1 or value.size > SHOWN_ITEMS:
            return f"{text}  shape {value.shape}"
        return text

    def version_text(self, value: Array) -> str:
        return "\n".join(value.ravel().tolist()) if value.dtype.kind == "U" else ""

    def members(self, value: Array) -> Iterable[Any] | None:
        if value.dtype.names:
            return [value[name] for name in value.dtype.names]
        return list(value.flat) if value.dtype == object else None

    def as_array(self, value: Array) -> Any:
        if isinstance(value, np.matrix):
            return np.asarray(value)
        return value.tolist() if value.dtype.names else value

    def form(self, value: Array) -> Array:
        dtype = value.dtype if value.dtype.kind in NUMERIC_DTYPE_KINDS else np.dtype("U1")
        return np.zeros((1,) * value.ndim, dtype)

    def conform(self, value: Any, form: Array) -> Any:
        return conform_array(value, form)


class MaskedArrays(ValueKind):
    """The mask must agree, and what lies under it does not count."""

    tags = ("masked",)

    def claims(self, cls: type) -> bool:
        return inherits(cls, "numpy", "MaskedArray")

    def encode(self, value: Any, encoder: Encoder) -> Json:
        return {"masked": encoder.encode_each([value.data, np.ma.getmaskarray(value)])}

    def decode(self, tag: str, content: Json, decoder: Decoder) -> Any:
        data, mask = decoder.decode_each(content)
        if type(data) is not np.ndarray or mask.shape != data.shape:
            raise ValueError("not an array with its mask")
        return np.ma.MaskedArray(data, mask)

    def compare(
        self, actual: Any, expected: Any, comparison: Comparison, path: str
    ) -> Mismatch | None:
        return comparison.walk(actual, self.as_array(expected), path)

    def show(self, value: Any, depth: int) -> str:
        return show_member(self.as_array(value), depth)

    def members(self, value: Any) -> Iterable[Any] | None:
        return [value.data]

    def as_array(self, value: Any) -> Any:
        """Give the data, with NaN or else None wherever it is masked."""
        if value.dtype.names or not np.ma.is_masked(value):
            return value.data
        blank: Any = np.nan if value.dtype.kind in NUMERIC_DTYPE_KINDS else None
        data = value.data.astype(object) if has_large_integers(value.data) else value.data
        return np.where(value.mask, blank, data)


def compare_numbers(
    actual: Array, expected: Array, comparison: Comparison, path: str
) -> Mismatch | None:
    """Compare two arrays of numbers, and name the worst element."""
    if actual.shape != expected.shape:
        if actual.shape == (0,) and expected.shape[:1] == (0,):
            return None  # An empty list has no way to say how long its rows would be.
        return shapes_differ(actual, expected, path)
    if actual.dtype == expected.dtype and actual.tobytes() == expected.tobytes():
        return None
    wrong = ~comparison.close(actual, expected)
    if not wrong.any():
        return None
    if expected.ndim == 0:
        return unlike(actual, expected, path)
    with np.errstate(all="ignore"):
        gaps = np.nan_to_num(abs(actual * 1.0 - expected), nan=np.inf)
    worst = np.unravel_index(np.where(wrong, gaps, -1).argmax(), wrong.shape)
    place = [int(index) for index in worst]
    reason = (
        f"{subject(path)} is wrong in {wrong.sum()} of {wrong.size} elements. "
        f"The worst is {place}: {show(actual[worst])}, not {show(expected[worst])}."
    )
    return Mismatch(reason, actual, expected)


def compare_items(actual: Any, expected: Any, comparison: Comparison, path: str) -> Mismatch | None:
    """Compare two sequences item by item, and give the first disagreement."""
    items = as_array(actual)
    if not is_sequence(items):
        return unlike(actual, expected, path)
    if len(items) != len(expected):
        reason = f"{subject(path)} has {len(items)} items, but should have {len(expected)}."
        return Mismatch(reason, actual, expected)
    for index, (actual_item, expected_item) in enumerate(zip(items, expected)):
        mismatch = comparison.walk(actual_item, expected_item, f"{path}[{index}]")
        if mismatch:
            return mismatch
    return None


def shapes_differ(actual: Any, expected: Any, path: str) -> Mismatch:
    reason = f"{subject(path)} is {_shape_text(actual)}, but should be {_shape_text(expected)}."
    return Mismatch(reason, actual, expected)


def conform_array(value: Any, form: Array) -> Any:
    """Give the value as an array, and in the dtype of `form` if that changes no number."""
    array = as_numbers(value)
    if array is None:
        value = as_array(value)
        is_words = isinstance(value, list | tuple) and all(isinstance(x, str) for x in value)
        if is_words and form.dtype.kind == "U":
            return np.array(value, dtype=object)
        return value
    if array.dtype.kind == "c" and not array.imag.any():
        array = array.real
    if array.dtype.kind == "c" or form.dtype.kind not in "biuf" or array.size > MOST_STACKED:
        return array
    with np.errstate(all="ignore"):
        cast = array.astype(form.dtype)
    return cast if np.array_equal(cast, array) else array


def _shape_text(array: Any) -> str:
    return f"of shape {array.shape}" if array.ndim else "a single number"


def _portable_dtype(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """Give the dtype in this machine's byte order, and doubles for a long double."""
    native = dtype.newbyteorder("=")
    if native.str in _NUMERIC_DTYPES:
        return native
    return np.dtype(complex if dtype.kind == "c" else float)


def _named_dtype(name: str) -> np.dtype[Any]:
    if name in _NUMERIC_DTYPES:
        return _NUMERIC_DTYPES[name]
    if not _DATE_DTYPE.fullmatch(name) or "[0" in name:
        raise ValueError("not a dtype that may cross")
    return np.dtype(name)


def _array_of_items(items: list[Any]) -> Array:
    """Give an array of text if the items are text, and otherwise an array of objects."""
    if items and all(type(item) is str for item in items):
        lengths = [len(item) for item in items]
        # An array of text pads every item to the longest one.
        if len(items) * max(lengths) <= 8 * sum(lengths) + 64:
            return np.array(items)
    return np.fromiter(items, dtype=object, count=len(items))


def _array_of_records(shape: tuple[int, ...], fields: dict[str, Array]) -> Array:
    layout = []
    for name, column in fields.items():
        if column.shape[: len(shape)] != shape:
            raise ValueError("a field has another shape than its array")
        layout.append((name, column.dtype, column.shape[len(shape) :]))
    if not layout:
        raise ValueError("there are no fields")
    records = np.zeros(shape, layout)
    for name, column in fields.items():
        records[name] = column
    return records


def _compare_records(
    actual: Any, expected: Array, comparison: Comparison, path: str
) -> Mismatch | None:
    """Compare field by field, or row by row if the answer's rows have no names."""
    if not (isinstance(actual, np.ndarray | np.void) and actual.dtype.names):
        return comparison.walk(actual, expected.tolist(), path)
    actual_fields = {name: actual[name] for name in actual.dtype.names}
    expected_fields = {name: expected[name] for name in expected.dtype.names or ()}
    return comparison.walk(actual_fields, expected_fields, path)


def _show_rows(array: Array, gap: str, dimensions: int, depth: int) -> str:
    """Show the first rows of an array with `gap` between them, down to `dimensions` levels."""
    if array.ndim == 0:
        return show_member(array.item() if array.dtype.names else array[()], depth - 1)
    if not dimensions:
        return "[…]"
    most = SHOWN_ITEMS if dimensions > 1 else 3
    head = array if len(array) <= most else array[: most // 2]
    if array.ndim == 1:
        items = head if head.dtype.kind in "Mm" else head.tolist()
        parts = [show_member(item, min(depth - 1, 1)) for item in items]
        gap = " "
    else:
        parts = [_show_rows(row, " ", dimensions - 1, depth) for row in head]
    if len(head) < len(array):
        parts.append("…")
    return "[" + f",{gap}".join(parts) + "]"
