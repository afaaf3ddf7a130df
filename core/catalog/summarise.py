"""Boils a session down to what the list holds. Nothing unredacted gets past this module."""

from __future__ import annotations

import zlib
from collections.abc import Sequence

from msgspec.structs import replace

from ..errors import Problem
from ..model.session import Session, Trace
from ..model.transcript import Checkpoint, Message, Speech, Transcript, total_usage
from ..sources.base import StoredKind, StoredSession
from ..sources.registry import SOURCES, short_id
from ..text.cleaning import one_line, replace_surrogates, sanitise, shorten
from ..text.redaction import make_safe
from .best_copy import BestCopy
from .scan import stamps_of
from .topics import topic_of

_LINE_LENGTH = 300
_PATH_LENGTH = 1000
# Far more than is kept, so that the first cut cannot leave half a secret in what remains.
_EXAMINED_LENGTH = 20_000
_HASHED_LENGTH = 20_000


def excluded_session(key: int, best: BestCopy) -> Session:
    """All that the catalog may know of a session that is excluded, or that is a sub-agent's."""
    copy = best.copy
    # Its forks may be private, and are known by this hash.
    first_turn = 0 if best.transcript.is_subagent else _first_turn_hash(best.transcript)
    stub = Session(copy.id, "", copy.root.source, copy.root.path, 0, 0, key, trace="excluded")
    return replace(stub, first_turn_hash=first_turn)


def without_excerpts(session: Session) -> Session:
    """The session without the pieces of its conversation that the list shows."""
    return replace(session, first_prompt="", checkpoint="", next_steps="", topic="")


def session_of(key: int, copies: Sequence[StoredSession], best: BestCopy) -> Session:
    transcript, copy = best.transcript, best.copy
    prompts, title = transcript.prompts, _line(transcript.title)
    checkpoint = transcript.checkpoints[-1] if transcript.checkpoints else Checkpoint()
    has_log = any(each.is_log for each in copies)
    updated_at = transcript.updated_at or transcript.created_at or copy.modified
    originals = [each for each in copies if each.kind is not StoredKind.KEPT]
    source = SOURCES.get(copy.root.source)
    is_local = copy.root.is_local and copy.kind is not StoredKind.KEPT
    return Session(
        id=copy.id,
        short_id=short_id(copy.root.source, copy.id),
        source=copy.root.source,
        root=copy.root.path,
        created_at=min(transcript.created_at or updated_at, updated_at),
        updated_at=updated_at,
        key=key,
        name=title,
        topic="" if title else topic_of(transcript),
        trace=_trace(copy, has_log),
        version=sum(stamps_of(originals)),
        live=bool(source and is_local and source.may_be_open(copy.root.path, copy.id)),
        has_log=has_log,
        has_text=bool(transcript.messages),
        folder=_path(transcript.folder),
        later_folders=tuple(filter(None, map(_path, transcript.later_folders))),
        repository=_line(transcript.repository),
        branch=_line(transcript.branch),
        model=_line(transcript.model),
        turns=len(prompts),
        first_prompt=(_line(prompts[0]) or "") if prompts else "",
        checkpoint=_line(checkpoint.title) or "",
        next_steps=_line(checkpoint.next_steps) or "",
        usage=total_usage(transcript.usage),
        commits=tuple(map(make_safe, transcript.commits)),
        pull_requests=tuple(map(make_safe, transcript.pull_requests)),
        unread_records=tuple((_line(name) or "", n) for name, n in transcript.unread_records),
        link=transcript.link,
        agents_marks=transcript.marks if has_log else (),
        origin=_line(transcript.origin),
        first_turn_hash=_first_turn_hash(transcript),
        window=_line(transcript.window),
        problems=tuple(
            Problem(replace_surrogates(each.path), make_safe(each.cause))
            for each in transcript.problems
        ),
    )


def _trace(copy: StoredSession, has_log: bool) -> Trace:
    if copy.kind is StoredKind.KEPT:
        return "kept_copy"
    return "gone" if copy.orphaned and not has_log else "original"


def _first_turn_hash(transcript: Transcript) -> int:
    """`workspaces.db` stores these, so a change here would part private sessions from forks."""
    if not transcript.messages:
        return 0
    prompt, reply = (*transcript.messages, Message("assistant"))[:2]
    # Only the reply's first line, which is the same however much of the reply a copy holds.
    said = next((part.text for part in reply.parts if isinstance(part, Speech)), "")
    texts = (prompt.content[:_HASHED_LENGTH], said[:_HASHED_LENGTH])
    asked, answered = map(sanitise, texts)
    turn = (prompt.at, asked, answered.strip().partition("\n")[0])
    return zlib.crc32(ascii(turn).encode())


def _line(text: str | None) -> str | None:
    if not text:
        return None
    return shorten(one_line(make_safe(text[:_EXAMINED_LENGTH])), _LINE_LENGTH) or None


def _path(text: str | None) -> str | None:
    return make_safe(text)[:_PATH_LENGTH].replace("\n", " ") if text else None
