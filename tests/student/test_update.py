"""A release's version, and `update`."""

import itertools
import json
import os
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from courses import ROOT, autograder, make_course, run
from every_kind import answered, make_every_kind, release
from kernels import states
from notebooks import notebook

from autograder.authoring.build import recorded
from autograder.course.assignment import Course, files_in
from autograder.errors import UserError
from autograder.files.archives import zip_bytes
from autograder.source.sections import PLACEHOLDER
from autograder.source.written import written_answers
from autograder.student.updating.folder import update_folder
from autograder.student.workspace import Workspace

ERRATUM = [
    ("Divide by n.", "Divide by n - 1."),
    ("np.var(x)", "np.var(x, ddof=1)"),
    ("def double(x):", "def double(x, exact=True):"),
    ("Why does it rise?", "Why does it rise at first?"),
    ("middle = { points = 2 }", "middle = { points = 2 }\nleast = { points = 1 }"),
    ("prices = [0,", "# BEGIN SOLUTION\nleast = min(prices)\n# END SOLUTION\n\nprices = [0,"),
    ("why = {", "how = { points = 1, manual = true }\nwhy = {"),
    ("Write `spread`.", "Write `spread`, as corrected."),
]
WORK = ("hw.py", "nn/layers.py", "nn/net.py")


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    """The first release's folder, and the corrected one's zip."""
    first, second = (tmp_path_factory.mktemp("course") for _ in range(2))
    corrected = release(make_every_kind(second, *ERRATUM), second / "out")
    return release(make_every_kind(first), first / "out"), corrected.with_suffix(".zip")


@pytest.fixture
def folder(releases, tmp_path):
    return shutil.copytree(releases[0], tmp_path / "hw")


def work_in_files(folder):
    for path in (*WORK, "answers.md"):
        text = answered((folder / path).read_text()).replace(PLACEHOLDER, "It just does.")
        (folder / path).write_text(text)


def work_in_notebook(folder, with_metadata=True):
    saved = nbformat.read(folder / "hw.ipynb", 4)
    for cell in saved.cells:
        cell.source = answered(cell.source).replace(PLACEHOLDER, "It just does.")
    saved.cells.insert(12, nbformat.v4.new_code_cell("scratch = 1"))
    saved.cells[0].source += "\n\nMy note."
    if not with_metadata:
        saved.nbformat_minor = 0
        for cell in saved.cells:
            cell.metadata = {}
            del cell["id"]
    (folder / "hw.ipynb").write_text(json.dumps(saved))


def contents(folder):
    return {name: path.read_bytes() for name, path in files_in(folder).items()}


def student(folder, *arguments, **options):
    return autograder(*arguments, cwd=folder, ours=False, **options).stdout


def version_of(root, *replacements, **files):
    with recorded(make_every_kind(root, *replacements, **files)) as grader:
        return grader.recording.version


@pytest.mark.parametrize(
    "answer, alike, corrected",
    [
        ("{'a', 'b', (1, 0.5)}", "{(1, 0.5 + 1e-12), 'b', 'a'}", "{'a', 'b', (2, 0.5)}"),
        ("date(2026, 1, 2)", "date.fromisoformat('2026-01-02')", "date(2026, 1, 3)"),
        ("b'a'", "bytearray(b'a')", "b'b'"),
        ("np.array(['a', 'b'])", "np.array(['a', 'b'], 'U9')", "np.array(['a', 'c'])"),
    ],
)
def test_the_version_follows_answers_that_are_not_numbers(answer, alike, corrected, tmp_path):
    def version(folder, value):
        imports = "from datetime import date\nimport numpy as np\n"
        function = f"def f():\n    # BEGIN SOLUTION\n    return {value}\n    # END SOLUTION\n"
        assignment = make_course(
            tmp_path / folder,
            toml='title = "T"\n[questions]\nf = { points = 1 }\n',
            solution=imports + function,
            public="def test_f(match): match.f()",
        )
        with recorded(assignment) as grader:
            return grader.recording.version

    assert version("a", answer) == version("b", alike) != version("c", corrected)


