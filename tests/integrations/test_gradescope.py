"""The bundle, built by `release` and run as Gradescope runs it."""

import io
import json
import shutil
import subprocess
import zipfile
from datetime import datetime
from functools import partial

import pytest
from courses import autograder, make_course
from gradescope_container import can_isolate, find_python_310, memory_cap, run_in_gvisor, run_inside
from kinds_course import ADVICE, make_kinds_course, write_files
from kinds_course import RIGHT as RIGHT_FILES

from autograder.checks.recording import Recording
from autograder.course.policy import Policy
from autograder.errors import CourseError, UserError
from autograder.integrations.gradescope.bundle import bundle, settings_needed
from autograder.integrations.gradescope.metadata import read_metadata
from autograder.integrations.gradescope.staging import repeated, unfinished

COURSE = {
    "toml": """
        title = "Squares"
        [questions]
        double = { points = 4 }
        square = { points = 6 }
        essay = { points = 5, manual = true }
        [policy]
        due = 2026-03-01 23:59:59
        timezone = "America/Los_Angeles"
        percent_per_day = 10
        max_submissions = 3
    """,
    "solution": """
        def double(x):
            # BEGIN SOLUTION
            return 2 * x
            # END SOLUTION

        def square(x):
            # BEGIN SOLUTION
            return double(x) * x / 2
            # END SOLUTION
    """,
    "public": '''
        def test_double(match):
            """Three."""
            match.double(3)

        def test_square(match):
            """Three."""
            match.square(3)
    ''',
    "hidden": '''
        from autograder import load_dataset

        def test_double_large(match):
            """A number from a file that students lack."""
            match.double(load_dataset("private")["x"][0])

        def test_square_negative(match):
            """A negative number."""
            match.square(-7781)
    ''',
    "mistakes": '''
        from autograder import mistake

        @mistake("square")
        def keeps_sign(x):
            """A square is never negative."""
            return x * abs(x)
    ''',
}
DOUBLE = "def double(x):\n    return x + x\n"
RIGHT = DOUBLE + "def square(x):\n    return x**2\n"
ANSWERS = {
    "right": RIGHT,
    "hidden-wrong": RIGHT.replace("x**2", "x * abs(x)"),
    "carried": "def double(x):\n    return x\ndef square(x):\n    return double(x) * x / 2\n",
    "greedy": DOUBLE
    + """
def square(x):
    kept = []
    try:
        for _ in range(100):
            kept.append(bytearray(b"x") * 20_000_000)
    finally:
        import time; time.sleep(0.2)
    return x * x
""",
}
# Right only if every attempt is refused, and otherwise says which was not.
PEEKING = """
import os

def works(action, path):
    try:
        action(path)
    except OSError:
        return False
    return True

def double(x):
    source = "/autograder/source/"
    private = [source + "answers.bin", source + "course/solutions/hw/hw.py",
               source + "course/solutions/hw/test_hidden.py", "/autograder/submission/hw.py",
               "/autograder/submission_metadata.json", "/autograder/results/results.json",
               "/proc/1/environ", f"/proc/{os.getppid()}/environ"]
    shared = ["/tmp", "/var/tmp", "/dev/shm", "/var/spool/open", "/autograder/results", ".."]
    open("own", "w").close()
    found = [path for path in private if works(open, path)]
    found += [path for path in shared if works(os.mkdir, path + "/note")]
    return found or 2 * x

def square(x):
    return x * x
"""
DUE = "2026-03-01T23:59:00.000000-08:00"


def metadata(created="2026-03-01T23:59:30.123456-08:00", own_due=None, previous=()):
    own = {"assignment": {"due_date": own_due, "late_due_date": None}} if own_due else {}
    return {
        "id": 90001,
        "created_at": created,
        "assignment": {"due_date": DUE, "late_due_date": None, "total_points": "15.0"},
        "users": [{"name": "Given Family", "email": "s1@example.edu", **own}],
        "previous_submissions": list(previous),
    }


