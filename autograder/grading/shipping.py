"""An assignment as the files that another machine needs in order to grade it. Staff only."""

from __future__ import annotations

from pathlib import Path

from autograder.course.assignment import SALT, Assignment, files_in
from autograder.grading.fingerprint import datasets_used


def course_files(assignment: Assignment) -> dict[str, bytes]:
    """A course that holds this assignment alone, by POSIX path."""
    folders: dict[str, Path] = {
        f"assignments/{assignment.name}": assignment.folder,
        f"solutions/{assignment.name}": assignment.staff_file(""),
        **{f"datasets/{folder.name}": folder for folder in datasets_used(assignment)},
    }
    files = {
        f"{place}/{name}": path.read_bytes()
        for place, folder in folders.items()
        for name, path in files_in(folder).items()
    }
    return files | {f"solutions/{SALT}": assignment.salt.encode()}
