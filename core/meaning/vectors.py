"""The turns' vectors. They are a table of the catalog, so they leave the disk with its text."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from ..errors import cause_of
from ..index.folder import IndexFolder
from ..system.sqlite import file_uri
from .model_files import MeaningError

_BUSY_SECONDS = 10


class SessionVectors(Struct, frozen=True):
    """One session's embedded turns, in the same order in each field."""

    turns: list[int] = []
    text_hashes: list[int] = []
    vectors: bytes = b""


class Backlog(Struct, frozen=True):
    generation: str
    index_folder: IndexFolder
    revisions: dict[int, int]
    """The key and the revision of each session that changed since it was embedded, newest first."""


class VectorStore:
    def __init__(self, catalog_file: Path) -> None:
        self.catalog_file = catalog_file

    def backlog(self) -> Backlog:
        with self._connect() as database:
            (generation,) = database.execute("SELECT generation FROM header").fetchone()
            folder = IndexFolder(self.catalog_file.parent, generation)
            rows = database.execute(
                "SELECT key, entries.revision FROM entries JOIN sessions USING (key)"
                " LEFT JOIN vectors USING (key)"
                " WHERE entries.revision <= ? AND vectors.revision IS NOT entries.revision"
                " ORDER BY updated_at DESC",
                (folder.revision(),),
            )
            return Backlog(generation, folder, dict(rows))

    def of_session(self, key: int) -> SessionVectors:
        sql = "SELECT turns, text_hashes, vectors FROM vectors WHERE key = ?"
        with self._connect() as database:
            row = database.execute(sql, (key,)).fetchone()
        if row is None:
            return SessionVectors()
        return SessionVectors(
            msgspec.msgpack.decode(row[0]), msgspec.msgpack.decode(row[1]), row[2]
        )

    def every_session(self) -> list[tuple[int, bytes]]:
        """The key of each session that has vectors, and those."""
        with self._connect() as database:
            return database.execute(
                "SELECT key, vectors FROM vectors WHERE vectors != x''"
            ).fetchall()

    def write(self, backlog: Backlog, key: int, embedded: SessionVectors) -> None:
        """Does nothing if the session has been changed, pruned or excluded in the meantime."""
        encode = msgspec.msgpack.encode
        values = (encode(embedded.turns), encode(embedded.text_hashes), embedded.vectors)
        with self._connect() as database:
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute(
                "REPLACE INTO vectors SELECT key, entries.revision, ?, ?, ? FROM entries, header"
                " WHERE key = ? AND entries.revision = ? AND generation = ?",
                (*values, key, backlog.revisions[key], backlog.generation),
            )

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        uri = f"{file_uri(self.catalog_file)}?mode=rw"  # Only a refresh may create it.
        try:
            connection = sqlite3.connect(uri, _BUSY_SECONDS, isolation_level=None, uri=True)
            with closing(connection) as database:
                yield database
        except sqlite3.Error as error:
            raise MeaningError(f"{self.catalog_file}: {cause_of(error)}") from error
