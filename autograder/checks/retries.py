"""Give a failed question its four further chances, so that it pays only for its own bugs.

1. Alone, if another question's code could have damaged the process.
2. With the reference's helpers in place of the student's.
3. With its full time, if it was cut short because a helper is faulty.
4. For a variable, as it stood before later code changed it.

Each runs in another process, through `rerun`. A retry can win a failed check back, or leave it
undecided. Only the third may change what a failure says, as it runs public checks first. The
others' processes may have seen a hidden input or the reference's answers.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection
from typing import NamedTuple, Protocol

from autograder.checks.helper_graph import HelperGraph
from autograder.checks.session import Check
from autograder.checks.verdicts import (
    Verdict,
    Verdicts,
    failed_checks,
    failing_questions,
    has_timed_out,
    is_started,
    spread_forbidden,
    unstarted_questions,
)
from autograder.results import HIDDEN_REASONS, Failure

# So many calls of a replaced helper take a good part of the time limit just to cross.
MANY_HELPER_CALLS = 2000

# Says after which verdict a retry goes no further.
StopAt = Callable[[Verdict], bool]


class Replacement(NamedTuple):
    """The helpers that the reference's stand in for, in one retry."""

    helpers: tuple[str, ...] = ()
    # They answer in the manner of the student's own, such as with a list, and they are in place
    # from the start, for what the program works out or caches as it loads.
    keeps_habits: bool = False


class Rerun(NamedTuple):
    """What a retry found. It may have stopped before the last of its checks."""

    verdicts: Verdicts
    # How often each replaced helper was called.
    helper_calls: dict[str, int] = {}  # noqa: RUF012


class Reruns(Protocol):
    def __call__(
        self,
        checks: list[Check],
        replacement: Replacement,
        stop_at: StopAt,
        until: int | None = None,
    ) -> Rerun:
        """Run the checks of one question, where no other question's code can fail them.

        With `until`, the program stops at that moment of `source/moments.py`.
        """


