from datetime import datetime

import msgspec
import pytest
from msgspec.structs import replace
from scripted import CONFIG, result, wrong

from autograder.course.config import Question, read_config
from autograder.course.policy import Policy
from autograder.errors import CourseError
from autograder.gradebook.grades import Mark
from autograder.gradebook.scoring import Adjustment, SubmissionResult, Timing, compute_grade
from autograder.grading.engine import machine_trouble
from autograder.results import PENDING_KINDS, Failure, Outcome, Result, pending_kinds

POLICY = Policy("2026-03-01 23:59", "America/Los_Angeles", 15, percent_per_day=10, max_percent=30)
LATE = replace(CONFIG, policy=POLICY)
WRITTEN = replace(CONFIG, questions=CONFIG.questions | {"essay": Question(5, manual=True)})
RIGHT = SubmissionResult(result())


def test_points_are_shared_among_checks():
    grade = compute_grade(SubmissionResult(result(hidden=wrong())), CONFIG)
    assert [mark.score for mark in grade.marks.values()] == [4, 3]
    assert (grade.status, grade.total, grade.maximum) == ("graded", 7, 10)


@pytest.mark.parametrize(
    ("time", "days", "total"),
    [
        ("2026-03-01 23:59:00-08:00", 0, 10),
        ("2026-03-02 00:14:00-08:00", 0, 10),
        ("2026-03-02 00:14:01-08:00", 1, 9),
        ("2026-03-02 08:10:00+00:00", 0, 10),
        ("2026-03-02 08:20:00+00:00", 1, 9),
        ("2026-03-02 23:59:00", 1, 9),
        ("2026-03-02 23:59:01", 2, 8),
        ("2026-03-21 12:00:00", 20, 7),
    ],
)
def test_lateness(time, days, total):
    grade = compute_grade(RIGHT, LATE, Timing(datetime.fromisoformat(time)))
    assert (grade.days_late, grade.total, grade.late) == (days, total, days > 0)


def test_a_day_of_25_hours_is_one_day():
    policy = replace(POLICY, due="2026-10-31 23:59")
    assert policy.days_late(datetime.fromisoformat("2026-11-01 23:30-08:00")) == 1


def test_an_extension_moves_the_deadline():
    timing = Timing(datetime(2026, 3, 4, 12))
    totals = [
        compute_grade(RIGHT, LATE, timing, Adjustment(extension_days=n)).total for n in (0, 2, 3)
    ]
    assert totals == [7, 9, 10]


def test_late_with_no_time_waits_for_staff():
    flagged = Timing(late=True)
    grade = compute_grade(RIGHT, LATE, flagged)
    assert (grade.status, grade.total, grade.so_far) == ("pending", None, 10)
    assert compute_grade(RIGHT, LATE, flagged, Adjustment(days_late=2)).total == 8
    assert compute_grade(RIGHT, LATE, flagged, Adjustment(days_late=0)).total == 10
    assert compute_grade(RIGHT, CONFIG, flagged).total == 10


def test_unknown_lateness_costs_nothing():
    grade = compute_grade(RIGHT, LATE)
    assert (grade.total, grade.days_late, grade.late) == (10, None, False)


def test_unmarked_work_is_pending_and_a_zero_is_a_mark():
    grade = compute_grade(RIGHT, WRITTEN)
    assert (grade.status, grade.total, grade.waiting) == ("pending", None, ("essay",))
    assert compute_grade(RIGHT, WRITTEN, adjustment=Adjustment({"essay": 0})).total == 10
    assert compute_grade(SubmissionResult(status="missing"), WRITTEN).total == 0


@pytest.mark.parametrize("kind", PENDING_KINDS)
def test_a_failure_that_is_not_the_students_is_not_a_zero(kind):
    grade = compute_grade(SubmissionResult(result(hidden=Failure(kind, "KeyError"))), CONFIG)
    assert (grade.status, grade.marks["ridge"].score, grade.so_far) == ("pending", None, 4)


def test_overrides_win():
    timing = Timing(datetime(2026, 3, 2, 12))
    assert compute_grade(RIGHT, LATE, timing, Adjustment({"slope": 1})).total == 6.3
    assert compute_grade(RIGHT, LATE, timing, Adjustment(total=9.5)).total == 9.5
    grade = compute_grade(
        SubmissionResult(status="ungradable"), WRITTEN, adjustment=Adjustment(total=0)
    )
    assert (grade.status, grade.total) == ("graded", 0)


def policy_of(tmp_path, lines):
    path = tmp_path / "assignment.toml"
    path.write_text(f'title = "T"\n[questions]\nq = {{ points = 1 }}\n[policy]\n{lines}\n')
    return read_config(path).policy


