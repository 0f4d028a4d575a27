"""However a mistake is marked, the mark is read or refused by line."""

import ast
from pathlib import Path

import pytest
from courses import make_course

from autograder.authoring.verification import verify
from autograder.course.variants import find_variants, remove_marks
from autograder.errors import CourseError

PATH = Path("mistakes.py")
WRONG = 'def wrong(x):\n    "Multiply."\n    return x + 2\n'
IMPORT = "from autograder import mistake\n"
SPELLINGS = [
    'from autograder import mistake as m\n@m("double")',
    'import autograder as ag\n@ag.mistake("double")',
    'import autograder\n@autograder.mistake("double")',
    'from autograder import *\n@mistake("double")',
    f'{IMPORT}@mistake(question="double")',
    f'{IMPORT}of_double = mistake("double")\n@of_double',
    f'{IMPORT}m = mistake\nof_double = m("double")\n@of_double',
]


def course_with(root, **files):
    return make_course(
        root,
        toml='title = "T"\n[questions]\ndouble = {points = 1}\n',
        solution="def double(x):\n    # BEGIN SOLUTION\n    return 2 * x\n    # END SOLUTION\n",
        public="def test_double(match): match.double(3)\n",
        **files,
    )


@pytest.mark.parametrize("mark", SPELLINGS)
def test_a_mark_is_read_however_it_is_spelt(mark):
    (variant,) = find_variants(f"{mark}\n{WRONG}", PATH, ["double"], {})
    assert variant[:3] == ("double", "wrong", "Multiply.")


@pytest.mark.parametrize("mark", SPELLINGS)
def test_marks_can_be_removed(mark):
    tree = ast.parse(f"{mark}\n{WRONG}")
    remove_marks(tree)
    assert [type(node) for node in tree.body[1:]] == [ast.FunctionDef]
    assert not tree.body[1].decorator_list


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (f'{WRONG}wrong = mistake("double")(wrong)', 5),
        (f'{WRONG}m = mistake("double")\nwrong = m(wrong)', 6),
        ('if True:\n    @mistake("double")\n    def wrong(x): "Advice."', 3),
        ('def make():\n    @mistake("double")\n    def wrong(x): "Advice."', 3),
        (f'marks = [mistake("double")]\n@marks[0]\n{WRONG}', 2),
        (f'def m(): return mistake("double")\n@m()\n{WRONG}', 2),
        (f'QUESTION = "double"\n@mistake(QUESTION)\n{WRONG}', 4),
        (f'from tools import bug\n@bug("double")\n{WRONG}', 3),
    ],
)
def test_a_mark_that_cannot_be_read_is_refused(source, line):
    with pytest.raises(CourseError, match=f"^mistakes.py:{line}: "):
        find_variants(IMPORT + source, PATH, ["double"], {})


def test_local_names_and_other_decorators_are_no_marks():
    helper = "@functools.cache\ndef helper(m, alternative): return m + alternative\n"
    source = f'{IMPORT}m = mistake("double")\n{helper}@m\n{WRONG}'
    assert [variant.name for variant in find_variants(source, PATH, ["double"], {})] == ["wrong"]


def test_a_mistake_under_other_names_is_verified(tmp_path):
    mistakes = f'import autograder as ag\nm = ag.mistake(question="double")\n@m\n{WRONG}'
    verdict = verify(course_with(tmp_path, mistakes=mistakes))
    assert not verdict.faults and "1 mistake" in verdict.summary


def test_a_mistake_in_another_file_is_refused(tmp_path):
    assignment = course_with(tmp_path)
    assignment.staff_file("bugs.py").write_text(f"{SPELLINGS[0]}\n{WRONG}")
    (fault,) = verify(assignment).faults
    assert "bugs.py:2: `mistake` marks nothing here" in fault
