"""Automatic backups: one for each of the last few days on which the workspaces changed."""

from __future__ import annotations

import sqlite3
from contextlib import suppress
from datetime import date
from pathlib import Path

from ..errors import StorageError, cause_of
from ..system.files import draft_of, make_private_folder, remove_drafts
from ..system.locking import try_lock
from .backup_file import automatic_backups, facts_in, next_automatic_backup, write_backup
from .database import WorkspaceDatabase

BACKUPS_KEPT = 5
_WAIT_SECONDS = 5


class Rotation:
    def __init__(self, database: WorkspaceDatabase, home: Path) -> None:
        self._database, self._home, self._folder = database, home, database.path.parent
        self._backed_up = 0

    def follow(self) -> None:
        """Back up what has changed. A failure must not stop other work, so `doctor` reports it."""
        with suppress(StorageError):
            self.back_up()

    def back_up(self) -> None:
        revision = self._database.snapshot().revision
        if revision in (0, self._backed_up):
            return
        folder = next_automatic_backup(self._folder).parent
        try:
            with self._database.reading() as source:
                is_current = self._compare(source)[1]
            if not is_current:
                with try_lock(folder / "lock", _WAIT_SECONDS) as locked:
                    if not locked:
                        return
                    self._write(folder)
        except OSError as error:
            raise StorageError(f"{folder}: {cause_of(error)}") from error
        self._backed_up = revision

    def _compare(self, source: sqlite3.Connection) -> tuple[Path | None, bool]:
        """The latest backup if it may be updated in place, and whether it is current already."""
        lineage, revision = source.execute("SELECT lineage, number FROM revision").fetchone()
        for latest in automatic_backups(self._folder)[:1]:
            facts = facts_in(latest)
            # After a restore or a fresh start, the latest backup may hold what nothing else does.
            if facts and facts.lineage == lineage and facts.revision <= revision:
                is_todays = date.fromtimestamp(facts.made_at) == date.today()
                return latest if is_todays else None, facts.revision == revision
        return None, False

    def _write(self, folder: Path) -> None:
        with self._database.reading() as source:
            todays, is_current = self._compare(source)
            if is_current:
                return
            if todays:
                with suppress(sqlite3.Error):  # If it is damaged, a new one takes over.
                    write_backup(source, todays, self._home)
                    return
            make_private_folder(folder)
            remove_drafts(folder, older_than_seconds=0)
            with draft_of(next_automatic_backup(self._folder)) as draft:
                write_backup(source, draft, self._home)
        for oldest in automatic_backups(self._folder)[BACKUPS_KEPT:]:
            oldest.unlink()
