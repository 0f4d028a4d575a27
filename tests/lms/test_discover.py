import pickle
import zipfile
from datetime import datetime, timedelta, timezone

import lms_samples as lms
import pytest
from lms_reading import find_submissions, rows
from lms_samples import person, write_tree, write_zip, zipped

from autograder.errors import Ungradable, UserError
from autograder.lms.base import Lms
from autograder.lms.registry import SYSTEMS
from autograder.lms.submission import Student, Submission, read_files

SOURCES = [f"def f():\n    return {i}\n" for i in range(3)]
A, B, C = SOURCES
PACIFIC = timezone(timedelta(hours=-8))


def contents(path):
    return {
        id: {name: data.decode() for name, data in read_files(row).items()}
        for id, row in rows(path).items()
    }


@pytest.fixture(params=["folder", "zip"])
def download(request, tmp_path):
    if request.param == "zip":
        return lambda files: write_zip(tmp_path / "in.zip", files)
    return lambda files: write_tree(tmp_path / "in", files)


KINDS = [
    (lms.plain, "plain", "login", lms.roster, None),
    (lms.gradescope, "Gradescope", "sid", lms.roster, datetime(2026, 3, 1, 23, 12, 45, 0, PACIFIC)),
    (lms.canvas, "Canvas", "canvas_id", lms.canvas_sheet, None),
    (lms.canvas, "Canvas", "canvas_id", lms.roster, None),
    (lms.moodle, "Moodle", "moodle_id", lms.moodle_sheet, None),
    (lms.blackboard, "Blackboard", "login", lms.roster, datetime(2026, 3, 1, 23, 12, 45)),
    (
        lms.brightspace,
        "Brightspace",
        "brightspace_id",
        lms.brightspace_sheet,
        datetime(2026, 3, 1, 13, 10),
    ),
]


@pytest.mark.parametrize("form", ["zip", "unzipped", "zip in a folder"])
@pytest.mark.parametrize("build, kind, key, sheet, time", KINDS)
def test_each_download_is_recognised(tmp_path, form, build, kind, key, sheet, time):
    path = build(tmp_path / "downloads", SOURCES)
    if form == "unzipped":
        with zipfile.ZipFile(path) as archive:
            archive.extractall(tmp_path / "out" / "wrapper")
    path = {"zip": path, "unzipped": tmp_path / "out"}.get(form, path.parent)
    intake = pickle.loads(pickle.dumps(find_submissions(path)))
    assert intake.lms_name == kind
    assert "3 submissions" in intake.summary
    assert [row.submitted for row in intake.submissions] == [time] * 3
    assert contents(path) == {getattr(person(i), key): {"knn.py": SOURCES[i]} for i in range(3)}


@pytest.mark.parametrize("build, kind, key, sheet, time", KINDS)
def test_a_roster_fills_in_ids_and_adds_the_absent(tmp_path, build, kind, key, sheet, time):
    intake = find_submissions(build(tmp_path, [A, None, C]), sheet(tmp_path, 3))
    by_family = {row.name.replace("Given", "").strip(", "): row for row in intake.submissions}
    assert {name: row.missing for name, row in by_family.items()} == {
        "Family01": False,
        "Family02": True,
        "Family03": False,
    }
    first = by_family["Family01"].students[0]
    assert first.sid == "00417" or first.email == person(0).email
    assert not any(row.notes for row in intake.submissions)
    with pytest.raises(Ungradable, match="Nothing was handed in"):
        read_files(by_family["Family02"])


def test_a_folder_zip_or_file_each(download):
    path = download(
        {
            "a.b/knn.py": A,
            "s2.ZIP": zipped({"knn.py": B}),
            "s.3.py": C,
            "=SUM(A1).py": A,
            "<script>.pdf": "%PDF",
            "roster.csv": "id\n1\n",
            ".DS_Store": "",
        }
    )
    assert contents(path) == {
        "a.b": {"knn.py": A},
        "s2": {"s2.ZIP/knn.py": B},
        "s.3": {"s.3.py": C},
        "=SUM(A1)": {"=SUM(A1).py": A},
        "<script>": {"<script>.pdf": "%PDF"},
    }
    assert [note.split()[0] for note in find_submissions(path).notes] == [".DS_Store", "roster.csv"]