def test_the_version_follows_what_students_get(releases, tmp_path):
    first = Workspace(releases[0]).release.version
    hidden = {"solutions/hw/test_hidden.py": "def test_double(match):\n    match.double(9)\n"}
    unseen = [("x + x + 0 * 17", "2.0 * x + 1e-12"), ('trend = "a"', 'trend = "b"')]
    assert version_of(tmp_path / "a", *unseen, ("points = 2", "points = 5"), **hidden) == first
    assert version_of(tmp_path / "b", ERRATUM[0]) != first
    assert version_of(tmp_path / "c", ERRATUM[1]) != first


def test_pack_names_the_release_even_if_the_student_dropped_its_line(folder):
    (folder / "hw.py").write_text("def spread(x):\n    return 1\n")
    student(folder, "pack", check=0)
    packed = zipfile.ZipFile(folder / "hw-submission.zip").read("hw.py").decode()
    assert Workspace(folder).release.line in packed


def test_pack_names_the_release_in_a_notebook_of_the_students_own(folder):
    (folder / "mine.ipynb").write_text(notebook("def spread(x):\n    return 1"))
    student(folder, "pack", check=0)
    packed = zipfile.ZipFile(folder / "hw-submission.zip").read("mine.ipynb")
    nbformat.validate(json.loads(packed))
    assert Workspace(folder).release.line in packed.decode()


def test_an_untouched_folder_becomes_the_new_release(releases, folder):
    update_folder(Workspace(folder), releases[1])
    assert contents(folder) == contents(releases[1].with_suffix(""))
    assert "already holds" in update_folder(Workspace(folder), releases[1])


def assert_updated(folder):
    output = student(folder, "check", check=1)
    assert states(output) == {
        "double": "passed",
        "Net": "passed",
        "spread": "failed",
        "middle": "answered",
        "least": "not started",
        "trend": "answered",
    }
    assert "Note" not in output and "Not written yet: how." in output
    assert written_answers(contents(folder), ["why"])["why"].text == "It just does."


def test_work_in_files_is_kept(releases, folder):
    work_in_files(folder)
    (folder / "notes.txt").write_text("Mine.")
    (folder / "experiment.py").write_text("# Mine.")
    before = contents(folder)
    shutil.copy(releases[1], folder)
    said = student(folder, "update", "hw.zip", check=0)

    for part in ("least is a new question", "why has a change in its wording", '+     """Twice'):
        assert part in said
    assert "Compare" not in said
    assert "Divide by n - 1." in (folder / "hw.py").read_text()
    assert "def double(x, exact=True)" in (folder / "nn/layers.py").read_text()
    assert "at first?" in (folder / "answers.md").read_text()
    for path in ("notes.txt", "experiment.py"):
        assert (folder / path).read_bytes() == before[path]
    for path in (*WORK, "answers.md", "answers.bin"):
        assert (folder / ".history/update-1" / path).read_bytes() == before[path]
    assert_updated(folder)


@pytest.mark.parametrize("with_metadata", [True, False])
def test_work_in_the_notebook_is_kept(releases, folder, with_metadata):
    work_in_notebook(folder, with_metadata)
    update_folder(Workspace(folder), releases[1])
    saved = json.loads((folder / "hw.ipynb").read_bytes())
    nbformat.validate(saved)
    sources = ["".join(cell["source"]).strip() for cell in saved["cells"]]
    assert sources[0].endswith("My note.") and sources[12] == "scratch = 1"

    new = nbformat.read(releases[1].with_suffix("") / "hw.ipynb", 4)
    expected = [answered(cell.source).strip() for cell in new.cells]
    expected[expected.index(PLACEHOLDER)] = "It just does."
    assert [*sources[1:12], *sources[13:]] == expected[1:]
    assert_updated(folder)


