"""Split source into top-level statements, so that a broken one can be left out."""

from __future__ import annotations
import __future__

import ast
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

# Magics whose argument is Python that runs as usual.
_TRANSPARENT = "time|timeit|capture|prun"
_MAGIC = re.compile(rf"(\s*)(?:%{{1,2}}(?:{_TRANSPARENT})\b(?: +-\w+(?: +\d+)?)* *(.*)|[%!].*)")
_CONTINUES = re.compile(r"[\s#)\]}]|$|(else|elif|except|finally)\b")
_DEFINES = re.compile(r"^(?:(?:async +)?def|class)\b *(\w+)", re.M)
_ASSIGNS = re.compile(r"^(\w+) *=", re.M)
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF")
_UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# How many lines at the margin one string or bracket may hold, in a file that does not parse.
_LONGEST_STRETCH = 300


@dataclass
class Statement:
    file: str
    line: int
    binds: set[str]
    code: CodeType | None = None
    # Why there is no code: the line, and Python's message.
    fault: tuple[int, str] = (0, "")
    reads: frozenset[str] = frozenset()
    is_definition: bool = False
    is_import: bool = False
    # Running it cannot take time: a `def` with no decorators and only constant defaults.
    is_instant: bool = False


def split(source: str, file: str, is_cell: bool) -> list[Statement]:
    source = source.replace("\r\n", "\n").replace("\0", "")
    if is_cell:
        if re.match(rf"\s*%%(?!({_TRANSPARENT})\b)", source):
            return []  # Another language, such as %%bash.
        source = re.sub(r"\A(\s*)%%.*", r"\1", source)
        if source.lstrip("\n")[:1] in (" ", "\t"):
            source = textwrap.dedent(source)
    try:
        return list(_compile_all(ast.parse(source).body, file))
    except _UNPARSABLE:
        return list(_recover(source.split("\n"), file))


def names_in(code: CodeType) -> frozenset[str]:
    inner = (names_in(value) for value in code.co_consts if isinstance(value, CodeType))
    return frozenset(code.co_names).union(*inner)


def _compile_all(nodes: list[ast.stmt], file: str) -> Iterator[Statement]:
    for node in nodes:
        if isinstance(node, ast.Import) and len(node.names) > 1:
            # One missing module must not take its neighbours with it.
            for alias in node.names:
                yield _compile(ast.copy_location(ast.Import([alias]), node), file)
        elif (body := _exported_magic(node)) is not None:
            yield from split("\n" * (node.lineno - 1) + body, file, is_cell=True)
        elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            yield _compile(node, file)


def _exported_magic(node: ast.stmt) -> str | None:
    """The Python inside a `get_ipython()` call, as Jupyter's export writes a magic."""
    match node:
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython"))), args=[*arguments])
        ):
            texts = [a.value for a in arguments if isinstance(a, ast.Constant)]
            runs = len(texts) > 1 and re.fullmatch(_TRANSPARENT, str(texts[0]))
            return str(texts[-1]) if runs else ""
    return None


def _compile(node: ast.stmt, file: str) -> Statement:
    statement = Statement(file, node.lineno, _binds(node))
    statement.is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
    statement.is_import = isinstance(node, ast.Import | ast.ImportFrom)
    if isinstance(node, ast.FunctionDef) and not node.decorator_list:
        defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
        statement.is_instant = all(isinstance(value, ast.Constant) for value in defaults)
    try:
        # Annotations are not evaluated, so one that names a missing module costs nothing.
        flags = __future__.annotations.compiler_flag
        statement.code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
        statement.reads = names_in(statement.code)
    except _UNPARSABLE as error:
        statement.fault = _fault(error, 0, node.lineno)
    return statement


def _binds(node: ast.AST) -> set[str]:
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.alias(name, asname):
            return {asname or name.partition(".")[0]}
        case ast.Name(name, ast.Store()):
            return {name}
        case ast.Subscript(ast.Name(name), ctx=ast.Store()):
            return {name}
        case ast.Call() | ast.BinOp() | ast.Constant() | ast.Lambda() | ast.comprehension():
            return set()
    return set().union(*map(_binds, ast.iter_child_nodes(node)))


def _recover(lines: list[str], file: str) -> Iterator[Statement]:
    """Parse the text between one line at the margin and the next, piece by piece."""
    start, previous = 0, set[str]()
    while start < len(lines):
        end, parsed = _next_piece(lines, start)
        if isinstance(parsed, list):
            statements = list(_compile_all(parsed, file))
        else:
            text = "\n".join(lines[start:end])
            # A stray line at the margin may be the tail of the function above it.
            binds = set(_DEFINES.findall(text)) or set(_ASSIGNS.findall(text)) | previous
            statements = [Statement(file, start + 1, binds, fault=_fault(parsed, start, start + 1))]
        yield from statements
        previous = next((s.binds for s in reversed(statements) if s.is_definition), previous)
        start = end


def _next_piece(lines: list[str], start: int) -> tuple[int, list[ast.stmt] | Exception]:
    end = first_end = _next_margin(lines, start)
    parsed = first = _parse(lines, start, end)
    for _ in range(_LONGEST_STRETCH):
        if isinstance(parsed, list) or end == len(lines) or not _UNFINISHED.search(str(parsed)):
            break
        end = _next_margin(lines, end)
        parsed = _parse(lines, start, end)
    if isinstance(parsed, list):
        return end, parsed
    # A `def` that has slipped off the margin must not take the statement above it along.
    for slipped in range(start + 1, first_end):
        if re.match(r" {1,3}(def|class) ", lines[slipped]):
            if isinstance(above := _parse(lines, start, slipped), list):
                return slipped, above
            break
    return first_end, first


def _next_margin(lines: list[str], start: int) -> int:
    decorated = lines[start].startswith("@")
    for index in range(start + 1, len(lines)):
        if not _CONTINUES.match(lines[index]):
            if not decorated:
                return index
            decorated = lines[index].startswith("@")
    return len(lines)


def _parse(lines: list[str], start: int, end: int) -> list[ast.stmt] | Exception:
    """Magics are replaced only where Python rejects them: elsewhere `% 2` is a continued line."""
    piece = lines[start:end]
    while True:
        try:
            tree = ast.parse("\n".join(piece))
            return ast.increment_lineno(tree, start).body
        except _UNPARSABLE as error:
            index = min(getattr(error, "lineno", None) or 1, len(piece)) - 1
            magic = _MAGIC.fullmatch(piece[index])
            if not magic:
                return error
            piece[index] = magic[1] + (magic[2] or "pass")


def _fault(error: Exception, offset: int, fallback: int) -> tuple[int, str]:
    if not isinstance(error, SyntaxError) or not error.lineno:
        return fallback, f"{type(error).__name__}: this statement is too complex to read"
    message = re.sub(r"(?<=line )\d+", lambda number: str(int(number[0]) + offset), error.msg)
    return error.lineno + offset, f"{type(error).__name__}: {message}"
