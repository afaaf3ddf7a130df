"""A second record of what is private, kept beside `workspaces.db`.

It is written with every change. When an older database takes the file's place, by whatever means,
it no longer bears the record's stamp, and what the record holds is made private again.
"""

from __future__ import annotations

import sqlite3
import zlib
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ..system.files import make_private_file, read_file, write_atomically
from .snapshot import name_key


class _PrivateWorkspace(Struct):
    id: int
    name: str
    created_at: float
    keep: int
    assignments: list[tuple[str, str, str, float, int]]
    rules: list[tuple[str, str]]
    removals: list[tuple[str, int]]
    private_marks: list[tuple[str, int]]


class _SavedPrivacy(Struct):
    workspaces: list[_PrivateWorkspace]
    former_homes: list[tuple[str]]
    restorations: list[tuple[str, str, str | None, int]]


_COLUMNS = {
    "assignments": "session_id, source, root, assigned_at, seen",
    "rules": "kind, glob",
    "removals": "session_id, by_prune",
    "private_marks": "session_id, first_turn_hash",
}


class PrivacyRecord:
    def __init__(self, folder: Path) -> None:
        self.marker = folder / "private-workspaces-exist"
        """Exists once anything has been private. Deleting it is how the user starts afresh."""
        self._path = folder / "private-workspaces.json"

    def mark(self, database: sqlite3.Connection) -> None:
        if database.execute("SELECT 1 FROM workspaces WHERE private").fetchone():
            make_private_file(self.marker)

    def save(self, database: sqlite3.Connection) -> None:
        """Call before a commit, so that a crash leaves the record ahead, never behind."""
        record = _record_of(database)
        if record.workspaces or self._path.exists():
            content = msgspec.json.encode(record)
            if content != self._content():
                write_atomically(self._path, content)
            sql = "UPDATE revision SET privacy_stamp = ?1 WHERE privacy_stamp != ?1"
            database.execute(sql, (zlib.crc32(content),))

    @property
    def is_lost(self) -> bool:
        """Whether something has been private, and the record no longer says what."""
        return self.marker.exists() and self._decoded() is None

    def differs_from(self, database: sqlite3.Connection) -> bool:
        if not (self.marker.exists() and (content := self._content())):
            return False
        (stamp,) = database.execute("SELECT privacy_stamp FROM revision").fetchone()
        return bool(stamp != zlib.crc32(content))

    def enforce(self, database: sqlite3.Connection) -> None:
        """Make private whatever the record says is, if this is not the database it came from."""
        if self.differs_from(database) and (record := self._decoded()):
            database.executemany(
                "INSERT OR IGNORE INTO former_homes VALUES (?)", record.former_homes
            )
            sql = "INSERT OR IGNORE INTO restorations VALUES (?, ?, ?, ?)"
            database.executemany(sql, record.restorations)
            for workspace in record.workspaces:
                _make_private(database, workspace)

    def _content(self) -> bytes:
        try:
            return read_file(self._path)
        except FileNotFoundError:
            return b""

    def _decoded(self) -> _SavedPrivacy | None:
        try:
            return msgspec.json.decode(self._content(), type=_SavedPrivacy)
        except ValueError:
            return None


def _record_of(database: sqlite3.Connection) -> _SavedPrivacy:
    def rows(table: str, workspace_id: int) -> Any:
        sql = f"SELECT {_COLUMNS[table]} FROM {table} WHERE workspace_id = ? ORDER BY 1, 2"
        return database.execute(sql, (workspace_id,)).fetchall()

    sql = "SELECT id, name, created_at, keep FROM workspaces WHERE private ORDER BY id"
    workspaces = [
        _PrivateWorkspace(*[*row, *(rows(table, row[0]) for table in _COLUMNS)])
        for row in database.execute(sql).fetchall()
    ]
    homes = database.execute("SELECT * FROM former_homes ORDER BY 1").fetchall()
    restorations = database.execute("SELECT * FROM restorations ORDER BY rowid").fetchall()
    return _SavedPrivacy(workspaces, homes, restorations)


def _make_private(database: sqlite3.Connection, workspace: _PrivateWorkspace) -> None:
    key = name_key(workspace.name)
    same = "SELECT id FROM workspaces WHERE id = ? AND created_at = ?"
    named = "SELECT id FROM workspaces WHERE name_key = ?"
    if not (found := database.execute(same, (workspace.id, workspace.created_at)).fetchone()):
        database.execute(
            "INSERT OR IGNORE INTO workspaces (name, name_key, created_at, keep)"
            " VALUES (?, ?, ?, ?)",
            (workspace.name, key, workspace.created_at, workspace.keep),
        )
        found = database.execute(named, (key,)).fetchone()
    database.execute("UPDATE workspaces SET private = 1 WHERE id = ?", found)
    database.execute("DELETE FROM removals WHERE workspace_id = ?", found)
    for table, columns in _COLUMNS.items():
        marks = ", ".join("?" * len(columns.split()))
        database.executemany(
            f"INSERT OR IGNORE INTO {table} (workspace_id, {columns}) VALUES (?, {marks})",
            [(*found, *row) for row in getattr(workspace, table)],
        )
