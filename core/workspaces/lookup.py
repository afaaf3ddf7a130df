"""Finds workspaces by name within a transaction, and guards their names."""

from __future__ import annotations

import sqlite3
import time

from ..errors import HangarError
from .changes import Editor
from .snapshot import checked_name, is_reserved, name_key, no_such_workspace


class NameTakenError(HangarError):
    """Another workspace has this name."""

    def __init__(self, name: str, is_archived: bool) -> None:
        where = ", in the archive" if is_archived else ""
        super().__init__(f'A workspace named "{name}" already exists{where}.')
        self.name = name


def find_workspace(editor: Editor, name: str, create: bool = False) -> tuple[int, str]:
    """The workspace's id, and its name as stored."""
    for row in editor.rows("workspaces", name_key=name_key(name)):
        return row["id"], row["name"]
    if create:
        refuse_reserved_name(name)
        return create_workspace(editor, name), checked_name(name)
    raise no_such_workspace(name, [row["name"] for row in editor.rows("workspaces")])


def create_workspace(editor: Editor, name: str, created_at: float = 0) -> int:
    workspace_id = add_workspace(editor.database, name, created_at)
    editor.change.added.append(("workspaces", {"id": workspace_id}))
    return workspace_id


def add_workspace(database: sqlite3.Connection, name: str, created_at: float = 0) -> int:
    cursor = database.execute(
        "INSERT INTO workspaces (name, name_key, created_at) VALUES (?, ?, ?)",
        (checked_name(name), name_key(name), created_at or time.time()),
    )
    assert cursor.lastrowid
    return cursor.lastrowid


def remove_workspace(editor: Editor, workspace_id: int) -> int:
    """Returns how many sessions were assigned to it."""
    count = editor.remove("assignments", workspace_id=workspace_id)
    for table in ("rules", "removals", "private_marks"):
        editor.remove(table, workspace_id=workspace_id)
    editor.remove("workspaces", id=workspace_id)
    return count


def refuse_taken_name(editor: Editor, name: str, by_other_than: int = 0) -> None:
    for row in editor.rows("workspaces", name_key=name_key(name)):
        if row["id"] != by_other_than:
            raise NameTakenError(row["name"], row["archived_at"] is not None)


def refuse_reserved_name(name: str) -> None:
    if is_reserved(name):
        raise HangarError(f'"{checked_name(name)}" is a built-in view, so choose another name.')