@pytest.mark.parametrize(
    "lines",
    [
        'due = 2026-03-01 23:59:59\ntimezone = "Europe/Berlin"',
        'due = "2026-03-01T23:59:59"\ntimezone = "Europe/Berlin"',
        'due = 2026-03-01\ntimezone = "Europe/Berlin"',
        "due = 2026-03-01T23:59:59+01:00",
        'due = "2026-03-01T22:59:59Z"',
    ],
)
def test_spellings_of_the_due_date(tmp_path, lines):
    deadline = policy_of(tmp_path, lines).deadline().replace(microsecond=0)
    assert deadline == datetime.fromisoformat("2026-03-01T22:59:59+00:00")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("due = 2026-03-01 23:59:59", "needs a zone"),
        ('due = "01/03/2026"\ntimezone = "UTC"', "is written as"),
        ('due = 2026-03-01\ntimezone = "Pacific"', "not 'Pacific'"),
        ("percent_per_day = 10", "needs `due`"),
        ("penalty = 10", "unknown key"),
    ],
)
def test_a_doubtful_policy_is_refused(tmp_path, lines, message):
    with pytest.raises(CourseError, match=rf"assignment.toml:[45]: .*{message}"):
        policy_of(tmp_path, lines)


@pytest.mark.parametrize("status", ["ungradable", "missing"])
def test_a_written_mark_does_not_settle_code_that_never_ran(status):
    run = SubmissionResult(status=status)
    assert compute_grade(run, WRITTEN, adjustment=Adjustment({"essay": 3})).status == status
    assert (
        compute_grade(run, WRITTEN, adjustment=Adjustment({"essay": 3, "slope": 0})).status
        == "graded"
    )


def test_a_grader_that_died_is_the_machines_trouble():
    checked = machine_trouble(WRITTEN, "Killed.")
    assert pending_kinds(checked.result.outcomes) == ["machine"]
    assert compute_grade(checked, WRITTEN).waiting == ("slope", "ridge", "essay")


def test_a_question_that_no_check_judged_is_pending():
    config = replace(CONFIG, questions=CONFIG.questions | {"lasso": Question(3)})
    grade = compute_grade(RIGHT, config)
    assert (grade.status, grade.waiting, grade.so_far) == ("pending", ("lasso",), 10)
    assert compute_grade(SubmissionResult(), CONFIG).waiting == ("slope", "ridge")
    assert compute_grade(RIGHT, config, adjustment=Adjustment({"lasso": 1})).total == 11
    assert compute_grade(SubmissionResult(status="ungradable"), config).total == 0


def test_partial_credit_earns_its_share():
    outcome = Outcome("accuracy", "slope", "", failure=wrong(), partial_credit=0.25)
    mark = compute_grade(SubmissionResult(Result((outcome,))), CONFIG).marks["slope"]
    assert (mark.score, mark.full) == (1, False)


@pytest.mark.parametrize(
    ("checked", "entered", "expected"),
    [
        (RIGHT, {}, (0, True)),
        (SubmissionResult(result(ridge=wrong(), hidden=wrong())), {}, (0, False)),
        (SubmissionResult(result(hidden=wrong())), {}, (0, False)),
        (SubmissionResult(result(hidden=wrong())), {"ridge": 0}, (0, False)),
        (SubmissionResult(result(hidden=Failure("undecided", ""))), {}, (None, False)),
        (SubmissionResult(result(hidden=Failure("undecided", ""))), {"ridge": 0}, (0, True)),
        (SubmissionResult(status="ungradable"), {}, (0, False)),
        (SubmissionResult(status="missing"), {}, (0, False)),
    ],
)
def test_a_question_worth_nothing_is_passed_only_if_it_is_right(checked, entered, expected):
    config = replace(CONFIG, questions=CONFIG.questions | {"ridge": Question(0)})
    mark = compute_grade(checked, config, adjustment=Adjustment(entered)).marks["ridge"]
    assert (mark.score, mark.full) == expected


def test_a_written_question_worth_nothing_holds_up_no_grade_and_gets_no_tick_unread():
    config = replace(CONFIG, questions=CONFIG.questions | {"survey": Question(0, manual=True)})
    grade = compute_grade(RIGHT, config)
    assert (grade.status, grade.total, grade.marks["survey"].full) == ("graded", 10, False)
    assert compute_grade(RIGHT, config, adjustment=Adjustment({"survey": 0})).marks["survey"].full
    assert not compute_grade(SubmissionResult(status="missing"), config).marks["survey"].full


def test_full_points_pass_even_if_a_check_without_weight_fails():
    outcomes = (Outcome("a", "slope", ""), Outcome("b", "slope", "", weight=0, failure=wrong()))
    assert compute_grade(SubmissionResult(Result(outcomes)), CONFIG).marks["slope"].full


def test_a_mark_that_was_stored_with_three_fields_is_read():
    mark = msgspec.json.decode(b"[4.0, 4.0, true]", type=Mark)
    assert mark.full and mark.by_staff
