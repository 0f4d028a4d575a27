import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace
from scripted import CONFIG, SECRET, Scripted, enter, files_of, grade, hand_in, result, rows, wrong

from autograder.course.config import Question
from autograder.gradebook.entries import folders
from autograder.gradebook.scoring import Run
from autograder.grading.batch import grade_with
from autograder.grading.export import read_record
from autograder.model import Failure, UserError


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def handed(tmp_path):
    students = {
        "007": result(),
        "b": result(slope=wrong()),
        "c": {"essay.pdf": b"%PDF"},
    }
    return hand_in(tmp_path / "in", students)


def totals(out):
    return {id: row["total"] for id, row in rows(out / "grades.csv").items()}


def test_the_outputs(handed, out):
    grade(handed, out)
    table = [list(row.values())[:6] for row in rows(out / "grades.csv").values()]
    assert (out / "grades.csv").read_text().startswith("student,status,slope,ridge,total,max,")
    assert table == [
        ["007", "graded", "4", "6", "10", "10"],
        ["b", "graded", "0", "6", "6", "10"],
        ["c", "ungradable", "0", "0", "0", "10"],
    ]
    results = json.loads((out / "students/b/results.json").read_text())
    assert results["score"] == 6
    assert [(t["name"], t["score"], t["max_score"], t["status"]) for t in results["tests"]] == [
        ("slope", 0, 4, "failed"),
        ("ridge", 6, 6, "passed"),
    ]
    assert results["tests"][0]["output"].count("twice too large") == 1
    assert "There is no code here." in (out / "students/c/feedback.html").read_text()
    assert out.stat().st_mode & 0o777 == 0o700


def test_students_see_nothing_hidden_and_staff_see_it_all(tmp_path, out):
    leak = Failure("raised", SECRET, SECRET, SECRET, SECRET, (SECRET,), SECRET, SECRET)
    work = result(Failure("course", SECRET), hidden=leak, mistake="penalised")
    grade(hand_in(tmp_path / "in", {"a": work}), out)
    for path in (out / "students/a").iterdir():
        assert SECRET not in path.read_text()
        assert "Leave w[0] out" in path.read_text()
    assert SECRET in (out / "review/a.html").read_text()
    results = json.loads((out / "students/a/results.json").read_text())
    assert results["extra_data"]["mistakes"] == {"ridge": "penalised"}


def test_only_what_changed_runs_again(handed, out):
    assert grade(handed, out).ran == 3
    assert grade(handed, out).ran == 0
    summary = grade(hand_in(handed, {"b": result(), "d": result()}), out)
    assert summary.ran == 2
    assert [(m.entry.id, m.before.total, m.questions) for m in summary.moves] == [
        ("b", 6, ["slope"])
    ]
    heavier = replace(CONFIG, questions={"slope": Question(14), "ridge": Question(6)})
    assert grade(handed, out, Scripted(heavier)).ran == 0
    assert totals(out)["b"] == "20"
    assert grade(handed, out, Scripted(fingerprint="two")).ran == 4


def test_a_fault_of_the_course_is_pending_and_runs_again(tmp_path, out):
    handed = hand_in(tmp_path / "in", {"a": result(Failure("course", "KeyError")), "b": result()})
    assert len(grade(handed, out).overview.faults) == 2
    row = rows(out / "grades.csv")["a"]
    assert [row[key] for key in ("status", "slope", "total", "so_far")] == [*["pending"] * 3, "6"]
    assert "score" not in json.loads((out / "students/a/results.json").read_text())["tests"][0]
    assert grade(handed, out).ran == 1


def test_someone_who_left_the_download_is_named(handed, out):
    grade(handed, out)
    (handed / "b").rename(out.parent / "aside")
    assert "without a row: b." in grade(handed, out).notes[0]
    assert not (out / "students/b").exists()
    (out.parent / "aside").rename(handed / "b")
    assert grade(handed, out).ran == 0


