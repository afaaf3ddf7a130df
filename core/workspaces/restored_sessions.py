"""Gives a restored session all that the user gave its original."""

from __future__ import annotations

import time

from ..model.session import Session
from .changes import Editor
from .lookup import find_workspace


def file_like(editor: Editor, original: Session, restored: Session) -> None:
    """It may have the original's id, if only its folder is new."""
    for name in original.workspaces:  # A rule that held the original may not match any more.
        editor.add(
            "assignments",
            workspace_id=find_workspace(editor, name)[0],
            session_id=restored.id,
            source=restored.source,
            root=restored.root,
            title=original.name,
            assigned_at=time.time(),
            seen=restored.id == original.id,
        )
    if restored.id == original.id:
        return
    for table in ("labels", "pins", "removals"):
        for row in editor.rows(table, session_id=original.id):
            if not row.get("by_prune"):
                editor.add(table, **row | {"session_id": restored.id})
    editor.add(
        "restorations",
        session_id=restored.id,
        original_id=original.id,
        origin=original.origin,
        first_turn_hash=original.first_turn_hash,
    )
    if restored.source == original.source:  # It takes the original's place in the lists.
        editor.remove("pins", session_id=original.id)
        editor.add("archived_sessions", session_id=original.id)
