"""Values as short text for people."""

from __future__ import annotations

from itertools import islice
from typing import Any

import numpy as np

from autograder.compare.values import Array, Opaque

ITEMS, DEPTH, LENGTH, WIDTH = 8, 8, 900, 80


def clip(text: str, length: int = LENGTH) -> str:
    """`text` cut to its head and tail, with nothing in it that could command a terminal."""
    if len(text) > length:
        text = f"{text[: length // 2]} … {text[-(length // 2) :]}"
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def show(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        shape = f"  shape {value.shape}" if value.ndim > 1 or value.size > ITEMS else ""
        return clip(_show_array(value, "\n ") + shape)
    return clip(_show(value, DEPTH))


def _show(value: Any, depth: int) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return _show_array(value, " ")
    if isinstance(value, np.ndarray | np.generic):
        value = value.item()
    if isinstance(value, float):
        text = f"{value:.7g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge integer"
    if isinstance(value, str | bytes):
        return repr(value[:200])
    if isinstance(value, dict | list | tuple | set | frozenset):
        return _show_container(value, depth)
    if value is None or isinstance(value, int | complex | Opaque):
        return repr(value)
    return f"<{getattr(value, '__name__', type(value).__name__).strip('<>')}>"


def _show_container(value: Any, depth: int) -> str:
    left, right = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
    parts: list[str] = []
    for member in islice(value, ITEMS if depth else 0):
        text = _show(member, depth - 1)
        if isinstance(value, dict):
            inner = _show(value[member], depth - 1)
            text += f":\n{inner}".replace("\n", "\n ") if "\n" in inner else f": {inner}"
        parts.append(text)
        if sum(map(len, parts)) > LENGTH:
            break
    if len(value) > len(parts):
        parts.append(f"… {len(value) - len(parts)} more")
    line = ", ".join(parts)
    if len(line) > WIDTH and max(map(len, parts)) > WIDTH // 4:
        line = ",\n".join(parts).replace("\n", "\n ")
    return left + line + right


def _show_array(array: Array, gap: str, depth: int = 3) -> str:
    if not depth:
        return "[…]"
    most = ITEMS if depth > 1 else 3
    head = array if len(array) <= most else array[: most // 2]
    if array.ndim == 1:
        parts, gap = [_show(item, 1) for item in head.tolist()], " "
    else:
        parts = [_show_array(row, " ", depth - 1) for row in head]
    return "[" + f",{gap}".join(parts + ["…"] * (len(head) < len(array))) + "]"
