"""Submissions in which several files could be the answer, through the real checks."""

import pytest
from courses import make_course
from lms_samples import write_zip
from notebooks import notebook

from autograder.course.config import Question
from autograder.errors import Ungradable
from autograder.grading.checks import ChecksEngine
from autograder.grading.rivals import GradedFile, with_rivals
from autograder.lms.attempts import combine
from autograder.lms.discover import read_download
from autograder.lms.registry import lms_named
from autograder.lms.submission import read_files
from autograder.results import Failure, Outcome, Result

SOLUTION = """
def double(x):
    # BEGIN SOLUTION
    return 2 * x
    # END SOLUTION

def square(x):
    # BEGIN SOLUTION
    return x * x
    # END SOLUTION
"""
PUBLIC = '''
def test_double(match):
    """Three."""
    match.double(3)

def test_square(match):
    """Three."""
    match.square(3)
'''
TOML = 'title = "HW"\n[questions]\ndouble = { points = 4 }\nsquare = { points = 6 }\n'
RIGHT = "def double(x):\n    return x + x\n\ndef square(x):\n    return x**2\n"
WRONG = RIGHT.replace("x**2", "x*2")
DRAFT = RIGHT.replace("return x**2", "raise NotImplementedError")


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    return ChecksEngine(make_course(root, toml=TOML, solution=SOLUTION, public=PUBLIC))


@pytest.fixture(scope="module")
def grade(engine):
    with engine.session() as grade_files:
        yield lambda files: grade_files({name: text.encode() for name, text in files.items()})


def has_full_marks(result):
    return result.share("double") == result.share("square") == 1


@pytest.mark.parametrize(
    "files, scores",
    [
        ({"hw.py": WRONG, "hw (2).py": RIGHT}, "hw.py scores 0, hw (2).py scores 6"),
        ({"hw.py": RIGHT, "hw (2).py": WRONG}, "hw.py scores 6, hw (2).py scores 0"),
        ({"hw.py": WRONG, "hw.ipynb": notebook(RIGHT)}, "hw.py scores 0, hw.ipynb scores 6"),
        ({"hw.py": WRONG, "fixed/hw.py": RIGHT}, "hw.py scores 0, fixed/hw.py scores 6"),
    ],
)
def test_only_the_question_on_which_two_files_disagree_is_pending(grade, files, scores):
    result = grade(files)
    assert result.share("double") == 1
    [outcome] = result.of("square")
    assert outcome.failure.kind == "undecided" and scores in outcome.failure.reason


@pytest.mark.parametrize("other", [RIGHT.replace("x**2", "x*x"), DRAFT])
def test_a_file_that_scores_the_same_or_is_less_complete_holds_nothing_up(grade, other):
    assert has_full_marks(grade({"hw.py": other, "hw (2).py": RIGHT}))


def test_the_machines_trouble_with_a_rival_is_not_taken_for_its_score():
    trouble = Failure("machine", "The disk is full.")
    taken = GradedFile("a.py", Result((Outcome("check", "f", ""),)))
    rival = GradedFile("b.py", Result((Outcome("check", "f", "", failure=trouble),)))
    assert with_rivals(taken, [rival], {"f": Question(1)}).outcomes[0].failure == trouble


def test_python_saved_as_a_page_is_graded_and_a_real_page_is_not(grade):
    assert has_full_marks(grade({"hw.py.html": RIGHT}))
    with pytest.raises(Ungradable, match="web page"):
        grade({"hw.py.html": f"<!DOCTYPE html><pre>{RIGHT}</pre>"})


def test_downloads_whose_files_have_to_be_put_together_get_full_marks(engine, grade, tmp_path):
    first, later = (f"1-7 - Ann - Mar 1, 2026 {time} AM" for time in (900, 905))
    importing = "from helpers import two\n" + RIGHT.replace("x + x", "two * x")
    reading = RIGHT.replace("x + x", "int(open('k.txt').read()) * x")
    stub = engine.assignment.stub
    downloads = [
        {f"{first}/hw.py": RIGHT, f"{later}/plots.py": "print(1)"},
        {f"{first}/hw.py": RIGHT, f"{later}/hw.ipynb": notebook(stub)},
        {f"{first}/helpers.py": "two = 2", f"{later}/hw.py": importing},
        {"ann_4801_990040_hw-1.py": reading, "ann_4801_990041_k-1.txt": "2"},
    ]
    for number, files in enumerate(downloads):
        download = read_download(write_zip(tmp_path / f"{number}.zip", files))
        work = combine(download.attempts, lms_named(download.lms_name), engine.release)
        result = grade({name: data.decode() for name, data in read_files(work).items()})
        assert has_full_marks(result), files
