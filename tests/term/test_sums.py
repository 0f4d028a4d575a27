"""The spending of slip days, and the sums of a term, on grades made to order."""

import itertools
import random

import pytest
from msgspec.structs import replace

from autograder.course.config import Config, Question
from autograder.course.policy import Policy
from autograder.gradebook.entries import Entry, GradedClass
from autograder.gradebook.scoring import Adjustment, SubmissionResult, Timing, compute_grade
from autograder.gradebook.slip_days import SlipDays, apply_slip_days
from autograder.lms.submission import Student
from autograder.term.settings import read_settings
from autograder.term.spending import spend_slip_days
from autograder.term.students import term_students
from autograder.term.totals import add_up

SLIP_DAYS = "[slip_days]\nper_student = 3\nper_assignment = 2\n"
POLICY = Policy(due="2026-03-01", timezone="UTC", percent_per_day=10, max_percent=50)


def one_student(name, day=1, points=10, maximum=10, late=0, total=None, rate=10):
    """A class of one. `late` is None for work that is late by an unknown time."""
    policy = replace(POLICY, due=f"2026-03-{day:02}", percent_per_day=rate)
    config = Config(name, {"q": Question(maximum)}, policy=policy)
    entered = Adjustment({} if points is None else {"q": points}, total, days_late=late)
    grade = compute_grade(SubmissionResult(), config, Timing(late=True), entered)
    return GradedClass(name, name, "plain", [Entry("a", Student("a"), "a", grade)], policy=policy)


@pytest.fixture
def settings(tmp_path):
    def settings(text):
        (tmp_path / "course.toml").write_text(text)
        return read_settings(tmp_path / "course.toml")

    return settings


def used(settings, classes):
    """The days used on each assignment, which must be the same in every order."""
    answers = []
    for order in itertools.permutations(classes):
        decisions = spend_slip_days(settings, order, term_students(order))
        answers.append({name: slips["a"].used for name, slips in decisions.items() if slips})
    assert all(answer == answers[0] for answer in answers)
    return answers[0]


def test_days_go_by_due_date_up_to_the_cap_and_the_budget(settings):
    classes = [one_student(name, day, late=3) for name, day in [("z", 1), ("b", 8), ("c", 8)]]
    assert used(settings(SLIP_DAYS), classes) == {"z": 2, "b": 1, "c": 0}
    assert used(settings(SLIP_DAYS + 'except = ["z"]'), classes) == {"b": 2, "c": 1}


@pytest.mark.parametrize("first", [{"rate": 0}, {"points": 0}, {"total": 7}, {"late": 7}])
def test_no_day_is_spent_where_it_saves_nothing(settings, first):
    classes = [one_student("one", **{"late": 2} | first), one_student("two", 8, late=2)]
    assert used(settings(SLIP_DAYS), classes) == {"one": 0, "two": 2}


def test_unknown_lateness_leaves_later_work_undecided(settings):
    classes = [one_student("a", 1, late=1), one_student("b", 2, late=None)]
    assert used(settings(SLIP_DAYS), [*classes, one_student("c", 3, late=1)]) == {"a": 1}


@pytest.mark.parametrize(
    ("late", "slip", "total"),
    [
        (3, SlipDays(used=2, left=1, claim=3), 9),
        (3, None, None),
        (0, None, 10),
        (1, SlipDays(used=2, left=1, claim=3), None),
        (0, SlipDays(used=2, left=1, claim=3), None),
    ],
)
def test_a_decision_holds_only_for_the_lateness_that_it_was_made_on(late, slip, total):
    grade = one_student("one", late=late).entries[0].grade
    assert apply_slip_days(grade, POLICY, slip, course_gives=True).total == total
    assert apply_slip_days(grade, POLICY, slip, course_gives=False) == grade


def term_of(settings, classes):
    (term_sum,) = add_up(settings, classes, term_students(classes))
    return term_sum


@pytest.mark.parametrize(
    ("category", "percent"),
    [
        ("", 40),
        ('assignments = ["a", "b"]', 62.5),
        ('assignments = ["a", "b"]\nby_points = true', 40),
        ("assignments = { a = 2, b = 1 }", 75),
        ('assignments = ["a", "b"]\ndrop_lowest = 1', 100),
    ],
)
def test_weights_within_a_category(settings, category, percent):
    text = f"[categories.homework]\nweight = 5\n{category}" if category else ""
    term_sum = term_of(settings(text), [one_student("a"), one_student("b", maximum=40)])
    assert term_sum.is_final and term_sum.so_far == pytest.approx(percent)


def test_the_scores_that_are_dropped_leave_the_best_average(settings):
    rng = random.Random(0)
    for _ in range(100):
        scores = {name: (rng.randint(0, 10), rng.choice([1, 2, 30])) for name in "abcde"}
        weights = ", ".join(f"{name} = {weight}" for name, (_, weight) in scores.items())
        text = f"[categories.all]\nweight = 1\ndrop_lowest = 2\nassignments = {{ {weights} }}"
        best = max(
            sum(10 * points * weight for points, weight in kept) / sum(w for _, w in kept)
            for kept in itertools.combinations(scores.values(), 3)
        )
        classes = [one_student(name, points=points) for name, (points, _) in scores.items()]
        assert term_of(settings(text), classes).so_far == pytest.approx(best)


def test_a_pending_or_ungraded_assignment_holds_the_term_up_unless_it_weighs_nothing(settings):
    text = '[categories.x]\nweight = 1\nassignments = ["a"]\n[categories.y]\nassignments = ["b"]\n'
    for classes in ([one_student("a")], [one_student("a"), one_student("b", points=None)]):
        assert not term_of(settings(text + "weight = 1"), classes).is_final
        assert term_of(settings(text + "weight = 0"), classes).is_final
