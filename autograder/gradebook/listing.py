"""A submission's code and prose, kept so that staff can read them in the report."""

from __future__ import annotations

from codecs import BOM_UTF8
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec
from msgspec import Struct

from autograder.course.text import decode

READABLE = (".py", ".ipynb", ".md", ".txt", ".tex", ".rst")
MAX_FILE_CHARACTERS = 100_000
MAX_CHARACTERS = 300_000
MAX_CELLS = 1_000


class Excerpt(NamedTuple):
    heading: str
    text: str
    code: bool


class Document(Struct, frozen=True, array_like=True):
    name: str
    size: int
    excerpts: list[Excerpt]
    cut: bool = False


class _Cell(Struct):
    cell_type: str = ""
    source: str | list[str] = ""


class _Notebook(Struct):
    cells: list[_Cell]


def listing(files: dict[str, bytes]) -> list[Document]:
    """Every file by name, with its text as far as there is room. Code has first claim."""
    documents, room = [], MAX_CHARACTERS
    for name in sorted(files, key=lambda name: (_suffix(name) not in READABLE[:2], name)):
        readable = _suffix(name) in READABLE
        whole = _excerpts(name, files[name]) if readable and room else []
        kept = _within(whole, min(room, MAX_FILE_CHARACTERS))
        room -= sum(len(excerpt.text) for excerpt in kept)
        documents.append(Document(name, len(files[name]), kept, cut=kept != whole))
    return documents


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def _excerpts(name: str, data: bytes) -> list[Excerpt]:
    if _suffix(name) != ".ipynb":
        return [Excerpt("", decode(data[: 4 * MAX_FILE_CHARACTERS]), _suffix(name) == ".py")]
    try:
        cells = msgspec.json.decode(data.removeprefix(BOM_UTF8), type=_Notebook).cells
    except (ValueError, RecursionError):
        return []
    excerpts, number = [], 0
    for cell in cells:
        code = cell.cell_type == "code"
        number += code
        if text := "".join(cell.source):
            excerpts.append(Excerpt(f"Cell {number}" if code else "", text, code))
    return excerpts


def _within(excerpts: list[Excerpt], room: int) -> list[Excerpt]:
    kept = []
    for excerpt in excerpts[:MAX_CELLS]:
        if room > 0:
            kept.append(excerpt._replace(text=excerpt.text[:room]))
        room -= len(excerpt.text)
    return kept
