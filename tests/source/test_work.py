"""Choosing the work for every kind of question, its rivals, and the release that it names."""

import pytest
from notebooks import notebook

from autograder.errors import Ungradable
from autograder.source.answer import answered_questions, choose_work
from autograder.source.release import Release, release_line, with_release_line

GAP = "    raise NotImplementedError\n"
STUB = f"def f(x):\n{GAP}\ndef g(x):\n{GAP}"
HALF = STUB.replace(GAP, "    return 1\n", 1)
FULL = STUB.replace(GAP, "    return 1\n")
OTHER = STUB.replace(GAP, "    return 2\n")
ONE = Release("hw", {"f": "hw.py", "g": "hw.py"}, {"hw.py": STUB}, "bbbbbbbb")

NET_STUB = f"from .layers import f, g\n\ndef net(x):\n{GAP}"
NET = NET_STUB.replace(GAP, "    return f(x)\n")
TREE = Release(
    "hw",
    {"f": "nn/layers.py", "g": "nn/layers.py", "net": "nn/net.py"},
    {"nn/layers.py": STUB, "nn/net.py": NET_STUB},
    "bbbbbbbb",
)
VARIABLES = Release("hw", {"x": "hw.py", "y": "hw.py"}, {"hw.py": "x = ...\ny = ...\n"})


def choose(files, release=ONE):
    return choose_work({path: text.encode() for path, text in files.items()}, release)


def of_release(source, version, name="hw"):
    return with_release_line(source, release_line(name, version))


@pytest.mark.parametrize(
    "other, text",
    [
        ("hw (2).py", OTHER),
        ("hw-1.py", OTHER),
        ("final/hw.py", OTHER),
        ("hw.ipynb", notebook(OTHER)),
    ],
)
def test_a_file_that_is_as_complete_and_differs_is_a_rival(other, text):
    work = choose({"hw.py": FULL, other: text})
    assert (work.label, [rival.label for rival in work.rivals]) == ("hw.py", [other])
    assert work.rivals[0].program.cells[0].source == OTHER


@pytest.mark.parametrize(
    "other, text",
    [
        ("hw (2).py", STUB),
        ("hw (2).py", HALF),
        ("hw (2).py", f"# Mine.\n\n{FULL}"),
        ("hw-submission.zip/hw.py", OTHER),
        ("hw-submission (1).zip/hw.kernel.py", OTHER),
        ("demo.py", "from hw import *\nprint(f(1))"),
    ],
)
def test_what_is_no_rival(other, text):
    assert choose({"hw.py": FULL, other: text}).rivals == ()


def test_two_packed_zips_are_rivals():
    work = choose({"hw-submission.zip/hw.py": FULL, "hw-submission (1).zip/hw.py": OTHER})
    assert len(work.rivals) == 1


def test_a_second_copy_of_an_imported_module_is_a_rival():
    work = choose({"hw.py": f"import util\n{FULL}", "util.py": "a = 1", "util (2).py": "a = 2"})
    assert work.program.modules["util"] == "a = 1"
    assert [(one.label, one.program.modules["util"]) for one in work.rivals] == [
        ("util (2).py", "a = 2")
    ]


def test_what_the_answer_names_is_kept_whatever_it_is_called():
    source = f"from test_mine import a\nopen('.env'), open('assignment.toml')\n{FULL}"
    files = {"hw.py": source, "test_mine.py": "a = 1", "test_other.py": "", ".secret": ""}
    program = choose(files | {".env": "A=1", "assignment.toml": ""}).program
    assert list(program.modules) == ["test_mine"]
    assert set(program.files) == {".env", "assignment.toml"}


def test_a_script_that_cannot_be_imported_can_be_run_by_its_path():
    source = f"import runpy\nrunpy.run_path('my util.py')\n{FULL}"
    program = choose({"hw.py": source, "my util.py": "K = 1", "old try.py": "K = 2"}).program
    assert program.files == {"my util.py": b"K = 1"}


def test_rivals_are_bounded():
    files = {f"hw ({n}).py": STUB.replace(GAP, f"    return {n}\n") for n in range(1, 40)}
    assert len(choose(files).rivals) == 4


@pytest.mark.parametrize("name, text", [("hw.py.html", FULL), ("hw.ipynb.html", notebook(FULL))])
def test_code_that_a_browser_named_like_a_page_is_graded(name, text):
    program = choose({name: text, "hw.py": STUB}).program
    assert (program.file, program.cells[0].source, program.files) == (name, FULL, {})


@pytest.mark.parametrize("name", ["util.py.txt", "util (1).py.html"])
def test_a_module_that_a_browser_renamed_can_be_imported(name):
    assert choose({"hw.py": f"import util\n{FULL}", name: "a = 1"}).program.modules == {
        "util": "a = 1"
    }


@pytest.mark.parametrize("name", ["hw.py.html", "hw.py", "hw.ipynb.html"])
def test_a_real_web_page_is_refused(name):
    with pytest.raises(Ungradable, match=f"{name} is a web page"):
        choose({name: f"\ufeff\n<!DOCTYPE html>\n<pre>\n{FULL}</pre>", "stub.py": STUB})


