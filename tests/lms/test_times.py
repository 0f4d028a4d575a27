"""Dates as people spell them, sheets of times, and Moodle's worksheet."""

import csv
from datetime import datetime, timedelta, timezone

import lms_samples as lms
import pytest
from lms_samples import person, write_zip

from autograder.course.policy import Policy
from autograder.errors import UserError
from autograder.lms.dates import DateError, parse_time
from autograder.lms.discover import match_class, read_download
from autograder.lms.times import GivenSheet

CODE = "def f():\n    return 1\n"
POLICY = Policy(due="2026-03-01", timezone="America/New_York", percent_per_day=10)
MOMENT = datetime(2026, 3, 14, 13, 5)
ON_TIME, LATE = "Sunday, 1 March 2026, 11:59 PM", "Thursday, 5 March 2026, 1:59 AM"
SUBMITTED = "Submitted for grading"
WORKSHEET = ("Identifier", "Full name", "Status", "Last modified (submission)")
GERMAN = ("Kennung", "Vollständiger Name", "Status", "Zuletzt geändert (Abgabe)")


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-14 13:05", "2026-03-14T13:05:00", "2026/3/14 13:05", "2026.03.14 13:05"),
        *("3/14/2026 1:05 PM", "3/14/26 13:05", "14/03/2026 13:05", "14.03.26 13:05:00"),
        *("14-Mar-26 13:05", "Mar 14, 2026 at 1:05pm", "March 14, 2026 1:05\u202fp.m."),
        *("Saturday, 14 March 2026, 1:05 PM", "46095.5451388889", "46095,5451388889"),
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_time(text) == MOMENT


@pytest.mark.parametrize(
    "zone, hours", [("Z", 0), (" UTC", 0), ("-05:00", -5), (" +0100", 1), (" GMT-5", -5)]
)
def test_a_zone_is_kept(zone, hours):
    expected = MOMENT.replace(tzinfo=timezone(timedelta(hours=hours)))
    assert parse_time(f"2026-03-14 13:05:00{zone}") == expected


@pytest.mark.parametrize(
    "text, message",
    [
        ("01/02/2026 10:00", "could be 2026-02-01 or 2026-01-02"),
        ("26-03-14 10:00", "year first or last"),
        ("2026-03-14", "no time of day"),
        ("46095", "not a date"),
        ("Mar 14 at 1:05pm", "lacks"),
        ("14 March 26 13:05", "lacks"),
        ("13:05", "lacks"),
        ("2026-03-14 13:05 CST", "zone as CST"),
        ("2026-14-03 13:05", "not a date"),
        ("2026-02-30 13:05", "not a date"),
        ("Samstag, 14. März 2026, 13:05", "not a date"),
        ("########", "not a date"),
    ],
)
def test_what_is_not_surely_one_moment_is_refused(text, message):
    with pytest.raises(DateError, match=message):
        parse_time(text)


def sheet(path, rows, newer=()):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return GivenSheet(path, frozenset(newer))


def matched(download, policy=POLICY, **sheets):
    found = read_download(download)
    return match_class(found.attempts, found.lms_name, policy=policy, **sheets).submissions


def days_late(row):
    return POLICY.days_late(row.submitted, row.extension_days)


@pytest.fixture
def worksheet(tmp_path):
    """Grades a student for each (status, time) of a worksheet."""

    def read(*cells, header=WORKSHEET, newer=(), **options):
        rows = [
            (f"Participant {person(n).moodle_id}", person(n).name, *own)
            for n, own in enumerate(cells)
        ]
        roster = sheet(tmp_path / "worksheet.csv", [header, *rows], newer)
        return matched(lms.moodle(tmp_path, [CODE] * len(cells)), roster=roster, **options)

    return read


def test_a_worksheet_gives_times_and_extensions(worksheet):
    extension = "Extension granted until: Wednesday, 4 March 2026, 11:59 PM"
    rows = worksheet(
        (f"{SUBMITTED} - Graded", ON_TIME),
        (f"{SUBMITTED} - 3 days 2 hours late", LATE),
        (f"{SUBMITTED} – 2 hours late – {extension}", LATE),
        (f"{SUBMITTED} -  - {extension}", "Wednesday, 4 March 2026, 11:59 PM"),
    )
    assert [days_late(row) for row in rows] == [0, 4, 1, 0]
    assert [row.extension_days for row in rows] == [0, 0, 3, 3]
    assert not any(row.doubts for row in rows)


def test_a_students_own_due_date_is_an_extension(worksheet):
    usual = (SUBMITTED, ON_TIME, ON_TIME)
    rows = worksheet(usual, usual, (SUBMITTED, LATE, LATE), header=(*WORKSHEET, "Due date"))
    assert [days_late(row) for row in rows] == [0, 0, 0]


@pytest.mark.parametrize("status", ["Draft (not submitted)", "Reopened", "Entwurf"])
def test_a_draft_is_a_doubt_with_or_without_a_deadline(worksheet, status):
    for policy in (POLICY, Policy()):
        [row] = worksheet((status, ON_TIME), policy=policy)
        assert len(row.doubts) == 1 and status in row.doubts[0]


