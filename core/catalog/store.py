"""The catalog's database. It is only a cache: anything wrong with it is cured by starting over."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..errors import cause_of
from ..index.folder import IndexFolder, discard_all
from ..model.session import Session
from ..sources.base import Root, StoredSession
from ..system.files import make_private_file, remove_file
from ..system.locking import use_wal
from .cache_folders import FORMAT, remove_other_caches
from .details import QUARTER_HOUR, SessionDetails
from .exclusions import Exclusions
from .growth import Earlier, GrowthMark
from .portable import with_paths_packed, with_paths_unpacked
from .scan import RootStatus

_SCHEMA = """
CREATE TABLE header (
    format INTEGER NOT NULL, exclusions BLOB NOT NULL, generation TEXT NOT NULL,
    revision INTEGER NOT NULL, roots BLOB NOT NULL
);
CREATE TABLE entries (
    key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, root TEXT NOT NULL,
    file_stamp INTEGER NOT NULL, row_stamp INTEGER NOT NULL, reachable INTEGER NOT NULL,
    revision INTEGER NOT NULL
);
CREATE TABLE sessions (
    key INTEGER PRIMARY KEY, updated_at REAL NOT NULL, record BLOB NOT NULL
);
CREATE INDEX sessions_by_time ON sessions (updated_at);
CREATE TABLE copies (key INTEGER PRIMARY KEY, copies BLOB NOT NULL);
CREATE TABLE details (
    key INTEGER PRIMARY KEY, touched TEXT NOT NULL, edited TEXT NOT NULL,
    quarter_hours BLOB NOT NULL
);
CREATE TABLE growth_marks (key INTEGER PRIMARY KEY, mark BLOB NOT NULL);
CREATE TABLE vectors (
    key INTEGER PRIMARY KEY, revision INTEGER NOT NULL, turns BLOB NOT NULL,
    text_hashes BLOB NOT NULL, vectors BLOB NOT NULL
);
"""
_SESSION_DECODER = msgspec.msgpack.Decoder(Session)
_BUSY_SECONDS = 10

NO_STAMP = -1


class StaleCatalogError(Exception):
    """The catalog was made by another release, or with other settings."""


class CatalogEntry(NamedTuple):
    """What a refresh needs to know to tell whether a session changed."""

    key: int
    id: str
    root: str
    file_stamp: int
    row_stamp: int
    reachable: bool


class CatalogHeader(Struct, frozen=True):
    generation: str
    """A name that differs each time the catalog starts from nothing."""
    revision: int
    """A number that grows with each write."""
    roots: dict[Root, RootStatus]
    """Each root's status, as of the last refresh that ran to its end."""


class Update(Struct, frozen=True):
    entry: CatalogEntry
    session: Session | None = None
    """The session to store, or None to leave the stored one as it is."""
    copies: list[StoredSession] = []
    details: SessionDetails = SessionDetails()
    mark: GrowthMark | None = None


