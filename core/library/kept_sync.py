"""Makes the kept copies follow the workspaces that ask for them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from ..catalog.best_copy import read_best
from ..errors import HangarError
from ..model.detail import FULL
from ..model.session import Session
from ..model.transcript import rewrite_text
from ..sources.base import StoredKind
from ..sources.registry import short_id
from ..system.sqlite import Databases
from ..text.cleaning import counted, sanitise
from ..workspaces import kept
from ..workspaces.changes import Editor
from ..workspaces.snapshot import WorkspaceSnapshot, read_snapshot

if TYPE_CHECKING:
    from ..hangar import Hangar

_COPIES_PER_TRANSACTION = 50


class OnlyCopyError(HangarError):
    """A change was not made, because it would drop conversations that exist nowhere else."""

    def __init__(self, sessions: Sequence[Session]) -> None:
        super().__init__(f"This would delete the only copy of {counted(len(sessions), 'session')}.")
        self.sessions = sessions


class KeptSync:
    def __init__(self, hangar: Hangar) -> None:
        self._hangar = hangar

    def after_change(self) -> None:
        """Copy what is new or has changed in the workspaces that keep."""
        if not any(each.keep for each in self._hangar.workspaces.snapshot().workspaces):
            return
        library, database = self._hangar.library(), self._hangar.workspaces.database
        with database.reading() as connection:
            versions = kept.kept_versions(connection)
        due = [
            session
            for session in library.to_keep()
            if session.has_text
            and session.version not in (0, versions.get(session.id))
            and session.state != "unreachable"
        ]
        for start in range(0, len(due), _COPIES_PER_TRANSACTION):
            self._copy(due[start : start + _COPIES_PER_TRANSACTION])

    def before_commit(self, editor: Editor, consented: Collection[str]) -> None:
        """Drop the copies that the change leaves unwanted, or refuse it."""
        stored = kept.kept_versions(editor.database).keys()
        if not stored:
            return
        before, snapshot = self._hangar.library(), read_snapshot(editor.database)
        after = self._hangar.library_as_if(snapshot)
        unwanted = stored - {session.id for session in after.to_keep()}
        doomed = [session for session in before.to_keep() if session.id in unwanted]
        doomed += self._unlisted(unwanted - {session.id for session in doomed}, snapshot)
        if not doomed:
            return
        found = self._hangar.scan()
        only = [each for each in doomed if each.state == "kept" or not found.has_log(each.id)]
        if not {session.id for session in only}.issubset(consented):
            raise OnlyCopyError(only)
        for session in doomed:
            editor.remove("kept_copies", session_id=session.id)

    def _unlisted(self, ids: set[str], snapshot: WorkspaceSnapshot) -> list[Session]:
        """Sessions that are excluded or turned off, once nothing could still want their copies."""
        workspaces = self._hangar.workspaces
        released = workspaces.snapshot().might_keep(ids) - snapshot.might_keep(ids)
        return [
            Session(c.id, short_id(c.root.source, c.id), c.root.source, c.root.path, 0, 0)
            for c in kept.kept_copies(workspaces.database)
            if c.id in released
        ]

    def _copy(self, sessions: Sequence[Session]) -> None:
        readings = []
        with Databases() as databases:
            for session in sessions:
                copies = self._hangar.catalog.copies(session)
                if originals := [copy for copy in copies if copy.kind is not StoredKind.KEPT]:
                    readings.append((session, read_best(originals, databases, FULL)))
        if readable := [(session, each) for session, each in readings if not each.blocked]:
            with self._hangar.workspaces.database.writing() as connection:
                for session, reading in readable:
                    kept.offer(connection, session, rewrite_text(reading.transcript, sanitise))