def test_files_with_one_stem_are_one_submission(download):
    path = download({"s1.py": A, "s1.txt": "hello", "s2.py": B})
    assert contents(path) == {"s1": {"s1.py": A, "s1.txt": "hello"}, "s2": {"s2.py": B}}


@pytest.mark.parametrize(
    "files, ids",
    [
        ({"s1/knn.py": A}, ["s1"]),
        ({"s1/knn.py": A, "s1/helper.py": "def g(): pass"}, ["s1"]),
        ({"s1/knn.py": A, "s1/knn (1).py": B, "s1/Copy of knn.py": C}, ["s1"]),
        ({"s1/knn.py": A, "s1/old/knn.py": B}, ["s1"]),
        ({"s1/hw/knn.py": A, "s1/__MACOSX/hw/._knn.py": ""}, ["s1"]),
        ({"s1.zip": zipped({"knn/knn.py": A, "knn/notes.pdf": ""})}, ["s1"]),
        ({"hw/s1/knn.py": A, "hw/s2/knn.py": B, "__MACOSX/hw/._s1": ""}, ["s1", "s2"]),
        ({"hw/week/s1.py": A, "hw/week/s2.py": B, "hw/week/s3.py": C}, ["s1", "s2", "s3"]),
        ({"submissions/s1/knn.py": A}, ["s1"]),
        ({"in/s1.py": A, "in/s2.py": B}, ["s1", "s2"]),
        ({"hw_1_2026_s1.py": A, "hw_1_2026_s2.py": B}, ["hw_1_2026_s1", "hw_1_2026_s2"]),
        ({"knn.py": A, "test_public.py": "", "assignment.toml": ""}, ["in"]),
        ({"s1.py": A, "s2.py": B, "assignment.toml": ""}, ["s1", "s2"]),
    ],
)
def test_a_wrapper_is_told_from_a_class_of_one(download, files, ids):
    assert list(rows(download(files))) == ids


def test_a_name_with_dots_is_text_and_a_path_with_dots_costs_one_row(tmp_path):
    found = rows(
        write_zip(tmp_path / "in.zip", {"../x/knn.py": A, "s1/../s2/knn.py": B, "s2/k.py": C})
    )
    assert read_files(found["../x"]) == {"knn.py": A.encode()}
    assert read_files(found["s2"]) == {"k.py": C.encode()}
    with pytest.raises(Ungradable, match="leads out"):
        read_files(found["s1"])


def test_an_empty_folder_has_a_row(tmp_path):
    assert contents(write_zip(tmp_path / "in.zip", {"s1/": "", "s2/knn.py": A}))["s1"] == {}


def test_a_link_to_a_folder_is_not_followed(tmp_path):
    write_tree(tmp_path, {"solution/knn.py": A, "in/s1/knn.py": B})
    (tmp_path / "in" / "s2").symlink_to(tmp_path / "solution")
    with pytest.raises(Ungradable, match="link"):
        read_files(rows(tmp_path / "in")["s2"])


def test_a_bad_download_is_refused(tmp_path):
    write_tree(tmp_path, {"cut.zip": zipped({"s1.py": A})[:-30], "empty/README.md": ""})
    for name, message in {
        "cut.zip": "whole zip",
        "empty": "no submissions",
        "x": "no folder",
    }.items():
        with pytest.raises(UserError, match=message):
            find_submissions(tmp_path / name)


def test_canvas_names(download):
    path = download(
        {
            "familygiven_LATE_4822_990040_knn-1.py": A,
            "team_1_4823_990041_knn.py": B,
            "famílía2_4824_990042_2026_417_knn.py": C,
            "other_4825_text.html": "text",
            "LATE_anon_x7Yz_990043_knn.py": A,
            "again_4826_990044_knn.py": A,
            "again_4826_990050_knn-1.py": B,
            "again_4826_990045_part-1.py": C,
            "by-email.py": C,
        }
    )
    assert contents(path) == {
        "4822": {"knn-1.py": A},
        "4823": {"knn.py": B},
        "4824": {"2026_417_knn.py": C},
        "4825": {"text.html": "text"},
        "4826": {"knn-1.py": B, "part-1.py": C},
        "anon_x7Yz": {"knn.py": A},
        "by-email": {"by-email.py": C},
    }
    found = rows(path)
    assert [row.late for row in found.values()] == [True, False, False, False, False, True, None]
    assert "again_4826_990044_knn.py was not used" in found["4826"].notes[0]


