"""Kept copies: compressed transcripts in `workspaces.db`, which outlive their originals."""

from __future__ import annotations

import sqlite3
from pathlib import Path

from msgspec.structs import replace

from ..errors import StorageError
from ..model.detail import Detail
from ..model.session import Session
from ..model.transcript import ToolCall, Transcript, with_calls_changed
from ..sources.base import Root, StoredKind, StoredSession
from .database import WorkspaceDatabase
from .kept_format import KEPT_VERSION, KeptContent, decode_kept, encode_kept, is_intact
from .reconciling import reconciled, with_lost_facts


def kept_copies(database: WorkspaceDatabase) -> list[StoredSession]:
    # A copy of version 0 came from a backup, so no change of an original will have it indexed.
    sql = "SELECT session_id, source, root, (version = 0) * length(content) FROM kept_copies"
    with database.reading() as connection:
        rows = connection.execute(sql).fetchall()
    path = str(database.path)
    return [
        StoredSession(Root(source, root), id_, StoredKind.KEPT, path, stamp)
        for id_, source, root, stamp in rows
    ]


def kept_versions(connection: sqlite3.Connection) -> dict[str, int]:
    """For each copy, the version of the original that it was last compared with."""
    return dict(connection.execute("SELECT session_id, version FROM kept_copies"))


def read_kept(copy: StoredSession, detail: Detail) -> KeptContent | None:
    try:
        with WorkspaceDatabase(Path(copy.path)).reading() as connection:
            content = _stored(connection, copy.id)
    except StorageError:
        return None
    return content and replace(content, transcript=_with_detail(content.transcript, detail))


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


def offer(connection: sqlite3.Connection, session: Session, original: Transcript) -> None:
    """Bring a session's copy up to date with this reading of its original."""
    content = KeptContent(KEPT_VERSION, original)
    if kept := _stored(connection, session.id):
        if kept.is_from_release and original.origin not in (None, session.id):
            # The release charged a fork with what its parent had used.
            kept = replace(kept, transcript=replace(kept.transcript, usage=()))
        best = reconciled(original, kept, session.source)
        content = KeptContent(
            KEPT_VERSION,
            with_lost_facts(best, kept.transcript),
            rescued=frozenset(_prompt_times(best) - _prompt_times(original)),
            is_from_release=kept.is_from_release and best is not original,
        )
    if content.transcript.prompts:
        row = (session.id, session.source, session.root, session.version, encode_kept(content))
        connection.execute("REPLACE INTO kept_copies VALUES (?, ?, ?, ?, ?)", row)


def _prompt_times(transcript: Transcript) -> set[float]:
    return {each.at for each in transcript.messages if each.role == "user" and each.at}


def _stored(connection: sqlite3.Connection, session_id: str) -> KeptContent | None:
    """A session's copy. A damaged one counts as absent, so a readable original replaces it."""
    sql = "SELECT content FROM kept_copies WHERE session_id = ?"
    rows = connection.execute(sql, (session_id,)).fetchall()
    return decode_kept(rows[0][0]) if rows else None
