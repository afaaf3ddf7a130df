"""Merges one workspace into another, so that the result holds whatever either did."""

from __future__ import annotations

from collections.abc import Mapping

from ..model.session import Session
from .changes import DatabaseRow, Editor
from .lookup import remove_workspace


def merge_workspace(
    editor: Editor, merged_id: int, into_id: int, sessions: Mapping[str, Session]
) -> list[str]:
    """Returns the options that the result has. `sessions` are the known ones, by id."""
    (merged,) = editor.rows("workspaces", id=merged_id)
    (into,) = editor.rows("workspaces", id=into_id)
    removals = _removals_that_stand(editor, merged, into, sessions)
    removals += _removals_that_stand(editor, into, merged, sessions)
    editor.remove("removals", workspace_id=into_id)
    for row in removals:
        editor.add("removals", **row | {"workspace_id": into_id})
    for table in ("assignments", "rules", "private_marks"):
        for row in editor.rows(table, workspace_id=merged_id):
            editor.add(table, **row | {"workspace_id": into_id})
    imports = editor.rows("imports", workspace_id=merged_id)
    editor.remove("imports", workspace_id=merged_id)
    for row in imports:
        editor.add("imports", **row | {"workspace_id": into_id})
    options = {name: merged[name] or into[name] for name in ("keep", "private")}
    archived_at = merged["archived_at"] and into["archived_at"]
    editor.update("workspaces", into_id, archived_at=archived_at, **options)
    remove_workspace(editor, merged_id)
    return [name for name, is_on in options.items() if is_on]


def _removals_that_stand(
    editor: Editor, own: DatabaseRow, other: DatabaseRow, sessions: Mapping[str, Session]
) -> list[DatabaseRow]:
    """A workspace's removals, but for those of sessions that the other one may hold."""
    assigned = {row["session_id"] for row in editor.rows("assignments", workspace_id=other["id"])}
    removed = {row["session_id"] for row in editor.rows("removals", workspace_id=other["id"])}
    has_rules = bool(editor.rows("rules", workspace_id=other["id"]))

    def other_may_hold(session_id: str) -> bool:
        if session_id in assigned:
            return True
        if session_id in sessions:
            return other["name"] in sessions[session_id].workspaces
        # A session that cannot be seen now might match a rule, and must then stay private or kept.
        return has_rules and session_id not in removed and bool(other["private"] or other["keep"])

    rows = editor.rows("removals", workspace_id=own["id"])
    return [row for row in rows if not other_may_hold(row["session_id"])]
