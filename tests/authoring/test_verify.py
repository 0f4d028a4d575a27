"""Each way in which an assignment can be unsound is found, and named."""

import pytest
from courses import grade, grading, make_course

from autograder.authoring.build import recorded
from autograder.authoring.verification import verify
from autograder.errors import CourseError
from autograder.files.archives import zip_bytes

SOUND = {
    "toml": 'title = "T"\n[questions]\nscale = {points = 1}\nscale_twice = {points = 1}\n',
    "solution": """\
def scale(x, by):
    # BEGIN SOLUTION
    return x * by if by >= 0 else x
    # END SOLUTION

def scale_twice(x):
    # BEGIN SOLUTION
    return scale(x, 2)
    # END SOLUTION
""",
    "public": """\
import numpy as np
import pytest
def test_scale(match): match.scale(np.arange(3.0), 3)
def test_scale_twice(match): match.scale_twice(np.arange(3.0))
""",
    "hidden": """\
def test_scale_random(match, rng): match.scale(rng.randn(3), 5)
def test_scale_twice_random(match, rng): match.scale_twice(rng.randn(3))
""",
    "mistakes": """\
from autograder import mistake
@mistake("scale")
def added(x, by):
    "Multiply."
    return x + by
""",
    "alternatives": "from autograder import alternative\n",
}


def verdict(root, mutate=False, **additions):
    files = {key: text + additions.get(key, "") for key, text in SOUND.items()}
    return verify(make_course(root, **files), mutate)


def variant(kind, body):
    return f'@{kind}("scale")\ndef other(x, by):\n    "Advice."\n    {body}\n'


def test_a_sound_assignment_has_no_faults(tmp_path):
    assert verdict(tmp_path)[1:3] == ([], [])


@pytest.mark.parametrize(
    ("file", "addition", "fault"),
    [
        ("public", "def test_other(match): pass", "test_public.py:5: test_other is of no question"),
        ("public", "def test_scale_a(match): pass", "cannot fail"),
        ("public", "def test_scale(match): match.scale(1, 2)", "replaces an earlier check"),
        ("public", "@pytest.mark.skip\ndef test_scale_a(match): pass", "marked skip"),
        ("public", "@pytest.mark.xfail\ndef test_scale_a(match): pass", "marked xfail"),
        ("public", "@pytest.mark.wieght(2)\ndef test_scale_a(match): pass", "unknown mark"),
        ("public", "@pytest.mark.weight(0)\ndef test_scale_a(match): pass", "positive"),
        ("public", "def test_scale_a(student): student.scale(1, 1); pytest.skip()", "Skipped"),
        ("public", "def test_scale_a(matsh): pass", "no fixture 'matsh'"),
        ("public", "def test_scale_a(:", "test_public.py:5: SyntaxError"),
        ("public", "import absent", "test_public.py:5: ModuleNotFoundError"),
        ("public", "def test_scale_a(match): match.scale_twice(1)", "may not call the student's"),
        (
            "public",
            "def test_scale_a(match): match.scale(object(), 1)",
            "through the `student` fixture",
        ),
        ("public", "def unused(): import hw", "may not import hw"),
        ("public", "def test_scale_a(student): assert student.scale(1, 2) == 3", "the reference"),
        ("public", "def test_scale_a(match): match.scale(np.random.rand(), 1)", "two runs"),
        (
            "public",
            "def test_scale_a(student, match): match.scale(student.scale(np.ones(2), 2), 2)",
            "may not depend",
        ),
        (
            "public",
            "def test_scale_a(student, match): match.scale(student.scale(1, 2) + 1, 2)",
            "may not depend",
        ),
        (
            "public",
            "def test_scale_a(student):\n    try: student.scale(1, 2)\n    except Exception: pass",
            "passes with the stub",
        ),
        (
            "hidden",
            "def test_scale_a(student, rng, first=[]):\n"
            "    first.append(rng.rand())\n"
            "    assert student.scale(first[-1], 1) == first[0]",
            "With another salt",
        ),
        ("toml", "third = {points = 1}", "third has no check"),
        ("toml", "[limits]\nsecond = 1", "assignment.toml:6: unknown key"),
        ("solution", "import scipy", "hw.py:10: ForbiddenImport"),
        ("solution", "scale = lambda x, by: __import__('os').urandom(4)", "run again"),
        ("mistakes", variant("mistake", "return x * by"), "other passes every check"),
        ("mistakes", variant("mistake", "return by + x"), "cannot be told from"),
        ("mistakes", variant("mistake", "return undefined"), "not diagnosed as itself"),
        ("mistakes", '@mistake("scal")\ndef other(): pass', "'scal', which is not a question"),
        ("mistakes", "@mistake\ndef other(): pass", "mistakes.py:7: other needs"),
        ("public", "def test_scale_a(match): match(1e-3).scale(1, 2)", "as in match(rtol="),
        ("mistakes", '@mistake("scale")\ndef other(): pass', "needs a docstring"),
        ("alternatives", variant("alternative", "return x * 3"), "fails the alternative other"),
    ],
)
def test_faults(tmp_path, file, addition, fault):
    assert fault in "\n".join(verdict(tmp_path, **{file: addition + "\n"}).faults)


CHECK = "def test_scale_more(match): match.scale(1, 2)"