def test_marks_survive_regrades_and_newcomers(handed, out):
    written = replace(CONFIG, questions=CONFIG.questions | {"essay": Question(5, manual=True)})
    grade(handed, out)
    enter(out, "b", slope="2", comment="Nearly.")
    grade(hand_in(handed, {"d": result()}), out, Scripted(written))
    assert set(totals(out).values()) == {"pending"}
    enter(out, "b", essay="4.5")
    (out / "gradebook.sqlite").unlink()
    grade(handed, out, Scripted(written, "two"))
    assert totals(out) == {"007": "pending", "b": "12.5", "c": "pending", "d": "pending"}
    assert "Nearly." in (out / "students/b/feedback.html").read_text()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_marks_as_a_german_excel_saves_them(handed, out, encoding):
    out.mkdir()
    text = "Noten;;\r\n;;\r\nStudent;Slope;Comment\r\n7;2,5;Schön gelöst, weiter so\r\n;;\r\n"
    (out / "marks.csv").write_bytes(text.encode(encoding))
    for _ in range(2):
        grade(handed, out)
        row = rows(out / "grades.csv")["007"]
        assert (row["total"], row["comment"]) == ("8.5", "Schön gelöst, weiter so")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("b,45,", "2: slope is 45, and must be from 0 to 4"),
        ("b,good,", "2: 'good' under 'slope' is not a number"),
        ("b,,3/4/2026", "2: '3/4/2026' under 'extension_days' is not a number"),
        ("bb,3,", "2: nobody in this download has the id 'bb'"),
        ("b,3,\nB,2,", "3: 'B' is also on line 2"),
    ],
)
def test_a_doubtful_mark_stops_the_run(handed, out, lines, message):
    out.mkdir()
    text = f"student,slope,extension_days\n{lines}\n"
    (out / "marks.csv").write_text(text)
    with pytest.raises(UserError, match=f"marks.csv:{message}"):
        grade(handed, out)
    assert (out / "marks.csv").read_text() == text


def test_ids_that_a_spreadsheet_merged_are_not_guessed_at(handed, out):
    grade(hand_in(handed, {"7": result()}), out)
    (out / "marks.csv").write_text("student,slope\n7,1\n7,\n")
    with pytest.raises(UserError, match="also on line 2"):
        grade(handed, out)


def test_a_question_can_share_a_name_with_a_column(handed, out):
    config = replace(CONFIG, questions=CONFIG.questions | {"total": Question(5, manual=True)})
    grade(handed, out, Scripted(config))
    enter(out, "b", **{"total (question)": "1"})
    grade(handed, out, Scripted(config))
    assert totals(out)["b"] == "7"


def test_hostile_ids_stay_text_and_stay_apart(tmp_path, out):
    ids = ["../x", "<script>", "=SUM(A1)", "Same", "same", "CON", "é" * 200]
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for place, id in enumerate(ids):
            for name, data in files_of(result(notes=(f"note {place}.",))).items():
                archive.writestr(f"{id}/{name}", data)
    grade(tmp_path / "class.zip", out)
    enter(out, "'=SUM(A1)", total="1")
    enter(out, "same", total="2")
    grade(tmp_path / "class.zip", out)
    table = rows(out / "grades.csv")
    assert [table[id]["total"] for id in ("'=SUM(A1)", "same", "Same")] == ["1", "2", "10"]
    assert len({path.name.casefold() for path in (out / "students").iterdir()}) == len(ids)
    for place, id in enumerate(ids):
        page = out / table["'" * id.startswith("=") + id]["folder"] / "feedback.html"
        assert page.resolve().parent.parent == out / "students"
        assert f"note {place}." in page.read_text()


def test_ordinary_ids_are_their_own_folders():
    ids = ["student-01", "00417", "s1@example.edu", "Given Family", "Zoë", "a"]
    assert folders(ids) == {id: id for id in ids}


