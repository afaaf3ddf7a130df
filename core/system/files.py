"""Reading files without hanging or hindering, and writing them privately and whole."""

from __future__ import annotations

import errno
import io
import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

Result = TypeVar("Result")

_DRAFT_PREFIX, _DRAFT_SUFFIX = ".hangar-", ".tmp"
_SECONDS_UNTIL_ABANDONED = 3600
_SECONDS_OF_PATIENCE = 2
_SECONDS_OF_RECENT = 7 * 24 * 3600
_BYTES_READ_AT_ONCE = 1 << 18


def require_regular_file(path: str | Path) -> os.stat_result:
    """Raises OSError for a folder, a device or a named pipe, whose opening could wait for ever."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "not a regular file", str(path))
    return status


def patiently(action: Callable[[], Result]) -> Result:
    """Do something to a file. On Windows, that fails while another program has it open."""
    deadline = time.monotonic() + _SECONDS_OF_PATIENCE
    while True:
        try:
            return action()
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def read_file(path: Path) -> bytes:
    """One of Hangar's own files, which another Hangar may be replacing."""
    require_regular_file(path)
    return patiently(path.read_bytes)


def open_unobtrusively(path: str) -> BinaryIO:
    """Open another program's file for reading, so that its owner can still replace or delete it."""
    if sys.platform == "win32":
        from .windows_files import BrieflyOpenFile

        return io.BufferedReader(BrieflyOpenFile(path), _BYTES_READ_AT_ONCE)
    return open(path, "rb")


def copy_unobtrusively(path: str, target: Path) -> None:
    with open_unobtrusively(path) as source, target.open("wb") as file:
        while block := source.read(_BYTES_READ_AT_ONCE):
            file.write(block)


def version_of(path: str, status: os.stat_result, one_of_many: bool = False) -> tuple[int, ...]:
    """Numbers that differ whenever a file has changed, even if its size and time are as before."""
    if sys.platform == "win32":
        from .windows_files import time_of_change

        changed_at = status.st_mtime_ns
        # Asking opens the file once more, which is too slow for all of a large history.
        if not one_of_many or time.time() - status.st_mtime < _SECONDS_OF_RECENT:
            with suppress(OSError):
                changed_at = time_of_change(path)
        return status.st_size, status.st_mtime_ns, changed_at, status.st_ino
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def replace_file(draft: str | Path, path: Path) -> None:
    """Put a draft in a file's place. A failure names that file, and not the draft."""
    try:
        patiently(lambda: os.replace(draft, path))
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def remove_file(path: Path) -> None:
    patiently(lambda: path.unlink(missing_ok=True))


def remove_folder(folder: Path) -> bool:
    """Remove as much of a folder as can be, and say whether that was all."""

    def attempt() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        if folder.exists():
            raise PermissionError

    with suppress(PermissionError):
        patiently(attempt)
    return not folder.exists()


def file_stamp(path: str | Path) -> tuple[int, int] | None:
    """A file's size and time of change, or None if it cannot be seen."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def make_private_folder(folder: Path) -> None:
    """Create a folder, and any missing parents, that only its owner can enter."""
    if not folder.parent.exists():
        make_private_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


def make_private_file(path: Path) -> None:
    """Create an empty file that only its owner can read, unless it exists."""
    if not path.exists():
        make_private_folder(path.parent)
        # Exclusive, because closing an existing database would drop this process's locks on it.
        try:
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        except FileExistsError:
            return


@contextmanager
def atomic_file(path: Path) -> Iterator[BinaryIO]:
    """Replaces a file whole or not at all, following a link and keeping its permissions."""
    path = path.resolve()
    descriptor, draft = tempfile.mkstemp(
        dir=path.parent, prefix=_DRAFT_PREFIX, suffix=_DRAFT_SUFFIX
    )
    try:
        with open(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        if path.exists():
            os.chmod(draft, path.stat().st_mode)
        replace_file(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """An empty file that only its owner can read, which takes the path's place on success."""
    path = path.resolve()
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=_DRAFT_PREFIX, suffix=_DRAFT_SUFFIX)
    os.close(descriptor)
    try:
        yield Path(name)
        replace_file(name, path)
    finally:
        Path(name).unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_file(path) as file:
        file.write(content)
    remove_drafts(path.parent, _SECONDS_UNTIL_ABANDONED)


def remove_drafts(folder: Path, older_than_seconds: float) -> None:
    """Clear away what `atomic_file` left in a folder when its process was killed."""
    for draft in folder.glob(f"{_DRAFT_PREFIX}*{_DRAFT_SUFFIX}"):
        with suppress(OSError):
            if not older_than_seconds or draft.stat().st_mtime < time.time() - older_than_seconds:
                draft.unlink()
