"""Explain why a question that the student has answered still counts as not started or defined."""

from __future__ import annotations

import ast
import contextlib
import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from autograder.errors import Ungradable
from autograder.files.notebooks import read_notebook
from autograder.results import Result
from autograder.source.outline import outline
from autograder.source.program import Cell
from autograder.source.release import Release
from autograder.source.sources import Source, read_sources
from autograder.source.statements import split

# An example in a Markdown cell. One that is never closed runs to the cell's end.
_CODE_FENCE = re.compile(r"^```.*?(?:^```|\Z)", re.M | re.S)


class _Version(NamedTuple):
    """One statement that defines a question."""

    node: ast.stmt
    cell: Cell


def explain_unanswered(
    result: Result,
    release: Release,
    read_files: Callable[[], dict[str, bytes]],
    history: Sequence[Cell] = (),
) -> Result:
    """Add a note for each question that has an answer, if the checks found none.

    `read_files` gives the files that hold the answers. It is called only if they are needed.
    """
    questions = _unanswered(result, release.questions)
    if not questions:
        return result
    return with_oversights(result, questions, release.stubs.values(), read_files(), history)


def _unanswered(result: Result, questions: Iterable[str]) -> list[str]:
    """Give the questions for which the checks found no answer."""
    found = set()
    for outcome in result.outcomes:
        if outcome.failure and outcome.failure.kind in ("not_started", "missing"):
            found.add(outcome.question)
    return [question for question in questions if question in found]


def with_oversights(
    result: Result,
    questions: list[str],
    stubs: Iterable[str],
    files: dict[str, bytes],
    history: Sequence[Cell] = (),
) -> Result:
    """Add a note for each of `questions` that has an answer in `files` which did not count.

    In a notebook, `history` has the cells that were run, and they stand for the files' code.
    """
    sources = [Source("", tuple(history))] if history else read_sources(files)[0]
    stubs = tuple(stubs)
    notes: list[str] = []
    for source in sources:
        # Code may be nested too deeply to be written out again.
        with contextlib.suppress(RecursionError):
            versions = _versions(_touched(questions, source, stubs), source)
            for question in versions:
                notes += _in_code(question, versions[question], source, given_code(stubs))
    for path, data in files.items():
        if path.endswith(".ipynb"):
            notes += _in_text_cells(questions, path, data)
    return replace(result, notes=(*result.notes, *dict.fromkeys(notes)))


@functools.lru_cache(maxsize=8)
def given_code(stubs: tuple[str, ...]) -> frozenset[str]:
    """Give the code of the stubs' functions and assignments. Some functions are partly written."""
    given: set[str] = set()
    for stub in stubs:
        tree = ast.parse(stub)
        given.update(code_of(node) for node in tree.body if isinstance(node, ast.Assign))
        given.update(code_of(node) for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    return frozenset(given)


def code_of(node: ast.FunctionDef | ast.Assign) -> str:
    """Give an assignment, or a function's name and statements, without its docstring."""
    if isinstance(node, ast.Assign):
        return ast.unparse(node)
    has_docstring = ast.get_docstring(node) is not None
    body = node.body[1:] if has_docstring else node.body
    return "\n".join([node.name, *map(ast.unparse, body)])


def leftover_raises(definition: ast.AST, given: frozenset[str]) -> Iterator[ast.stmt]:
    """Give each `raise NotImplementedError` in a function that the student has written in."""
    for function in ast.walk(definition):
        if isinstance(function, ast.FunctionDef) and not _is_blank(function, given):
            yield from (statement for statement in function.body if _is_stub_raise(statement))


def _touched(questions: list[str], source: Source, stubs: tuple[str, ...]) -> list[str]:
    """Give those of `questions` that differ somewhere from the stubs.

    This needs no parser, so a batch loses no time on the many questions that are simply blank.
    """
    touched = set()
    for name, binding in outline(source.cells):
        if name in questions and binding.words not in _words_of_stubs(stubs):
            touched.add(name)
    return [question for question in questions if question in touched]


@functools.lru_cache(maxsize=8)
def _words_of_stubs(stubs: tuple[str, ...]) -> frozenset[str]:
    return frozenset(binding.words for _, binding in outline(map(Cell, stubs)))


def _versions(questions: list[str], source: Source) -> dict[str, list[_Version]]:
    """Give the statements that define each question, in the order in which they run."""
    versions = defaultdict(list)
    for cell in source.cells:
        if not any(question in cell.source for question in questions):
            continue
        for statement in split(cell.source, source.path, is_cell=cell.number > 0):
            if statement.node and not statement.is_import:
                for question in statement.binds.intersection(questions):
                    versions[question].append(_Version(statement.node, cell))
    return versions


def _in_code(
    question: str, versions: list[_Version], source: Source, given: frozenset[str]
) -> Iterator[str]:
    """Tell of a leftover `raise`, or of a stub that is repeated below the answer."""
    last = versions[-1]
    for leftover in leftover_raises(last.node, given):
        place = _place(source, last.cell, leftover)
        yield (
            f"{question} has code of yours, but it stops at `raise NotImplementedError` on "
            f"{place}. Delete that line when your answer is ready."
        )
    written = [version for version in versions if not _is_blank(version.node, given)]
    if written and written[-1] is not last:
        empty = _place(source, last.cell, last.node)
        answer = _place(source, written[-1].cell, written[-1].node)
        remedy = "Delete the empty one." if source.path else "Run the cell of your answer again."
        yield (
            f"The empty {question} on {empty} replaces your answer on {answer}, "
            f"because it runs later. {remedy}"
        )


def _in_text_cells(questions: list[str], path: str, data: bytes) -> Iterator[str]:
    """Tell of each answer that stands in a Markdown or raw cell."""
    try:
        cells = [cell for cell in read_notebook(data).cells if cell.kind != "code"]
        texts = [_CODE_FENCE.sub("", cell.source) for cell in cells]
    except Ungradable:
        return  # Choosing the work has told of the damage.
    for cell, text in zip(cells, texts):
        for question in questions:
            definition = rf"^(?:(?:def|class) +{question} *[(:]|{question} *= )"
            if question in text and re.search(definition, text, re.M):
                kind = "raw" if cell.kind == "raw" else "Markdown"
                yield (
                    f"{question} is in cell {cell.number} of {path}, which is a {kind} cell, "
                    "so it never runs. Change the cell's type to Code, and run it."
                )


def _is_stub_raise(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Raise) and "NotImplementedError" in ast.unparse(statement)


def _is_blank(node: ast.stmt, given: frozenset[str]) -> bool:
    """Whether a statement holds nothing but what a stub does."""
    match node:
        case ast.FunctionDef() if code_of(node) in given:
            return True
        case ast.FunctionDef(body=body) | ast.ClassDef(body=body):
            return all(_is_blank(statement, given) for statement in body)
        case ast.Expr(ast.Constant()) | ast.Pass():
            return True
        case ast.Assign(value=ast.Constant(value=value)):
            return value is ...
    return _is_stub_raise(node)


def _place(source: Source, cell: Cell, node: ast.stmt) -> str:
    """Say where a statement is, as in "line 3 of cell 2 of hw.ipynb"."""
    if not source.path:
        return f"line {node.lineno} of In [{cell.number}]"
    holder = f"cell {cell.number} of {source.path}" if cell.number else source.path
    return f"line {node.lineno} of {holder}"
