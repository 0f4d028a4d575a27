"""The machine's trouble is never the student's, and no submission can stall the grader."""

import json
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest
from courses import ROOT, grade, grading, make_course

from autograder.execution.host import watchdog

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it signals forked workers")

COURSE = {
    "toml": 'title = "T"\nlimits = {seconds = 0.5}\nquestions = {f.points = 1, g.points = 1}',
    "solution": """
        def f(root):
            # BEGIN SOLUTION
            return root(4.0)
            # END SOLUTION

        def g(x):
            # BEGIN SOLUTION
            return 2 * x
            # END SOLUTION
    """,
    "public": """
        import time

        def root(x):
            if x < 0:
                time.sleep(-x)
            if isinstance(x, int):
                return 3**x
            guess = 1.0
            while not abs(guess * guess - x) < 1e-9:
                try:
                    guess = (guess + x / guess) / 2
                except Exception:
                    pass
            return guess

        def test_f(match):
            match.f(root)

        def test_g(student):
            assert abs(root(student.g(2.0)) - 2) < 1e-6
    """,
}
G = "def g(x): return 2 * x\n"
# It is right, and lingers so that a test can find its process.
LINGERS = f"{G}import time\ndef f(root):\n    open('here', 'w').close()\n    time.sleep(0.3)\n"
LINGERS += "    return root(4.0)"


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with grading(make_course(tmp_path_factory.mktemp("course"), **COURSE)) as grader:
        yield grader


def lingering(root):
    """Wait for a worker that is in `f`, and give its process."""
    for _ in range(2000):
        # Unlike `glob`, `os.walk` passes over a folder that is removed under it.
        for folder in [folder for folder, _, files in os.walk(root) if "here" in files]:
            for child in psutil.Process().children(recursive=True):
                try:
                    if child.cwd() == folder:
                        os.remove(os.path.join(folder, "here"))
                        return child
                except (psutil.Error, OSError):
                    continue
        time.sleep(0.005)
    raise AssertionError("no worker got as far as f")


def graded_with_trouble(grader, cause, times):
    def interfere():
        for _ in range(times):
            cause(lingering(grader.launcher.root))

    thread = threading.Thread(target=interfere)
    thread.start()
    result = grade(grader, LINGERS)
    thread.join()
    return result


def kinds(result):
    return [outcome.failure and outcome.failure.kind for outcome in result.outcomes]


needs_root = pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="needs root")


@needs_root
@pytest.mark.parametrize(
    "cause",
    [
        psutil.Process.kill,
        psutil.Process.terminate,
        lambda worker: worker.send_signal(signal.SIGINT),
        lambda worker: worker.parent().kill(),
    ],
    ids=["SIGKILL", "SIGTERM", "SIGINT", "the zygote"],
)
def test_a_kill_from_outside_gives_a_retry(grader, cause):
    assert kinds(graded_with_trouble(grader, cause, times=1)) == [None, None]


@needs_root
def test_kill_after_kill_leaves_that_question_pending(grader):
    assert kinds(graded_with_trouble(grader, psutil.Process.kill, times=3)) == ["machine", None]


@needs_root
def test_a_worker_that_gets_no_time_is_not_late(grader, monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 1.5)
    assert kinds(graded_with_trouble(grader, psutil.Process.suspend, times=1)) == [None, None]


def test_code_that_closes_its_pipe_and_lives_on_is_to_blame(grader):
    source = f"{G}import os, time\ndef f(root): os.closerange(0, 100); time.sleep(9)"
    assert kinds(grade(grader, source)) == ["crashed", None]


@pytest.mark.parametrize("argument", ["float('nan')", "10**9", "-1000.0"])
def test_a_function_of_the_check_that_never_returns_times_out(grader, argument):
    assert kinds(grade(grader, f"{G}def f(root): return root({argument})")) == ["timeout", None]


def test_a_loop_that_sleeps_between_such_calls_times_out(grader):
    source = f"{G}import time\ndef f(root):\n    while True: root(1.0); time.sleep(0.02)"
    assert kinds(grade(grader, source)) == ["timeout", None]


