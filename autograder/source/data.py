"""Choose the data files that go into the folder in which the answer runs."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from autograder.course import filenames
from autograder.files.limits import MB
from autograder.files.names import is_code
from autograder.source.sources import Source
from autograder.source.writefiles import written_files

MAX_DATA_BYTES = 20 * MB

# What a release holds at its top. The child gets the course's own copy of what it may read.
_RELEASED = (filenames.RECORDING, filenames.CONFIG, filenames.REQUIREMENTS, "pytest.ini")
# Hidden files, handouts, whatever was in an inner zip, and plots.
_NOT_DATA = re.compile(r"(?:^|/)(?:\.|readme\.)|\.zip/|\.png$")


class DataFiles(NamedTuple):
    """The student's data, by POSIX path relative to the folder in which the answer runs."""

    kept: dict[str, bytes]
    # Those that did not fit within the limit.
    left_out: list[str]
    # The paths in the submission that the kept ones came from.
    uploaded_paths: list[str]


def data_files(
    files: dict[str, bytes], answer: Source, sources: list[Source], modules: Iterable[Source]
) -> DataFiles:
    """Return the data that the answer may open. If it is too much, the smallest files are kept."""
    code = "\n".join(source.text for source in (answer, *modules))
    uploaded = _uploaded(files, answer, code)
    data = {name: files[path] for name, path in uploaded.items()}
    # The answer may be a file that a notebook writes, and then it is the notebook that counts.
    cells = next((each.cells for each in sources if each.path == answer.uploaded_path), ())
    for name, written in written_files(cells).items():
        if not _is_data(name):
            continue
        text = written.text.encode("utf-8", "replace")
        before = data.get(name, b"") if written.appends else b""
        # The file may have been handed in after the cell had added to it.
        data[name] = before.removesuffix(text) + text

    kept, left_out = {}, []
    size = 0
    for name in sorted(data, key=lambda name: len(data[name])):
        size += len(data[name])
        if size <= MAX_DATA_BYTES:
            kept[name] = data[name]
        else:
            left_out.append(name)
    return DataFiles(kept, left_out, [uploaded[name] for name in kept if name in uploaded])


def _uploaded(files: dict[str, bytes], answer: Source, code: str) -> dict[str, str]:
    """Map the name under which the answer opens a data file to its path in the submission.

    That is everything under the answer's folder. An answer in `src/` may have been run from a
    folder above, so a file that its code names is also offered by its path from each of those.
    """
    if len(files) == 1:
        return {}
    # The names of files and folders that the code may have in its strings.
    quoted = set(re.split(r"""['"/\\]""", code))
    paths = {}
    for path in files:
        name = path.removeprefix(answer.folder)
        is_named = quoted.issuperset(name.split("/")) and _is_data_if_named(name)
        if path.startswith(answer.folder) and (is_named or _is_data(name)):
            paths[name] = path
    if answer.folder:
        for name, path in _from_above(files, answer, quoted).items():
            paths.setdefault(name, path)
    return paths


def _from_above(files: dict[str, bytes], answer: Source, quoted: set[str]) -> dict[str, str]:
    """Offer each file that the code names by its path from each folder above the answer's."""
    paths: dict[str, str] = {}
    folders = answer.folder.split("/")[:-1]
    for path in files:
        *parents, file = path.split("/")
        if file not in quoted or filenames.DATASETS in parents:
            continue
        for depth in reversed(range(len(folders))):
            name = "/".join([*parents[depth:], file])
            is_named = quoted.issuperset(parents[depth:])
            if parents[:depth] == folders[:depth] and is_named and _is_data(name):
                paths.setdefault(name, path)
    return paths


def _is_data_if_named(name: str) -> bool:
    """Tell whether a file such as `.env` or a picture counts as data once the code names it."""
    is_dataset = name.lower().startswith(f"{filenames.DATASETS}/")
    if is_dataset or name == filenames.RECORDING or ".zip/" in name:
        return False
    return not is_code(name) or _is_script_without_module(name)


def _is_script_without_module(name: str) -> bool:
    """Tell whether this is a script that no `import` can name, such as `my util.py`."""
    parts = name.removesuffix(".py").split("/")
    return name.endswith(".py") and not all(part.isidentifier() for part in parts)


def _is_data(name: str) -> bool:
    """Tell whether a path, relative to the answer, is that of the student's own data."""
    name = name.lower()
    is_released = name in _RELEASED or name.startswith(f"{filenames.DATASETS}/")
    return not (is_code(name) or is_released or _NOT_DATA.search(name))
