"""Grade one submission inside Gradescope's container. The bundle's two scripts run this."""

from __future__ import annotations

import os
import stat
import subprocess
import sys
import tempfile
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from autograder.checks.opening import open_grader
from autograder.checks.recording import Recording
from autograder.course.assignment import Assignment, Course
from autograder.course.filenames import RECORDING
from autograder.errors import CourseError, UserError
from autograder.execution.child.sandbox import SHARED_FOLDERS
from autograder.execution.host.probe import TRUST
from autograder.files.uploads import read_folder
from autograder.gradebook.grades import Grade
from autograder.gradebook.scoring import Adjustment, SubmissionResult, Timing, compute_grade
from autograder.grading.unread import READ_ERRORS, unread_result
from autograder.integrations.gradescope import staging
from autograder.integrations.gradescope.metadata import Metadata, read_metadata
from autograder.reports.amounts import count
from autograder.reports.pending import CAUSES
from autograder.reports.results import Results, to_results
from autograder.results import Result
from autograder.source.answer import choose_work
from autograder.source.program import Program
from autograder.source.release import Release
from autograder.student.oversights import explain_unanswered

HOME = Path("/autograder")
VENV = HOME / "venv"
SOURCE = HOME / "source"
SUBMISSION = HOME / "submission"
METADATA = HOME / "submission_metadata.json"
RESULTS = HOME / "results" / "results.json"


def grade_submission() -> None:
    """Grade the submission. Each step leaves results that can stand if the next never ends."""
    _close_container()
    assignment = _the_assignment()
    metadata = read_metadata(METADATA)
    limit = assignment.config.policy.max_submissions
    if limit and metadata.used >= limit:
        last = metadata.standing
        _write_results(staging.repeated(last.results, last.score, limit), metadata.counted)
        return

    _write_results(staging.unfinished(), metadata.counted)
    recording = Recording.read(SOURCE / RECORDING)
    release = Release.of(assignment, recording)
    try:
        # The other files are let go, as they can fill a sixth of the memory.
        program = choose_work(read_folder(SUBMISSION), release).program
    except READ_ERRORS as error:
        checked = unread_result(assignment.config, error)
        results = to_results(checked.result, _score(checked, assignment, metadata))
    else:
        checked, results = _run_checks(program, assignment, recording, release, metadata)
    _tell_staff(checked.result)

    counted = metadata.counted
    if checked.met_machine_trouble:
        results = staging.after_machine_trouble(results)
    elif checked.status != "ungradable":
        counted.append(metadata.created_at)
        if limit:
            tally = f"You have used {len(counted)} of {count(limit, 'submission')}."
            results = staging.with_remark(results, tally)
    _write_results(results, counted)


def rehearse() -> None:
    """Grade the reference. If it cannot get full marks here, the image fails to build."""
    _close_environments()
    assignment = _the_assignment()
    recording = Recording.read(SOURCE / RECORDING)
    with open_grader(assignment, recording, confined=True, secrets=[]) as grader:
        result = grader.grade(grader.programs.reference_program())
    for outcome in result.outcomes:
        if outcome.failure:
            raise CourseError(f"The reference fails {outcome.check} here: {outcome.failure.reason}")
    print(f"The reference passes all {count(len(result.outcomes), 'check')}.")


def _the_assignment() -> Assignment:
    (assignment,) = Course(SOURCE / "course").assignments()
    return assignment


def _answer_files(release: Release) -> dict[str, bytes]:
    """Read again the files that hold the answers."""
    files = read_folder(SUBMISSION)
    work = choose_work(files, release)
    return {path: files[path] for path in work.answer_paths}