class CatalogStore:
    def __init__(self, cache: Path, folder: Path, exclusions: Callable[[], Exclusions]) -> None:
        """A catalog that was built with other exclusions is stale: it may hold what they cover."""
        self.folder, self.exclusions = folder, exclusions
        self.path, self.lock_path = folder / "catalog.db", folder / "refresh.lock"
        self._cache, self._erasure_marker = cache, folder / "erasure-due"

    def header(self) -> CatalogHeader:
        with self._connect() as database:
            row = database.execute("SELECT generation, revision, roots FROM header").fetchone()
        roots = msgspec.msgpack.decode(row[2], type=list[tuple[Root, RootStatus]])
        return CatalogHeader(row[0], row[1], dict(roots))

    def entries(self) -> list[CatalogEntry]:
        columns = ", ".join(CatalogEntry._fields)
        with self._connect() as database:
            return list(map(CatalogEntry._make, database.execute(f"SELECT {columns} FROM entries")))

    def entries_of(self, session_ids: Iterable[str]) -> list[CatalogEntry]:
        sql = f"SELECT {', '.join(CatalogEntry._fields)} FROM entries WHERE id = ?"
        with self._connect() as database:
            rows = (row for each in session_ids for row in database.execute(sql, (each,)))
            return list(map(CatalogEntry._make, rows))

    def sessions(self, after_revision: int = 0) -> list[Session]:
        return self._sessions("WHERE revision > ?", after_revision)

    def newest_sessions(self, count: int) -> list[Session]:
        return self._sessions("ORDER BY updated_at DESC, key LIMIT ?", count)

    def stored_session(self, key: int) -> Session | None:
        """The session as it was last read, whether or not it can be reached now."""
        with self._connect() as database:
            row = database.execute("SELECT record FROM sessions WHERE key = ?", (key,)).fetchone()
        return _SESSION_DECODER.decode(row[0]) if row else None

    def copies(self, session_id: str) -> list[StoredSession]:
        # By id, because a session that is on screen may have its key from an earlier catalog.
        sql = "SELECT copies FROM copies JOIN entries USING (key) WHERE id = ?"
        with self._connect() as database:
            row = database.execute(sql, (session_id,)).fetchone()
        packed = msgspec.msgpack.decode(row[0], type=list[StoredSession]) if row else []
        return with_paths_unpacked(packed)

    def files(self, column: Literal["touched", "edited"]) -> list[tuple[int, str]]:
        with self._connect() as database:
            return database.execute(
                f"SELECT key, {column} FROM details WHERE {column} != ''"
            ).fetchall()

    def keys_active(self, start: float, end: float) -> set[int]:
        """The sessions in which something was said within a period of whole days."""
        sql = (
            "SELECT key, quarter_hours FROM details JOIN sessions USING (key) WHERE updated_at >= ?"
        )
        with self._connect() as database:
            rows = database.execute(sql, (start,)).fetchall()
        first, after = start / QUARTER_HOUR, end / QUARTER_HOUR
        decode = msgspec.msgpack.decode
        return {key for key, times in rows if any(first <= each < after for each in decode(times))}

    def large_sessions(self) -> set[int]:
        """The keys of the sessions that have a growth mark."""
        with self._connect() as database:
            return {key for (key,) in database.execute("SELECT key FROM growth_marks")}

    def earlier(self, key: int) -> Earlier | None:
        sql = (
            "SELECT record, mark, touched, edited, quarter_hours FROM growth_marks"
            " JOIN sessions USING (key) JOIN details USING (key) WHERE key = ?"
        )
        with self._connect() as database:
            row = database.execute(sql, (key,)).fetchone()
        if row is None:
            return None
        record, mark, touched, edited, times = row
        details = SessionDetails(touched, edited, msgspec.msgpack.decode(times, type=list[int]))
        return Earlier(
            _SESSION_DECODER.decode(record), details, msgspec.msgpack.decode(mark, type=GrowthMark)
        )

    def index_folder(self) -> IndexFolder:
        return IndexFolder(self.folder, self.header().generation)

    def write(self, updates: Iterable[Update]) -> None:
        encode = msgspec.msgpack.encode
        with self._writing() as (database, revision):
            for update in updates:
                key, session = update.entry.key, update.session
                database.execute(
                    "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", (*update.entry, revision)
                )
                if session:
                    record = (key, session.updated_at, encode(session))
                    database.execute("REPLACE INTO sessions VALUES (?, ?, ?)", record)
                    copies = (key, encode(with_paths_packed(update.copies)))
                    database.execute("REPLACE INTO copies VALUES (?, ?)", copies)
                    details = update.details
                    row = (key, details.touched, details.edited, encode(details.quarter_hours))
                    database.execute("REPLACE INTO details VALUES (?, ?, ?, ?)", row)
                    if not (session.has_text and session.passages):
                        database.execute("DELETE FROM vectors WHERE key = ?", (key,))
                if update.mark:
                    mark = (key, encode(update.mark))
                    database.execute("REPLACE INTO growth_marks VALUES (?, ?)", mark)
                else:
                    database.execute("DELETE FROM growth_marks WHERE key = ?", (key,))

    def held_open(self) -> AbstractContextManager[object]:
        """For a run of writes. Closing the last connection flushes to the disk, which is slow."""
        return self._connect()

    def forget_stamps(self, after_revision: int) -> None:
        """Have the entries that were written since a revision read again."""
        with self._writing() as (database, _):
            sql = "UPDATE entries SET file_stamp = ? WHERE revision > ?"
            database.execute(sql, (NO_STAMP, after_revision))
            database.execute("DELETE FROM growth_marks")  # They vouch for passages in the index.

    def write_roots(self, roots: dict[Root, RootStatus]) -> None:
        with self._writing() as (database, _):
            encoded = msgspec.msgpack.encode(list(roots.items()))
            database.execute("UPDATE header SET roots = ?", (encoded,))

    def restore_titles(self, sessions: Sequence[Session]) -> None:
        with self._writing() as (database, revision):
            for session in sessions:
                sql = "SELECT key, record FROM sessions JOIN entries USING (key) WHERE id = ?"
                for key, record in database.execute(sql, (session.id,)).fetchall():
                    titled = replace(_SESSION_DECODER.decode(record), name=session.agents_title)
                    row = (msgspec.msgpack.encode(titled), key)
                    database.execute("UPDATE sessions SET record = ? WHERE key = ?", row)
                    database.execute(
                        "UPDATE entries SET revision = ? WHERE key = ?", (revision, key)
                    )

    def request_erasure(self) -> None:
        make_private_file(self._erasure_marker)

    def is_erasure_due(self) -> bool:
        return self._erasure_marker.exists()

    def erase_deleted_text(self) -> None:
        """Take deleted text off the disk. The index only marks it, so that goes whole."""
        is_index_gone = discard_all(self.folder)
        remove_other_caches(self._cache, self.folder)
        with self._connect() as database:
            database.execute("VACUUM")
            is_read_elsewhere = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if is_index_gone and not is_read_elsewhere:
            self._erasure_marker.unlink(missing_ok=True)

    def damage(self) -> str | None:
        try:
            with self._connect() as database:
                verdict = database.execute("PRAGMA quick_check(1)").fetchone()[0]
        except sqlite3.Error as error:
            return cause_of(error)
        return None if verdict == "ok" else str(verdict)

    def discard(self) -> None:
        """Start over. The file stays if it can, since another Hangar may have it open."""
        try:
            with closing(self._open()) as database:
                self._create(database, replacing=True)
                database.execute("VACUUM")
                is_read_elsewhere = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[
                    0
                ]
            if is_read_elsewhere:
                self.request_erasure()
        except sqlite3.Error:
            for suffix in ("-wal", "-shm", ""):
                remove_file(Path(f"{self.path}{suffix}"))
            discard_all(self.folder)

    def _sessions(self, selection: str, parameter: int) -> list[Session]:
        sql = f"SELECT record, reachable FROM sessions JOIN entries USING (key) {selection}"
        decode = _SESSION_DECODER.decode
        with self._connect() as database, closing(database.execute(sql, (parameter,))) as rows:
            return [
                decode(record) if reachable else replace(decode(record), is_reachable=False)
                for record, reachable in rows
            ]

    @contextmanager
    def _writing(self) -> Iterator[tuple[sqlite3.Connection, int]]:
        with self._connect() as database:
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute("BEGIN IMMEDIATE")
            database.execute("UPDATE header SET revision = revision + 1")
            yield database, database.execute("SELECT revision FROM header").fetchone()[0]
            database.execute("COMMIT")

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        with closing(self._open()) as database:
            if not _has_tables(database):
                self._create(database)
            if database.execute("SELECT format, exclusions FROM header").fetchall() != [
                self._recipe()
            ]:
                raise StaleCatalogError
            yield database

    def _open(self) -> sqlite3.Connection:
        make_private_file(self.path)
        return sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None)

    def _recipe(self) -> tuple[int, bytes]:
        return FORMAT, msgspec.msgpack.encode(self.exclusions())

    def _create(self, database: sqlite3.Connection, replacing: bool = False) -> None:
        use_wal(database)
        database.execute("BEGIN IMMEDIATE")
        if replacing:
            tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            for (table,) in tables.fetchall():
                database.execute(f'DROP TABLE "{table}"')
        if not _has_tables(database):  # Another process may have got here first.
            if not discard_all(self.folder):
                self.request_erasure()
            # Another release may have cached what the exclusions cover.
            if self.exclusions() != Exclusions():
                remove_other_caches(self._cache, self.folder)
            for statement in _SCHEMA.split(";"):
                database.execute(statement)
            header = (*self._recipe(), os.urandom(6).hex(), msgspec.msgpack.encode([]))
            database.execute("INSERT INTO header VALUES (?, ?, ?, 0, ?)", header)
        database.execute("COMMIT")


def _has_tables(database: sqlite3.Connection) -> bool:
    return bool(database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0])
