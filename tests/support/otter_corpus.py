"""Otter assignments and submissions to them, each with the total that it should get."""

import json
import subprocess
import sys
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import notebooks
from notebooks import code, markdown, raw

from autograder.files.archives import zip_bytes
from autograder.gradebook.scoring import SubmissionResult, compute_grade
from autograder.integrations.otter.run.engine import OtterEngine


def text(source):
    return dedent(source).lstrip("\n")


def notebook(*cells, **otter):
    """Return a notebook's file. The keywords are otter's part of its metadata."""
    metadata = {"otter": otter} if otter else {}
    return notebooks.notebook(*cells, **metadata).encode()


def ok_spec(name, *cases, **settings):
    """A case is a doctest, which is then public, or a dict."""
    cases = [{"code": case, "hidden": False} if isinstance(case, str) else case for case in cases]
    return {"name": name, "suites": [{"type": "doctest", "cases": cases}], **settings}


def ok(name, *cases, **settings):
    return f"OK_FORMAT = True\ntest = {ok_spec(name, *cases, **settings)!r}\n"


def write(folder, files):
    for name, data in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
    return Path(folder)


def zipped(files):
    return zip_bytes({n: d.encode() if isinstance(d, str) else d for n, d in files.items()})


def otter(*arguments, cwd):
    command = [sys.executable, "-m", "otter", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def otter_run(autograder, submission, out):
    """The total, and each question's score."""
    otter("run", submission, "-a", autograder, "-o", out, cwd=out)
    results = json.loads(Path(out, "results.json").read_text())
    scores = {test["name"]: test["score"] for test in results["tests"] if "score" in test}
    return results.get("score", sum(scores.values())), scores


def open_engine(archive, settings=""):
    """Open a zip as `grade` does, with `settings` as the text of the --settings file."""
    settings_file = write(archive.parent, {"settings.toml": settings}) / "settings.toml"
    return OtterEngine.open(archive, settings_file, False, print)


def marks(engine, result):
    """Return each question's score, or None where it is pending."""
    grade = compute_grade(SubmissionResult(result), engine.config)
    return {name: mark.score for name, mark in grade.marks.items()}


class Work(NamedTuple):
    """A submission, and its right total."""

    total: float
    data: bytes
    file: str = "hw.ipynb"
    # The points that `otter run` withholds only because of how numpy 2 prints, by question.
    lost_to_numpy: tuple[tuple[str, float], ...] = ()


# Both formats of test, every way to set points, and support files. 13 points.

SECRET = "73519"
BASICS_FILES = {
    "tests/q1.py": ok(
        "q1",
        {"code": ">>> square(3)\n9", "hidden": False, "failure_message": "Multiply x by itself."},
        {"code": f">>> square(-{SECRET}) > 0\nTrue", "name": SECRET, "failure_message": SECRET},
        points=2,
    ),
    "tests/q2.py": text(f"""
        from otter.test_files import test_case
        import helpers

        OK_FORMAT = False
        name = "q2"

        @test_case(points=1)
        def test_total(total):
            assert total == helpers.double(3), f"total is {{total}}"

        @test_case(points=3, hidden=True)
        def test_mean(env):
            assert env["mean"]([{SECRET}, {SECRET}]) == {SECRET}
        """),
    "tests/q3.py": ok(
        "q3", ">>> x\n5", ">>> isinstance(x, int)\nTrue", points=[1, 2], all_or_nothing=True
    ),
    "tests/last.py": ok("Question 4", ">>> y = x\n>>> word\n'otter'", ">>> 'y' in dir()\nFalse")
    + "test['points'] = 4",
    "files/helpers/__init__.py": "def double(x):\n    return 2 * x\n",
    "files/data/numbers.txt": "1 2 3\n",
}
START = "import otter\ngrader = otter.Notebook()"
SQUARE = "def square(x):\n    return x * x"
TOTAL = "total = sum(map(int, open('data/numbers.txt').read().split()))"
MEAN = "def mean(values):\n    return sum(values) / len(values)"
WORD = "word = 'otter'"


def check(name):
    return f"grader.check({name!r})"


def basics(square=SQUARE, total=TOTAL, mean=MEAN, x="x = 5", word=WORD, first=(), last=()):
    cells = [START, *first, square, check("q1"), total, mean, check("q2"), x, check("q3"), word]
    return notebook(markdown("# Homework"), *cells, *last)


SCRIPT = "\n".join([SQUARE, TOTAL, MEAN, "x = 5", WORD])
MAGICS = basics(
    first=[
        "%matplotlib inline\n%load_ext autoreload\n%autoreload 2\n%env A=1",
        "%%bash\necho hi",
        "2 + 3",
        "five = _",
    ],
    square=f"%%time\n{SQUARE}",
    total=f"!echo hello\nlisting = !ls\n%cd data\n%cd ..\n%time {TOTAL}",
    mean=f"%%capture\n{MEAN}\nprint(1)",
    x="len?\nhelp(len)\n%timeit -n1 -r1 1\nx = five",
    word="%%writefile mine.py\nword = 'otter'",
    last=["from mine import word", check("q3")],
)
# What works in a kernel, and does not by itself in a bare shell or a confined process.
HABITS = {
    "sqlite": text("""
        import pathlib, sqlite3
        with sqlite3.connect("a 100%?.db") as db:
            db.execute("create table t as select 1")
        sqlite3.connect(pathlib.Path("a 100%?.db").resolve()).execute("select * from t")
        sqlite3.dbapi2.connect("file:a 100%25%3F.db?mode=ro", uri=True).execute("select * from t")
        sqlite3.connect(":memory:").execute("attach 'a 100%?.db' as a").execute("select * from t")
        assert not pathlib.Path(":memory:").exists()
        """),
    "copy": "import shutil\nshutil.copy('data/numbers.txt', 'a')\nshutil.copytree('data', 'b')",
    "columns": "import pandas as pd\nassert '...' not in repr(pd.DataFrame([[10**9] * 20]))",
    "magics": "%autosave 60\n%store -r",
    "user": "import getpass\ngetpass.getuser()",
    "sys": "sys.version",
}
BASICS = {
    "right": Work(13, basics(last=["grader.check_all()", "grader.export(run_tests=True)"])),
    "blank": Work(2, basics("def square(x):\n    ...", "total = ...", "", "x = ...", "")),
    "hidden_wrong": Work(9, basics("square = lambda x: x * 3", mean="mean = sum")),
    "all_or_nothing": Work(10, basics(x="x = 6")),
    "magics": Work(13, MAGICS),
    "failing_cells": Work(
        7,
        basics(
            square=f"{SQUARE}\n1 / 0",
            total=f"import no_such_module\n{TOTAL}",
            x="x = 5\ndef broken(:",
            word=f"raise SystemExit\n{WORD}",
            last=["input()", "%no_such_magic", "x = 5", check("no_such_test")],
        ),
    ),
    "rebound": Work(11, basics(last=["square = total = None\nx = 'five'\nword = 'seal'"])),
    "checked_again": Work(
        12, basics(x="x = 0", last=["x = 5\ntotal = 0", check("q3"), check("q2")])
    ),
    "checked_too_soon": Work(10, basics(x="", last=["x = 5"])),
    "no_checks": Work(13, notebook(SCRIPT)),
    "check_in_function": Work(
        13, notebook(START, SCRIPT, "def f():\n    x = 0\n    grader.check('q3')\nf()\nx = 1")
    ),
    "cell_metadata": Work(
        13,
        notebook(
            code(SCRIPT, otter={"tests": ["q3"]}),
            code("square = None", tags=["otter_ignore"]),
            code("mean = None", otter={"ignore": True}),
            code("word = None", tags=["skip-execution"]),
            raw("total = None"),
            "x = 0",
        ),
    ),
    "indented": Work(13, basics(x="  x = 5", word=">>> word = 'otter'")),
    "writes_files": Work(13, basics(first=["open('data/numbers.txt', 'w').write('6')"])),
    "habits": Work(13, basics(x="\n".join([*HABITS.values(), "x = 5"]))),
    "pickles": Work(
        13, basics(x="import pickle\nclass A: x = 5\nx = pickle.loads(pickle.dumps(A())).x")
    ),
    "script": Work(13, SCRIPT.encode(), "hw.py"),
    "script_fails": Work(5, SCRIPT.replace(MEAN, "1 / 0").encode(), "hw.py"),
    "script_syntax": Work(2, f"{SCRIPT}\ndef broken(:".encode(), "hw.py"),
    "own_tests": Work(
        10,
        zipped(
            {
                "hw.ipynb": notebook(
                    "import otter\ngrader = otter.Notebook('hw.ipynb')\nfrom mine import *",
                    check("q3"),
                    OK_FORMAT=True,
                    tests={"q3": ok_spec("q3", ">>> 1\n1", points=100)},
                ),
                "mine.py": SCRIPT.replace("x = 5", "x = 6"),
                "tests/q3.py": ok("q3", ">>> 1\n1", points=100),
                "__zip_filename__": "hw_2026.zip",
            }
        ),
        "hw_2026.zip",
    ),
}


def by_hand(files, **config):
    def build(folder):
        contents = zipped({**files, "otter_config.json": json.dumps(config)})
        return write(folder, {"autograder.zip": contents}) / "autograder.zip"

    return build


# Seeds, and the settings that change the total.

DRAWS = {
    "tests/q1.py": ok("q1", ">>> round(a, 4)\n0.3745"),
    "tests/q2.py": ok("q2", ">>> round(b, 4)\n0.6394"),
    "tests/q3.py": ok("q3", ">>> round(float(np.random.rand()), 4)\n0.3745"),
}
DRAW = [f"{START}\nimport numpy as np, random", "a = np.random.rand()", "b = random.random()"]
SEEDED = {
    "right": Work(100, notebook(*DRAW, check("q3"))),
    "one_cell": Work(200 / 3, notebook("\n".join(DRAW))),
    "cell_magic": Work(200 / 3, notebook(*DRAW[:2], f"%%time\n{DRAW[1]}", DRAW[2])),
    "indented": Work(100 / 3, notebook(*DRAW[:2], f"  {DRAW[2]}")),
}
BY_VARIABLE = {
    "right": Work(1, notebook("seed = 1\nimport random", "b = random.Random(seed).random()")),
    "same_cell": Work(0, notebook("import random\nseed = 1\nb = random.Random(seed).random()")),
}
THRESHOLD = {
    "above": Work(5, BASICS["rebound"].data),
    "exactly": Work(5, BASICS["all_or_nothing"].data),
    "below": Work(0, BASICS["hidden_wrong"].data),
}


# Written by `otter assign`: pandas, a data file, and tests in the notebook's metadata.

READ = "import pandas as pd\nimport matplotlib.pyplot as plt\ncities = pd.read_csv('cities.csv')"
LARGEST = "largest = cities.sort_values('people').city.iloc[-1]"
SHARE = "def share(frame):\n    return frame.people / frame.people.sum()"


def question(options, solution, *tests):
    """Return the cells of one question in a master notebook."""
    cells = [raw(f"# BEGIN QUESTION\n{options}"), markdown("A prompt.")]
    cells += [raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")]
    if tests:
        cells += [raw("# BEGIN TESTS"), *tests, raw("# END TESTS")]
    return [*cells, raw("# END QUESTION")]


def doctest_cell(source, output):
    """Return a master notebook's test cell, with the output that otter will expect."""
    result = {"output_type": "execute_result", "data": {"text/plain": output}}
    return code(source, outputs=[result | {"metadata": {}, "execution_count": 1}])


def assigned(ok_format):
    def test(names, claim, hidden=False):
        heading = "# HIDDEN\n" if hidden else ""
        if ok_format:
            return doctest_cell(f"{heading}bool({claim})", "True")
        call = f"test_{hidden}({names})"
        return code(f"{heading}def {call}:\n    assert {claim}\n\n{call}")

    def build(folder):
        config = f"""
            # ASSIGNMENT CONFIG
            name: cities
            files: [cities.csv]
            requirements: [pandas]
            run_tests: false
            generate: {{seed: 42, show_hidden: true}}
            tests: {{ok_format: {ok_format}}}
            """
        master = notebook(
            raw(text(config)),
            READ,
            *question(
                "name: q1\npoints: 2",
                f"{LARGEST} # SOLUTION",
                test("largest", "isinstance(largest, str)"),
                test("largest", "largest == 'C'", hidden=True),
            ),
            *question(
                "name: q2\npoints: 3",
                f"{SHARE} # SOLUTION",
                test("share, cities", "len(share(cities)) == 3"),
                test("share, cities", "share(cities).max() == 0.5", hidden=True),
            ),
        )
        write(folder, {"hw.ipynb": master, "cities.csv": "city,people\nA,1\nC,3\nB,2\n"})
        otter("assign", "hw.ipynb", "dist", cwd=folder)
        return next(Path(folder).glob("dist/autograder/*.zip"))

    return build


def cities(largest=LARGEST, share=SHARE):
    start = "import otter\ngrader = otter.Notebook('hw.ipynb')"
    cells = [start, READ, largest, check("q1"), "cities.plot.bar()\ncities", share, check("q2")]
    return notebook(*cells, "largest = None", assignment_name="cities")


CITIES = {
    "right": Work(5, cities()),
    "wrong": Work(2.5, cities("largest = 'A'", "def share(frame):\n    return frame.people")),
    "exported": Work(5, zipped({"hw.ipynb": cities(), ".OTTER_LOG": "junk"}), "hw_2026.zip"),
}


# Written by `otter generate`: libraries that courses use, some of which touch the machine.


def generated(folder):
    tests = {
        "tests/table.py": ok(
            "table", ">>> t.where('n', are.above(1))\nn\n2\n3", ">>> t.column(0).sum() == 6\nTrue"
        ),
        "tests/model.py": ok("model", ">>> float(forest.score(X, y)), len(set(groups))\n(1.0, 2)"),
        "tests/plot.py": ok("plot", ">>> display(figures)\n>>> figures\n[0, 1, 0]"),
        "tests/zone.py": ok("zone", ">>> noon.hour\n4"),
        "tests/plain.py": ok("plain", ">>> np.float64(1) > 0\nTrue"),
    }
    write(folder, tests | {"requirements.txt": "datascience\nscikit-learn>=1\n"})
    otter("generate", cwd=folder)
    return Path(folder, "autograder.zip")


USES = [
    "import numpy as np\n%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1])",
    "figures = [len(plt.get_fignums())]\nplt.plot([1])\nfigures += [len(plt.get_fignums())]\n"
    "plt.show()\nfigures += [len(plt.get_fignums())]",
    "import pandas as pd\nnoon = pd.Timestamp('2026-01-01 12:00Z').tz_convert('US/Pacific')",
    text("""
        from sklearn.cluster import KMeans
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import cross_val_score
        X, y = np.arange(20.0).reshape(-1, 1), np.arange(20) // 10
        forest = RandomForestClassifier(9, n_jobs=-1, random_state=0).fit(X, y)
        cross_val_score(forest, X, y, cv=2, n_jobs=2)
        groups = KMeans(2).fit_predict(X)
        """),
]
TABLE = "from datascience import *\nt = Table().with_column('n', make_array(1, 2, 3))\nt"
LIBRARIES = {
    "right": Work(5, notebook(TABLE, *USES, "t.hist()\nt.show()")),
    # Without `datascience`, numpy prints `np.True_`.
    "no_table": Work(4, notebook(*USES), lost_to_numpy=(("plain", 1),)),
}


# A figure's colours and layout are settled only when it is drawn, at the end of its cell.

FIGURE_FILES = {"tests/colours.py": ok("colours", ">>> len(dots().get_facecolors())\n3")}
SCATTER = "plt.scatter([1, 2, 3], [1, 2, 3], c=[1, 2, 3])"


def figure(*cells):
    return notebook("%matplotlib inline\nimport matplotlib.pyplot as plt", *cells)


FIGURES = {
    "in_variable": Work(1, figure(f"made = {SCATTER}", "dots = lambda: made")),
    "shown": Work(1, figure(f"made = {SCATTER}\nplt.show()", "dots = lambda: made")),
    "in_array": Work(
        1, figure(f"axes = plt.subplots(2)[1]\n{SCATTER}", "dots = lambda: axes[1].collections[0]")
    ),
    "in_object": Work(
        1,
        figure(
            "class Plots: made = 0\nplots = Plots()",
            f"plots.made = {{'a': [{SCATTER}]}}",
            "dots = lambda: plots.made['a'][0]",
        ),
    ),
    "left_open": Work(
        1,
        figure(
            "%config InlineBackend.close_figures = False",
            f"{SCATTER};",
            "dots = lambda: plt.gca().collections[0]",
        ),
    ),
    "never_drawn": Work(0, figure(f"dots = lambda: {SCATTER}")),
}


# By name: what builds the zip in a folder, and the submissions.
CORPUS = {
    "basics": (by_hand(BASICS_FILES), BASICS),
    "seeded": (by_hand(DRAWS, seed=42, points_possible=100), SEEDED),
    "seed_variable": (
        by_hand({"tests/q2.py": DRAWS["tests/q2.py"]}, seed=42, seed_variable="seed"),
        BY_VARIABLE,
    ),
    "threshold": (by_hand(BASICS_FILES, score_threshold=10 / 13, points_possible=5), THRESHOLD),
    "assigned": (assigned(ok_format=True), CITIES),
    "assigned_exceptions": (assigned(ok_format=False), CITIES),
    "figures": (by_hand(FIGURE_FILES), FIGURES),
    "libraries": (generated, LIBRARIES),
}
