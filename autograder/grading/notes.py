"""What staff are told about a class as a whole. Each function returns a list of sentences."""

from __future__ import annotations

from autograder.course.policy import Policy
from autograder.gradebook.entries import Entry
from autograder.gradebook.marks import MARKS
from autograder.gradebook.members import Cohort, Member
from autograder.reports.amounts import count


def class_notes(cohort: Cohort, before: list[Entry], now: list[Entry]) -> list[str]:
    """Return all the notes, given the entries of the last run and of this one."""
    policy = cohort.config.policy
    return [
        *_note_students_gone(cohort.members, before, now),
        *_note_work_without_files(cohort.members),
        *_note_unknown_times(policy, now),
        *_note_time_zone(policy, cohort.members),
    ]


def _note_students_gone(members: list[Member], before: list[Entry], now: list[Entry]) -> list[str]:
    """Name the students who are removed, and those who had a row in the last run and have none."""
    in_class = {member.id for member in members}
    removed = in_class - {entry.id for entry in now}
    gone = {entry.id for entry in before} - in_class
    notes = []
    if removed:
        notes.append(f"Removed by staff, and so without a row: {', '.join(sorted(removed))}.")
    if gone:
        notes.append(f"No longer in the class, and so without a row: {', '.join(sorted(gone))}.")
    return notes


def _note_work_without_files(members: list[Member]) -> list[str]:
    """Say for how many students only the result of an earlier version is at hand."""
    amount = len([member for member in members if member.work.earlier and member.work.digest])
    if not amount:
        return []
    return [
        f"The files of {count(amount, 'student')} are not in this folder, so their results are "
        "those of its earlier grading. Give the download again to run today's checks on them."
    ]


def _note_unknown_times(policy: Policy, entries: list[Entry]) -> list[str]:
    """Say for how many students the late policy could not be applied."""
    unknown = 0
    for entry in entries:
        grade = entry.grade
        handed_in = entry.submission is not None and not entry.submission.missing
        if handed_in and grade.days_late is None and not grade.late:
            unknown += 1
    if policy.due is None or not unknown:
        return []
    return [
        f"The download does not say when {count(unknown, 'student')} handed in, so no penalty "
        f"was taken from them. Give --times, or enter days_late in {MARKS} for any who were late."
    ]


def _note_time_zone(policy: Policy, members: list[Member]) -> list[str]:
    """Say which time zone was assumed, if a time from a download or a sheet has none."""
    if policy.due is None:
        return []
    for member in members:
        submitted = member.work.submission.submitted
        if submitted and submitted.tzinfo is None:
            zone = policy.deadline().tzinfo
            return [f"Times of handing in that name no zone were read as {zone}, like `due`."]
    return []


def note_old_work_back(before: Cohort | None, members: list[Member]) -> list[str]:
    """Name the students for whom a download that was given again brought older work back."""
    old = {member.key: member for member in before.members} if before else {}
    ids = []
    for member in members:
        then = old.get(member.key)
        if then and then.attempts and member.attempts and not member.chosen:
            was_latest, is_latest = then.attempts[-1], member.attempts[-1]
            if is_latest in then.attempts[:-1] and was_latest in member.attempts:
                ids.append(member.id)
    if not ids:
        return []
    return [
        "The downloads give no order, so the one given last counts, and it brought back earlier "
        f"work of: {', '.join(ids)}. To undo that, give the later download again."
    ]
