"""Edits to `workspaces.db` that record the rows they touch, so that any of them can be undone."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from typing import Any

from msgspec import Struct

DatabaseRow = dict[str, Any]


class Change(Struct, eq=False):
    summary: str = ""
    """What happened, as a sentence for the user."""
    count: int = 0
    """How many sessions it affected."""
    added: list[tuple[str, DatabaseRow]] = []
    removed: list[tuple[str, DatabaseRow]] = []
    overwritten: list[tuple[str, int, DatabaseRow]] = []
    after_undo: Callable[[], None] | None = None
    """Puts back what the change did outside the database."""

    @property
    def can_undo(self) -> bool:
        return bool(self.added or self.removed or self.overwritten)


class Editor:
    """Edits rows within one transaction. Names of tables and columns never come from input."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self.change = Change()

    def rows(self, table: str, **equal: object) -> list[DatabaseRow]:
        cursor = self.database.execute(
            f"SELECT * FROM {table} WHERE {_condition(equal)}", tuple(equal.values())
        )
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]

    def has(self, table: str, **equal: object) -> bool:
        sql = f"SELECT 1 FROM {table} WHERE {_condition(equal)} LIMIT 1"
        return bool(self.database.execute(sql, tuple(equal.values())).fetchall())

    def add(self, table: str, **row: object) -> bool:
        """Add a row, and say whether it was new."""
        columns, marks = ", ".join(row), ", ".join("?" * len(row))
        cursor = self.database.execute(
            f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({marks})", tuple(row.values())
        )
        if cursor.rowcount:
            self.change.added.append((table, row))
        return bool(cursor.rowcount)

    def update(self, table: str, row_id: int, **values: object) -> None:
        for row in self.rows(table, id=row_id):
            self.change.overwritten.append((table, row_id, {name: row[name] for name in values}))
        settings = ", ".join(f"{name} = ?" for name in values)
        self.database.execute(
            f"UPDATE {table} SET {settings} WHERE id = ?", (*values.values(), row_id)
        )

    def remove(self, table: str, **equal: object) -> int:
        doomed = self.rows(table, **equal)
        self.change.removed += [(table, row) for row in doomed]
        self.database.execute(
            f"DELETE FROM {table} WHERE {_condition(equal)}", tuple(equal.values())
        )
        return len(doomed)

    def primary_key(self, table: str, row: DatabaseRow) -> DatabaseRow:
        columns = self.database.execute("SELECT name FROM pragma_table_info(?) WHERE pk", (table,))
        return {name: row[name] for (name,) in columns}


def _condition(equal: DatabaseRow) -> str:
    return " AND ".join(f"{name} = ?" for name in equal) or "1"