class Retries:
    """Holds the verdicts of a first pass, and improves them."""

    def __init__(self, verdicts: Verdicts, rerun: Reruns, choices: Collection[str] = ()) -> None:
        self.verdicts = dict(verdicts)
        self._rerun = rerun
        self._suspects = suspect_questions(verdicts)
        # These depend on nothing, and a retry would only be a second guess.
        self._choices = choices
        # For each check, the run that shows best what its own answer does. Diagnosis uses these.
        self.evidence = dict(verdicts)
        # For each question, the replaced helpers that won checks back.
        self.carried: dict[str, tuple[str, ...]] = {}
        # The reason for each failed check that the reference's helper could not serve properly.
        self._undecided: dict[Check, str] = {}

    def alone(self, harmless: Collection[str]) -> None:
        """Retry each question that failed after another, unless that one is `harmless`.

        Code can damage its process, say by replacing `np.sqrt`, and still pass its own checks.
        A process for each question would double the cost of grading.
        """
        for question in self._failing_and_started():
            checks = self._unscored(failed_checks(self.verdicts, question))
            if any(could_be_damage(self.verdicts[check], harmless) for check in checks):
                rerun = self._rerun(checks, Replacement(), has_timed_out)
                self._take_over(rerun.verdicts)

    def with_reference_helpers(self, graph: HelperGraph) -> None:
        """Retry each failing question with the reference's helpers in place of the student's."""
        first_pass = dict(self.verdicts)
        failing = failing_questions(first_pass)
        attempted = [question for question in failing if is_started(first_pass, question)]
        for question in self._failing_and_started():
            for replacement in _replacements(question, graph, first_pass):
                self._retry_with(question, replacement, failing)
            self._retry_with_producers(question, graph, failing)
            for helper in graph.built_on(question, attempted):
                reason = f"It calls {helper}, which is wrong, and the reference's calls {question}."
                self._undecided |= dict.fromkeys(failed_checks(self.verdicts, question), reason)

    def with_full_time(self) -> None:
        """Retry each check that was cut short and has not passed since."""
        for question in failing_questions(self.verdicts):
            failed = failed_checks(self.verdicts, question)
            checks = [check for check in failed if self.verdicts[check].cut_short]
            if checks:
                # Public checks still come first here, so these failures may be shown.
                self.verdicts |= self._rerun(checks, Replacement(), _never).verdicts

    def at_earlier_moments(self, moments: dict[str, list[int]], graph: HelperGraph | None) -> None:
        """Pass each failing variable that passes all its checks at one of its `moments`.

        Adding a column to an earlier answer, for the sake of the next one, is ordinary pandas.
        With a `graph`, its failing helpers may be replaced too.
        """
        for question in failing_questions(self.verdicts):
            if question not in moments or question in self._choices:
                continue
            own = {check: one for check, one in self.verdicts.items() if check.question == question}
            if any(one.scored or one.is_pending or one.kind == "forbidden" for one in own.values()):
                continue
            failing = failing_questions(self.verdicts)
            helpers = graph.blockers(question, failing) if graph else ()
            replacements = dict.fromkeys([Replacement(), Replacement(tuple(helpers))])
            for replacement, moment in itertools.product(replacements, moments[question]):
                rerun = self._rerun(list(own), replacement, has_timed_out, until=moment)
                if not any(one.failure for one in rerun.verdicts.values()):
                    self._take_over(rerun.verdicts)
                    self.carried.pop(question, None)
                    if replacement.helpers:
                        self.carried[question] = replacement.helpers
                    break

    def finish(self) -> None:
        """Leave to a person each failure that could still be a faulty helper's doing."""
        for check, reason in self._undecided.items():
            if self.verdicts[check].kind in ("wrong", "raised"):
                self.verdicts[check] = Verdict(Failure("undecided", reason))
        spread_forbidden(self.verdicts)
        # A helper that failed only through its own helper has no bug to speak of.
        failing = failing_questions(self.verdicts)
        cleared = {question for question in self.carried if question not in failing}
        for question, helpers in self.carried.items():
            at_fault = tuple(helper for helper in helpers if helper not in cleared)
            self.carried[question] = at_fault or helpers

    def _retry_with_producers(self, question: str, graph: HelperGraph, failing: list[str]) -> None:
        """As a last resort, replace the producers: the questions that its checks call with `own`.

        A layer's `backward` then gets the cache of the reference's `forward`. The student's cache
        may hold other things, so a new failure shows nothing. Only the same failure with either
        cache is surely the question's own.
        """
        producers = [one for one in graph.producers.get(question, ()) if one in failing]
        checks = failed_checks(self.verdicts, question)
        if not producers or not checks:
            return
        before = {check: self.evidence[check] for check in checks}
        called = graph.replaceable(question, graph.in_program.get(question, ()))
        self._retry_with(question, Replacement(called), failing)
        attempted = [one for one in producers if is_started(self.verdicts, one)]
        wrong = [one for one in attempted if failed_checks(self.verdicts, one)]
        for check in failed_checks(self.verdicts, question):
            retried = self.evidence[check]
            if retried.kind == "not_started":
                # Its producer had failed the check before it reached this blank answer.
                blank = Failure("not_started", HIDDEN_REASONS["not_started"])
                self.verdicts[check] = Verdict(blank)
            elif wrong and not _is_same_failure(before[check], retried):
                self._undecided[check] = (
                    f"It takes what {' and '.join(wrong)} returns, which is wrong, "
                    "and the reference's may return that in another form."
                )

    def _retry_with(self, question: str, replacement: Replacement, failing: list[str]) -> None:
        checks = failed_checks(self.verdicts, question)
        wrong_helpers = [helper for helper in replacement.helpers if helper in failing]
        stop_at: StopAt = _never
        if not wrong_helpers:
            checks = self._unscored(checks)
            stop_at = has_timed_out
        if set(replacement.helpers).isdisjoint(self._suspects):
            stop_at = self._shows_own_bug
        if not checks:
            return
        rerun = self._rerun(checks, replacement, stop_at)
        called = tuple(helper for helper in replacement.helpers if rerun.helper_calls.get(helper))
        has_won = any(
            one.credit > self.verdicts[check].credit for check, one in rerun.verdicts.items()
        )
        if has_won and called:
            self.carried[question] = tuple(dict.fromkeys(self.carried.get(question, ()) + called))
        self._take_over(rerun.verdicts)
        if not replacement.keeps_habits:
            self.evidence |= rerun.verdicts
        self._note_undecided(rerun, [helper for helper in wrong_helpers if helper in called])

    def _shows_own_bug(self, retried: Verdict) -> bool:
        """Whether helpers that pass their checks were replaced, and that made no difference."""
        is_same = any(_is_same_failure(earlier, retried) for earlier in self.verdicts.values())
        return is_same or has_timed_out(retried)

    def _note_undecided(self, rerun: Rerun, wrong_helpers: list[str]) -> None:
        if not wrong_helpers:
            return
        start = f"It calls {' and '.join(wrong_helpers)}, which is wrong, and the reference's"
        is_chatty = sum(rerun.helper_calls.values()) > MANY_HELPER_CALLS
        for check, verdict in rerun.verdicts.items():
            if verdict.helper_fell_short:
                self._undecided[check] = f"{start} cannot be called as it calls its own."
            elif self.verdicts[check].kind == "wrong" and _lacks_a_name(verdict):
                self._undecided[check] = f"{start} lacks an attribute or a key that it uses."
            elif verdict.kind == "timeout" and is_chatty:
                self._undecided[check] = f"{start} cannot be called so often within the time limit."

    def _take_over(self, retried: Verdicts) -> None:
        for check, verdict in retried.items():
            if verdict.failure and verdict.scored:
                # Of what it says, only the score is ours and not the program's.
                verdict = Verdict(Failure("wrong", verdict.failure.reason), scored=verdict.scored)
            if verdict.credit > self.verdicts[check].credit or verdict.is_pending:
                self.verdicts[check] = self.evidence[check] = verdict

    def _unscored(self, checks: list[Check]) -> list[Check]:
        """Leave out the checks that gave a score, so that a model is trained only once."""
        return [check for check in checks if not self.verdicts[check].scored]

    def _failing_and_started(self) -> list[str]:
        """Give those that time out last, since they may use up the submission's time."""
        failing = [one for one in failing_questions(self.verdicts) if one not in self._choices]
        started = [question for question in failing if is_started(self.verdicts, question)]
        slow = {check.question for check, one in self.verdicts.items() if one.kind == "timeout"}
        return sorted(started, key=lambda question: question in slow)