@pytest.mark.parametrize(
    "answer",
    ["x = 3", "x: int = 3", "x, y = 3, 4", "with open('a') as file:\n    x = 3", 'x = """c"""'],
)
def test_a_variable_beats_its_stub(answer):
    stub = VARIABLES.stubs["hw.py"]
    files = {"hw.py": stub, "a.py": "x: int = ...  # Later.", "z.ipynb": notebook(stub, answer)}
    assert choose(files, VARIABLES).label == "z.ipynb"


@pytest.mark.parametrize(
    "layers, net",
    [
        ("nn/layers.py", "nn/net.py"),
        ("a.zip/hw/nn/layers.py", "a.zip/hw/nn/net.py"),
        ("layers.py", "net.py"),
        ("layers-1.py", "net (2).py"),
        ("Layers.py.txt", "my_network.py"),
    ],
)
def test_each_file_of_a_package_is_found(layers, net):
    work = choose({layers: FULL, net: NET, "old/nn/layers.py": STUB}, TREE)
    modules = work.program.modules
    assert (modules["nn"], modules["nn.layers"], modules["nn.net"]) == ("", FULL, NET)
    assert (work.program.cells, work.rivals) == ((), ())
    assert set(work.answer_paths) == {layers, net}


def test_which_questions_each_file_answers_itself():
    files = {"layers.py": HALF.encode(), "net.py": NET.encode(), "plots.py": b"a = 1"}
    expected = {"layers.py": {"f"}, "net.py": {"net"}, "plots.py": set()}
    assert answered_questions(files, TREE) == expected


def test_a_missing_file_counts_as_its_stub():
    program = choose({"net.py": NET}, TREE).program
    assert (program.modules["nn.layers"], program.modules["nn.net"]) == (STUB, NET)
    assert program.notes == (
        "nn/layers.py was not handed in, so its questions count as not started.",
    )


def test_files_that_a_notebook_writes():
    cells = [f"%%writefile nn/layers.py\n{FULL}", f"%%writefile nn/net.py\n{NET}"]
    files = {"hw.ipynb": notebook(*cells, "%%writefile k.txt\n3"), "nn/layers.py": STUB}
    work = choose(files, TREE)
    assert (work.program.modules["nn.layers"], work.label) == (FULL, "hw.ipynb")
    assert work.program.files == {"k.txt": b"3\n"}


@pytest.mark.parametrize("folder", ["", "hw/nn/"])
@pytest.mark.parametrize("line", ["from .mine import a", "from . import mine", "import nn.mine"])
def test_a_students_own_module_stays_in_the_package(folder, line):
    files = {"layers.py": f"{line}\n{FULL}", "mine.py": "a = 1"}
    program = choose({folder + name: text for name, text in files.items()}, TREE).program
    assert program.modules["nn.mine"] == "a = 1"
    assert f"{folder}mine.py" in program.paths


def test_flattened_files_of_one_name_are_told_apart():
    stubs = {"a/core.py": STUB, "b/core.py": NET_STUB, "b/__init__.py": "K = 1\n"}
    release = Release("hw", {"f": "a/core.py", "g": "a/core.py", "net": "b/core.py"}, stubs)
    files = {"core.py": NET, "core-1.py": FULL, "__init__.py": "", "__init__-1.py": "K = 2"}
    modules = choose(files, release).program.modules
    assert (modules["a.core"], modules["b.core"], modules["b"]) == (FULL, NET, "K = 2")


def test_two_copies_of_a_package_are_not_mixed():
    other_net = NET.replace("f(x)", "g(x)")
    files = {"a/nn/layers.py": FULL, "a/nn/net.py": NET}
    work = choose(files | {"b/nn/layers.py": OTHER, "b/nn/net.py": other_net}, TREE)
    programs = [work.program, *(rival.program for rival in work.rivals)]
    pairs = [(each.modules["nn.layers"], each.modules["nn.net"]) for each in programs]
    assert pairs == [(FULL, NET), (OTHER, other_net)]


def test_a_main_file_beside_a_package():
    questions = {"f": "nn/layers.py", "g": "nn/layers.py", "net": "hw.py"}
    release = Release("hw", questions, {"nn/layers.py": STUB, "hw.py": NET_STUB})
    program = choose({"layers.py": FULL, "work.ipynb": notebook(NET)}, release).program
    assert (program.file, program.modules["nn.layers"]) == ("work.ipynb", FULL)
    assert choose({"layers.py": FULL}, release).program.cells[0].source == NET_STUB


@pytest.mark.parametrize(
    "files, release",
    [
        ({"hw.py": of_release(FULL, "aaaaaaaa")}, ONE),
        ({"hw.ipynb": notebook(release_line("hw", "aaaaaaaa"), FULL)}, ONE),
        ({"layers.py": FULL, "net.py": of_release(NET, "aaaaaaaa")}, TREE),
    ],
)
def test_work_on_an_older_release_gets_a_note(files, release):
    [note] = choose(files, release).program.notes
    assert "older release of hw (aaaaaaaa, and the current one is bbbbbbbb)" in note


@pytest.mark.parametrize(
    "text", [FULL, of_release(FULL, "bbbbbbbb"), of_release(FULL, "aaaaaaaa", "another")]
)
def test_other_work_gets_none(text):
    assert choose({"hw.py": text}).program.notes == ()
