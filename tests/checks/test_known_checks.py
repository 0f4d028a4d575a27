"""A student's result does not depend on who was graded before."""

import random

import pytest
from courses import grade, grading, lost, make_course

from autograder.checks import known_checks
from autograder.compare.agreement import Comparator

TOML = 'title = "T"\n[questions]\nscale = { points = 1 }\n'
SOLUTION = """
def scale(x):
    # BEGIN SOLUTION
    return x / 3
    # END SOLUTION
"""
PUBLIC = """
import numpy as np

def test_scale_twice(match):
    match.scale(np.array([3.0, 6.0, 10.0]))
    match.scale(np.array([-3.0, -6.0, -10.0]))

def test_scale_loosely(match):
    match(rtol=0.1).scale(np.array([3.0, 6.0, 10.0]))
"""
BODIES = {
    "right": "return x / 3",
    "rounded otherwise": "return x * (1 / 3)",
    # The same bytes are right for one match and wrong for the next.
    "never negative": "return abs(x) * (1 / 3)",
    # The same bytes are right for one check and wrong for the other.
    "nearly": "return x / 3.1",
    "negated": "return -x / 3",
    "negated, and prints": "print('here'); return -x / 3",
    "negated in place": "x /= -3; return x",
    "an object": "return lambda: x",
}


def program(name):
    return f"def scale(x):\n    {BODIES[name]}"


@pytest.fixture
def assignment(tmp_path):
    return make_course(tmp_path, toml=TOML, solution=SOLUTION, public=PUBLIC)


def test_any_order_gives_the_results_that_each_would_get_alone(assignment, monkeypatch):
    with grading(assignment) as grader:
        with monkeypatch.context() as patch:
            patch.setattr(known_checks, "MOST_ANSWERS", 0)
            alone = {name: grade(grader, program(name)) for name in BODIES}
        right = {name for name, result in alone.items() if not lost(grader, result)}
        assert right == {"right", "rounded otherwise"}
        for name in random.Random(0).sample([*BODIES] * 3, 3 * len(BODIES)):
            assert grade(grader, program(name)) == alone[name], name


def test_a_comparison_that_runs_out_of_memory_holds_only_that_student(assignment, monkeypatch):
    def run_out_of_memory(*_):
        raise MemoryError

    with grading(assignment) as grader:
        with monkeypatch.context() as patch:
            patch.setattr(Comparator, "compare", run_out_of_memory)
            result = grade(grader, program("rounded otherwise"))
        assert {outcome.failure.kind for outcome in result.outcomes} == {"undecided"}
        assert not lost(grader, grade(grader, program("rounded otherwise")))


def test_an_authors_function_sees_every_students_answer(tmp_path):
    log = tmp_path / "log"
    public = f"""
        from pathlib import Path

        def note(actual, expected):
            with Path({str(log)!r}).open("a") as file:
                print(actual, file=file)
            return actual == expected

        def test_scale(match):
            match(note).scale(3)
    """
    with grading(make_course(tmp_path, toml=TOML, solution=SOLUTION, public=public)) as grader:
        log.write_text("")
        for _ in range(2):
            assert lost(grader, grade(grader, program("negated")))
    assert log.read_text().split() == ["-1.0", "-1.0"]
