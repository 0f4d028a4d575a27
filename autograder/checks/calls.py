"""A call into an implementation, and how to show it to a student."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from autograder.compare.show import clip, show
from autograder.compare.values import is_sequence, leaves

INLINE = 70


class Call(NamedTuple):
    """A call of `target`, or with `attribute` a reading of it. A string names a function."""

    target: Any
    label: str
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = {}  # noqa: RUF012
    attribute: str = ""

    def without_arguments(self) -> Call:
        return self._replace(args=(), kwargs={})

    def values(self) -> list[Any]:
        return [*self.args, *self.kwargs.values()]

    def size(self) -> int:
        return sum(x.size if isinstance(x, np.ndarray) else 1 for x in leaves(self.values()))

    def sizes(self) -> set[int]:
        """The lengths that a formula's `n` could stand for."""
        arrays = [x for x in self.values() if isinstance(x, np.ndarray)]
        lengths = {len(x) for x in self.values() if is_sequence(x)}
        return lengths.union(*(array.shape for array in arrays))

    def describe(self, parameters: list[str]) -> str:
        """`ridge(X, y, lam=0.5)`, with each long argument on lines of its own below."""
        if self.attribute:
            return self.label
        names = parameters if isinstance(self.target, str) else []
        numbered = [names[i] if i < len(names) else f"arg{i + 1}" for i in range(len(self.args))]
        texts = dict(zip([*numbered, *self.kwargs], map(show, self.values())))
        line = ", ".join(f"{name}={text}" for name, text in texts.items())
        below = {} if len(line) <= INLINE else {n: t for n, t in texts.items() if len(t) > 12}
        below |= {name: text for name, text in texts.items() if "\n" in text}
        inside = ", ".join(n if n in below else f"{n}={text}" for n, text in texts.items())
        lines = [
            f"\n  {name} = " + texts[name].replace("\n", "\n" + " " * (len(name) + 5))
            for name in texts
            if name in below
        ]
        return clip(f"{self.label.removesuffix('()')}({inside}){''.join(lines)}", 4000)
