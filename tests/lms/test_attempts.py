"""Several attempts by one student, and several downloads in one folder."""

import lms_samples as lms
import pytest
from lms_samples import person, write_tree, write_zip, zipped
from notebooks import notebook

from autograder.errors import UserError
from autograder.lms.attempts import by_id, combine
from autograder.lms.discover import read_download
from autograder.lms.registry import lms_named
from autograder.lms.submission import read_files
from autograder.source.release import Release

STUB = "def f():\n    raise NotImplementedError\n\ndef g():\n    raise NotImplementedError\n"
RELEASE = Release("knn", {"f": "knn.py", "g": "knn.py"}, {"knn.py": STUB})
OLD, NEW = (f"def f():\n    return {n}\n\ndef g():\n    return {n}\n" for n in (1, 2))
PLOTS = "def draw():\n    return 0\n"


def work(*downloads):
    """Each student's combined work, by id."""
    found = [read_download(path) for path in downloads]
    attempts = [attempt for download in found for attempt in download.attempts]
    system = lms_named(found[0].lms_name)
    return {id: combine(own, system, RELEASE) for id, own in by_id(attempts).items()}


def texts(submission):
    return {name: data.decode() for name, data in read_files(submission).items()}


@pytest.fixture(params=["Brightspace", "Brightspace unzipped", "Blackboard", "Canvas"])
def piecemeal(request, tmp_path):
    """Hands in each set of files a day after the last, and gives the downloads in reverse."""

    def hand_in(*attempts):
        downloads = []
        for day, files in enumerate(attempts, start=1):
            if request.param == "Blackboard":
                named = lms.blackboard_attempt(person(0), f"2026-03-0{day}-09-00-00", files)
            elif request.param == "Canvas":
                named = {
                    f"ann_4801_9900{day}{n}_{name}": files[name] for n, name in enumerate(files)
                }
            else:
                folder = f"1-7 - Ann - Mar {day}, 2026 900 AM"
                named = {f"{folder}/{name}": data for name, data in files.items()}
            write = write_tree if "unzipped" in request.param else write_zip
            downloads.append(write(tmp_path / f"in{day}", named))
        [submission] = work(*reversed(downloads)).values()
        return submission

    return hand_in


def day_of(submission):
    return submission.submitted.day if submission.submitted else submission.attachment // 10 % 10


@pytest.mark.parametrize(
    "later", [{"plots.py": PLOTS}, {"knn.ipynb": notebook(STUB)}, {"report.pdf": "%PDF"}]
)
def test_a_later_upload_with_no_answers_neither_replaces_the_work_nor_delays_it(piecemeal, later):
    submission = piecemeal({"knn.py": NEW}, later)
    assert read_files(submission)["knn.py"] == NEW.encode()
    assert (day_of(submission), submission.doubts) == (1, ())


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "use, other", [("from helpers import draw", "helpers.py"), ("open('k.txt')", "k.txt")]
)
def test_a_file_that_the_answer_uses_is_part_of_the_work(piecemeal, order, use, other):
    files = [{other: PLOTS}, {"knn.py": f"{use}\n{NEW}"}]
    submission = piecemeal(*files[::order])
    assert texts(submission) == files[0] | files[1]
    assert day_of(submission) == 2


def test_the_latest_of_each_name_is_taken(piecemeal):
    submission = piecemeal({"knn.py": OLD, "a.py": ""}, {"knn.py": NEW}, {"a.py": PLOTS})
    assert texts(submission) == {"knn.py": NEW, "a.py": PLOTS}
    assert day_of(submission) == 2


def test_a_script_that_the_answer_only_talks_of_does_not_delay_it(piecemeal):
    answer = f"'''Numbers from my plots.'''\nsave('plots.png')\n{NEW}"
    assert day_of(piecemeal({"knn.py": answer}, {"plots.py": PLOTS})) == 1


def test_written_answers_and_their_pictures_add_up(piecemeal):
    submission = piecemeal({"answers.md": "# why"}, {"knn.py": NEW}, {"plot.png": ""})
    assert list(texts(submission)) == ["answers.md", "knn.py", "plot.png"]