def test_a_canvas_id_that_cannot_be_told_is_left_to_the_roster(tmp_path):
    path = write_zip(tmp_path / "in.zip", {"team_12_4822_990040_knn.py": A})
    [row] = rows(path).values()
    assert row.students[0].lms_id == ""
    assert "several numbers" in row.notes[0]
    assert rows(path, lms.canvas_sheet(tmp_path, 1))["4822"].students[0].sid == "00417"


def test_moodle_names(download):
    path = download(
        {
            "Given Family_5501_assignsubmission_file_/knn.py": A,
            "Given Family_5501_assignsubmission_onlinetext_/onlinetext.html": "text",
            "Given Family_5502_assignsubmission_file_knn.py": B,
            "Participant_5503_assignsubmission_file/src/knn.py": C,
            "Default group_assignsubmission_file/knn.py": A,
        }
    )
    assert contents(path) == {
        "5501": {"knn.py": A, "onlinetext/onlinetext.html": "text"},
        "5502": {"knn.py": B},
        "5503": {"src/knn.py": C},
        "Default group": {"knn.py": A},
    }


def test_a_moodle_group_is_not_the_participant_with_its_number(tmp_path):
    path = write_zip(tmp_path / "in.zip", {"Team A_5501_assignsubmission_file/knn.py": A})
    sheet = "Identifier,Full name,Group\nParticipant 5501,One,B\nParticipant 5502,Two,Team A\n"
    write_tree(tmp_path, {"roster.csv": sheet + "Participant 5503,Three,Team A\n"})
    found = rows(path, tmp_path / "roster.csv")
    assert [student.lms_id for student in found["5501"].students] == ["5502", "5503"]
    assert [row.name for row in found.values() if row.missing] == ["One"]


def test_a_translated_moodle_worksheet_is_a_roster(tmp_path):
    sheet = "Kennung;Vollständiger Name;Bewertung\nTeilnehmer/in5501;Given Family01;\n"
    write_tree(tmp_path, {"roster.csv": sheet + "Teilnehmer/in5502;Given Family02;\n"})
    found = rows(lms.moodle(tmp_path, [A]), tmp_path / "roster.csv")
    assert {id: row.missing for id, row in found.items()} == {"5501": False, "5502": True}


def test_blackboard_takes_the_last_attempt_with_code(download):
    files = lms.blackboard_attempt(person(0), "2026-03-01-09-00-00", {"knn.py": A})
    files |= lms.blackboard_attempt(person(0), "2026-03-02-09-00-00", {"my knn.py": B})
    files |= lms.blackboard_attempt(person(0), "2026-03-03-09-00-00", {"report.pdf": ""})
    files |= lms.blackboard_attempt(person(1), "2026-03-03-09-00-00", {})
    files["HW_1_no_receipt_attempt_2026-03-01-09-00-00_knn.py"] = C
    path = download(files)
    assert contents(path) == {
        "student_01": {"my knn.py": B},
        "student_02": {},
        "no_receipt": {"knn.py": C},
    }
    row = rows(path)["student_01"]
    assert row.submitted == datetime(2026, 3, 2, 9)
    assert "report.pdf" in row.notes[0]


def test_brightspace_orders_attempts_by_the_clock(download):
    path = download(
        {
            "1-7 - Given - Family - Mar 1, 2026 110 PM/knn.py": A,
            "1-7 - Given - Family - Mar 1, 2026 1005 PM/knn.py": B,
            "1-7 - Given - Family - Mar 1, 2026 1259 AM/knn.py": C,
            "2-7 - Other - 1 March 2026 1310 - knn - 2026 01.py": A,
            "3-7 - Third - 1 août 2026 1310/knn.py": A,
            "3-7 - Third - 2 août 2026 1310/knn.py": B,
        }
    )
    found = rows(path)
    assert (found["1"].name, read_files(found["1"])) == ("Given - Family", {"knn.py": B.encode()})
    assert found["2"].submitted == datetime(2026, 3, 1, 13, 10)
    assert list(read_files(found["2"])) == ["knn - 2026 01.py"]
    assert "which is last" in found["3"].problem


