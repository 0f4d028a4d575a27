"""How one run of a check ended, with what diagnosis and the retries need to know of it."""

from __future__ import annotations

import hashlib
import re
from typing import Any, NamedTuple

import pytest
from msgspec.structs import replace

from autograder.checks.calls import Call
from autograder.checks.check_run import CheckRun
from autograder.checks.recording import FailureSignature
from autograder.checks.replayer import unusable_answer
from autograder.checks.scores import Scored
from autograder.checks.session import Check
from autograder.compare.agreement import Comparator
from autograder.compare.clues import Clue
from autograder.errors import CourseError
from autograder.execution.host.process import Failed
from autograder.execution.protocol import wire
from autograder.results import HIDDEN_REASONS, PENDING_KINDS, Failure, FailureKind, score_text
from autograder.values.handles import is_object
from autograder.values.limits import WireError
from autograder.values.nesting import leaves
from autograder.values.printing import clip, show

# Keeping a larger answer for each failed check would add up.
MOST_EVIDENCE_BYTES = 2**20


class Verdict(NamedTuple):
    """How one run of a check ended. With no `failure`, it passed."""

    failure: Failure | None = None
    signature: FailureSignature | None = None
    # How to tell whether another wrong answer is the same one.
    comparator: Comparator = Comparator()
    # The names of the arguments that the program changed.
    changed: tuple[str, ...] = ()
    # It failed on a property of an answer, and not on a comparison with the reference's.
    by_property: bool = False
    # What the wrong answer looks like. It joins the failure if the other checks bear it out.
    clue: Clue | None = None
    # It proves nothing: a helper is faulty, so the question was given up at a time-out or a crash.
    cut_short: bool = False
    # The other questions whose code had run in the same process.
    ran_after: frozenset[str] = frozenset()
    # A replaced helper could not do all that was asked: take an extra argument, or pass a gradient.
    helper_fell_short: bool = False
    scored: Scored | None = None

    @property
    def kind(self) -> FailureKind | None:
        return self.failure.kind if self.failure else None

    @property
    def credit(self) -> float:
        """The share of the check's weight that it earns."""
        if self.failure is None:
            return 1.0
        return self.scored.credit if self.scored else 0.0

    @property
    def is_pending(self) -> bool:
        return self.kind in PENDING_KINDS


Verdicts = dict[Check, Verdict]
# The names of each question's parameters.
Parameters = dict[str, list[str]]


def has_timed_out(verdict: Verdict) -> bool:
    return verdict.kind == "timeout"


def failing_questions(verdicts: Verdicts) -> list[str]:
    """Give the questions with a check that did not pass, even if that is pending."""
    failed = [check.question for check, verdict in verdicts.items() if verdict.failure]
    return list(dict.fromkeys(failed))


def failed_checks(verdicts: Verdicts, question: str) -> list[Check]:
    """Give the checks of a question that failed by the program's doing, and so are not pending."""
    checks = [check for check in verdicts if check.question == question]
    return [one for one in checks if verdicts[one].failure and not verdicts[one].is_pending]


def is_started(verdicts: Verdicts, question: str) -> bool:
    """Whether a question has an answer that ran, right or wrong."""
    kinds = {verdict.kind for check, verdict in verdicts.items() if check.question == question}
    return bool(kinds - {"not_started", "missing", *PENDING_KINDS})


def unstarted_questions(verdicts: Verdicts) -> list[str]:
    """Give the failing questions that have no answer which ran."""
    return [one for one in failing_questions(verdicts) if not is_started(verdicts, one)]


def spread_forbidden(verdicts: Verdicts) -> None:
    """Make a short cut cost its whole question, even the checks that took another branch."""
    for check, verdict in list(verdicts.items()):
        if verdict.kind != "forbidden":
            continue
        if check.hidden:
            # What a hidden check brought out may be shown for hidden checks only.
            verdict = Verdict(Failure("forbidden", HIDDEN_REASONS["forbidden"]))
        for other in verdicts:
            if other.question == check.question and verdicts[other].credit:
                verdicts[other] = verdict


def is_the_programs_fault(run: CheckRun, error: BaseException) -> bool:
    """Whether an exception that ended a check is a verdict, and not a fault of the check."""
    if isinstance(error, Failed):
        return True
    # The check passes with the reference, so what it raises over an answer is about the answer.
    is_about_course = isinstance(
        error, CourseError | pytest.skip.Exception | pytest.xfail.Exception
    )
    return run.has_asked_student and not is_about_course