def earlier(day, score="7.0", **fields):
    return {"submission_time": f"2026-02-{day:02}T10:00:00.000000-08:00", "score": score, **fields}


def visible(results):
    """What Gradescope shows before grades are published."""
    tests = [test for test in results["tests"] if test.get("visibility", "visible") == "visible"]
    total = results["score"] if tests == results["tests"] else None
    return {"output": results["output"], "tests": tests, "total": total}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    make_course(root, **COURSE)
    for name in ("private", "unused"):
        (root / "datasets" / name).mkdir(parents=True)
        (root / "datasets" / name / "data.csv").write_text("x\n5519\n")
    done = autograder("release", "--out", "out", "--gradescope", cwd=root, check=0)
    assert "set the autograder's points to 10." in done.stdout
    return root


@pytest.fixture(scope="module")
def hand_in(course, tmp_path_factory):
    """Builds the image once, and gives a function that grades in a fresh container."""
    python = find_python_310()
    if not (python and can_isolate()):
        pytest.skip("needs Python 3.10, and root with mount namespaces")
    image = tmp_path_factory.mktemp("image") / "autograder"
    shutil.unpack_archive(course / "out/staff/hw-gradescope.zip", image / "source")
    output, _ = run_inside(image, python, "bash", "source/setup.sh")
    assert "The reference passes all 4 checks." in output

    def hand_in(source, about=None, file="hw.py", edit=lambda home: None, run=run_inside):
        home = tmp_path_factory.mktemp("run") / "autograder"
        shutil.copytree(image / "source", home / "source")
        for folder in ("submission", "results", "venv"):
            (home / folder).mkdir()
        (home / "submission" / file).write_text(source)
        (home / "submission_metadata.json").write_text(json.dumps(about or metadata()))
        shutil.copy(home / "source/run_autograder", home)
        edit(home)
        # As open as any image could leave them.
        subprocess.run(["chmod", "-R", "a+rwx", home], check=True)
        hand_in.output, hand_in.peak = run(home, python, "./run_autograder", venv=image / "venv")
        return json.loads((home / "results/results.json").read_text())

    hand_in.python, hand_in.venv = python, image / "venv"
    return hand_in


def change(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_bundle_holds_what_grading_needs(course):
    with zipfile.ZipFile(course / "out/staff/hw-gradescope.zip") as bundle:
        names = bundle.namelist()
        assert bundle.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert b"autograder" not in bundle.read("requirements.txt")
    assert {"setup.sh", "course/datasets/private/data.csv"} <= set(names)
    assert not [name for name in names if "unused" in name or "starter" in name]
    assert (course / "out/staff").stat().st_mode & 0o077 == 0


def test_scores_equal_those_of_grade(course, hand_in, tmp_path):
    for name, source in ANSWERS.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "hw.py").write_text(source)
    autograder("grade", "hw", tmp_path / "class", "--out", tmp_path / "out", cwd=course, check=0)
    results = {}
    for name, source in ANSWERS.items():
        results[name] = hand_in(source)
        local = json.loads((tmp_path / "out/students" / name / "results.json").read_text())
        later = [test for test in results[name]["tests"] if test["visibility"] == "after_published"]
        assert results[name]["score"] == local["score"]
        assert [(t["name"], t["score"]) for t in later if "score" in t] == [
            (t["name"], t["score"]) for t in local["tests"] if t["name"] != "essay"
        ]
        assert "7781" not in str(results[name]) and "5519" not in str(results[name])
    assert [result["score"] for result in results.values()] == [10, 7, 6, 4]
    assert "memory limit" in str(visible(results["greedy"]))
    assert hand_in.peak < 768

    # Before publication, failing a hidden check looks exactly like passing it.
    assert visible(results["hidden-wrong"]) == visible(results["right"])
    assert visible(results["right"])["total"] is None
    assert "A square is never negative." in str(results["hidden-wrong"])


