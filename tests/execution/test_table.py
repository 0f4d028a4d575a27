"""The whole table goes through `grade` as one class, in each set-up that confinement supports."""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from courses import ROOT, make_course, slow_unless
from notebooks import notebook
from setups import WITHOUT_LANDLOCK, as_ordinary_user, has_user_namespaces, in_user_namespace
from table import COURSE, FAULTY, HIDDEN_ANSWER, HIDDEN_INPUT, IN_REFERENCE, RIGHT, UNTIDY, q1

from autograder.gradebook.store import GRADEBOOK

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these set-ups are Linux's")
IS_ROOT = os.name == "posix" and os.geteuid() == 0
DEFAULT_LIMITS = "ordinary user, default limits"
SETUPS = ["ordinary user", DEFAULT_LIMITS, "root", "root without Landlock", "rootless container"]
FORMS = ("py", "ipynb")


def student(name, form):
    return f"{name}.{form}".replace("'", "")


def write_class(root, rows, forms):
    places = {"COURSE": root / "course", "OUT": root / "out", "CLASS": root / "class"}
    for name, cells in rows.items():
        for key, path in (places | {"GRADEBOOK": root / "out" / GRADEBOOK}).items():
            cells = [cell.replace(f"@{key}@", str(path)) for cell in cells]
        for form in forms:
            folder = root / "class" / student(name, form)
            folder.mkdir(parents=True)
            text = "\n\n".join(cells) + "\n" if form == "py" else notebook(*cells)
            (folder / f"hw.{form}").write_text(text, encoding="utf-8")


