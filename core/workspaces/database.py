"""Connections to `workspaces.db`, which is never overwritten, whatever is found in its place."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ..errors import StorageError, cause_of
from ..system.files import file_stamp, make_private_file, replace_file, require_regular_file
from ..system.locking import primary_code, use_wal
from ..text.times import local_time
from .backup_file import automatic_backups, facts_in
from .connections import connect, migrate, migrated_in_memory
from .privacy_record import PrivacyRecord
from .schema import MIGRATIONS
from .snapshot import WorkspaceSnapshot, read_revision, read_snapshot

_PAGE_BYTES = 4096
_UNWRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR)
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class NewerDatabaseError(StorageError):
    """The database was written by a later release."""


class WorkspaceDatabase:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.privacy = PrivacyRecord(path.parent)
        self._snapshot = WorkspaceSnapshot()
        self._is_outdated = False

    def snapshot(self) -> WorkspaceSnapshot:
        """The same object for as long as nothing has been written."""
        if self._snapshot.revision == 0 and self._was_never_made():
            return self._snapshot  # Reading would build all the empty tables again, in memory.
        with self.reading() as database:
            if read_revision(database) == self._snapshot.revision:
                return self._snapshot
            if not self.privacy.differs_from(database):
                self._snapshot = read_snapshot(database)
                with suppress(OSError):  # The folder may be read-only.
                    self.privacy.mark(database)
                return self._snapshot
        with self.writing() as database:  # This makes private again what an older file has open.
            return read_snapshot(database)

    @property
    def is_lost(self) -> bool:
        """Whether the file is gone or empty, though it has held private workspaces."""
        return self.privacy.marker.exists() and not (file_stamp(self.path) or (0,))[0]

    def start_again(self) -> None:
        """Make a new file in the place of a lost one, with only what was private."""
        with self._errors_explained():
            if self.privacy.is_lost:
                raise self._loss("lost")
            make_private_file(self.path)
            with closing(connect(self.path)) as database:
                database.execute("BEGIN IMMEDIATE")
                migrate(database, 0)
                self.privacy.enforce(database)
                database.execute("COMMIT")

    def damage(self) -> str | None:
        """What SQLite's own check of the whole file finds wrong."""
        with self.reading() as database:
            verdict = database.execute("PRAGMA integrity_check(1)").fetchone()[0]
        return None if verdict == "ok" else str(verdict)

    def migrate_if_large(self) -> None:
        """An older file is read through a copy in memory, which kept copies would make slow."""
        if self._is_outdated and self._snapshot.kept:
            with self.writing():
                pass

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One consistent view. It changes no file, and works on a read-only or full disk."""
        with self._errors_explained(), closing(self._open_to_read()) as database:
            database.execute("BEGIN")
            yield database

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends."""
        with self._errors_explained():
            self._refuse_if_lost()
            make_private_file(self.path)
            with closing(connect(self.path)) as database:
                self._version(database)
                self._refuse_if_damaged(database)
                use_wal(database)
                database.execute("PRAGMA foreign_keys = ON")
                database.execute("PRAGMA synchronous = FULL")
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE")
                version = self._version(database)
                if 0 < version < len(MIGRATIONS):
                    self._back_up(version)
                migrate(database, version)
                _leave_backups_behind(database)
                self.privacy.enforce(database)
                yield database
                self.privacy.save(database)
                if database.total_changes:
                    database.execute("UPDATE revision SET number = number + 1")
                database.execute("COMMIT")
                # After the commit, or a first write that was killed would count as a loss.
                self.privacy.mark(database)

    def _was_never_made(self) -> bool:
        with self._errors_explained():
            return not (self.path.exists() or self.privacy.marker.exists())

    def _refuse_if_lost(self) -> None:
        """SQLite takes an empty file for a new database, and overlooks a cut in the last page."""
        try:
            size = require_regular_file(self.path).st_size
        except (FileNotFoundError, NotADirectoryError):
            size = None
        if size and size % _PAGE_BYTES:
            raise StorageError(self._damage_report("it is cut short, or not a database"))
        if not size and self.privacy.marker.exists():
            raise self._loss("gone" if size is None else "empty")

    def _loss(self, how: str) -> StorageError:
        return StorageError(
            f"{self.path}: {how}, though it has held private workspaces, so agents are given"
            f" nothing. {self.way_back()}. Or, to start afresh with nothing private,"
            f" delete {self.privacy.marker}"
        )

    def _open_to_read(self) -> sqlite3.Connection:
        self._refuse_if_lost()
        if not self.path.exists():
            return migrated_in_memory(None, 0)
        database = connect(self.path, "mode=ro")
        try:
            try:
                version = self._version(database)
            except sqlite3.Error as error:
                # SQLite could not create its side files. With no log, the main file is whole.
                log = Path(f"{self.path}-wal")
                if primary_code(error) not in _UNWRITABLE or (log.exists() and log.stat().st_size):
                    raise
                database.close()
                database = connect(self.path, "immutable=1")
                version = self._version(database)
        except BaseException:
            database.close()
            raise
        self._is_outdated = 0 < version < len(MIGRATIONS)
        if version == len(MIGRATIONS):
            return database
        with closing(database):
            return migrated_in_memory(database if version else None, version)

    def _version(self, database: sqlite3.Connection) -> int:
        sql = "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
        version, tables = database.execute(sql).fetchone()
        if version > len(MIGRATIONS):
            raise NewerDatabaseError(
                f"{self.path}: written by a newer release of Hangar, and left untouched. "
                "Upgrade Hangar to use your workspaces."
            )
        if version <= 0 and tables:
            raise StorageError(f"{self.path}: not Hangar's database, and left untouched.")
        if version <= 0 and self.privacy.marker.exists():
            raise self._loss("empty")
        return int(version)

    def _refuse_if_damaged(self, database: sqlite3.Connection) -> None:
        # Kept copies are too large to check before every write, and have checksums of their own.
        sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'kept_copies'"
        for (table,) in database.execute(sql).fetchall():
            if database.execute(f'PRAGMA quick_check("{table}")').fetchone() != ("ok",):
                raise StorageError(self._damage_report(f"the table {table} fails SQLite's check"))

    def _back_up(self, version: int) -> None:
        backup = self.path.with_name(f"workspaces.v{version}.backup.db")
        draft = backup.with_suffix(".tmp")
        draft.unlink(missing_ok=True)
        make_private_file(draft)
        with closing(connect(self.path)) as original, closing(connect(draft)) as copy:
            original.backup(copy)
        replace_file(draft, backup)

    def _damage_report(self, cause: str) -> str:
        report = f"{self.path}: damaged ({cause}), and left untouched. {self.way_back()}"
        if self.privacy.marker.exists():
            return (
                f"{report}; until then, agents are given nothing. Or, to start afresh with nothing"
                f" private, move it away and delete {self.privacy.marker}"
            )
        return f"{report}, or move it away to start afresh."

    def way_back(self) -> str:
        """What to tell a user whose database is damaged or lost."""
        for path in automatic_backups(self.path.parent):
            if facts := facts_in(path):
                when = local_time(facts.made_at)
                return f"Run `hangar backup restore` to go back to the backup of {when} ({path})"
        return "Restore it from a backup, with `hangar backup restore FILE`"

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            if isinstance(error, sqlite3.Error) and primary_code(error) in _DAMAGED:
                raise StorageError(self._damage_report(cause_of(error))) from error
            raise StorageError(f"{self.path}: {cause_of(error)}; nothing was changed.") from error


def _leave_backups_behind(database: sqlite3.Connection) -> None:
    """A new database, or a backup that was put in its place, begins a lineage of its own."""
    was_backup = database.execute("DELETE FROM backup_facts").rowcount > 0
    database.execute("UPDATE revision SET lineage = random() WHERE lineage = 0 OR ?", (was_backup,))
