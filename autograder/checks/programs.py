"""Make workers for an assignment's programs: a student's, the reference and its variants."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from autograder.checks.reference_helpers import describe_helpers
from autograder.course.assignment import Assignment
from autograder.course.origins import place
from autograder.course.reference_tree import module_name
from autograder.course.variants import Variant
from autograder.errors import CourseError
from autograder.execution.host.connections import Launches
from autograder.execution.host.worker import Worker
from autograder.execution.protocol.messages import Helper, QuestionRules, Rules
from autograder.source.program import Program


class Programs:
    """Makes the programs of one assignment, and a worker for any of them.

    `variables` are the questions that are no function or class.
    """

    def __init__(
        self, assignment: Assignment, launcher: Launches, variables: Collection[str]
    ) -> None:
        self.assignment = assignment
        self.launcher = launcher
        self._rules = _rules_of(assignment, variables)

    @cached_property
    def helpers(self) -> dict[str, Helper]:
        """How the reference's answer to each question is called."""
        return describe_helpers(self.assignment)

    def worker(self, program: Program, serves_helpers: bool = False) -> Worker:
        """Give a worker for a program, in which the given modules are the author's own."""
        modules = program.modules | self.assignment.given_modules
        return Worker(self.launcher, self._rules, replace(program, modules=modules), serves_helpers)

    def program_of(self, files: dict[str, str]) -> Program:
        """Make a program of the reference's files, or of others like them, such as the stubs."""
        main = self.assignment.module_file
        modules = {module_name(file): source for file, source in files.items() if file != main}
        return replace(Program.of(main, files.get(main, "")), modules=modules)

    def reference_program(self) -> Program:
        return self.program_of(self.assignment.reference_files)

    def from_files(self, files: dict[str, str]) -> Worker:
        return self.worker(self.program_of(files))

    def reference(self, variants: Sequence[Variant] = (), serves_helpers: bool = False) -> Worker:
        """Give a worker for the reference, into which any of `variants` can be swapped."""
        program = self.reference_program()
        modules = program.modules | {variant.module: variant.source for variant in variants}
        return self.worker(replace(program, modules=modules), serves_helpers)

    def each_variant(self, variants: list[Variant]) -> Iterator[tuple[Variant, Worker]]:
        """Give the reference with each variant in turn. One process serves, as loading is slow."""
        with self.reference(variants) as worker:
            for variant in variants:
                worker.swap(variant.question, variant.module, variant.name)
                yield variant, worker
                self.require_loaded(worker)

    def require_loaded(self, worker: Worker) -> None:
        """Refuse code of the course that did not load whole. A student's need not."""
        if worker.loaded and worker.loaded.problems:
            problem = worker.loaded.problems[0]
            file, _, line = problem.place.partition(", line ")
            origin = self.assignment.origin_of(file)
            where = place(origin, int(line)) if line.isdigit() else origin
            raise CourseError(f"{where}: {problem.message}")


def _rules_of(assignment: Assignment, variables: Collection[str]) -> Rules:
    """Give what the child needs to know of an assignment."""
    config = assignment.config
    questions = {}
    loading_limits = config.limits
    for name in assignment.questions:
        entry = config.questions[name]
        limits = config.limits_of(name)
        is_in_answer_file = assignment.file_of(name) == assignment.module_file
        module = "" if is_in_answer_file else module_name(entry.file)
        is_variable = name in variables
        questions[name] = QuestionRules(
            limits, entry.forbid, module, is_variable, bool(entry.choices), entry.keep_figures
        )
        if is_variable:
            # It is worked out while the program loads, so the load must have its limits.
            loading_limits = replace(
                loading_limits,
                seconds=max(loading_limits.seconds, limits.seconds),
                memory_mb=max(loading_limits.memory_mb, limits.memory_mb),
            )
    return Rules(assignment.name, config.imports, loading_limits, questions)