def test_a_student_is_told_why_an_answer_did_not_count(hand_in):
    first_line = next(line for line in RIGHT.split("\n") if line.startswith("def "))
    results = hand_in(f"{RIGHT}\n{first_line}\n    raise NotImplementedError\n")
    assert "replaces your answer" in results["output"]


def test_student_code_reads_no_secret_and_writes_nowhere_shared(hand_in):
    results = hand_in(PEEKING)
    assert results["score"] == 10, visible(results)


def test_student_code_can_still_write_to_the_null_device(hand_in):
    assert (
        hand_in("import os\n" + RIGHT.replace("return", "open(os.devnull, 'w'); return"))["score"]
        == hand_in(RIGHT)["score"]
    )


def test_late_work_loses_points_without_showing_how_many(hand_in):
    about = metadata("2026-03-04T09:00:00.000000-08:00", own_due="2026-03-02T23:59:00-08:00")
    results = hand_in(ANSWERS["hidden-wrong"], about)
    assert results["score"] == 5.6
    assert "Handed in 2 days late." in results["output"]
    assert "1.4" not in str(visible(results)) and "cost 1.4 points" in str(results)


def test_submission_limit(hand_in):
    history = [earlier(1), earlier(2, None, autograder_error=True), earlier(3)]
    nothing = hand_in("text", metadata(previous=history), file="essay.pdf")
    assert nothing["score"] == 0 and "no Python file" in nothing["output"]
    history.append(earlier(4, "0.0", results=nothing))
    last = hand_in(ANSWERS["hidden-wrong"], metadata(previous=history))
    assert last["score"] == 7 and "used 3 of 3 submissions" in last["output"]
    over = hand_in(RIGHT, metadata(previous=[*history, earlier(5, results=last)]))
    assert (over["score"], over["tests"]) == (7, last["tests"])
    assert "this one was not graded" in over["output"]
    assert repeated(over, 7, 3) == over


def test_past_the_limit_with_no_results_to_repeat():
    assert repeated(None, 7.0, 3)["score"] == 7
    assert visible(repeated(None, 7.0, 3))["total"] is None
    assert "not your mark" in repeated(None, None, 3)["output"]


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        ("run_autograder", "KILL 570", "KILL 2", "time or memory ran out"),
        ("run_autograder", "venv/bin", "lost/bin", "did not finish"),
        ("submission_metadata.json", "created_at", "made", "created_at"),
    ],
)
def test_results_exist_whatever_happens(hand_in, file, old, new, told):
    slow = DOUBLE + "def square(x):\n    import time; time.sleep(8)\n"
    results = hand_in(slow, edit=lambda home: change(home / file, old, new))
    assert results["score"] == 0 and "not your mark" in results["output"]
    assert told in hand_in.output


def test_a_faulty_check_is_told_to_staff(hand_in):
    def edit(home):
        change(home / "source/course/solutions/hw/test_hidden.py", "match.square(-7781)", "1 / 0")

    results = hand_in(RIGHT, edit=edit)
    assert results["extra_data"]["status"] == "pending" and "Still pending: square" in str(results)
    assert "FAULT IN THE COURSE. hidden::test_square_negative" in hand_in.output