def test_a_renamed_answer_file_is_updated_too(releases, folder):
    (folder / "mine.py").write_text(answered((folder / "hw.py").read_text()))
    update_folder(Workspace(folder), releases[1])
    assert "Divide by n - 1." in (folder / "mine.py").read_text()


def test_work_copied_into_the_new_folder_gets_a_note_until_it_is_updated(
    releases, folder, tmp_path
):
    work_in_files(folder)
    new = shutil.copytree(releases[1].with_suffix(""), tmp_path / "new")
    shutil.copy(folder / "hw.py", new)
    assert "older release" in Workspace(new).program().notes[0]
    update_folder(Workspace(new), releases[1])
    assert Workspace(new).program().notes == ()
    text = (new / "hw.py").read_text()
    assert "Divide by n - 1." in text and "x.var()" in text and "least = ..." in text


def test_an_update_that_is_interrupted_anywhere_can_be_run_again(releases, folder, monkeypatch):
    work_in_files(folder)
    work_in_notebook(folder)
    whole = shutil.copytree(folder, folder.with_name("whole"))
    update_folder(Workspace(whole), releases[1])
    expected = contents(whole)

    def interrupted(move):
        def moving(source, target):
            if ".history" not in str(target) and next(moves) == 1:
                raise KeyboardInterrupt
            return move(source, target)

        return moving

    # Each run moves one more file into place, and is then interrupted.
    monkeypatch.setattr(Path, "replace", interrupted(Path.replace))
    monkeypatch.setattr(Path, "rename", interrupted(Path.rename))
    for runs in range(30):  # noqa: B007
        moves = itertools.count()
        try:
            update_folder(Workspace(folder), releases[1])
            break
        except KeyboardInterrupt:
            pass
    assert runs > 5 and contents(folder) == expected


def test_what_is_not_this_assignments_release_is_refused(releases, folder, tmp_path):
    other = release(Course(ROOT).assignment("regression"), tmp_path / "other").with_suffix(".zip")
    whole = releases[1].read_bytes()
    files = contents(releases[1].with_suffix(""))
    cases = {
        "is a release of regression, and this folder holds hw": other.read_bytes(),
        "cut short": whole[: len(whole) // 2],
        "not the release of one assignment": zip_bytes({"hw.py": b""}),
        "leads out of the zip": zip_bytes(files | {"../escaped.py": b""}),
        "lacks nn/net.py": zip_bytes({k: v for k, v in files.items() if k != "nn/net.py"}),
    }
    before = contents(folder)
    for message, data in cases.items():
        (tmp_path / "given.zip").write_bytes(data)
        with pytest.raises(UserError, match=message):
            update_folder(Workspace(folder), tmp_path / "given.zip")
    assert contents(folder) == before and not (folder / ".history").exists()


def test_a_folder_from_before_versions_is_updated_by_the_new_zip(tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/2fdcbeb.zip", tmp_path)
    folder = tmp_path / "student"
    shutil.copy(tmp_path / "download/00417/lines.py", folder)
    saved = nbformat.read(folder / "lines.ipynb", 4)
    saved.cells[0].source += "\n\nMy essay."
    nbformat.write(saved, folder / "lines.ipynb")
    reference = tmp_path / "course/solutions/lines/lines.py"
    reference.write_text("import math\n" + reference.read_text())
    release(Course(tmp_path / "course").assignment("lines"), tmp_path / "out")

    program = os.path.join("..", "out", "lines.zip", "lines", "autograder")
    run(program, "update", "../out/lines.zip", cwd=folder, ours=False, check=0)
    assert "import math" in (folder / "lines.py").read_text()
    text = (folder / "lines.ipynb").read_text()
    assert "My essay." in text and text.count("def open_assignment") == 1
    assert "Note" not in student(folder, "check", check=0)
