"""Replay a check that is the same for everyone, without pytest and without repeating comparisons.

A check that never asks `student` makes the same matches in every program. Most of a class also
gives the same few answers, right or wrong, down to the last bit.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from autograder.checks.check_run import Match
from autograder.checks.recording import RecordedCall
from autograder.checks.replayer import Disagreement, Replayer
from autograder.compare.agreement import Comparator
from autograder.execution.protocol import wire
from autograder.values.handles import is_object
from autograder.values.nesting import leaves

# The most that one check remembers. Further answers are compared each time that they come.
MOST_ANSWERS = 100
MOST_ANSWER_BYTES = 2**14


class KnownCheck:
    """The matches that a check makes, and how the answers to them have compared so far."""

    def __init__(self, matches: Sequence[Match]) -> None:
        self._matches = matches
        # The numbers of the matches whose verdict follows from the answer's bytes alone.
        # It is None until they have been replayed once.
        self._plain: set[int] | None = None
        # By a match's number and the answer's bytes. None stands for an answer that agrees.
        self._compared: dict[tuple[int, bytes], Disagreement | None] = {}

    def replay(self, replayer: Replayer) -> None:
        """Make the matches in the replayer's program, and fail at the first that disagrees."""
        for match in self._matches:
            if self._plain and match.number in self._plain:
                self._make_plain_match(replayer, match)
            else:
                replayer.make_match(match)
        # Only now, so that the reference's second pass tests every comparator.
        if self._plain is None:
            calls = replayer.recorded.calls
            self._plain = {one.number for one in self._matches if _is_plain(calls[one.number])}

    def _make_plain_match(self, replayer: Replayer, match: Match) -> None:
        """Do as `Replayer.make_match` does, but compare only an answer that is new."""
        actual = replayer.answer_to(match)
        answer = replayer.worker.answer_bytes
        expected = replayer.recorded.calls[match.number].answer
        if answer == expected:
            return
        key = (match.number, answer)
        if key in self._compared:
            disagreement = self._compared[key]
        else:
            disagreement = replayer.compare(actual, wire.decode(expected), match.comparator)
            has_room = len(self._compared) < MOST_ANSWERS and len(answer) <= MOST_ANSWER_BYTES
            if has_room and _would_repeat(match.comparator, actual):
                self._compared[key] = disagreement
        if disagreement:
            replayer.fail(disagreement)


def _would_repeat(comparator: Comparator, actual: Any) -> bool:
    """Whether a comparison is sure to end in the same way for the same bytes."""
    if type(comparator) is not Comparator:
        return False  # Any other may run an author's function, which could do anything.
    # A handle's bytes do not say what it stands for.
    return not any(is_object(leaf) for leaf in leaves(actual))


def _is_plain(recorded: RecordedCall) -> bool:
    """Whether a match compares only its answer, and the reference's holds no object."""
    if not recorded.is_compared or recorded.watched or recorded.arguments_after:
        return False
    handles: list[object] = []
    wire.decode(recorded.answer, handles.append)
    return not handles
