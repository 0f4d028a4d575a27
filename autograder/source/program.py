"""One implementation of an assignment, as source text."""

from __future__ import annotations

from msgspec import Struct


class Cell(Struct, frozen=True):
    """A notebook's code cell, counted from 1, or a whole `.py` file as number 0."""

    source: str
    number: int = 0

    def label(self, file: str) -> str:
        """Return what messages and tracebacks call this cell of `file`."""
        return f"{file}, cell {self.number}" if self.number else file


class Program(Struct, frozen=True):
    """One implementation of an assignment, ready to be sent to a child."""

    # The name of the answer file, without its folder.
    file: str
    cells: tuple[Cell, ...]
    # The student's other Python files, by the name that imports them. A package's `__init__.py`
    # is `tools` or `tools.__init__`. An answer file that lies in a package is among them too.
    modules: dict[str, str] = {}
    # Their data files, by POSIX path relative to the answer file.
    files: dict[str, bytes] = {}
    # For student and staff alike, such as why this file was taken and not another.
    notes: tuple[str, ...] = ()
    # The paths, in the submission, of the files that all this was taken from.
    paths: tuple[str, ...] = ()

    @classmethod
    def of(cls, file: str, source: str) -> Program:
        """Make the program that consists of one `.py` file."""
        return cls(file, (Cell(source),))