@pytest.mark.parametrize("checks", ["checks is None", "checks is not None"], ids=["all", "public"])
def test_machine_trouble_is_not_the_mark_and_is_not_counted(hand_in, checks):
    def edit(home):
        # One pass ends with the outcomes that a grader gives when its worker is killed.
        trouble = f"""
from autograder.checks.grader import Grader
from autograder.grading.engine import machine_trouble
from autograder.integrations.gradescope.container import main

def grade(self, program, checks=None, grade=Grader.grade):
    if {checks}:
        return machine_trouble(self.assignment.config, "It was killed.").result
    return grade(self, program, checks)

Grader.grade = grade
main()
"""
        (home / "trouble.py").write_text(trouble)
        module = "-m autograder.integrations.gradescope.container"
        change(home / "run_autograder", module, "trouble.py")

    results = hand_in(RIGHT, metadata(previous=[earlier(1), earlier(2)]), edit=edit)
    assert "not your mark" in visible(results)["output"]
    assert (results["extra_data"]["status"], results["extra_data"]["used"]) == ("pending", 2)
    assert "THE MACHINE HAD TROUBLE" in hand_in.output and "COURSE" not in hand_in.output
    again = hand_in(RIGHT, metadata(previous=[earlier(1), earlier(2), earlier(3, results=results)]))
    assert again["score"] == 10 and "used 3 of 3" in again["output"]


def test_it_refuses_to_run_from_anywhere_else(hand_in):
    def edit(home):
        elsewhere = "-m autograder.integrations.gradescope.container; stat -c 'mode %a' /tmp"
        libraries = "source:venv/lib/python3.10/site-packages"
        start = "#!/bin/sh\necho {} >results/results.json\n"
        (home / "run_autograder").write_text(f"{start}PYTHONPATH={libraries} python3 {elsewhere}")

    hand_in(RIGHT, edit=edit)
    assert "runs only as root from /autograder/venv" in hand_in.output
    assert "mode 1777" in hand_in.output


# It holds nearly all that the limits allow, in memory and on the disk.
HEAVY = f"""{DOUBLE}
def square(x):
    kept = bytearray(b"x") * (480 * 2**20)
    with open("large", "wb") as file:
        file.write(memoryview(kept)[: 60 * 2**20])
    return x * x
"""


@pytest.mark.slow
def test_the_default_limits_fit_under_a_cap_of_768_mb(hand_in):
    with memory_cap(768) as prefix:
        capped = partial(run_inside, prefix=prefix)
        assert hand_in(HEAVY, run=capped)["score"] == 10
        greedy = hand_in(ANSWERS["greedy"], run=capped)
        assert greedy["score"] == 4 and "memory limit" in str(visible(greedy))
        # A wrong helper starts the reference's process beside the student's.
        carried = HEAVY.replace("x + x", "x").replace("x * x", "double(x) * x / 2")
        assert hand_in(carried, run=capped)["score"] == 6


@pytest.mark.slow
def test_a_cap_that_is_too_low_gives_no_mark(hand_in):
    with memory_cap(300) as prefix:
        results = hand_in(HEAVY, run=partial(run_inside, prefix=prefix))
    assert "not your mark" in results["output"]
    assert (results["extra_data"]["status"], results["extra_data"]["used"]) == ("pending", 0)


needs_gvisor = pytest.mark.skipif(not shutil.which("runsc"), reason="needs gVisor's runsc")


@pytest.mark.slow
@needs_gvisor
@pytest.mark.parametrize(
    ("source", "score", "told"),
    [
        (RIGHT, 10, ""),
        (PEEKING, 10, ""),
        (ANSWERS["carried"], 6, ""),
        (ANSWERS["greedy"], 4, "memory limit"),
        (DOUBLE + "def square(x):\n    while True: pass\n", 4, "time limit"),
        (DOUBLE + "def square(x):\n    import time; time.sleep(999)\n", 4, "time limit"),
        (DOUBLE + "def square(x):\n    import os; os._exit(3)\n", 4, "exited (3)"),
    ],
    ids=["right", "peeking", "carried", "greedy", "looping", "sleeping", "exiting"],
)
def test_scores_are_the_same_under_gvisor(hand_in, source, score, told):
    results = hand_in(source, run=run_in_gvisor)
    assert (results["score"], results["extra_data"]["status"]) == (score, "graded"), hand_in.output
    assert told in str(visible(results))


