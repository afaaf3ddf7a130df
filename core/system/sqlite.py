"""Read-only access to other programs' SQLite files."""

from __future__ import annotations

import os
import sqlite3
import tempfile
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from ..text.cleaning import decode_text
from .files import copy_unobtrusively, open_unobtrusively, require_regular_file

_BUSY_SECONDS = 1.0
_WAL_FORMAT = b"\x02\x02"


class Database(AbstractContextManager["Database"]):
    """An agent's database, asked for its tables and columns rather than its version."""

    def __init__(self, path: str) -> None:
        require_regular_file(path)
        for suffix in ("-wal", "-shm", "-journal"):  # SQLite would wait on a named pipe here too.
            with suppress(FileNotFoundError):
                require_regular_file(os.path.realpath(path) + suffix)
        # Without a -wal file nobody has it open, and `immutable` avoids leaving one behind.
        options = "immutable=1" if _is_closed_wal(path) else "mode=ro"
        uri = f"{file_uri(Path(path))}?{options}"
        self._copy: tempfile.TemporaryDirectory[str] | None = None
        # A write-ahead log needs locks and shared memory, which a share such as WSL's lacks.
        if _is_on_a_share(path) and os.path.exists(f"{path}-wal"):
            self._copy = tempfile.TemporaryDirectory(prefix="hangar-")
            uri = file_uri(copy_with_journal(path, Path(self._copy.name)))
        self._connection = sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS)
        self._columns: dict[str, set[str]] = {}

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()
        if self._copy:
            self._copy.cleanup()

    def columns(self, table: str) -> set[str]:
        """Empty if there is no such table."""
        if table not in self._columns:
            rows = self.query("SELECT name FROM pragma_table_info(?)", table)
            self._columns[table] = {name for (name,) in rows}
        return self._columns[table]

    def query(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        # Fetching everything ends the read at once, so the agent's checkpoints never wait.
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.OperationalError as error:
            if "decode" not in str(error):
                raise
        self._connection.text_factory = decode_text  # Lenient, but several times slower.
        return self._connection.execute(sql, parameters).fetchall()

    def select(
        self, table: str, columns: Sequence[str], order_by: str = "", **equal: object
    ) -> list[tuple[Any, ...]]:
        """Rows of a table, with None for each column that this release lacks."""
        present = self.columns(table)
        if not present or not present.issuperset(equal):
            return []
        chosen = ", ".join(f'"{name}"' if name in present else "NULL" for name in columns)
        condition = " AND ".join(f'"{name}" = ?' for name in equal) or "1"
        order = f' ORDER BY "{order_by}"' if order_by in present else ""
        sql = f'SELECT {chosen} FROM "{table}" WHERE {condition}{order}'
        return self.query(sql, *equal.values())

    def per_session(self, table: str, time_column: str = "") -> dict[str, object]:
        """For each `session_id`, a figure that changes with its rows: a count, or their times."""
        if "session_id" not in self.columns(table):
            return {}
        figure = f'total("{time_column}")' if time_column in self.columns(table) else "count(*)"
        return dict(self.query(f'SELECT session_id, {figure} FROM "{table}" GROUP BY session_id'))


class Databases(AbstractContextManager["Databases"]):
    """Keeps databases open while a batch of sessions is read."""

    def __init__(self) -> None:
        self._open: dict[str, Database] = {}

    def __getitem__(self, path: str) -> Database:
        if path not in self._open:
            self._open[path] = Database(path)
        return self._open[path]

    def __exit__(self, *_: object) -> None:
        for database in self._open.values():
            database.close()


def file_uri(path: Path) -> str:
    uri = path.absolute().as_uri()
    # SQLite wants a network share's host in the path, not as the authority.
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


def copy_with_journal(path: str, folder: Path) -> Path:
    """Copy a database and its write-ahead log into a folder, where SQLite may lock them."""
    copy = folder / "copy.db"
    copy_unobtrusively(path, copy)
    with suppress(FileNotFoundError):
        copy_unobtrusively(f"{path}-wal", Path(f"{copy}-wal"))
    return copy


def _is_on_a_share(path: str) -> bool:
    return path.startswith(("\\\\", "//"))


def _is_closed_wal(path: str) -> bool:
    if os.path.exists(f"{os.path.realpath(path)}-wal"):
        return False
    with open_unobtrusively(path) as file:
        return file.read(20)[18:] == _WAL_FORMAT
