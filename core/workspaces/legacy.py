"""Imports the `workspaces.db` of the copilot-workspaces MCP server, which is only ever read.

The `imports` table lists every row that has been taken once, so nothing that the user removed in
Hangar comes back. An empty session id there stands for the workspace itself.
"""

from __future__ import annotations

import sqlite3
from pathlib import Path
from typing import NamedTuple

from ..sources.parsing.values import as_text, as_time
from ..system.sqlite import Database
from ..text.cleaning import counted, sanitise
from .database import WorkspaceDatabase
from .lookup import add_workspace
from .snapshot import MAX_NAME_LENGTH, name_key, tidy_name


class _Item(NamedTuple):
    name: str
    session_id: str
    at: float


def import_legacy(path: Path, own: WorkspaceDatabase) -> str | None:
    """Take over whatever is new in the file, and say what that was.

    Raises OSError or sqlite3.Error if the file cannot be read.
    """
    if not path.exists() or (own.path.exists() and path.samefile(own.path)):
        return None
    items = _read_items(path)
    with own.reading() as database:
        if not _not_yet_imported(database, items):
            return None
    with own.writing() as database:
        taken = [
            item
            for item in _not_yet_imported(database, items)
            if _take(database, item, str(path.parent))
        ]
    if not taken:
        return None
    sessions = counted(sum(bool(item.session_id) for item in taken), "session")
    workspaces = counted(len({name_key(item.name) for item in taken}), "workspace")
    return f"Imported {sessions} in {workspaces} from copilot-workspaces ({path})."


def _read_items(path: Path) -> list[_Item]:
    """Workspaces, then their sessions."""
    with Database(str(path)) as legacy:
        workspaces = legacy.select("workspaces", ("id", "name", "created_at"))
        members = legacy.select("workspace_sessions", ("workspace_id", "session_id", "assigned_at"))
    items = {
        str(legacy_id): _Item(tidied, "", as_time(created_at) or 0)
        for legacy_id, name, created_at in workspaces
        if (tidied := tidy_name(as_text(name))[:MAX_NAME_LENGTH].strip())
    }
    return [*items.values()] + [
        _Item(items[str(legacy_id)].name, sanitise(session_id), as_time(assigned_at) or 0)
        for legacy_id, session_id, assigned_at in members
        if str(legacy_id) in items and as_text(session_id)
    ]


def _not_yet_imported(database: sqlite3.Connection, items: list[_Item]) -> list[_Item]:
    done = set(database.execute("SELECT name_key, session_id FROM imports"))
    keys = {name: name_key(name) for name in {item.name for item in items}}
    distinct = {(keys[item.name], item.session_id): item for item in items}
    return [item for identity, item in distinct.items() if identity not in done]


def _take(database: sqlite3.Connection, item: _Item, root: str) -> bool:
    """False if it belongs to a workspace that the user has deleted since."""
    key = name_key(item.name)
    if item.session_id:
        sql = "SELECT workspace_id FROM imports WHERE name_key = ? AND session_id = ''"
    else:
        sql = "SELECT id FROM workspaces WHERE name_key = ?"
    found = database.execute(sql, (key,)).fetchone()
    workspace_id = found[0] if found else add_workspace(database, item.name, item.at)
    database.execute("INSERT INTO imports VALUES (?, ?, ?)", (key, item.session_id, workspace_id))
    if not item.session_id:
        return True
    cursor = database.execute(
        "INSERT OR IGNORE INTO assignments"
        " (workspace_id, session_id, source, root, assigned_at, seen)"
        " SELECT id, ?, 'copilot', ?, ?, 0 FROM workspaces WHERE id = ?",
        (item.session_id, root, item.at, workspace_id),
    )
    return bool(cursor.rowcount)