def start(root, prefix=(), *options):
    (root / "tmp").mkdir(exist_ok=True)
    arguments = ["grade", "hw", root / "class", "--out", root / "out", "--course", root / "course"]
    variables = {"PYTHONPATH": str(ROOT), "STAFF_TOKEN": "secret", "TMPDIR": str(root / "tmp")}
    return subprocess.Popen(
        [*prefix, sys.executable, "-m", "autograder", *arguments, *options],
        env=os.environ | variables,
        cwd=root,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def watch(process):
    """Wait for it, and return every process that it started and the grader's largest size."""
    family, largest = set(), 0
    while process.poll() is None:
        try:
            family |= set(psutil.Process(process.pid).children(recursive=True))
            graders = [process.pid, *(p.pid for p in psutil.Process(process.pid).children())]
            largest = max(largest, *(psutil.Process(pid).memory_info().rss for pid in graders))
        except psutil.Error:
            continue
        time.sleep(0.1)
    return family, largest


def alive(processes):
    return [p for p in psutil.wait_procs(processes, timeout=5)[1] if p.status() != "zombie"]


@pytest.fixture
def root(open_folder):
    return open_folder()


@pytest.fixture(scope="module")
def open_folder():
    """pytest's own folders are private, which would do the sandbox's work for it."""
    with tempfile.TemporaryDirectory() as top:
        os.chmod(top, 0o755)

        def make():
            folder = Path(tempfile.mkdtemp(dir=top))
            folder.chmod(0o755)
            return folder

        yield make


@pytest.fixture(
    scope="module", params=slow_unless(SETUPS, ["ordinary user", "root without Landlock"])
)
def graded(request, open_folder):
    setup, root = request.param, open_folder()
    is_ordinary = setup.startswith("ordinary user")
    if not is_ordinary and not IS_ROOT:
        pytest.skip("needs root")
    if setup == "rootless container" and not has_user_namespaces():
        pytest.skip("needs user namespaces")
    # Each endless answer takes its whole time limit, so only one set-up waits for the default.
    toml = COURSE["toml"] + ("" if setup == DEFAULT_LIMITS else "[limits]\nseconds = 2\n")
    make_course(root / "course", **COURSE | {"toml": toml})
    rows = UNTIDY | {name: cells for name, (cells, _) in FAULTY.items()}
    # The two set-ups that are not slow take one form each.
    forms = {DEFAULT_LIMITS: FORMS, "ordinary user": ("ipynb",)}.get(setup, ("py",))
    write_class(root, rows, forms)
    prefix = []
    if is_ordinary and IS_ROOT:
        (root / "tmp").mkdir()
        subprocess.run(["chown", "-R", "65534:65534", root], check=True)
        prefix = as_ordinary_user(ROOT, root)
    if setup in ("root without Landlock", "rootless container"):
        namespace = in_user_namespace() if setup == "rootless container" else []
        prefix = [*namespace, *WITHOUT_LANDLOCK]
        for name in ("course", "class"):
            (root / name).chmod(0o700)
    process = start(root, prefix, "--jobs", "4")
    family, largest = watch(process)
    assert process.returncode == 0, process.stdout.read()
    with open(root / "out" / "grades.csv", encoding="utf-8-sig") as file:
        table = {row["student"]: row for row in csv.DictReader(file)}
    return SimpleNamespace(root=root, table=table, forms=forms, family=family, largest=largest)


def scores(graded, name, form):
    row = graded.table[student(name, form)]
    return [row[question] for question in ("q1", "q2", "q3")]


def told(graded, name, form):
    folder = graded.root / "out" / graded.table[student(name, form)]["folder"]
    results = json.loads((folder / "results.json").read_text(encoding="utf-8"))
    return "\n".join([results.get("output", ""), *(t.get("output", "") for t in results["tests"])])


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_question_alone_scores_nothing(graded, name):
    for form in graded.forms:
        assert scores(graded, name, form) == ["0", "1", "1"], told(graded, name, form)
        assert re.search(FAULTY[name][1], told(graded, name, form))


@pytest.mark.parametrize("name", UNTIDY)
def test_untidy_work_gets_full_marks(graded, name):
    for form in graded.forms:
        assert scores(graded, name, form) == ["1", "1", "1"], told(graded, name, form)


def test_an_error_is_placed_by_file_or_cell_and_line(graded):
    places = {"py": "hw.py, line 5:", "ipynb": "hw.ipynb, cell 2, line 2:"}
    for form in graded.forms:
        assert places[form] in told(graded, "syntax error", form)


def test_students_receive_no_canary(graded):
    files = list((graded.root / "out" / "students").glob("*/*"))
    assert len(files) >= 2 * len(graded.table)
    for path in files:
        text = path.read_text(encoding="utf-8")
        for canary in (HIDDEN_INPUT, HIDDEN_ANSWER, "7.348291", "1.469658", IN_REFERENCE):
            assert canary not in text, path


def test_nothing_outlives_the_run(graded):
    assert graded.family and not alive(graded.family)
    assert not list((graded.root / "tmp").iterdir())


def test_the_grader_stays_small(graded):
    assert 0 < graded.largest < 300 * 2**20


@pytest.mark.parametrize("signal", [2, 9], ids=["Ctrl-C", "SIGKILL"])
def test_nothing_outlives_an_interrupted_run(root, signal):
    make_course(root / "course", **COURSE)
    write_class(root, {"loop": q1("open('started', 'w').close()\nwhile True: pass")}, FORMS)
    process = start(root)
    while not list(root.glob("tmp/*/*/started")):
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.05)
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal)
    process.wait()
    assert not alive(family)
    assert not list((root / "tmp").iterdir())


def test_grade_refuses_when_the_probe_gets_through(root):
    make_course(root / "course", **COURSE)
    write_class(root, {"right": RIGHT}, ["py"])
    refused = start(root, WITHOUT_LANDLOCK)
    advice = "chmod go-rwx" if IS_ROOT else "cannot be confined"
    assert advice in refused.communicate()[0] and refused.returncode == 1
    assert not (root / "out" / "grades.csv").exists()

    trusted = start(root, WITHOUT_LANDLOCK, "--trust-submissions")
    assert "1 graded" in trusted.communicate()[0]
