"""Each recipe in docs/recipes.md is built from the page's own text, verified and used."""

import functools
import re
import shutil

import pytest
from courses import ROOT
from layouts import block, code, function, notebook, text, write_assignment

from autograder.authoring.build import checked_files, recorded
from autograder.authoring.sample import sample_submissions
from autograder.authoring.verification import verify
from autograder.checks.recording import Recording
from autograder.course.assignment import Course
from autograder.errors import CourseError
from autograder.integrations.otter.export import student_tests
from autograder.source.written import written_answers

# A line that names a file, a kind of cell or both, and the fenced text below it.
LISTING = re.compile(r"^(?:`(\S+)`)?(?:(?:, a|A) (\w+) cell)?:\n\n```\w+\n(.*?)^```", re.M | re.S)
QUICK = ["layers", "sales", "quiz", "essay", "contest", "pipeline", "spread"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("recipes")
    cells = []
    for file, kind, source in LISTING.findall((ROOT / "docs/recipes.md").read_text("utf-8")):
        if file:
            path = root / file
            path.parent.mkdir(parents=True, exist_ok=True)
        if kind:
            cells.append(code(source) if kind == "code" else text(source))
        path.write_text(notebook(*cells) if kind else source, encoding="utf-8")
    return Course(root)


@functools.cache
def release_of(assignment):
    with recorded(assignment) as grader:
        return checked_files(grader)


def test_every_recipe_is_tested(course):
    assert course.names == sorted([*QUICK, "network"])


@pytest.mark.parametrize("name", QUICK)
def test_a_recipe_is_sound(course, name):
    assert verify(course.assignment(name)).faults == []


@pytest.mark.slow
def test_the_torch_recipe_is_sound(course):
    pytest.importorskip("torch")
    assert verify(course.assignment("network")).faults == []


def test_a_package_is_released_as_stubs(course):
    files = release_of(course.assignment("layers"))
    assert b"raise NotImplementedError" in files["nn/optim.py"] and "nn/__init__.py" in files
    assert "layers.py" not in files and "mistakes.py" not in files


def test_a_left_over_stub_is_not_released(tmp_path):
    public = {"hw.py": function("f"), "test_public.py": "def test_f(match): match.f(1)"}
    questions = 'f = { points = 1, file = "a.py" }'
    assignment = write_assignment(tmp_path, questions, {"a.py": function("f", "return x")}, public)
    assert "hw.py" not in release_of(assignment)


def test_given_code_may_use_a_variable_that_the_stub_leaves_open(tmp_path):
    source = block("rows = [1, 2]") + "first = rows[:1]\n" + block("total = sum(first)")
    questions = "rows.points = 1\ntotal.points = 1"
    assignment = write_assignment(tmp_path, questions, {"hw.py": source}, {"test_public.py": ""})
    assert verify(assignment).faults == []


def test_a_release_tells_nothing_of_the_right_choice(course, tmp_path):
    first = release_of(course.assignment("quiz"))
    (tmp_path / "answers.bin").write_bytes(first["answers.bin"])
    assert not Recording.read(tmp_path / "answers.bin").mistakes

    other = Course(shutil.copytree(course.root, tmp_path / "other")).assignment("quiz")
    reference = other.staff_file("quiz.py")
    reference.write_text(reference.read_text().replace('"a"', '"b"').replace('{"b", "c"}', '"c"'))
    other.staff_file("mistakes.py").unlink()
    assert release_of(other) == first


def test_a_notebook_gives_a_handout_and_keeps_its_secrets(course):
    files = release_of(course.assignment("spread"))
    assert files["README.md"].startswith(b"# Spread") and b"<math" in files["README.html"]
    authors = b"".join(data for name, data in files.items() if not name.startswith("autograder/"))
    for secret in (b"x.std()", b"rare", b"1e-9", b".max()"):
        assert secret not in authors


def test_a_demo_that_changes_an_answer_is_refused(tmp_path):
    cells = ["stack = [1, 2, 3]", "print(stack.pop())", block("total = sum(stack)")]
    staff = {"hw.ipynb": notebook(*cells)}
    assignment = write_assignment(tmp_path, "total.points = 1", staff, {"test_public.py": ""})
    with pytest.raises(CourseError, match="fails its own question total"):
        release_of(assignment)


@pytest.mark.parametrize("name", ["layers", "quiz", "spread"])
def test_a_sample_class_has_right_wrong_and_blank_work(course, name):
    assignment = course.assignment(name)
    totals = []
    with recorded(assignment) as grader:
        for _, files in sample_submissions(assignment, 10):
            result = grader.grade(grader.programs.program_of(files))
            totals.append(sum(map(result.share, assignment.questions)))
    full = len(assignment.questions)
    assert totals[0] == full and totals[7] < full and totals[8] < full and totals[9] == 0
    assert totals[1] == full - bool(assignment.variants("mistakes"))


def test_a_sample_class_has_written_answers(course):
    texts = set()
    for _, files in sample_submissions(course.assignment("spread"), 20):
        uploaded = {name: source.encode() for name, source in files.items()}
        texts.add(written_answers(uploaded, ["outlier"])["outlier"].text)
    assert {"", "No.", course.assignment("spread").written["outlier"].answer} < texts


def test_otter_is_refused_what_it_cannot_grade(course):
    layers = course.assignment("layers")
    with recorded(layers) as grader, pytest.raises(CourseError, match="nn/affine"):
        student_tests(grader)
