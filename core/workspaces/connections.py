"""Opens files in the format of `workspaces.db`, and brings older ones up to date."""

from __future__ import annotations

import sqlite3
from pathlib import Path

from ..system.sqlite import file_uri
from .schema import MIGRATIONS

_BUSY_SECONDS = 5


def connect(path: Path, options: str = "mode=rw") -> sqlite3.Connection:
    uri = f"{file_uri(path)}?{options}"
    return sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)


def migrate(database: sqlite3.Connection, version: int) -> None:
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        for statement in script.split(";"):  # `executescript` would commit half way.
            database.execute(statement)
        database.execute(f"PRAGMA user_version = {number}")


def migrated_in_memory(older: sqlite3.Connection | None, version: int) -> sqlite3.Connection:
    """Lets an older file be read as a current one. The file itself is migrated by a write."""
    database = sqlite3.connect(":memory:", isolation_level=None)
    if older:
        older.backup(database)
    migrate(database, version)
    return database
