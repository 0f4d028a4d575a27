"""Tell what kind of download a folder or zip is, and list its submissions."""

from __future__ import annotations

from pathlib import Path

from msgspec import Struct

from autograder.model import Student, Submission, Upload


class Intake(Struct, frozen=True):
    # What was seen, as a sentence.
    summary: str
    submissions: tuple[Submission, ...]
    # On every file that is part of no submission.
    notes: tuple[str, ...] = ()
    # "plain", "Gradescope", "Canvas", "Moodle", "Blackboard" or "Brightspace".
    kind: str = "plain"


def find_submissions(path: Path, roster: Path | None = None) -> Intake:
    found = []
    for child in sorted(path.iterdir()):
        id, name = (child.name, "") if child.is_dir() else (child.stem, child.name)
        found.append(Submission(id, id, (Student(id),), (Upload(name, str(child)),)))
    return Intake(f"A folder of {len(found)} submissions.", tuple(found))
