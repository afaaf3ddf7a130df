"""Knows the forks of private sessions, which hold those sessions' turns.

A fork is recognised by its parent's id, or by a hash of the first turn that the two share. Those
marks are written to `workspaces.db`, because the parent may be deleted, pruned or excluded.
"""

from __future__ import annotations

from collections.abc import Collection

from ..workspaces.database import WorkspaceDatabase
from ..workspaces.snapshot import PrivateMark
from .library import Library
from .loader import LibraryLoader


def fork_marks(library: Library, workspace_ids: Collection[int]) -> set[str | int]:
    """The ids and first-turn hashes that give away a fork of a session of these workspaces."""
    marks = _wanted_marks(library) | _marks_of_excluded(library)
    return {
        value
        for mark in marks
        if mark.workspace_id in workspace_ids
        for value in (mark.session_id, mark.first_turn_hash)
        if value
    }


class PrivacySync:
    def __init__(self, database: WorkspaceDatabase, libraries: LibraryLoader) -> None:
        self._database, self._libraries = database, libraries

    def sync(self) -> None:
        """Write the marks of the private workspaces' sessions, as they are now."""
        if not any(each.private for each in self._database.snapshot().workspaces):
            return
        library = self._libraries.current().with_workspaces()
        wanted, stored = _wanted_marks(library), library.snapshot.private_marks
        if wanted != stored:
            with self._database.writing() as connection:
                connection.executemany(
                    "INSERT OR IGNORE INTO private_marks SELECT id, ?2, ?3 FROM workspaces"
                    " WHERE id = ?1",
                    wanted - stored,
                )
                connection.executemany(
                    "DELETE FROM private_marks"
                    " WHERE workspace_id = ? AND session_id = ? AND first_turn_hash = ?",
                    stored - wanted,
                )


def _wanted_marks(library: Library) -> set[PrivateMark]:
    """The members' marks, and the stored ones but for sessions that are seen to have left."""
    names = {each.id: each.name for each in library.workspaces if each.private}

    def has_left(mark: PrivateMark) -> bool:
        session = library.by_id.get(mark.session_id)
        if session is None or mark.workspace_id not in names:
            return False
        is_whole = session.state in ("ok", "kept") and session.turns > 0
        return is_whole and names[mark.workspace_id] not in session.workspaces

    members = {
        PrivateMark(workspace.id, session.id, session.first_turn_hash)
        for workspace in library.workspaces
        if workspace.private
        for session in library.members(workspace)
    }
    return members | {mark for mark in library.snapshot.private_marks if not has_left(mark)}


def _marks_of_excluded(library: Library) -> set[PrivateMark]:
    """An excluded session's folder is not known, so any rule might match it."""
    snapshot = library.snapshot
    with_rules = {rule.workspace_id for rule in snapshot.rules}
    marks = {
        PrivateMark(workspace_id, session_id, first_turn_hash)
        for workspace_id in with_rules
        for session_id, first_turn_hash in library.excluded.items()
    }
    return marks | {
        PrivateMark(each.workspace_id, each.session_id, library.excluded.get(each.session_id, 0))
        for each in snapshot.assignments
    }
