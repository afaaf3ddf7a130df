"""Relates each restored session to the one that it was made from."""

from __future__ import annotations

import time
from collections.abc import Sequence

from msgspec.structs import replace

from ..model.session import Session
from ..workspaces.snapshot import Restoration

_SECONDS_UNTIL_LISTED = 120
"""VS Code writes a new chat's file at once, and its index only every minute or so."""


def may_be_lost(session: Session) -> bool:
    """Whether what the catalog found about a session is known to hold now."""
    is_new = abs(time.time() - session.updated_at) < _SECONDS_UNTIL_LISTED
    return session.state in ("ok", "kept") and not (session.lost == "unlisted" and is_new)


def relate_twins(by_id: dict[str, Session], restorations: Sequence[Restoration]) -> None:
    """Note on each session what it was restored from and as. The oldest must come first."""
    marks: dict[str, list[str | int]] = {}
    for each in restorations:
        family = marks.setdefault(each.original_id, [each.original_id])
        family += filter(None, [each.session_id, each.origin, each.first_turn_hash])
        marks[each.session_id] = family
        restored, original = by_id.get(each.session_id), by_id.get(each.original_id)
        if restored:
            by_id[restored.id] = replace(restored, restored_from=each.original_id)
        if restored and original and (restored.has_log or restored.state == "kept"):
            by_id[original.id] = replace(original, restored_as=(*original.restored_as, restored.id))
    for session_id in marks.keys() & by_id.keys():
        by_id[session_id] = replace(by_id[session_id], twin_marks=tuple(marks[session_id]))
