"""Run a program statement by statement, and keep track of what did not run."""

from __future__ import annotations

import inspect
import linecache
import sys
import traceback
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from autograder.execution.protocol.exceptions import describe
from autograder.execution.protocol.messages import MOST_PROBLEMS, BeforeStatement, Problem, sendable
from autograder.source.dependencies import Dependencies
from autograder.source.program import Cell
from autograder.source.statements import Rewrite, Statement, split_cells

# An array that only scratch code uses is dropped if it is larger than this.
LARGE_ARRAY_BYTES = 2**20


class Loader:
    """Runs the answer file, and is the import hook that runs the other modules the same way."""

    def __init__(self, questions: list[str], builtins: dict[str, Any]) -> None:
        self.questions = questions
        self.builtins = builtins
        # The source of the program's other modules, and which of them are packages.
        self.modules: dict[str, str] = {}
        self.packages: set[str] = set()
        # The names of any modules of the program that something else imports, as a kernel does.
        self.other_own_modules: set[str] = set()
        # Applied to the tree of each statement, just before it is compiled.
        self.rewrite: Rewrite | None = None
        # Statements that ended an earlier child, by their number, and how.
        self.left_out: dict[int, str] = {}
        # Says whether a statement may run. The host answers, since it keeps the time.
        self.admit: Callable[[BeforeStatement], bool] = lambda statement: True
        self.on_error: Callable[[BaseException], object] = lambda error: None
        # Called after each statement, even one that failed, with its namespace.
        self.after_statement: Callable[[Statement, dict[str, Any]], object] = lambda *_: None
        # The questions that will not be asked. What only they need is not worked out.
        self.unasked: list[str] = []
        # From the statement of this number on, only its file's definitions and imports are run.
        self.until: int | None = None

        self.namespaces: list[dict[str, Any]] = []
        self.statements: list[Statement] = []
        # The names that the questions lead to.
        self.needed: set[str] = set()
        # Each has the statement, its place, the message, and whether it is a real problem.
        self.failed: list[tuple[Statement, str, str, bool]] = []
        # The names of the statements that were left out for lack of scratch time.
        self.skipped: set[str] = set()

    def install(self, modules: dict[str, str], paths: Sequence[str] = ()) -> None:
        """Make `modules` importable, unless Python has already loaded one of that name.

        `paths` are those of the files that they came from, which show which are packages.
        """
        for name, source in modules.items():
            if _is_taken(name.partition(".")[0]):
                continue
            self.modules[name.removesuffix(".__init__")] = source
            init_file = f"/{name.replace('.', '/')}/__init__.py"
            if any(f"/{path}".endswith(init_file) for path in paths):
                self.packages.add(name)
            package = name.rpartition(".")[0]
            while package:
                self.packages.add(package)
                self.modules.setdefault(package, "")
                package = package.rpartition(".")[0]
        sys.meta_path.insert(0, self)

    def module_files(self) -> dict[str, bytes]:
        """Return the modules as files, for code that opens one or asks whether it is there."""
        return {self._file_of(name): source.encode() for name, source in self.modules.items()}

    def run(self, module: ModuleType, file: str, cells: Sequence[Cell]) -> None:
        """Run the cells of one file in `module`. A statement that fails is noted and passed by."""
        if module.__spec__ is None:
            self._place_in_package(module, cells)
        namespace = vars(module)
        namespace.update(__builtins__=self.builtins, __file__=file)
        self.namespaces.append(namespace)
        for cell in cells:
            label = cell.label(file)
            linecache.cache[label] = (len(cell.source), None, cell.source.split("\n"), label)

        statements = split_cells(cells, file, self.rewrite)
        first_number = len(self.statements)
        self.statements += statements
        dependencies = Dependencies(self.statements, [*self.modules, *self.other_own_modules])
        self.needed = dependencies.needed_by(self.questions)
        state = dependencies.state_among(self.needed, self.builtins)
        unwanted: set[str] = set()
        if self.unasked:
            asked = set(self.questions) - set(self.unasked)
            unwanted = dependencies.needed_by(self.unasked) - dependencies.needed_by(asked)
        for statement in dependencies.settings_among(statements, self.builtins):
            statement.is_setting = True

        is_past_end = False
        for number, statement in enumerate(statements, start=first_number):
            is_past_end |= number == self.until
            if is_past_end and not statement.is_declaration:
                continue
            needed_names = statement.binds & self.needed
            if statement.is_spare and needed_names <= namespace.keys():
                continue
            if statement.binds and statement.binds <= unwanted and not statement.is_declaration:
                continue
            is_needed = bool(needed_names) or statement.is_declaration or "*" in statement.binds
            if is_needed:
                request = BeforeStatement(number, essential=True, optional=False)
            elif statement.reads & state:
                # `model = fit(train)` is likelier to be a trial than `fill(TABLE)` is.
                optional = bool(statement.binds)
                request = BeforeStatement(number, True, optional, is_indirect=True)
            else:
                request = BeforeStatement(number, False, not self._is_ready_setting(statement))
            self._run_statement(request, statement, namespace)
            self.after_statement(statement, namespace)

    def needs(self) -> dict[str, set[str]]:
        """Return, for each question, its own name and every global that it leads to."""
        dependencies = Dependencies(self.statements, [*self.modules, *self.other_own_modules])
        return {question: dependencies.needed_by([question]) for question in self.questions}

    def is_student(self, frame: FrameType) -> bool:
        """Tell whether a frame runs the program's own code."""
        return any(frame.f_globals is namespace for namespace in self.namespaces)

    def defines(self, cls: type) -> bool:
        """Tell whether the program itself has defined a class."""
        return any(cls.__module__ == namespace.get("__name__") for namespace in self.namespaces)

    def drop_scratch_arrays(self) -> None:
        """Delete large arrays that no answer needs, which would count against its memory."""
        for namespace in self.namespaces:
            for name in namespace.keys() - self.needed:
                value = namespace[name]
                if isinstance(value, np.ndarray) and value.nbytes > LARGE_ARRAY_BYTES:
                    del namespace[name]

    def problems(self) -> list[Problem]:
        """Return the statements that failed, each with the questions that depend on it."""
        if not self.failed:
            return []
        needs = self.needs()
        problems = []
        for statement, place, message, real in self.failed[:MOST_PROBLEMS]:
            questions = tuple(question for question in needs if needs[question] & statement.binds)
            problems.append(Problem(sendable(place), sendable(message), questions, real))
        return problems

    def _place_in_package(self, module: ModuleType, cells: Sequence[Cell]) -> None:
        """Let the answer file import relatively, and be imported, if a package holds it."""
        for name, source in self.modules.items():
            package = name.rpartition(".")[0]
            if package and len(cells) == 1 and source and source == cells[0].source:
                module.__package__ = package
                sys.modules[name] = module

    def _run_statement(
        self, request: BeforeStatement, statement: Statement, namespace: dict[str, Any]
    ) -> None:
        """Run one statement, unless it cannot run or is scratch code for which no time is left."""
        if statement.code is None:
            self._fail(statement, *statement.fault)
            return
        if request.number in self.left_out:
            self._fail(statement, statement.line, self.left_out[request.number])
            return
        if not statement.is_instant and not self.admit(request):
            self.skipped |= statement.binds - namespace.keys()
            return

        answers = {name: namespace.get(name) for name in statement.binds & set(self.questions)}
        try:
            _execute(statement.code, namespace)
        except (MemoryError, KeyboardInterrupt):
            raise  # Its memory may still be in use, so only a new child can go on without it.
        except BaseException as error:
            self.on_error(error)
            self._fail_with(statement, error, namespace)

        # `entropy = entropy(y)` in scratch code does not unwrite the function.
        for name, answer in answers.items():
            if callable(answer) and not callable(namespace.get(name)):
                namespace[name] = answer

    def _is_ready_setting(self, statement: Statement) -> bool:
        """Tell whether this is a setting, other than `plt.plot(result_that_was_skipped)`."""
        return statement.is_setting and not statement.reads & self.skipped

    def _fail_with(
        self, statement: Statement, error: BaseException, namespace: dict[str, Any]
    ) -> None:
        """Note the error that a statement raised, at the statement's own line."""
        lost: set[str] = set()
        for earlier, *_ in self.failed:
            lost |= earlier.binds
        is_consequence = isinstance(error, NameError) and error.name in lost
        # A variable that is not answered yet is `...`, and whatever uses it fails.
        is_consequence |= any(namespace.get(name) is ... for name in statement.reads)
        real = not is_consequence and not isinstance(error, ImportError | NotImplementedError)
        line = statement.line
        for frame, frame_line in traceback.walk_tb(error.__traceback__):
            if frame.f_code is statement.code:
                line = frame_line
        self._fail(statement, line, describe(error), real)

    def _fail(self, statement: Statement, line: int, message: str, real: bool = True) -> None:
        self.failed.append((statement, f"{statement.file}, line {line}", message, real))

    # The three methods of an import hook.

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        return ModuleSpec(name, self, is_package=name in self.packages)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        self.run(module, self._file_of(name), [Cell(self.modules[name])])

    # These two let `pkgutil` and `importlib.resources` read the data files of a package.

    def get_data(self, path: str) -> bytes:
        return Path(path).read_bytes()

    def get_resource_reader(self, name: str) -> Any:
        file_loader: Any = SourceFileLoader(name, self._file_of(name))
        return file_loader.get_resource_reader(name)

    def _file_of(self, name: str) -> str:
        path = name.replace(".", "/")
        return f"{path}/__init__.py" if name in self.packages else f"{path}.py"


def _execute(code: CodeType, namespace: dict[str, Any]) -> None:
    """Run a statement's code, which may `await` at the top level as a notebook's cell can."""
    if code.co_flags & inspect.CO_COROUTINE:
        import asyncio  # It is slow to import, and hardly any submission needs it.

        asyncio.run(eval(code, namespace))
    else:
        exec(code, namespace)


def _is_taken(package: str) -> bool:
    """Whether a program's own module of this name could never be imported.

    As in plain Python, a student's `statistics.py` hides the standard one, unless that is built in
    or has been imported already.
    """
    if package == "numpy" or package in sys.builtin_module_names:
        return True
    return package in sys.stdlib_module_names and package in sys.modules