def _run_checks(
    program: Program,
    assignment: Assignment,
    recording: Recording,
    release: Release,
    metadata: Metadata,
) -> tuple[SubmissionResult, Results]:
    """Run the public checks and then all of them. Return what they found, and what to write."""
    secrets = [*assignment.reference_paths, SOURCE / RECORDING, SUBMISSION, METADATA, RESULTS]
    with open_grader(assignment, recording, confined=True, secrets=secrets) as grader:
        # The public checks get a pass of their own. In a full pass, a hidden failure changes the
        # advice, and even the outcomes of public checks.
        result = grader.grade(program, grader.public_checks())
        read_files = partial(_answer_files, release)
        public = SubmissionResult(explain_unanswered(result, release, read_files))
        public_grade = _score(public, assignment, metadata)
        if not any(check.hidden for check in grader.checks):
            return public, to_results(public.result, public_grade)

        shown = staging.preview(public.result, public_grade)
        if public.met_machine_trouble:
            return public, staging.unfinished(shown)
        _write_results(staging.unfinished(shown), metadata.counted)
        full = SubmissionResult(grader.grade(program))
    results = to_results(full.result, _score(full, assignment, metadata))
    return full, staging.withheld(results, shown)


def _score(checked: SubmissionResult, assignment: Assignment, metadata: Metadata) -> Grade:
    """Score a result without the questions that a person marks, which Gradescope adds itself."""
    config = assignment.config
    coded_questions = {name: config.questions[name] for name in assignment.questions}
    config = replace(config, questions=coded_questions)
    extension = Adjustment(extension_days=metadata.extension_days(config.policy))
    return compute_grade(checked, config, Timing(metadata.created_at), extension)


def _tell_staff(result: Result) -> None:
    """Print why each pending check is pending. Only staff see what is printed."""
    for outcome in result.outcomes:
        if outcome.failure and outcome.pending:
            cause = CAUSES[outcome.failure.kind].upper()
            print(f"{cause}. {outcome.check}: {outcome.failure.reason}")


def _close_container() -> None:
    """Close all that student code must not read or write. With no Landlock, only file modes do."""
    for path in HOME.iterdir():
        if path != VENV and not path.is_symlink():
            _close_to_others(path)
    for folder in map(Path, SHARED_FOLDERS):
        if folder.is_dir():
            _close_to_others(folder)
    _close_writable_places()
    _close_environments()
    # Student code must be able to pass through these two, to the venv and to its scratch folder.
    tempfile.tempdir = tempfile.mkdtemp(prefix="scratch-", dir=HOME)
    os.chmod(tempfile.tempdir, 0o711)
    os.chmod(HOME, 0o711)


def _close_to_others(path: Path) -> None:
    path.chmod(path.stat().st_mode & 0o700)


def _close_environments() -> None:
    """Close /proc on gVisor, which lets any user read the environment of every process.

    Linux itself does not, and there /proc is left alone, since the host may share its modes.
    """
    if Path("/proc/self/environ").stat().st_mode & stat.S_IROTH:
        _close_to_others(Path("/proc"))


def _close_writable_places() -> None:
    """Take away everyone's right to write, wherever the image gives it.

    Otherwise code that has seen a hidden input could leave it for a later process to print.
    """
    # Not /dev: to `find`, a device that is mounted over a file is that file.
    places = ["/", "-xdev", "-path", "/dev", "-prune", "-o"]
    writable = ["(", "-type", "d", "-o", "-type", "f", ")", "-perm", "-o+w"]
    subprocess.run(["find", *places, *writable, "-exec", "chmod", "o-w", "{}", "+"])


def _write_results(results: Results, counted: list[datetime]) -> None:
    """Write `results.json` in one step, since the run can be killed at any moment.

    `counted` has the time of each submission that counts, this one included. Later runs read it.
    """
    extra_data = results.get("extra_data") or {}
    results = results | {"extra_data": extra_data | {"used": len(counted), "counted": counted}}
    draft = RESULTS.with_suffix(".part")
    draft.write_bytes(msgspec.json.encode(results))
    draft.replace(RESULTS)


def main() -> None:
    """Grade the submission, or with the argument `rehearse`, the reference."""
    if Path(sys.prefix) != VENV or os.geteuid() != 0:
        sys.exit(f"This changes the modes of shared folders, so it runs only as root from {VENV}.")
    try:
        if sys.argv[1:] == ["rehearse"]:
            rehearse()
        else:
            grade_submission()
    except UserError as error:
        sys.exit(str(error).replace(TRUST, ""))  # There is no such option here.


if __name__ == "__main__":
    main()