@pytest.mark.slow
@needs_gvisor
def test_the_image_can_be_built_under_gvisor(hand_in):
    def edit(home):
        change(home / "run_autograder", "gradescope.container", "gradescope.container rehearse")

    hand_in(RIGHT, edit=edit, run=run_in_gvisor)
    assert "The reference passes all 4 checks." in hand_in.output


@pytest.mark.slow
@needs_gvisor
def test_an_open_proc_is_found_and_its_remedy_is_given(hand_in):
    def edit(home):
        module = "autograder.integrations.gradescope.container"
        code = f"import {module} as c; c._close_environments = lambda: None; c.main()"
        change(home / "run_autograder", f"-m {module}", f"-c '{code}'")

    assert "not your mark" in hand_in(RIGHT, edit=edit, run=run_in_gvisor)["output"]
    assert "chmod go-rwx /proc" in hand_in.output


def read(tmp_path, about):
    (tmp_path / "metadata.json").write_text(json.dumps(about))
    return read_metadata(tmp_path / "metadata.json")


@pytest.mark.parametrize(
    ("created", "own_due", "days"),
    [
        ("2026-03-02T07:59:59Z", None, 0),
        ("2026-03-02T00:00:01-08:00", None, 1),
        ("2026-03-01T23:00:00-08:00", "2026-02-20T23:59:00-08:00", 0),
        # The clocks change on the 8th.
        ("2026-03-09T23:59:30-07:00", "2026-03-09T23:59:00-07:00", 0),
        ("2026-03-10T00:00:30-07:00", "2026-03-10T06:59:00Z", 1),
    ],
)
def test_extensions(tmp_path, created, own_due, days):
    policy = Policy(datetime(2026, 3, 1, 23, 59, 59), "America/Los_Angeles")
    about = metadata(created, own_due)
    about["users"].insert(0, {"name": "Other Member", "assignment": None})
    found = read(tmp_path, about)
    assert policy.days_late(found.created_at, found.extension_days(policy)) == days


def test_later_submissions_do_not_count_against_an_earlier_one(tmp_path):
    about = metadata("2026-02-02T12:00:00-08:00", previous=map(earlier, (3, 1, 2)))
    assert read(tmp_path, about | {"users": []}).used == 2
    with pytest.raises(UserError, match="created_at"):
        read(tmp_path, about | {"created_at": "yesterday"})


def tallied(*days):
    """Results whose tally has the submissions of those days."""
    counted = [earlier(day)["submission_time"] for day in days]
    return {"extra_data": {"used": len(days), "counted": counted}}


@pytest.mark.parametrize(
    ("history", "used"),
    [
        ([earlier(1, "0.0"), earlier(2), earlier(3, "0.0", results=tallied(2, 3))], 2),
        ([earlier(1, "0.0"), earlier(2), earlier(3, "0.0", autograder_error=True)], 1),
        ([earlier(1, "0.0"), earlier(2), earlier(3, "0.0", results=unfinished())], 1),
        ([earlier(1), earlier(2, "0.0"), earlier(3), earlier(20, results=tallied(2, 10, 20))], 1),
        ([earlier(1), earlier(2), earlier(3, results={"extra_data": {"used": 2}})], 2),
    ],
    ids=["tallied", "after an error", "after no Python", "graded again", "only a number"],
)
def test_free_attempts_stay_free_with_only_the_latest_results(tmp_path, history, used):
    assert read(tmp_path, metadata(earlier(10)["submission_time"], previous=history)).used == used


def test_a_run_that_never_started_does_not_replace_the_standing_score(tmp_path):
    history = [earlier(1), earlier(2), earlier(3, "9.0"), earlier(4, "0.0", results=unfinished())]
    assert read(tmp_path, metadata(previous=history)).standing.score == 9


def with_limits(folder, limits):
    return make_course(folder, **COURSE | {"toml": f"{COURSE['toml']}\n[limits]\n{limits}"})


