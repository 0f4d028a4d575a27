"""Run a check against any program but the reference, and compare with what was recorded."""

from __future__ import annotations

from typing import Any, NamedTuple, NoReturn

import numpy as np
from msgspec.structs import replace

from autograder.checks.calls import Call, NotRecorded, PackedCall
from autograder.checks.check_run import DEPENDS_ON_STUDENT, CheckRun, Match, RecordedObject
from autograder.checks.recording import RecordedCall
from autograder.compare.agreement import Comparator
from autograder.compare.clues import NO_RETURN, Clue, find_clue
from autograder.errors import CourseError
from autograder.execution.host.process import Failed
from autograder.execution.protocol import wire
from autograder.results import Failure
from autograder.values.handles import Handle, is_object
from autograder.values.kind import Array, Mismatch
from autograder.values.nesting import conform, leaves
from autograder.values.printing import clip, show


class Disagreement(NamedTuple):
    """How one answer differs from the reference's."""

    failure: Failure
    clue: Clue | None


class Replayer(CheckRun):
    """Makes a check's recorded calls in a program, and fails at the first that disagrees."""

    # The number of the recorded call that the check should make next.
    _next_call = 0

    def make_match(self, match: Match) -> None:
        """Make a recorded call in the program, and fail unless the answers agree.

        `known_checks.py` has a short cut for a match that compares only its answer. If you add
        another thing to compare here, add it to `_is_plain` there.
        """
        recorded = self.recorded.calls[match.number]
        objects: list[RecordedObject] = []

        def recorded_object(position: int) -> RecordedObject:
            objects.append(RecordedObject(match.number, position))
            return objects[-1]

        expected = wire.decode(recorded.answer, recorded_object)
        expected_after = wire.decode(recorded.arguments_after) if recorded.arguments_after else {}
        actual = self._perform(match.packed, bool(objects), list(expected_after))
        if recorded.is_compared and not isinstance(expected, Handle):
            self._require_agreement(actual, expected, match.comparator)
        for name, key in recorded.watched.items():
            if key in expected_after:
                self._require_change(name, key, expected_after[key], match.comparator)
            elif key in self.worker.changed:
                reason = f"The function changed its input {name}, which it must leave as it was."
                self.changed.clear()
                raise Failed(Failure("wrong", f"{reason} Work on a copy."))
        if objects:
            self._keep_objects(actual, expected)

    def answer_to(self, match: Match) -> Any:
        """Make a match's call in the program, and leave the comparison to the caller."""
        answer = self._perform(match.packed)
        self.comparator = match.comparator
        return answer

    def compare(self, actual: Any, expected: Any, comparator: Comparator) -> Disagreement | None:
        """Say how the answer to the latest call is wrong, or give None if it agrees."""
        try:
            mismatch = comparator.compare(actual, expected)
        except MemoryError:
            raise  # It may be the machine's doing, so it says nothing about the answer.
        except Exception as error:
            # It coped with the reference's answer when the recording was tested.
            compared = (actual, _part(comparator, expected))
            mismatch = Mismatch(unusable_answer(error), compared=compared)
        if mismatch is None:
            return None
        lengths = self.history[-1].unpacked().lengths()
        clue = find_clue(mismatch.actual, mismatch.expected, lengths)
        found, wanted = mismatch.compared or (actual, expected)
        failure = Failure("wrong", mismatch.reason, expected=show(wanted), actual=show(found))
        return Disagreement(failure, clue)

    def fail(self, disagreement: Disagreement) -> NoReturn:
        """End the check with a wrong answer."""
        self.clue = disagreement.clue
        raise Failed(disagreement.failure)

    def _require_change(
        self, name: str, key: int | str, expected: Any, comparator: Comparator
    ) -> None:
        """Fail unless an argument is now as the reference left it, within the same tolerance."""
        actual = self.answer = self.worker.arguments_after.get(key)
        was_changed = key in self.worker.changed
        try:
            plain = Comparator(rtol=comparator.rtol, atol=comparator.atol)
            self._require_agreement(actual, expected, plain)
        except Failed as error:
            detail = error.failure.reason.replace("The answer", name, 1)
            detail = name + detail.removeprefix("answer") if detail.startswith("answer") else detail
            reason = f"The function must change {name} in place. After the call, {detail}"
            if not was_changed:
                reason += f" It left {name} as it was."
            raise Failed(replace(error.failure, reason=reason)) from None

    def _require_agreement(self, actual: Any, expected: Any, comparator: Comparator) -> None:
        self.comparator = comparator
        disagreement = self.compare(actual, expected, comparator)
        if disagreement:
            self.fail(disagreement)

    def _keep_objects(self, actual: Any, expected: Any) -> None:
        """Pair each object in the reference's answer with the one in the program's."""
        if isinstance(expected, RecordedObject):
            self._objects[expected._key] = actual
        elif isinstance(expected, dict) and isinstance(actual, dict):
            for key, member in expected.items():
                self._keep_objects(actual.get(key), member)
        elif isinstance(expected, list | tuple) and _has_length(actual, len(expected)):
            for found, wanted in zip(actual, expected):
                self._keep_objects(found, wanted)
        else:
            found_objects = (leaf for leaf in leaves(actual) if is_object(leaf))
            for leaf in leaves(expected):
                if isinstance(leaf, RecordedObject):
                    self._objects[leaf._key] = next(found_objects, None)

    def _next_number(self, call: Call) -> int:
        """Go on to the next recorded call, allowing for those that Python makes unasked.

        Whether `list(v)` first asks for `len(v)` depends on the version of Python.
        """
        calls = self.recorded.calls
        number = self._next_call
        label = calls[number].label if number < len(calls) else ""
        if call.special == "__iter__" and label == f"{call.subject}.__len__()":
            number += 1
        elif call.special and label != call.label:
            raise NotRecorded(f"no answer is recorded for {call.describe([])}")
        self._next_call = number + 1
        return number

    def _recorded_call(
        self, number: int, call: Call, packed: PackedCall, comparator: Comparator | None
    ) -> RecordedCall:
        calls = self.recorded.calls
        if number >= len(calls) or calls[number].label != call.label:
            raise CourseError(f"no answer is recorded for this call of {call.label}")
        recorded = calls[number]
        if self.has_asked_student and _differ(packed.arguments, recorded.arguments):
            raise CourseError(DEPENDS_ON_STUDENT)
        return recorded

    def _ask_student(self, packed: PackedCall) -> Any:
        """Give the program's answer in the containers that the reference would use."""
        recorded_form = self.recorded.forms.get(packed.call.label)
        form = wire.decode(recorded_form) if recorded_form else None
        wants_object = any(isinstance(leaf, Handle) for leaf in leaves(form))
        answer = conform(self._perform(packed, wants_object), form)
        if answer is None and form is not None and not isinstance(form, Handle):
            raise Failed(Failure("wrong", "The answer is None.", clues=(NO_RETURN,)))
        if isinstance(form, np.ndarray) and isinstance(answer, np.ndarray):
            _require_dimensions(answer, form.ndim)
        return answer