def could_be_damage(verdict: Verdict, harmless: Collection[str]) -> bool:
    """Whether a check failed after code that is not `harmless` had run in its process."""
    if verdict.cut_short or verdict.kind in (None, "not_started", "forbidden"):
        return False
    return any(question not in harmless for question in verdict.ran_after)


def _never(verdict: Verdict) -> bool:
    return False


def _replacements(question: str, graph: HelperGraph, verdicts: Verdicts) -> list[Replacement]:
    """Give the ways to retry a question, the least intrusive first.

    1. Its faulty helpers are replaced.
    2. All its helpers are, since one that passes can still fail a caller, as a lazy `map` does.
    3. Its faulty helpers are, and they answer in the manner of the student's own.
    """
    failing = failing_questions(verdicts)
    unstarted = unstarted_questions(verdicts)
    producers = graph.producers.get(question, ())

    def replaceable(helpers: Collection[str]) -> tuple[str, ...]:
        """The question's own producers stay, since it can read only their caches."""
        with_partners = graph.with_partners(graph.replaceable(question, helpers, unstarted))
        others = [helper for helper in with_partners if helper not in producers]
        return graph.replaceable(question, others, unstarted)

    faulty = replaceable(suspect_questions(verdicts))
    called = replaceable(graph.in_program.get(question, ()))
    replacements = [Replacement(faulty), Replacement(tuple(dict.fromkeys(faulty + called)))]

    # The student's own helper is run to learn its manner, so it must be written, and must end.
    is_attempted = any(helper in failing and helper not in unstarted for helper in faulty)
    endless = {check.question for check, one in verdicts.items() if one.kind == "timeout"}
    if is_attempted and endless.isdisjoint(faulty):
        replacements.append(Replacement(faulty, keeps_habits=True))
    return [replacement for replacement in dict.fromkeys(replacements) if replacement.helpers]


def _lacks_a_name(verdict: Verdict) -> bool:
    failure = verdict.failure
    return bool(failure and failure.reason.startswith(("AttributeError", "KeyError")))


def _is_same_failure(first: Verdict, second: Verdict) -> bool:
    """Whether two runs of a check gave the same wrong answer, or the same error."""
    if not first.failure or not second.failure:
        return False
    return first.failure.fingerprint == second.failure.fingerprint


def suspect_questions(verdicts: Verdicts) -> list[str]:
    """Give the questions that fail, or that change their input, which may spoil their callers."""
    faulty = [check.question for check, one in verdicts.items() if one.failure or one.changed]
    return list(dict.fromkeys(faulty))