def test_a_check_that_never_ends_with_an_answer_goes_to_a_person(grader, monkeypatch):
    monkeypatch.setattr("autograder.checks.runner.LEAST_CHECK_SECONDS", 0.5)
    source = "def f(root): return root(4.0)\ndef g(x): return float('nan')"
    assert kinds(grade(grader, source)) == [None, "undecided"]


def test_a_check_that_runs_out_of_memory_with_an_answer_goes_to_a_person(tmp_path):
    public = "import numpy as np\ndef test_f(student): assert len(np.zeros(student.f())) == 3"
    solution = "def f():\n    # BEGIN SOLUTION\n    return 3\n    # END SOLUTION"
    toml = 'title = "T"\n[questions]\nf = { points = 1 }'
    with grading(make_course(tmp_path, toml=toml, solution=solution, public=public)) as grader:
        assert kinds(grade(grader, "def f(): return 2**55")) == ["undecided"]
        assert kinds(grade(grader, "def f(): return [0] * 2**55")) == ["memory"]


def start_grading(root, source, prefix=(), before=""):
    make_course(root, **COURSE)
    (root / "class").mkdir()
    (root / "tmp").mkdir(exist_ok=True)
    (root / "class/s1.py").write_text(source)
    code = f"{before}\nfrom autograder.cli import main; main()"
    return subprocess.Popen(
        [*prefix, sys.executable, "-c", code, "grade", "hw", "class", "--out", "out"],
        cwd=root,
        env=os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(root / "tmp")},
        start_new_session=True,
    )


def results(root):
    return json.loads((root / "out/students/s1/results.json").read_text())


@needs_root
def test_a_pause_of_the_whole_run_costs_nothing(tmp_path):
    before = "from autograder.execution.host import watchdog; watchdog.PATIENCE = 1"
    source = LINGERS.replace("time.sleep(0.3)", "root(1.0); time.sleep(0.3); root(1.0)")
    process = start_grading(tmp_path, source, before=before)
    lingering(tmp_path / "tmp")
    os.killpg(process.pid, signal.SIGSTOP)
    time.sleep(1.5)
    os.killpg(process.pid, signal.SIGCONT)
    assert process.wait() == 0 and results(tmp_path)["score"] == 2


@needs_root
def test_a_nearly_full_disk_leaves_the_work_pending(tmp_path):
    mount = 'mount -t tmpfs -o size=2m none tmp && exec "$@"'
    source = f"{G}def f(root):\n    open('cache', 'wb').write(bytes(2**22))\n    return root(4.0)"
    process = start_grading(tmp_path, source, ["unshare", "--mount", "sh", "-c", mount, "sh"])
    assert process.wait() == 0 and results(tmp_path)["extra_data"]["pending"] == ["f"]


def test_a_setting_after_slow_scratch_code_still_runs(grader):
    scratch = "import sys\n" + "while True: pass\n" * 4 + "sys.setrecursionlimit(5000)\n"
    deep = "def down(n): return n and down(n - 1)\ndef f(root): return root(4.0) + down(3000)\n"
    assert kinds(grade(grader, scratch + deep + G)) == [None, None]


def test_scratch_code_is_timed_by_the_cpu_that_it_gets(grader):
    """With this much load on one core, each statement takes over a second by the clock."""
    work = "for _ in range(1):\n    end = time.process_time() + 0.3\n"
    work += "    while time.process_time() < end: pass\n"
    source = f"import time, builtins\n{work * 3}for _ in [0]: builtins.TWO = 2\n"
    source += "def f(root): return root(4.0)\ndef g(x): return builtins.__dict__['TWO'] * x"
    source = source.replace("builtins.TWO = 2", "setattr(builtins, 'TWO', 2)")
    zygote = grader.launcher._zygote.pid
    cores = os.sched_getaffinity(zygote)
    busy = "import time\nend = time.time() + 30\nwhile time.time() < end: pass"
    load = [subprocess.Popen([sys.executable, "-c", busy], start_new_session=True) for _ in "123"]
    try:
        for pid in (zygote, *(process.pid for process in load)):
            os.sched_setaffinity(pid, {min(cores)})
        assert kinds(grade(grader, source)) == [None, None]
    finally:
        os.sched_setaffinity(zygote, cores)
        for process in load:
            process.kill()
            process.wait()