def unusable_answer(error: BaseException) -> str:
    """Explain an exception that the course's own code raised over a student's answer."""
    return clip(
        "The answer is not of the type or shape that the question asks for. "
        f"Using it gave {type(error).__name__}: {error}"
    )


def _part(comparator: Comparator, expected: Any) -> Any:
    """Give what counts of the reference's answer. The rest, such as a cache, is not for showing."""
    try:
        return comparator.compared_part(expected)
    except Exception:
        return None  # The key itself is faulty, which the reference's own pass reports.


def _has_length(value: Any, length: int) -> bool:
    return isinstance(value, list | tuple) and len(value) == length


def _require_dimensions(answer: Array, dimensions: int) -> None:
    """Fail an `(n, 1)` answer, which broadcasting would let pass or fail for no good reason."""
    if answer.size and answer.ndim != dimensions:
        reason = f"The answer has shape {answer.shape}, but should be {dimensions}-dimensional."
        raise Failed(Failure("wrong", reason))


def _differ(arguments: bytes, recorded: bytes) -> bool:
    """Whether two sets of arguments differ by more than the rounding of another CPU."""
    if arguments == recorded:
        return False
    return Comparator().compare(_data_in(arguments), _data_in(recorded)) is not None


def _data_in(arguments: bytes) -> list[Any]:
    return [leaf for leaf in leaves(wire.decode(arguments)) if not is_object(leaf)]
