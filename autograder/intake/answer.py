"""Find the answer among a submission's files."""

from __future__ import annotations

from autograder.course.text import decode
from autograder.model import Program, Ungradable


def choose_answer(files: dict[str, bytes], name: str, questions: list[str], stub: str) -> Program:
    for path in sorted(files, key=lambda path: not path.endswith(f"{name}.py")):
        if path.endswith(".py"):
            return Program.of(path, decode(files[path]))
    raise Ungradable("There is no Python file.")
