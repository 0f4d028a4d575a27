"""Give a release its version: a digest of what students get that can change a right answer.

Grading works the version out afresh, so it has to come out the same on every machine. Hidden
checks, points, hints, the late policy and this package's own code are no part of it.
"""

from __future__ import annotations

from typing import Any

import msgspec
import numpy as np

from autograder.checks.recording import Recording
from autograder.course import filenames
from autograder.course.assignment import Assignment
from autograder.execution.protocol import wire
from autograder.files.uploads import digest
from autograder.values.kind import kind_of
from autograder.values.nesting import as_numbers, leaves

_DIGITS = 8
# The author's files that no mark depends on. `_settings` stands in for the first.
_LEFT_OUT = (filenames.CONFIG, filenames.EXPERIMENT, filenames.HOWTO, filenames.REQUIREMENTS)
# Numbers are counted in steps of about a thousandth. The step is irrational, so that no round
# number lies on the edge of one, where two processors' last digits would put it on either side.
_STEP = np.pi / 3000
# These allow any of several answers, and which one the reference gives can depend on the machine.
_MACHINE_DEPENDENT = (b"UpToSign", b"SameSubspace")


def release_version(assignment: Assignment, recording: Recording) -> str:
    """Return the version of an assignment whose reference gave the answers in `recording`."""
    contents = {}
    for name, path in (assignment.files | assignment.data_files).items():
        if name not in _LEFT_OUT:
            # Git may change the line endings in a checkout on Windows.
            contents[name] = path.read_bytes().replace(b"\r\n", b"\n")
    contents |= {name: stub.encode() for name, stub in assignment.stub_files.items()}
    contents[filenames.HANDOUT] = assignment.handout.encode()
    contents[filenames.CONFIG] = _settings(assignment)

    checks = contents.get(filenames.PUBLIC_CHECKS, b"") + contents.get(filenames.CONFTEST, b"")
    if not any(name in checks for name in _MACHINE_DEPENDENT):
        contents[filenames.RECORDING] = public_answers(recording)
    return digest(contents)[:_DIGITS]


def _settings(assignment: Assignment) -> bytes:
    """Return the settings that say what an answer must be, and what it may use."""
    config = assignment.config
    questions = {}
    for name, question in config.questions.items():
        asked = (question.prompt, question.choices, question.manual)
        questions[name] = (*asked, question.file, question.forbid)
    return msgspec.json.encode((questions, config.imports), order="sorted")


def public_answers(recording: Recording) -> bytes:
    """Return the reference's answers to the public checks, rounded."""
    parts = []
    for _, check in sorted(recording.public().checks.items()):
        for call in check.calls:
            parts += [_rounded(leaf) for leaf in leaves(wire.decode(call.answer))]
    return b"\n".join(parts)


def _rounded(value: Any) -> bytes:
    """Return numbers by their steps, and any other value as its kind words it."""
    numbers = as_numbers(value)
    if numbers is None:
        return kind_of(value).version_text(value).encode("utf-8", "replace")
    # arcsinh makes the steps relative for large numbers, and leaves them absolute near zero.
    scaled = np.arcsinh(numbers.real.astype(float))
    steps = np.rint(np.nan_to_num(scaled, nan=1e4, posinf=2e4, neginf=-2e4) / _STEP)
    return b"%a%s" % (numbers.shape, steps.astype("<i8").tobytes())
