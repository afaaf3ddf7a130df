"""Taking turns with other Hangar processes."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from .files import make_private_file

_WAL_ATTEMPTS = 100


@contextmanager
def try_lock(path: Path, wait_seconds: float) -> Iterator[bool]:
    """Yields whether the lock was got.

    It is SQLite's, which is portable and is released when its holder dies.
    """
    make_private_file(path)
    if path.stat().st_size:  # Nothing ever writes to it, so this is damage.
        path.write_bytes(b"")
    with closing(sqlite3.connect(path, timeout=wait_seconds, isolation_level=None)) as connection:
        try:
            connection.execute("PRAGMA journal_mode = OFF")
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if not is_busy(error):
                raise
            locked = False
        else:
            locked = True
        yield locked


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
