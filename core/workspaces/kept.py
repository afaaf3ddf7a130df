"""Kept copies: compressed transcripts in `workspaces.db`, which outlive their originals."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ..errors import StorageError
from ..model.detail import Detail
from ..model.session import Session
from ..model.transcript import Message, ToolCall, Transcript, with_calls_changed
from ..sources.base import Root, StoredKind, StoredSession
from ..sources.registry import SOURCES
from .database import WorkspaceDatabase
from .kept_format import decode_kept, encode_kept, is_intact


def kept_copies(database: WorkspaceDatabase) -> list[StoredSession]:
    with database.reading() as connection:
        rows = connection.execute("SELECT session_id, source, root FROM kept_copies").fetchall()
    path = str(database.path)
    return [
        StoredSession(Root(source, root), id_, StoredKind.KEPT, path, 0)
        for id_, source, root in rows
    ]


def kept_versions(connection: sqlite3.Connection) -> dict[str, int]:
    """For each copy, the version of the original that it was last compared with."""
    return dict(connection.execute("SELECT session_id, version FROM kept_copies"))


def read_kept(copy: StoredSession, detail: Detail) -> Transcript | None:
    try:
        with WorkspaceDatabase(Path(copy.path)).reading() as connection:
            transcript = _stored(connection, copy.id)
    except StorageError:
        return None
    return transcript and _with_detail(transcript, detail)


def damaged_ids(database: WorkspaceDatabase) -> set[str]:
    """The sessions whose copies fail their checksums. It reads every copy."""
    with database.reading() as connection:
        rows = connection.execute("SELECT session_id, content FROM kept_copies")
        return {session_id for session_id, content in rows if not is_intact(content)}


def _with_detail(transcript: Transcript, detail: Detail) -> Transcript:
    def trimmed(call: ToolCall) -> ToolCall:
        output, diff = detail.output_to_keep(call), call.diff if detail.diffs else ""
        return replace(call, output=output, diff=diff, steps=tuple(map(trimmed, call.steps)))

    return with_calls_changed(transcript, trimmed)


def offer(connection: sqlite3.Connection, session: Session, transcript: Transcript) -> None:
    """Bring a session's copy up to date with this reading of it."""
    kept = _stored(connection, session.id)
    best = reconciled(transcript, kept, session.source) if kept else transcript
    if best.prompts:
        content = encode_kept(best)
        row = (session.id, session.source, session.root, session.version, content)
        connection.execute("REPLACE INTO kept_copies VALUES (?, ?, ?, ?, ?)", row)


def reconciled(original: Transcript, kept: Transcript, source: str) -> Transcript:
    """The original itself, unless it has lost something. Then the copy, with any later turns."""
    is_newer = bool(original.prompts) and (original.updated_at or 0) > (kept.updated_at or 0)
    is_intact = original.created_at == kept.created_at and not original.problems
    was_rewound = is_newer and is_intact and source in SOURCES and SOURCES[source].rewinds
    if was_rewound or _covers(original.messages, kept.messages):
        return original
    if not is_newer:
        return kept
    return replace(
        kept, messages=_continued(kept, original.messages), updated_at=original.updated_at
    )


def _continued(kept: Transcript, messages: tuple[Message, ...]) -> tuple[Message, ...]:
    last = max(place for place, each in enumerate(kept.messages) if each.role == "user")
    if kept.messages[last] in messages:  # Its last turn may have gone on.
        rest = messages[messages.index(kept.messages[last]) :]
        if _covers(rest, kept.messages[last:]):
            return kept.messages[:last] + rest
    return kept.messages + tuple(m for m in messages if (m.at or 0) > (kept.updated_at or 0))


def _covers(new: Sequence[Message], kept: Sequence[Message]) -> bool:
    return len(new) >= len(kept) and all(map(_continues, new, kept))


def _continues(new: Message, kept: Message) -> bool:
    return new.content.startswith(kept.content) and len(new.tool_calls) >= len(kept.tool_calls)


def _stored(connection: sqlite3.Connection, session_id: str) -> Transcript | None:
    sql = "SELECT content FROM kept_copies WHERE session_id = ?"
    for (stored,) in connection.execute(sql, (session_id,)).fetchall():
        if content := decode_kept(stored):
            return content.transcript
    return None  # A damaged one is as good as absent, so a readable original replaces it.
