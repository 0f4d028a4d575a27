"""Put together the files of the folder that a student receives."""

from __future__ import annotations

import functools
from pathlib import Path

from msgspec.structs import replace

from autograder.authoring.pictures import with_pictures
from autograder.authoring.requirements import release_requirements
from autograder.authoring.resources import PACKAGE, resources_folder
from autograder.authoring.work_files import work_files
from autograder.checks.recording import Recording
from autograder.course import filenames
from autograder.course.assignment import Assignment, files_in
from autograder.files.text import decode
from autograder.student.updating.digests import Digests

# Students get these folders of the package whole, and the modules at its top.
SHIPPED_FOLDERS = (
    "checks",
    "compare",
    "course",
    "execution",
    "files",
    "source",
    "student",
    "values",
)


def student_files(
    assignment: Assignment, recording: Recording, extra: dict[str, bytes] | None = None
) -> dict[str, bytes]:
    """Every file of the folder, by its POSIX path. `extra` holds files to add, such as otter's."""
    files = {name: path.read_bytes() for name, path in copied_files(assignment).items()}
    files |= work_files(assignment, recording.version)
    files |= extra or {}

    authors_requirements = decode(files.get(filenames.REQUIREMENTS, b""))
    files[filenames.REQUIREMENTS] = release_requirements(assignment, authors_requirements).encode()
    if assignment.handout:
        # Typesetting takes a tenth of a small release's time to import.
        from autograder.authoring.handout import handout_page

        if filenames.HANDOUT not in assignment.files:
            files[filenames.HANDOUT] = assignment.handout.encode()
        page = handout_page(assignment.config.title, with_pictures(assignment.handout, assignment))
        files[filenames.HANDOUT_PAGE] = page.encode()

    # With the list of released files, `pack` can tell which files are the student's own.
    public_recording = replace(recording.public(), released=sorted(files))
    files[filenames.RELEASED_DIGESTS] = Digests.of(files, assignment.name).to_bytes()
    files[filenames.RECORDING] = public_recording.to_bytes()
    return files | runtime_files()


def copied_files(assignment: Assignment) -> dict[str, Path]:
    """The files that are copied into the folder. Of two with one name, the later source wins."""
    default_template = files_in(resources_folder() / filenames.STUDENT_TEMPLATE)
    course_template = assignment.course.template_files
    # A committed stub is not searched for markers, so it must never be copied.
    public = {file: path for file, path in assignment.files.items() if not assignment.is_stub(file)}
    return default_template | course_template | public | assignment.data_files


@functools.cache
def runtime_files() -> dict[str, bytes]:
    """The part of this package that students run, by its path in their folder."""
    files = {}
    for name, path in files_in(PACKAGE).items():
        at_top = "/" not in name
        if at_top or name.partition("/")[0] in SHIPPED_FOLDERS:
            files[f"{filenames.RUNTIME}/{name}"] = path.read_bytes()
    return files