@pytest.mark.parametrize(
    "status, time",
    [
        (SUBMITTED, "jeudi 5 mars 2026, 01:59"),
        (SUBMITTED, "05/03/2026 01:59"),
        (SUBMITTED, "-"),
        (f"{SUBMITTED} - 3 days 2 hours late", ON_TIME),
        (f"{SUBMITTED} - Extension granted until: soon", LATE),
    ],
)
def test_unsure_lateness_is_a_doubt_only_if_there_is_a_deadline(worksheet, status, time):
    assert "days_late" in worksheet((status, time))[0].doubts[0]
    assert worksheet((status, time), policy=Policy())[0].doubts == ()


def test_a_translated_worksheet_gives_doubts_and_no_times(worksheet):
    time = "Donnerstag, 5. März 2026, 01:59"
    handed_in, draft = ("Zur Bewertung abgegeben", time), ("Entwurf (nicht abgegeben)", time)
    rows = worksheet(handed_in, handed_in, draft, header=GERMAN)
    assert all("English" in row.doubts[-1] and row.submitted is None for row in rows)
    rows = worksheet(handed_in, handed_in, draft, header=GERMAN, policy=Policy())
    assert [len(row.doubts) for row in rows] == [0, 0, 1]


def test_an_old_worksheet_does_not_date_a_resubmission(worksheet):
    again, same = worksheet((SUBMITTED, ON_TIME), (SUBMITTED, ON_TIME), newer=["5501"])
    assert again.submitted is None and "came after" in again.doubts[0]
    assert days_late(same) == 0


def test_work_that_the_worksheet_has_and_the_download_lacks_is_a_doubt(tmp_path):
    cells = [(SUBMITTED, ON_TIME), (SUBMITTED, LATE), ("No submission", "-")]
    listed = [(f"Participant {5501 + n}", person(n).name, *own) for n, own in enumerate(cells)]
    roster = sheet(tmp_path / "w.csv", [WORKSHEET, *listed])
    rows = matched(lms.moodle(tmp_path, [CODE]), roster=roster)
    assert [(row.missing, len(row.doubts)) for row in rows] == [(False, 0), (True, 1), (True, 0)]


def test_a_moodle_group_has_its_members_time(tmp_path):
    download = write_zip(tmp_path / "in.zip", {"Team A_7_assignsubmission_file/knn.py": CODE})
    members = [(f"Participant {n}", f"Member {n}", SUBMITTED, LATE, "Team A") for n in (1, 2)]
    [row] = matched(download, roster=sheet(tmp_path / "w.csv", [(*WORKSHEET, "Group"), *members]))
    assert (days_late(row), row.doubts) == (4, ())


def test_anonymous_marking_has_times_too(tmp_path):
    download = write_zip(tmp_path / "in.zip", {"Participant_7_assignsubmission_file/k.py": CODE})
    header = ("Identifier", "Status", "Last modified (submission)")
    roster = sheet(tmp_path / "w.csv", [header, ("Participant 7", SUBMITTED, LATE)])
    assert days_late(matched(download, roster=roster)[0]) == 4


@pytest.mark.parametrize(
    "rows",
    [
        [("ID", "Submitted at"), ("4823", "2026-03-03T05:30:00Z")],
        [("user_id", "submitted_at"), ("4823", "2026-03-03 00:30")],
        [("student", "time"), ("4823", "2026-03-03 00:30")],
        [("Name", "Date", "Time"), ("Given Family02", "2026-03-03", "12:30 AM")],
        [("ID", "Timestamp"), ("4823", "3/3/2026 0:30"), ("4823", "2/2/2026 0:30")],
        [("ID", "Time"), ("4823", "3/3/26 0:30"), ("4823", "2/3/26 0:30"), ("9", "25/2/26 0:30")],
    ],
)
def test_a_sheet_of_times_dates_late_work_on_canvas(tmp_path, rows):
    download = lms.canvas(tmp_path, [CODE, CODE], late=[1])
    on_time, late = matched(download, times=[sheet(tmp_path / "times.csv", rows)])
    assert (on_time.late, on_time.doubts) == (False, ())
    assert (days_late(late), late.doubts) == (2, ())


def test_a_later_sheet_adds_to_an_earlier_one(tmp_path):
    header = ("ID", "Time")
    first = [header, ("4822", "2026-03-02 09:00"), ("4823", "2026-03-02 09:00")]
    second = [header, ("4822", ""), ("4823", "2026-03-04 09:00")]
    times = [sheet(tmp_path / "a.csv", first), sheet(tmp_path / "b.csv", second)]
    rows = matched(lms.canvas(tmp_path, [CODE, CODE], late=[0, 1]), times=times)
    assert [days_late(row) for row in rows] == [1, 3]


def test_work_that_a_sheet_leaves_out_is_not_taken_for_on_time(tmp_path):
    times = sheet(tmp_path / "t.csv", [("Username", "Time"), ("student_01", "2026-03-02 09:00")])
    listed, left_out = matched(lms.plain(tmp_path, [CODE, CODE]), times=[times])
    assert days_late(listed) == 1 and "has none for this work" in left_out.doubts[0]


@pytest.mark.parametrize(
    "rows, message",
    [
        (
            [("ID", "Time"), ("1", ""), ("4822", "01/02/2026 9:00")],
            "t.csv:3: '01/02/2026 9:00' could",
        ),
        ([("ID", "Grade"), ("4822", "1")], "no column is called 'submitted at'"),
    ],
)
def test_a_faulty_sheet_of_times_is_refused_by_line(tmp_path, rows, message):
    with pytest.raises(UserError, match=message):
        matched(lms.canvas(tmp_path, [CODE]), times=[sheet(tmp_path / "t.csv", rows)])
