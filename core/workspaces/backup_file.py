"""A backup: a database like `workspaces.db`, which also has its home folder and a checksum."""

from __future__ import annotations

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from ..errors import HangarError, cause_of
from ..system.files import file_stamp, require_regular_file
from .connections import connect, migrate, migrated_in_memory
from .kept_format import is_intact
from .schema import MIGRATIONS

_FOLDER, _PREFIX = "backups", "workspaces-"
_KEPT_SUMMARY = "SELECT session_id, source, root, version, length(content) FROM kept_copies"


class BadBackupError(HangarError):
    """A file is not a backup that can be used."""


class BackupFacts(NamedTuple):
    home: str
    made_at: float
    lineage: int
    """A number that a database shares with its own earlier states, and with no other."""
    revision: int


def automatic_backups(data_folder: Path) -> list[Path]:
    """Newest first."""
    found = (data_folder / _FOLDER).glob(f"{_PREFIX}{'[0-9]' * 6}.db")
    return sorted(found, reverse=True)


def next_automatic_backup(data_folder: Path) -> Path:
    numbers = [int(path.stem.removeprefix(_PREFIX)) for path in automatic_backups(data_folder)]
    return data_folder / _FOLDER / f"{_PREFIX}{max(numbers, default=0) + 1:06}.db"


def write_backup(source: sqlite3.Connection, path: Path, home: Path) -> list[str]:
    """Make an empty file, or an earlier backup, hold what the source does, in one transaction.

    Returns the ids of the kept copies that were left out because they are damaged.
    """
    with closing(connect(path)) as backup:
        backup.execute("PRAGMA secure_delete = ON")
        backup.execute("BEGIN IMMEDIATE")
        migrate(backup, backup.execute("PRAGMA user_version").fetchone()[0])
        for table in _small_tables(backup):
            rows = source.execute(f"SELECT * FROM {table} ORDER BY rowid")
            marks = ", ".join("?" * len(rows.description))
            backup.execute(f"DELETE FROM {table}")
            backup.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
        damaged = _copy_kept(source, backup)
        backup.execute("DELETE FROM backup_facts")
        facts = (str(home).encode(errors="replace").decode(), time.time())
        backup.execute("INSERT INTO backup_facts VALUES (?, ?, '')", facts)
        backup.execute("UPDATE backup_facts SET checksum = ?", (_checksum(backup),))
        backup.execute("COMMIT")
    return damaged


def facts_of(backup: sqlite3.Connection) -> BackupFacts | None:
    """None for a plain copy of `workspaces.db`."""
    sql = "SELECT home, made_at, lineage, number FROM backup_facts, revision"
    return next(map(BackupFacts._make, backup.execute(sql).fetchall()), None)


def facts_in(path: Path) -> BackupFacts | None:
    """A file's facts, without checking the rest of it. None if it is no backup."""
    try:
        require_regular_file(path)
        with closing(connect(path, "immutable=1")) as backup:
            return facts_of(backup)
    except (OSError, sqlite3.Error, UnicodeError):
        return None


@contextmanager
def opened_backup(path: Path) -> Iterator[sqlite3.Connection]:
    """A backup, or a copy of `workspaces.db`, checked in full and in today's format."""
    with ExitStack() as open_databases:
        try:
            size = require_regular_file(path).st_size
            # A log or a journal must be applied. Without one, nothing is made beside the file.
            is_whole = not (file_stamp(f"{path}-wal") or file_stamp(f"{path}-journal"))
            options = "immutable=1" if is_whole else "mode=rw"
            backup = open_databases.enter_context(closing(connect(path, options)))
            version = _checked_version(backup, size)
            if version < len(MIGRATIONS):
                backup = open_databases.enter_context(closing(migrated_in_memory(backup, version)))
            backup.execute("BEGIN")
            _check_content(backup)
        except (OSError, BadBackupError) as error:
            raise BadBackupError(f"{path}: {cause_of(error)}. Nothing was changed.") from error
        except (sqlite3.Error, UnicodeError) as error:
            cause = f"damaged, or not a backup of Hangar's ({cause_of(error)})"
            raise BadBackupError(f"{path}: {cause}. Nothing was changed.") from error
        yield backup


def _checked_version(backup: sqlite3.Connection, size: int) -> int:
    (version,) = backup.execute("PRAGMA user_version").fetchone()
    if size % backup.execute("PRAGMA page_size").fetchone()[0]:  # The schema may be what is cut.
        raise BadBackupError("damaged (it is cut short)")
    is_ours = backup.execute("SELECT 1 FROM sqlite_master WHERE name = 'dismissals'").fetchone()
    if version <= 0 or not is_ours:
        raise BadBackupError("not a backup of Hangar's")
    if version > len(MIGRATIONS):
        raise BadBackupError("made by a newer release of Hangar, so upgrade to use it")
    if backup.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise BadBackupError("damaged (it fails SQLite's check)")
    return int(version)


def _check_content(backup: sqlite3.Connection) -> None:
    checksum = _checksum(backup)
    if any(each != checksum for (each,) in backup.execute("SELECT checksum FROM backup_facts")):
        raise BadBackupError("damaged (its checksum is wrong)")
    if not all(is_intact(each) for (each,) in backup.execute("SELECT content FROM kept_copies")):
        raise BadBackupError("damaged (a kept copy fails its checksum)")


def _checksum(backup: sqlite3.Connection) -> str:
    """Covers all but the content of kept copies, which have checksums of their own."""
    queries = [f'SELECT * FROM "{table}" ORDER BY rowid' for table in _small_tables(backup)]
    queries += [f"{_KEPT_SUMMARY} ORDER BY 1", "SELECT home, made_at FROM backup_facts"]
    queries += ["SELECT name, sql FROM sqlite_master ORDER BY 1"]
    checksum = 0
    for query in queries:
        checksum = zlib.crc32(ascii(backup.execute(query).fetchall()).encode(), checksum)
    return f"{checksum:08x}"


def _small_tables(database: sqlite3.Connection) -> list[str]:
    """In an order that writes `sqlite_sequence` after the table whose ids it counts."""
    sql = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name != 'workspaces', name"
    names = [name for (name,) in database.execute(sql)]
    return [name for name in names if name not in ("kept_copies", "backup_facts")]


def _copy_kept(source: sqlite3.Connection, backup: sqlite3.Connection) -> list[str]:
    wanted, held = set(source.execute(_KEPT_SUMMARY)), set(backup.execute(_KEPT_SUMMARY))
    dropped = {row[:1] for row in held} - {row[:1] for row in wanted}
    backup.executemany("DELETE FROM kept_copies WHERE session_id = ?", dropped)
    damaged = []
    for session_id, *_ in wanted - held:
        sql = "SELECT * FROM kept_copies WHERE session_id = ?"
        row = source.execute(sql, (session_id,)).fetchone()
        if is_intact(row[-1]):
            backup.execute("REPLACE INTO kept_copies VALUES (?, ?, ?, ?, ?)", row)
        else:
            damaged.append(session_id)
    return sorted(damaged)