def test_files_that_answer_different_questions_add_up(piecemeal):
    first, second = NEW.split("\n\n")
    assert list(texts(piecemeal({"part-1.py": first}, {"part-2.py": second}))) == [
        "part-1.py",
        "part-2.py",
    ]


def test_a_stub_in_place_of_the_answer_is_a_doubt(piecemeal):
    [doubt] = piecemeal({"knn.py": NEW}, {"knn.py": STUB}).doubts
    assert "an earlier one does" in doubt


def test_code_that_answers_no_known_question_raises_no_doubt(piecemeal):
    assert piecemeal({"knn.py": PLOTS}, {"knn.py": "print(1)"}).doubts == ()


def test_a_renamed_answer_replaces_the_old_one_except_where_uploads_add_up(piecemeal, request):
    names = list(texts(piecemeal({"knn.py": OLD}, {"final.py": NEW})))
    adds_up = "Brightspace" in request.node.name
    assert names == (["final.py", "knn.py"] if adds_up else ["final.py"])


def test_a_later_zip_of_the_work_replaces_a_loose_file(piecemeal):
    submission = piecemeal({"knn.py": OLD}, {"knn-submission.zip": zipped({"knn.py": NEW})})
    assert texts(submission) == {"knn-submission.zip/knn.py": NEW}


def test_where_uploads_add_up_a_later_draft_does_not_delay_the_work(tmp_path):
    draft = NEW.partition("\n\n")[0]
    files = {"1-7 - A - Mar 1, 2026 900 AM/knn.py": NEW, "1-7 - A - Mar 2, 2026 900 AM/f.py": draft}
    assert day_of(work(write_zip(tmp_path / "in.zip", files))["1"]) == 1


def test_a_later_notebook_that_is_damaged_is_a_doubt(piecemeal):
    [doubt] = piecemeal({"knn.py": OLD}, {"knn.ipynb": '{"cells": ['}).doubts
    assert "knn.ipynb" in doubt


def test_an_earlier_zip_that_is_damaged_does_no_harm(piecemeal):
    submission = piecemeal({"work.zip": "PK"}, {"knn.py": NEW})
    assert (texts(submission), submission.doubts) == ({"knn.py": NEW}, ())


def test_where_an_attempt_is_whole_the_one_given_last_is_taken(tmp_path):
    first = write_zip(tmp_path / "a.zip", {"s1/knn.py": OLD, "s1/helpers.py": PLOTS})
    second = write_zip(tmp_path / "b.zip", {"s1/knn.py": NEW})
    assert texts(work(first, second)["s1"]) == {"knn.py": NEW}
    assert texts(work(second, first)["s1"])["knn.py"] == OLD


def canvas_work(tmp_path, files):
    named = {f"ann_4801_{990040 + n}_{name}": files[name] for n, name in enumerate(files)}
    submission = work(write_zip(tmp_path / "in.zip", named))["4801"]
    return {name: text for name, text in texts(submission).items() if not name.endswith(".py")}


@pytest.mark.parametrize(
    "code, uploaded, given",
    [
        ("open('k.txt'); k-1", {"k-1.txt": "a"}, {"k.txt": "a"}),
        ("Path(__file__).parent / 'k.txt'", {"k-12.txt": "a"}, {"k.txt": "a"}),
        ("open('k.txt')", {"k.txt": "old", "k-1.txt": "new"}, {"k.txt": "new"}),
        ("open('weights')", {"weights-1": "a"}, {"weights": "a"}),
        ("open('fold-1.csv')", {"fold-1-1.csv": "a"}, {"fold-1.csv": "a"}),
        ("open(f'fold-{i}.csv')", {"fold-1-1.csv": "a"}, {"fold-1.csv": "a"}),
        ("open(f'fold-{i}.csv')", {"fold-1.csv": "a"}, {"fold-1.csv": "a"}),
        ("open('k.txt'), open('k-1.txt')", *[{"k.txt": "a", "k-1.txt": "b"}] * 2),
        ("", {"report-1.pdf": "a"}, {"report-1.pdf": "a"}),
    ],
)
def test_a_file_that_canvas_renamed_has_the_name_that_the_code_opens(
    tmp_path, code, uploaded, given
):
    assert canvas_work(tmp_path, {"knn-1.py": f"{code}\n{NEW}", **uploaded}) == given


