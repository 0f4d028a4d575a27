"""The course's data sets, read from disk with no network."""

from __future__ import annotations

import csv
import io
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.model import CourseError


def load_dataset(name: str) -> dict[str, NDArray[Any]]:
    """The arrays of `datasets/NAME/data.npz`, or the columns of `datasets/NAME/data.csv`.

    `datasets/` is looked for above the calling file, then above the working directory.
    """
    caller = Path(sys._getframe(1).f_globals.get("__file__", ".")).resolve()
    for folder in (*caller.parents, Path.cwd(), *Path.cwd().parents):
        data = folder / "datasets" / name / "data"
        if data.with_suffix(".npz").is_file():
            with np.load(data.with_suffix(".npz")) as arrays:
                return dict(arrays)
        if data.with_suffix(".csv").is_file():
            return _read_columns(data.with_suffix(".csv"))
    raise CourseError(
        f"There is no datasets/{name}/data.csv or data.npz. "
        "A release holds only the data sets listed under `datasets` in assignment.toml."
    )


def _read_columns(path: Path) -> dict[str, NDArray[Any]]:
    text = io.StringIO(path.read_text(encoding="utf-8-sig"))
    header, *rows = [row for row in csv.reader(text) if any(row)]
    for number, row in enumerate(rows, start=2):
        if len(row) != len(header):
            raise CourseError(f"{path}: row {number} has {len(row)} cells, not {len(header)}.")
    return {name: _column(cells) for name, cells in zip(header, zip(*rows))}


def _column(cells: tuple[str, ...]) -> NDArray[Any]:
    try:
        return np.array([cell or "nan" for cell in cells], dtype=float)
    except ValueError:
        return np.array(cells)
