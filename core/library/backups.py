"""What the user can do with backups: make one, merge one, and go back to one."""

from __future__ import annotations

import sqlite3
from datetime import date
from pathlib import Path

from msgspec import Struct

from ..errors import HangarError, NotFoundError, StorageError, cause_of
from ..system.files import draft_of, file_stamp
from ..system.paths import comparable
from ..text.cleaning import counted
from ..text.times import local_time
from ..workspaces.backup_file import (
    BadBackupError,
    automatic_backups,
    facts_in,
    facts_of,
    opened_backup,
    write_backup,
)
from ..workspaces.changes import Change
from ..workspaces.database import NewerDatabaseError
from ..workspaces.restoring import restore
from ..workspaces.snapshot import read_snapshot
from ..workspaces.workspaces import Workspaces
from .loader import LibraryLoader


class Backup(Struct, frozen=True):
    path: Path
    made_at: float
    contents: str
    """Such as "3 workspaces, 5 rules"."""

    def __str__(self) -> str:
        return f"the backup of {local_time(self.made_at)} ({self.contents})"


class Backups:
    def __init__(self, workspaces: Workspaces, libraries: LibraryLoader, home: Path) -> None:
        self._workspaces, self._libraries, self._home = workspaces, libraries, home
        self._database = workspaces.database

    def create(self, path: Path) -> tuple[str, list[str]]:
        """Returns what was written, and warnings. A folder gets a file with today's date."""
        if path.is_dir():
            path /= f"hangar-backup-{date.today()}.db"
        self._refuse_to_overwrite(path)
        if damage := self._database.damage():
            raise StorageError(f"{self._database.path}: damaged ({damage}); nothing was written.")
        with self._database.reading() as source:
            try:
                with draft_of(path) as draft:
                    damaged = write_backup(source, draft, self._home)
            except (OSError, sqlite3.Error) as error:
                raise StorageError(f"{path}: {cause_of(error)}; nothing was written.") from error
            summary = f"Backed up {_contents(source)} to {path}."
        summary += " Kept copies hold secrets unredacted, so only you can read the file."
        return summary, [
            f"the kept copy of {each} is damaged, and was left out" for each in damaged
        ]

    def merge(self, path: Path) -> Change:
        with opened_backup(path) as backup:
            if self._database.is_lost:
                self._database.start_again()
            sessions = self._libraries.current().with_workspaces().by_id
            return self._workspaces.merge_backup(backup, sessions, self._home)

    def automatic(self) -> list[Backup]:
        """The automatic backups that are sound, newest first."""
        found = map(self._if_sound, automatic_backups(self._database.path.parent))
        return [backup for backup in found if backup]

    def latest(self) -> Backup:
        for path in automatic_backups(self._database.path.parent):
            if backup := self._if_sound(path):
                return backup
        raise NotFoundError("There is no automatic backup that can be used.")

    def examine(self, path: Path) -> Backup:
        with opened_backup(path) as backup:
            facts = facts_of(backup)
            return Backup(path, facts.made_at if facts else path.stat().st_mtime, _contents(backup))

    def restore(self, backup: Backup) -> str:
        """Put a backup in the place of the workspaces. Returns what was done, in sentences."""
        try:
            self._database.snapshot()  # A sound database renews the record of what is private.
        except NewerDatabaseError:
            raise
        except StorageError:
            pass
        with opened_backup(backup.path) as source:
            facts, before = facts_of(source), read_snapshot(source)
            if facts and comparable(facts.home) != comparable(str(self._home)):
                raise HangarError(
                    f"{backup.path} was made in another home folder, {facts.home}."
                    " Use `hangar backup merge`, which makes its rules follow."
                )
            is_record_lost = self._database.privacy.is_lost
            set_aside = restore(self._database, source)
        said = [f"Restored {backup}."]
        was_private = {each.id for each in before.workspaces if each.private}
        after = self._database.snapshot().workspaces
        closed = ", ".join(f'"{w.name}"' for w in after if w.private and w.id not in was_private)
        if is_record_lost:
            said.append(
                "The record of what had become private since is lost, so every workspace is now"
                " private. Check them, and file again any private session that they lack."
            )
        elif closed:
            said.append(f"Made private after that backup, and still private: {closed}.")
        if set_aside:
            said.append(f"The file that it replaced is now {set_aside}.")
        return " ".join(said)

    def _if_sound(self, path: Path) -> Backup | None:
        try:
            return self.examine(path)
        except BadBackupError:
            return None

    def _refuse_to_overwrite(self, path: Path) -> None:
        own = self._database.path
        if path.resolve() == own.resolve():
            raise HangarError(f"{path} is the database itself. Give another name.")
        stamp = file_stamp(path)
        if stamp and not (path.is_file() and (stamp[0] == 0 or facts_in(path))):
            raise HangarError(f"{path} exists, and is not a backup. Give another name.")


def _contents(database: sqlite3.Connection) -> str:
    snapshot = read_snapshot(database)
    counts = {
        "assignment": len(snapshot.assignments),
        "rule": len(snapshot.rules),
        "label": len(snapshot.labels),
        "pin": len(snapshot.pinned),
        "view": len(snapshot.saved_views),
        "kept conversation": len(snapshot.kept),
    }
    others = [counted(number, noun) for noun, number in counts.items() if number]
    return ", ".join([counted(len(snapshot.workspaces), "workspace"), *others])