def test_two_students_with_one_name_are_not_guessed(tmp_path):
    path = write_zip(tmp_path / "in.zip", {"1-7 - Given Family - Mar 1, 2026 110 PM/knn.py": A})
    write_tree(tmp_path, {"roster.csv": "id,name\n01,Given Family\n02,Given Family\n"})
    found = rows(path, tmp_path / "roster.csv")
    assert found["1"].students[0].sid == ""
    assert "(01) or Given Family (02)" in found["1"].notes[0]
    assert [(row.missing, bool(row.problem)) for row in found.values()][:2] == [(False, True)] * 2


def test_gradescope_groups_and_odd_metadata(download):
    metadata = """---
submission_1:
  :submitters:
  - :name: !binary |-
      Wm/Dqw==
    :sid: 00417
  - :name: No
    :sid:
    :email: s2@example.edu
  :created_at: 2026-03-01 23:12:45.000000000 Z
  :history:
  - :submitters:
    - :name: Someone Else
    :created_at: 2020-01-01 00:00:00 Z
...
submission_2:
  :submitters:
submission_3:
  :submitters:
  - :name: Third
    :sid: '3'
"""
    files = {"submission_metadata.yml": metadata, "submission_1/k.py": A, "submission_2/k.py": B}
    found = rows(download(files))
    assert list(found) == ["00417+s2@example.edu", "3", "submission_2"]
    group = found["00417+s2@example.edu"]
    assert [student.name for student in group.students] == ["Zoë", "No"]
    assert group.submitted == datetime(2026, 3, 1, 23, 12, 45, tzinfo=timezone.utc)
    assert "no folder" in found["3"].problem


def test_work_that_matches_no_one_is_pointed_out_to_the_absent(tmp_path):
    write_tree(
        tmp_path, {"in/s1.py": A, "in/typo.py": B, "r.csv": "id\ns1\ns2\n", "x.csv": "id\n9"}
    )
    found = rows(tmp_path / "in", tmp_path / "r.csv")
    assert found["typo"].notes == ("typo is not on the roster.",)
    assert "typo" in found["s2"].notes[0]
    with pytest.raises(UserError, match="No one on the roster"):
        rows(tmp_path / "in", tmp_path / "x.csv")


def test_a_roster_that_lost_its_zeros_still_matches(tmp_path):
    write_tree(tmp_path, {"in/00417.py": A, "in/007.py": B, "r.csv": "ID\n417\n007\n7\nTotal\n"})
    found = rows(tmp_path / "in", tmp_path / "r.csv")
    assert {id: row.missing for id, row in found.items()} == {
        "00417": False,
        "007": False,
        "7": True,
    }


@pytest.mark.parametrize(
    "text, message",
    [("id,name\n1,One\n1,Two\n", "r.csv:3: 1 is also"), ("a,b\n1,2\n", "no column is called")],
)
def test_a_faulty_roster_is_refused(tmp_path, text, message):
    write_tree(tmp_path, {"in/s1.py": A, "r.csv": text})
    with pytest.raises(UserError, match=message):
        find_submissions(tmp_path / "in", tmp_path / "r.csv")


@pytest.mark.parametrize("build", [lms.moodle, lms.brightspace])
def test_another_systems_ids_on_the_roster_are_not_taken_for_the_downloads(tmp_path, build):
    found = rows(build(tmp_path, [A, B]), lms.canvas_sheet(tmp_path, 3))
    assert [(row.students[0].sid, row.missing) for row in found.values()] == [
        ("00419", True),
        ("00417", False),
        ("00418", False),
    ]
    assert found["00419"].students[0].lms_id == ""


def test_a_new_system_needs_one_class_and_one_line(tmp_path, request):
    class Slate(Lms):
        name = "Slate"
        id_field = "login"

        def claim(self, items):
            return [item for item in items if item.name.startswith("slate~")]

        def read(self, items, roster):
            logins = [item.name.removeprefix("slate~") for item in items]
            return [
                Submission(login, login, (Student(login=login),), item.uploads())
                for login, item in zip(logins, items)
            ]

    SYSTEMS.append(Slate())
    request.addfinalizer(SYSTEMS.pop)
    path = write_zip(tmp_path / "in.zip", {"slate~student_01/knn.py": A})
    found = find_submissions(path, lms.roster(tmp_path, 2))
    assert found.summary == "Found 1 submission in a Slate download."
    assert {row.id: row.students[0].sid for row in found.submissions} == {
        "student_01": "00417",
        "student_02": "00418",
    }