def verdict_of(run: CheckRun, error: BaseException | None, parameters: Parameters) -> Verdict:
    """Give the verdict on a program whose check raised `error`, or nothing."""
    changed = _changed_names(run, parameters)
    # A score counts only if the rest of its check has passed.
    scored = None if error else run.scored
    if isinstance(error, Failed):
        failure = error.failure
    elif error:
        failure = Failure("wrong", _assertion(error))
    elif scored and scored.credit < 1:
        failure = Failure("wrong", score_text(scored.score))
    else:
        return Verdict(changed=changed, scored=scored)
    by_property = not isinstance(error, Failed)
    is_wrong = failure.kind == "wrong"
    evidence = _evidence(run.answer) if is_wrong else failure.reason.encode()
    actual = failure.actual or (show(run.answer) if is_wrong else "")
    fingerprint = hashlib.blake2b(f"{failure.reason}\n{actual}".encode(), digest_size=8)
    failure = replace(
        failure,
        actual=actual,
        clues=(*failure.clues, *(f"The function changed its input {name}." for name in changed)),
        printed=run.worker.printed,
        fingerprint=fingerprint.hexdigest(),
    )
    return Verdict(
        _with_calls(failure, run, parameters),
        FailureSignature(failure.kind, run.calls_made, evidence),
        run.comparator,
        changed,
        by_property,
        run.clue,
        helper_fell_short=run.worker.helper_fell_short,
        scored=scored,
    )


def _with_calls(failure: Failure, run: CheckRun, parameters: Parameters) -> Failure:
    """Add the latest call to a failure, after those with arguments that led up to it."""
    if not run.history:
        return failure
    *earlier, latest = [packed.unpacked() for packed in run.history]
    lines = []
    for call in earlier:
        leads_up = call.operation == "assign" or call.is_own or latest.label.startswith(call.label)
        # A method of the same object may have changed it, as an optimiser's `step` does.
        is_step = not call.question and _first_call(call.label) == _first_call(latest.label)
        if is_step or (call.values() and leads_up):
            lines.append(call.describe(_parameters_of(call, run, parameters)))
    if run.forgotten_calls:
        lines.append(f"… {run.forgotten_calls} more …")
    lines.append(latest.describe(_parameters_of(latest, run, parameters)))
    return replace(failure, call="\n".join(lines), size=latest.size())


def _parameters_of(call: Call, run: CheckRun, parameters: Parameters) -> list[str]:
    """Give the names of the parameters of the question or the method that is called."""
    if call.question:
        return parameters.get(call.question, [])
    return run.recorded.parameters.get(call.label, [])


def _first_call(label: str) -> str:
    """Give `Adam` for `Adam().step()`."""
    return label.partition("(")[0]


def _changed_names(run: CheckRun, parameters: Parameters) -> tuple[str, ...]:
    names = []
    for call, argument in run.changed:
        known = _parameters_of(call, run, parameters)
        if isinstance(argument, str):
            names.append(clip(argument, 40))
        elif 0 <= argument < len(known):
            names.append(known[argument])
        else:
            names.append("array")
    return tuple(dict.fromkeys(names))


def _evidence(answer: Any) -> bytes:
    """Give an answer in the wire format, or nothing if it is large."""
    data_leaves = [leaf for leaf in leaves(answer) if not is_object(leaf)]
    if sum(getattr(leaf, "nbytes", 8) for leaf in data_leaves) >= MOST_EVIDENCE_BYTES:
        return b""
    try:
        data = wire.encode(answer)
    except WireError:
        return b""
    return data if len(data) < 2 * MOST_EVIDENCE_BYTES else b""


def _assertion(error: BaseException) -> str:
    """Word a failed `assert` for a student: its message, or else the condition."""
    if isinstance(error, Exception) and not isinstance(error, AssertionError):
        return unusable_answer(error)
    # pytest adds lines that say where each value came from.
    lines = [line for line in str(error).split("\n") if not re.match(r"\s*\+  +(where|and)", line)]
    text, has_message, _ = "\n".join(lines).strip().partition("\nassert ")
    if not has_message and text.startswith("assert "):
        text = f"This is not so: {text.removeprefix('assert ')}"
    without_addresses = re.sub(r" at 0x\w+", "", text)
    return clip(without_addresses or "The answer fails this check.")