@pytest.mark.parametrize(
    ("seconds", "settings"),
    [
        (570, "10 and the timeout to at least 40 minutes"),
        (900, "at least 1 CPU and the timeout to at least 32 minutes"),
        (1140, "at least 1 CPU and the timeout to at least 40 minutes"),
    ],
)
def test_the_timeout_is_one_that_gradescope_has(tmp_path, seconds, settings):
    assert settings_needed(with_limits(tmp_path, f"total_seconds = {seconds}")).endswith(settings)


@pytest.mark.parametrize(("key", "most"), [("total_seconds", 1140), ("memory_mb", 5888)])
def test_limits_that_gradescope_cannot_give_are_refused(tmp_path, key, most):
    with pytest.raises(CourseError, match=f"`{key}` can be at most {most}"):
        bundle(with_limits(tmp_path, f"{key} = {most + 1}"), Recording("hw", stub=""))


def test_the_bundle_asks_for_what_the_assignment_needs(tmp_path):
    limits = "[limits]\ntotal_seconds = 300\nmemory_mb = 1000\n"
    toml = f'title = "T"\nimports = ["matplotlib.pyplot"]\n[questions.double]\npoints = 1\n{limits}'
    assignment = make_course(tmp_path, **COURSE | {"toml": toml})
    assert "at least 22 minutes and the memory to at least 1256 MB" in settings_needed(assignment)
    (assignment.folder / "click.py").touch()
    (assignment.folder / "experiment.py").write_text("import jinja2")
    assignment.staff_file("test_hidden.py").write_text("import os, yaml, click")
    archive = io.BytesIO(bundle(assignment, Recording("hw", stub="")))
    requirements = zipfile.ZipFile(archive).read("requirements.txt").decode().splitlines()
    assert requirements[-3:] == ["tzdata", "PyYAML", "matplotlib"]
    assert [line for line in requirements if line.startswith("landlockpy") and "<" in line]


@pytest.fixture(scope="module")
def hand_in_files(hand_in, tmp_path_factory):
    """Like `hand_in`, for an assignment of `kinds_course`. It borrows the first image's venv."""
    course = make_kinds_course(tmp_path_factory.mktemp("kinds"))
    autograder("release", "--out", "out", "--gradescope", cwd=course, check=0)

    def hand_in_files(name, files, rehearse=False):
        def edit(home):
            shutil.rmtree(home / "source")
            shutil.unpack_archive(course / f"out/staff/{name}-gradescope.zip", home / "source")
            (home / "submission/hw.py").unlink()
            write_files(home / "submission", files)
            if rehearse:
                module = "autograder.integrations.gradescope.container"
                command = ["venv/bin/python", "-I", "-m", module, "rehearse"]
                output, _ = run_inside(home, hand_in.python, *command, venv=hand_in.venv)
                assert "The reference passes all" in output

        return hand_in("", edit=edit)

    return hand_in_files


@pytest.mark.parametrize("name", RIGHT_FILES)
def test_a_reference_may_be_a_package_or_a_notebook(hand_in_files, name):
    assert hand_in_files(name, RIGHT_FILES[name], rehearse=True)["score"] == 3


def test_the_preview_of_a_choice_is_the_same_whether_it_is_right_or_wrong(hand_in_files):
    def choosing(letter):
        source = RIGHT_FILES["book"]["book.py"].replace('"c"', repr(letter))
        return hand_in_files("book", {"book.py": source})

    right, wrong, malformed = choosing("c"), choosing("a"), choosing("z")
    assert (right["score"], wrong["score"]) == (3, 2)
    assert visible(right) == visible(wrong)
    assert ADVICE in json.dumps(wrong) and ADVICE not in json.dumps(visible(wrong))
    answered = visible(right)["tests"][1]
    assert "status" not in answered and answered["output"].startswith("Answered, in the right form")
    assert visible(malformed)["tests"][1]["status"] == "failed"
    assert right["leaderboard"] == [{"name": "error", "value": 0, "order": "asc"}]
