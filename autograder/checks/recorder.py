"""Run a check against the reference, and write down each call with its answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.checks.calls import Call, PackedCall
from autograder.checks.check_run import CANNOT_LOOK_INSIDE, DEPENDS_ON_STUDENT, CheckRun, Match
from autograder.checks.proxies import OwnProxy
from autograder.checks.recording import RecordedCall, RecordedCheck
from autograder.checks.session import Check
from autograder.compare.agreement import ByFunction, ByKey, Comparator
from autograder.errors import CourseError
from autograder.execution.host.worker import Worker
from autograder.execution.protocol import wire
from autograder.execution.protocol.endpoint import Remote
from autograder.execution.protocol.specials import TEXT_SPECIALS, default_text
from autograder.values.handles import Handle, is_object
from autograder.values.kind import kind_of
from autograder.values.nesting import form_of, leaves, parts

MOST_WATCHED_PARTS = 20
ARGUMENTS_ARE_COPIED = (
    "Arguments are copied, so a check does not see what an object does to them later. To see it, "
    "pass w = own(array), and read student(w) afterwards"
)


class Recorder(CheckRun):
    """Also refuses a check that breaks the rules, or that would leave something uncompared."""

    def __init__(self, check: Check, worker: Worker, recorded: RecordedCheck) -> None:
        super().__init__(check, worker, recorded)
        # The arrays and containers that `student` gave, which must not come back as arguments.
        self._from_student: list[Any] = []
        # The objects that `match` gave, each with the label of its call, and those used since.
        self._matched_objects: list[tuple[Remote, str]] = []
        self._used_objects: list[Remote] = []
        # Those of them that were the whole answer, and that a key or function was meant for.
        self._keyed_objects: list[Remote] = []
        # For each name in `changes` or `keeps`, whether some call had such an argument.
        self._was_given: dict[str, bool] = {}
        # The labels of the data from `own` that it gave to `match` or `student`, such as `f()[1]`.
        self.passed_on: set[str] = set()

    def require_complete(self) -> None:
        """At the end of the check, refuse it if it cannot fail or has left something out."""
        is_only_own = all(match.packed.call.is_own for match in self.matches)
        if is_only_own and not self.has_asked_student:
            raise CourseError("it calls neither `match` nor `student`, so it cannot fail")
        for name, was_given in self._was_given.items():
            if not was_given:
                raise CourseError(f"`changes` or `keeps` names {name!r}, and no call is given one")
        for remote, label in self.unused_objects():
            if remote in self._keyed_objects:
                raise CourseError(f"{label} gives a {remote._label}, and {CANNOT_LOOK_INSIDE}")
            if not remote._is_the_programs:
                raise CourseError(_uncompared(label, f"a {remote._label}"))

    def matches_data(self) -> bool:
        """Whether the check has more to compare than None and objects."""
        for match in self.matches:
            call = self.recorded.calls[match.number]
            if call.arguments_after:
                return True
            if call.is_compared and _holds_data(wire.decode(call.answer), match.comparator):
                return True
        return False

    def own_questions(self) -> set[str]:
        """Give the other questions that the check calls through `own`."""
        calls = [match.packed.call for match in self.matches]
        return {call.question for call in calls if call.is_own} - {"", self.check.question}

    def unused_objects(self) -> list[tuple[Remote, str]]:
        """Give the objects that `match` gave and no later call used, with their calls' labels."""
        return [pair for pair in self._matched_objects if pair[0] not in self._used_objects]

    def used_objects(self) -> list[Remote]:
        return self._used_objects

    def _next_number(self, call: Call) -> int:
        return len(self.recorded.calls)

    def _recorded_call(
        self, number: int, call: Call, packed: PackedCall, comparator: Comparator | None
    ) -> RecordedCall:
        self._require_recordable(call, packed)
        if comparator:
            self._note_uses(packed)
            self._excuse_read_before(call)
        watched = self._watched_arguments(call)
        returned = [watched[name] for name in call.changes if name in watched]
        answer = self._perform_in_reference(packed, returned)
        is_constructor = call.question and isinstance(answer, Remote)
        if is_constructor and returned and not self.worker.changed:
            raise CourseError(
                f"`changes` looks at the argument just after {call.label}, which leaves it as it "
                f"was. {ARGUMENTS_ARE_COPIED}"
            )
        if comparator and not call.is_own:
            self._require_own_text(call, answer)
            self._note_uncompared(answer, comparator, call.label)
        data, objects = wire.pack(answer)
        for position, value in enumerate(objects):
            self._objects[number, position] = value
        recorded = RecordedCall(call.label, packed.arguments, data, not call.is_own, watched)
        if returned:
            self._note_uncompared(self.worker.arguments_after, Comparator(), call.label)
            recorded.arguments_after = wire.encode(self.worker.arguments_after)
        self.recorded.calls.append(recorded)
        return recorded

    def _watched_arguments(self, call: Call) -> dict[str, int | str]:
        """Find the arguments that `changes` and `keeps` name, by the reference's parameters."""
        names = (*call.changes, *call.keeps)
        if not names or call.operation != "call":
            return {}
        parameters = self.worker.use("parameters", self._in_this_program(call.target))
        given: dict[str, int | str] = dict(zip(parameters, range(len(call.args))))
        given |= {name: name for name in call.kwargs}
        # In a chain of calls, a name need only be given to one.
        for name in names:
            self._was_given[name] = self._was_given.get(name, False) or name in given
        return {name: given[name] for name in names if name in given}

    def make_match(self, match: Match) -> None:
        """Do nothing, since the program is the reference and has made the call already."""

    def _ask_student(self, packed: PackedCall) -> Any:
        self._note_uses(packed)
        answer = self._perform_in_reference(packed)
        form = wire.encode(form_of(answer))
        label = packed.call.label
        if self.recorded.forms.setdefault(label, form) != form:
            self.recorded.forms[label] = wire.encode(None)  # It has no one form.
        mutable = [part for part in parts(answer) if isinstance(part, np.ndarray | list | dict)]
        self._from_student += mutable[:MOST_WATCHED_PARTS]
        return answer

    def _perform_in_reference(self, packed: PackedCall, returned: Sequence[int | str] = ()) -> Any:
        self._note_parameters(packed.call)
        answer = self._perform(packed, returned=returned)
        if self.changed:
            self.recorded.changes_input = True
            self.changed.clear()
        return answer

    def _note_parameters(self, call: Call) -> None:
        """Record the names of a method's parameters, by which a student is shown the call."""
        known = self.recorded.parameters
        if call.operation == "call" and not call.question and call.label not in known:
            known[call.label] = self.worker.use("parameters", self._in_this_program(call.target))

    def _require_own_text(self, call: Call, answer: Any) -> None:
        """Refuse to compare the text of an object whose class does not say what that is."""
        if call.special not in TEXT_SPECIALS or call.question:
            return
        if answer == default_text(self._in_this_program(call.target)._label):
            raise CourseError(
                f"{call.subject} has no {call.special} of its own, so its text cannot be compared. "
                "Define one in the reference, or read an attribute"
            )

    def _require_recordable(self, call: Call, packed: PackedCall) -> None:
        for value in packed.objects:
            if not is_object(value):
                name = type(value).__name__
                raise CourseError(
                    f"a {name} is not a kind of value that can be recorded. "
                    "Convert it to one that can, or make this call through the `student` fixture"
                )
        for value in call.values():
            if any(value is seen for seen in self._from_student):
                raise CourseError(DEPENDS_ON_STUDENT)

    def _excuse_read_before(self, call: Call) -> None:
        """In `model.params["W"] = w`, do not compare `model.params`, which is being set up."""
        if call.operation not in ("assign", "delete") or len(call.path) < 2 or not self.matches:
            return
        latest = self.matches[-1]
        read = latest.packed.call
        if read.operation == "read" and read.target is call.target and read.path == call.path[:1]:
            self.recorded.calls[latest.number].is_compared = False

    def _note_uses(self, packed: PackedCall) -> None:
        for value in (packed.call.target, *packed.objects):
            remote = self._in_this_program(value)
            if isinstance(remote, Remote):
                self._used_objects.append(remote)
                leaves_own_fixture = isinstance(value, OwnProxy) and not packed.call.is_own
                if leaves_own_fixture and not remote._is_the_programs:
                    self.passed_on.add(value._label)

    def _note_uncompared(self, answer: Any, comparator: Comparator, label: str) -> None:
        """Note the objects in an answer, and refuse any data in it that cannot be compared."""
        if isinstance(answer, Remote) and isinstance(comparator, ByKey | ByFunction):
            self._keyed_objects.append(answer)
        compared = answer if isinstance(answer, Handle) else comparator.compared_part(answer)
        reachable = set()
        for part in parts(compared):
            if isinstance(part, Remote):
                reachable.add(id(part))
                self._matched_objects.append((part, label))
            left_out = kind_of(part).left_out(part)
            if left_out:
                raise CourseError(_uncompared(label, left_out))
        # No later step could use an object that is a key, a label or a member of a set.
        _, objects = wire.pack(compared)
        for found in objects:
            if isinstance(found, Remote) and id(found) not in reachable:
                raise CourseError(_uncompared(label, f"a {found._label}"))


def _holds_data(answer: Any, comparator: Comparator) -> bool:
    """Whether what is compared of an answer is more than None and objects."""
    if isinstance(answer, Handle):
        return False
    found = list(leaves(comparator.compared_part(answer)))
    if not found:
        # An empty list is data, unless a key has picked it out of something that is not empty.
        return not list(leaves(answer))
    return any(leaf is not None and not _is_function_or_handle(leaf) for leaf in found)


def _is_function_or_handle(value: Any) -> bool:
    return is_object(value) and not isinstance(value, type)


def _uncompared(label: str, what: str) -> str:
    return (
        f"the answer of {label} holds {what}, which cannot be compared, so a wrong one would pass. "
        "Have the reference return data such as numbers, arrays, lists or frames. Or match a "
        "method or an attribute of the object in a later step. Or say which part of the answer "
        "counts, as in match(key=lambda answer: answer[1])"
    )