def test_the_wrong_out_folder_is_refused(handed, out):
    with pytest.raises(UserError, match="cannot go inside"):
        grade(handed, handed / "out")
    grade(handed, out)
    with pytest.raises(UserError, match="holds the grades of lines"):
        grade(handed, out, Scripted(name="other"))
    with closing(sqlite3.connect(out / "gradebook.sqlite")) as book:
        book.execute("PRAGMA user_version = 99")
    with pytest.raises(UserError, match="has format 99"):
        grade(handed, out)
    (out / "gradebook.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(UserError, match="delete it and grade again"):
        grade(handed, out)


def test_a_dying_process_loses_nothing(tmp_path, handed, out):
    once = files_of(result()) | {"die.txt": os.fsencode(tmp_path / "died")}
    always = files_of(result()) | {"die.txt": os.fsencode(tmp_path / "no/such")}
    bug = files_of(result()) | {"raise.txt": b""}
    summary = grade(hand_in(handed, {"always": always, "bug": bug, "a-once": once}), out)
    assert (tmp_path / "died").exists()
    expected = {"007": "10", "b": "6", "c": "0", "a-once": "10"}
    assert totals(out) == expected | {"always": "pending", "bug": "pending"}
    assert "a bug in the engine" in (out / "review/bug.html").read_text()
    assert len(summary.overview.faults["grader"].entries) == 2


def start(handed, out):
    code = (
        "import sys, pathlib, scripted; print(scripted.grade(*map(pathlib.Path, sys.argv[1:])).ran)"
    )
    command = [sys.executable, "-c", code, handed, out]
    return subprocess.Popen(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, text=True)


def slow_class(folder, seconds):
    work = [files_of(result(), f"# {n}") | {"sleep.txt": b"%f" % s} for n, s in enumerate(seconds)]
    return hand_in(folder, {f"s{n:02}": files for n, files in enumerate(work)})


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_batch_leaves_no_process_and_resumes(tmp_path, out, how):
    handed = slow_class(tmp_path / "in", [0] * 10 + [300, 300])
    hand_in(handed, {"s09": files_of(result(notes=("the tenth",)))})
    with start(handed, out) as batch:
        log = out / "gradebook.sqlite-wal"
        until(lambda: log.exists() and b"the tenth" in log.read_bytes())
        pool = psutil.Process(batch.pid).children()
        batch.send_signal(how)
    assert len(pool) == 2
    until(lambda: not any(map(alive, pool)))
    with pytest.raises(UserError, match="did not finish"):
        read_record(out, print)
    # One of the first ten may still have been running.
    assert grade(slow_class(handed, [0] * 12), out).ran <= 5
    assert list(totals(out).values()) == ["10"] * 12


def test_two_runs_at_once_take_turns(tmp_path, out):
    handed = slow_class(tmp_path / "in", [0.05] * 12)
    batches = [start(handed, out) for _ in range(2)]
    assert sorted(int(batch.communicate()[0]) for batch in batches) == [0, 12]
    assert len((out / "marks.csv").read_text().splitlines()) == 13
    assert list(totals(out).values()) == ["10"] * 12


def test_new_files_under_an_override_are_pointed_out(handed, out):
    grade(handed, out)
    enter(out, "b", slope="1")
    assert grade(handed, out).notes == []
    assert grade(hand_in(handed, {"b": result()}), out).notes[0].endswith("still stands: b.")
    assert totals(out)["b"] == "7"


def test_text_that_is_not_unicode_stops_nothing(handed, out):
    def runner(engine, work):
        return ((key, Run(result(wrong("half \ud83d a pair")))) for key, _ in work)

    grade_with(Scripted(), runner, handed, out)
    assert "half ? a pair" in (out / "students/b/feedback.html").read_text()


def test_staff_can_read_a_notebook_without_its_outputs(handed, out):
    cells = [
        {"cell_type": "markdown", "source": ["The error ", "falls."]},
        {"cell_type": "code", "source": "w = 1", "outputs": [{"text": "saved output"}]},
    ]
    grade(hand_in(handed, {"n": {"n.ipynb": json.dumps({"cells": cells}).encode()}}), out)
    page = (out / "review/n.html").read_text()
    assert "The error falls." in page and "w = 1" in page and "saved output" not in page
