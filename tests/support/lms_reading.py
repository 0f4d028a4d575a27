"""Read a single download as grading does, with nothing kept from earlier ones."""

from types import SimpleNamespace

from autograder.lms.attempts import by_id, combine
from autograder.lms.discover import match_class, read_download
from autograder.lms.registry import lms_named
from autograder.lms.times import GivenSheet


def find_submissions(path, roster=None):
    download = read_download(path, roster)
    lms = lms_named(download.lms_name)
    submissions = [combine(own, lms) for own in by_id(download.attempts).values()]
    found = match_class(submissions, download.lms_name, roster=roster and GivenSheet(roster))
    told = {"lms_name": download.lms_name, "summary": download.summary, "notes": download.notes}
    return SimpleNamespace(submissions=found.submissions, **told)


def rows(path, roster=None):
    return {row.id: row for row in find_submissions(path, roster).submissions}
