"""Reading files without hanging, and writing them privately and whole."""

from __future__ import annotations

import errno
import os
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_DRAFT_PREFIX, _DRAFT_SUFFIX = ".hangar-", ".tmp"
_SECONDS_UNTIL_ABANDONED = 3600


def require_regular_file(path: str | Path) -> os.stat_result:
    """Raises OSError for a folder, a device or a named pipe, whose opening could wait for ever."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "not a regular file", str(path))
    return status


def read_file(path: Path) -> bytes:
    require_regular_file(path)
    return path.read_bytes()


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
        os.replace(draft, path)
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
        os.replace(name, path)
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
