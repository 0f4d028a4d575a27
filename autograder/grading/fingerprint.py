"""A digest of everything besides the submission that can change what the checks find."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec

import autograder
from autograder.course.assignment import CONFIG, Assignment

# The code and not the version number, which stays the same from one commit to the next.
FRAMEWORK = ("model.py", "course", "compare", "worker", "checks", "intake")
UNREAD = (CONFIG, "README.md", "experiment.py", "alternatives.py")


def fingerprint(assignment: Assignment) -> str:
    """Points, hints, title, policy and handout are left out, so editing them runs nothing."""
    config = assignment.config
    rules = [(q, config.questions[q].forbid, config.limits_of(q)) for q in assignment.questions]
    settings = (assignment.salt, config.imports, config.limits, rules, sys.version_info[:2])
    digest = hashlib.sha256(msgspec.json.encode(settings))
    for path in _sources(assignment):
        digest.update(hashlib.sha256(path.name.encode() + b"/" + path.read_bytes()).digest())
    return digest.hexdigest()


def _sources(assignment: Assignment) -> Iterator[Path]:
    stub = assignment.folder / assignment.module_file
    own = [*_files(assignment.folder), *_files(assignment.staff_file(""))]
    own = [path for path in own if path.name not in UNREAD and path != stub]
    yield from own
    # Hidden checks can load a data set that is not listed for release.
    code = b"".join(path.read_bytes() for path in own if path.suffix == ".py")
    for folder in sorted(assignment.datasets.glob("*")):
        if folder.name in assignment.config.datasets or folder.name.encode() in code:
            yield from sorted(folder.glob("data.*"))
    for part in FRAMEWORK:
        yield from _files(Path(autograder.__file__).parent / part)


def _files(root: Path) -> list[Path]:
    return [
        path
        for path in (root, *sorted(root.rglob("*")))
        if path.is_file()
        and not any(part.startswith((".", "__pycache__")) for part in path.relative_to(root).parts)
    ]