def test_canvas_group_work_that_is_graded_individually(tmp_path):
    names = ["ableann_4801_990040_knn.py", "bakerbo_LATE_4802_990040_knn.py"]
    download = read_download(write_zip(tmp_path / "in.zip", dict.fromkeys(names, NEW)))
    assert download.lms_name == "Canvas"
    assert [(row.id, row.late) for row in download.attempts] == [("4801", False), ("4802", True)]


@pytest.mark.parametrize("shared, count", [(2026, 2), (301, 20)])
def test_a_year_or_a_course_number_is_no_attachment_id(tmp_path, shared, count):
    files = {f"s{n}_{4801 + n}_{shared}_knn.py": NEW for n in range(count)}
    assert read_download(write_zip(tmp_path / "in.zip", files)).lms_name == "plain"


@pytest.mark.parametrize("write", [write_zip, write_tree])
def test_two_canvas_downloads_in_a_folder_are_one_class(tmp_path, write):
    ending = ".zip" if write is write_zip else ""
    both = {"cy_4803_990042_knn.py": OLD}
    write(tmp_path / f"submissions (1){ending}", both | {"ann_4801_990040_knn.py": OLD})
    write(tmp_path / f"submissions{ending}", both | {"ann_LATE_4801_990090_knn-1.py": NEW})
    write_tree(tmp_path, {"emailed.py": NEW, "roster.csv": ""})
    found = work(tmp_path)
    assert {id: texts(row) for id, row in found.items()} == {
        "4801": {"knn-1.py": NEW},
        "4803": {"knn.py": OLD},
        "emailed": {"emailed.py": NEW},
    }
    assert found["4801"].late and not found["4803"].notes


@pytest.mark.parametrize("build", [lms.moodle, lms.plain])
def test_a_browsers_copy_number_orders_downloads_that_have_no_times(tmp_path, build):
    for name, source in {"": OLD, " (2)": OLD, " (10)": NEW}.items():
        build(tmp_path, [source, OLD]).rename(tmp_path / f"submissions{name}.zip")
    assert [texts(row) for row in work(tmp_path).values()] == [{"knn.py": NEW}, {"knn.py": OLD}]


def test_downloads_in_no_known_order_are_not_guessed_between(tmp_path):
    lms.moodle(tmp_path, [OLD, OLD]).rename(tmp_path / "monday.zip")
    lms.moodle(tmp_path, [NEW, OLD]).rename(tmp_path / "friday.zip")
    found = work(tmp_path)
    assert "which is last" in found["5501"].problem
    assert texts(found["5502"]) == {"knn.py": OLD}


def test_downloads_that_cannot_be_read_together_are_refused(tmp_path):
    lms.moodle(tmp_path / "mixed", [OLD])
    lms.canvas(tmp_path / "mixed", [OLD])
    with pytest.raises(UserError, match="mixes downloads from Canvas and Moodle"):
        read_download(tmp_path / "mixed")
    inner = zipped({"ann_4801_990040_knn.py": OLD})
    nested = write_zip(
        tmp_path / "in.zip", {"submissions.zip": inner, "submissions (1).zip": inner}
    )
    with pytest.raises(UserError, match="lies in another zip"):
        read_download(nested)


def test_a_student_with_a_file_from_an_lms_is_still_a_student(tmp_path):
    write_tree(tmp_path, {"s1/ann_4801_990040_knn.py": OLD, "s2/knn.py": NEW})
    assert list(work(tmp_path)) == ["s1", "s2"]


def test_python_that_a_browser_saved_as_a_page_is_a_submission(tmp_path):
    write_tree(tmp_path, {"s1.py.html": OLD, "s2.ipynb.txt": notebook(NEW), "index.html": ""})
    assert list(work(tmp_path)) == ["s1", "s2"]
