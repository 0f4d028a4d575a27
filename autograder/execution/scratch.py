"""A child's scratch folder, which may hold anything by the time it is done."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import subprocess
import sys

MOST_FILES = 2000
# Windows lets only administrators make links, so there each child gets read-only copies.
COPIES_DATA = sys.platform == "win32"


def add_data(data: str, scratch: str) -> None:
    """Make the assignment's data appear in a scratch folder, to be read and not changed."""
    if COPIES_DATA:
        shutil.copytree(data, scratch, copy_function=_copy_read_only, dirs_exist_ok=True)
    else:
        for name in os.listdir(data):
            os.symlink(os.path.join(data, name), os.path.join(scratch, name))


def _copy_read_only(source: str, target: str) -> None:
    shutil.copyfile(source, target)
    os.chmod(target, stat.S_IREAD)


def is_overfull(folder: str, most_bytes: float) -> bool:
    """Whether a folder holds too many files or bytes. It stops counting once it knows."""
    size, count, folders = 0, 0, [folder]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    status = entry.stat(follow_symlinks=False)
                    if COPIES_DATA and not status.st_mode & stat.S_IWRITE:
                        continue  # The assignment's data is not the student's doing.
                    count += 1
                    size += status.st_size
                    if count > MOST_FILES or size > most_bytes:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:
            return True  # A folder made unreadable, or nested past the longest path.
    return False


def remove_tree(path: str) -> None:
    """Remove a folder, however student code has left it."""
    with contextlib.suppress(OSError):
        return os.rmdir(path)  # Most are empty, and this is several times as fast.
    with contextlib.suppress(RecursionError):
        if COPIES_DATA:
            _make_writable(path)
        shutil.rmtree(path, ignore_errors=True)
    if os.name == "posix" and os.path.lexists(path):
        # These cope with any depth, and with folders that were made without permissions.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, "--", path], capture_output=True, check=False)


def _make_writable(path: str) -> None:
    """Windows removes no file that is read-only."""
    for folder, _, names in os.walk(path):
        for name in names:
            with contextlib.suppress(OSError):
                os.chmod(os.path.join(folder, name), stat.S_IREAD | stat.S_IWRITE)