@pytest.mark.parametrize(
    ("path", "text", "fault"),
    [
        ("assignments/hw/test_hidden.py", CHECK, "is for staff"),
        ("assignments/hw/mistakes.py", "", "is for staff"),
        ("assignments/hw/old/alternatives.py", "", "is for staff"),
        ("assignments/hw/test_more.py", CHECK, "Public checks go in"),
        ("assignments/hw/conftest.py", CHECK, "Public checks go in"),
        ("solutions/hw/test_public.py", CHECK, "Public checks go in"),
        ("solutions/hw/hidden_tests.py", CHECK, "Public checks go in"),
        ("assignments/hw/experiment.py", "load_dataset('d')", "experiment.py:1: .* data set 'd'"),
    ],
)
def test_a_misplaced_file_stops_release_and_verify_alike(tmp_path, path, text, fault):
    assignment = make_course(tmp_path, **SOUND)
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).write_text(text)
    with pytest.raises(CourseError, match=fault), recorded(assignment):
        pass


@pytest.mark.parametrize("body", ["x * 2", "return lambda: x", "return None, lambda: x"])
def test_a_question_must_compare_data(tmp_path, body):
    solution = SOUND["solution"].replace("return scale(x, 2)", body)
    (fault,) = verify(make_course(tmp_path, **SOUND | {"solution": solution})).faults
    assert "scale_twice compare no data" in fault


def test_a_placeholder_is_not_named_as_a_mistake_on_two_checks(tmp_path):
    mistakes = SOUND["mistakes"].replace("x + by", "x * (by > 100)")
    with grading(make_course(tmp_path, **SOUND | {"mistakes": mistakes})) as grader:
        assert not grade(grader, "def scale(x, by): return [0] * len(x)").diagnoses


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return 0", "scale has 2 checks: add 1 more"),
        ("return undefined", "add a check of scale that it passes"),
        ("raise NotImplementedError", "gives neither"),
        ("return __import__('os').urandom(16)", "differently from one run"),
    ],
)
def test_an_undiagnosed_mistake_is_told_its_own_cause(tmp_path, body, advice):
    (fault,) = verdict(tmp_path, mistakes=variant("mistake", body)).faults
    assert advice in fault


def test_a_leftover_file_may_be_deleted(tmp_path):
    (fault,) = verdict(tmp_path, alternatives='@alternative("mean")\ndef other(x): pass').faults
    assert "delete it, or the whole of alternatives.py" in fault


def test_written_questions_are_counted(tmp_path):
    written = 'why = {points = 1, manual = true, prompt = "Why?"}\n'
    assert verdict(tmp_path, toml=written).summary.startswith("3 questions")


def test_a_stale_stub_is_only_a_warning(tmp_path):
    assignment = make_course(tmp_path, **SOUND)
    (assignment.folder / "hw.py").write_text(assignment.stub.replace("by", "factor"))
    found = verify(assignment)
    assert not found.faults and "stale" in found.warnings[0]


BODY = "return x * by if by >= 0 else x"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("README.md", f"Try `{BODY}`.".encode()),
        ("tools.py", f"def f(x, by):\n    # {BODY}\n    pass".encode()),
        ("demo.ipynb", b'{"cells": [{"source": ["return x * by ", "if by >= 0 else x\\n"]}]}'),
        ("extras.zip", zip_bytes({"inner.zip": zip_bytes({"a.py": BODY.encode()})})),
    ],
)
def test_a_solution_of_another_assignment_is_a_leak(tmp_path, name, data):
    make_course(tmp_path, name="earlier", **SOUND)
    changed = SOUND["solution"].replace(BODY, "return by * x")
    assignment = make_course(tmp_path, **SOUND | {"solution": changed})
    (assignment.folder / name).write_bytes(data)
    (fault,) = verify(assignment).faults
    assert name in fault and "earlier.py:2" in fault


def test_a_question_with_no_hidden_check_gets_a_warning(tmp_path):
    found = verify(make_course(tmp_path, **SOUND | {"hidden": SOUND["hidden"].split("\n")[0]}))
    assert not found.faults and ["scale_twice" in warning for warning in found.warnings] == [True]


def test_mutants_that_no_check_catches_are_listed(tmp_path):
    survivors = verdict(tmp_path, mutate=True).survivors
    assert {s.partition("hw.py:")[2] for s in survivors} == {"3: by >= 0  →  by > 0", "3: 0  →  1"}
    edge = "def test_scale_zero(match): match.scale(1, 0)\n"
    assert not verdict(tmp_path, mutate=True, public=edge).survivors


def test_a_mistake_that_public_checks_cannot_tell_from_another_bug_is_reported(tmp_path):
    # With `by = 3`, the mutant `by <= 0` also returns x as it is.
    capped = '@mistake("scale")\ndef odd(x, by):\n "Scale."\n return x if by == 3 else x * by\n'
    [warning] = verdict(tmp_path, mutate=True, mistakes=capped).warnings
    assert "another bug for the mistake odd" in warning and "by <= 0" in warning
    apart = "def test_scale_by_four(match): match.scale(np.arange(3.0), 4)\n"
    assert not verdict(tmp_path, mutate=True, mistakes=capped, public=apart).warnings


def test_a_library_that_is_not_installed_is_named(tmp_path):
    files = {
        "toml": f'imports = ["absent"]\n{SOUND["toml"]}',
        "solution": "import absent\n" + SOUND["solution"],
    }
    [fault] = verify(make_course(tmp_path, **SOUND | files)).faults
    assert "imports absent, which this Python does not have" in fault
