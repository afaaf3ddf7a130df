"""Makes the kept copies follow the workspaces that ask for them."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..catalog.best_copy import read_best
from ..catalog.reader import SessionReader
from ..catalog.scan import Scanner
from ..errors import HangarError
from ..model.detail import FULL
from ..model.session import Session
from ..model.transcript import rewrite_text
from ..sources.registry import short_id
from ..system.sqlite import Databases
from ..text.cleaning import counted, sanitise
from ..workspaces import kept
from ..workspaces.changes import Editor
from ..workspaces.database import WorkspaceDatabase
from ..workspaces.kept_checks import KeptChecks
from ..workspaces.snapshot import WorkspaceSnapshot, read_snapshot
from .loader import LibraryLoader

_COPIES_PER_TRANSACTION = 20


class OnlyCopyError(HangarError):
    """A change was not made, because it would drop conversations that exist nowhere else."""

    def __init__(self, sessions: Sequence[Session]) -> None:
        super().__init__(f"This would delete the only copy of {counted(len(sessions), 'session')}.")
        self.sessions = sessions


class KeptSync:
    def __init__(
        self,
        database: WorkspaceDatabase,
        libraries: LibraryLoader,
        scanner: Scanner,
        reader: SessionReader,
        checks: KeptChecks,
    ) -> None:
        self._database, self._libraries = database, libraries
        self._scanner, self._reader, self._checks = scanner, reader, checks

    def sync(self) -> None:
        """Copy what is new or has changed in the workspaces that keep, and renew damaged copies."""
        if any(each.keep for each in self._database.snapshot().workspaces):
            self._renew(self._checks.damaged_if_due())
            self._checks.note_state()

    def check_all(self) -> tuple[list[str], list[str]]:
        """The ids of the damaged copies that could be renewed, and of those that could not."""
        damaged = kept.damaged_ids(self._database)
        if not damaged:
            return [], []
        self._renew(damaged)
        left = kept.damaged_ids(self._database)
        return sorted(damaged - left), sorted(left)

    def drop_unwanted(self, editor: Editor, allowed_losses: Collection[str]) -> None:
        """Drop the copies that a change leaves unwanted, or refuse the change."""
        stored = kept.kept_versions(editor.database).keys()
        if not stored:
            return
        before, snapshot = self._libraries.current(), read_snapshot(editor.database)
        unwanted = stored - {session.id for session in self._libraries.as_if(snapshot).to_keep()}
        doomed = [session for session in before.to_keep() if session.id in unwanted]
        doomed += self._unlisted(unwanted - {session.id for session in doomed}, snapshot)
        if not doomed:
            return
        scan = self._scanner.scan()
        only = [each for each in doomed if each.state == "kept" or not scan.has_log(each.id)]
        if not {session.id for session in only}.issubset(allowed_losses):
            raise OnlyCopyError(only)
        for session in doomed:
            editor.remove("kept_copies", session_id=session.id)

    def _unlisted(self, ids: set[str], after: WorkspaceSnapshot) -> list[Session]:
        """Sessions that are excluded or turned off, once nothing could still want their copies."""
        released = self._database.snapshot().might_keep(ids) - after.might_keep(ids)
        return [
            Session(c.id, short_id(c.root.source, c.id), c.root.source, c.root.path, 0, 0)
            for c in kept.kept_copies(self._database)
            if c.id in released
        ]

    def _renew(self, damaged: Collection[str]) -> None:
        with self._database.reading() as connection:
            versions = kept.kept_versions(connection)
        due = [
            session
            for session in self._libraries.current().to_keep()
            if session.has_text
            and session.version
            and session.state != "unreachable"
            and (session.version != versions.get(session.id) or session.id in damaged)
        ]
        for start in range(0, len(due), _COPIES_PER_TRANSACTION):
            self._copy(due[start : start + _COPIES_PER_TRANSACTION])

    def _copy(self, sessions: Sequence[Session]) -> None:
        readable = []
        with Databases() as databases:
            for session in sessions:
                if originals := self._reader.originals(session):
                    best = read_best(originals, databases, FULL)
                    if not best.blocked:
                        readable.append((session, rewrite_text(best.transcript, sanitise)))
        if readable:
            with self._database.writing() as connection:
                for session, transcript in readable:
                    kept.offer(connection, session, transcript)
