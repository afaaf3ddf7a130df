"""Taking turns with other Hangar processes."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .files import make_private_folder

_WAL_ATTEMPTS = 100


@contextmanager
def try_lock(path: Path, wait_seconds: float) -> Iterator[bool]:
    """Hold a lock file, and yield whether it was got in time. A holder that dies releases it."""
    from filelock import FileLock, Timeout  # Slow to import, and only writing needs it.

    make_private_folder(path.parent)
    lock = FileLock(path, mode=0o600)
    try:
        lock.acquire(wait_seconds)
    except Timeout:
        is_held = False
    else:
        is_held = True
    try:
        yield is_held
    finally:
        lock.release()


def use_wal(database: sqlite3.Connection) -> None:
    """Switch to WAL. SQLite ignores its busy timeout here when two processes race to do it."""
    for attempts_left in reversed(range(_WAL_ATTEMPTS)):
        try:
            database.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if not attempts_left or not is_busy(error):
                raise
            time.sleep(0.05)
        else:
            return


def is_busy(error: sqlite3.Error) -> bool:
    return primary_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def primary_code(error: sqlite3.Error) -> int:
    code: int = getattr(error, "sqlite_errorcode", 0)
    return code & 0xFF
