"""Kept copies: compressed transcripts in `workspaces.db`, which outlive their originals.

The content is gzipped JSON of a `Transcript`, so that record may only gain optional fields.
"""

from __future__ import annotations

import sqlite3
import zlib
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ..errors import StorageError
from ..model import Message, Session, Transcript
from ..sources.base import Copy, Kind, Root
from .database import WorkspaceDatabase

_GZIP = 16 + zlib.MAX_WBITS


def kept_copies(database: WorkspaceDatabase) -> list[Copy]:
    with database.reading() as connection:
        rows = connection.execute("SELECT session_id, source, root FROM kept_copies").fetchall()
    path = str(database.path)
    return [Copy(Root(source, root), id_, Kind.KEPT, path, 0) for id_, source, root in rows]


def kept_versions(connection: sqlite3.Connection) -> dict[str, int]:
    """For each copy, the version of the original that it was last compared with."""
    return dict(connection.execute("SELECT session_id, version FROM kept_copies"))


def read_kept(copy: Copy) -> Transcript | None:
    try:
        with WorkspaceDatabase(Path(copy.path)).reading() as connection:
            return _stored(connection, copy.id)
    except StorageError:
        return None


def offer(connection: sqlite3.Connection, session: Session, transcript: Transcript) -> None:
    """Keep this reading of a session, unless the copy that is there is better."""
    kept = _stored(connection, session.id)
    if kept and not may_replace(transcript, kept):
        sql = "UPDATE kept_copies SET version = ? WHERE session_id = ?"
        connection.execute(sql, (session.version, session.id))
    elif transcript.prompts:
        content = zlib.compress(msgspec.json.encode(replace(transcript, problems=())), wbits=_GZIP)
        row = (session.id, session.source, session.root, session.version, content)
        connection.execute("REPLACE INTO kept_copies VALUES (?, ?, ?, ?, ?)", row)


def may_replace(new: Transcript, kept: Transcript) -> bool:
    """It has all that the copy has, or the user undid some turns and went on."""
    was_rewound = new.created_at == kept.created_at and is_newer(new, kept) and not new.problems
    return covers(new, kept) or was_rewound


def is_newer(new: Transcript, kept: Transcript) -> bool:
    return bool(new.prompts) and (new.updated_at or 0) > (kept.updated_at or 0)


def covers(new: Transcript, kept: Transcript) -> bool:
    if len(new.messages) < len(kept.messages):
        return False
    return all(map(_continues, new.messages, kept.messages))


def _continues(new: Message, kept: Message) -> bool:
    return new.content.startswith(kept.content) and len(new.tool_calls) >= len(kept.tool_calls)


def _stored(connection: sqlite3.Connection, session_id: str) -> Transcript | None:
    sql = "SELECT content FROM kept_copies WHERE session_id = ?"
    try:
        for (content,) in connection.execute(sql, (session_id,)).fetchall():
            return msgspec.json.decode(zlib.decompress(content, _GZIP), type=Transcript)
    except (zlib.error, msgspec.DecodeError):
        pass  # As good as absent, so a readable original replaces it.
    return None
