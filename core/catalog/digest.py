"""Boils a session down to what the cache holds. Nothing unredacted gets past this module."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from ..errors import Problem
from ..model import Checkpoint, Session
from ..redaction import make_safe
from ..sources.base import Copy
from ..sources.registry import SOURCES
from ..sources.sqlite import Databases
from ..text import one_line, shorten
from .reading import Reading, read_best

_LINE_LENGTH = 300
_PATH_LENGTH = 1000
# Far more than is kept, so that the first cut cannot leave half a secret in what remains.
_EXAMINED_LENGTH = 20_000


class Job(Struct, frozen=True, array_like=True):
    key: int
    copies: list[Copy]


class Digest(Struct, frozen=True, array_like=True):
    session: Session
    blocked: bool


def digest_all(jobs: Iterable[Job]) -> list[Digest]:
    with Databases() as databases:
        return [_digest(job, read_best(job.copies, databases)) for job in jobs]


def _digest(job: Job, reading: Reading) -> Digest:
    return Digest(_summarise(job, reading), reading.blocked)


def _summarise(job: Job, reading: Reading) -> Session:
    transcript, copy = reading.transcript, reading.copy
    prompts = transcript.prompts
    checkpoint = transcript.checkpoints[-1] if transcript.checkpoints else Checkpoint()
    has_log = any(each.is_log for each in job.copies)
    updated_at = transcript.updated_at or transcript.created_at or copy.modified
    return Session(
        id=copy.id,
        short_id=SOURCES[copy.root.source].short_id(copy.id),
        source=copy.root.source,
        root=copy.root.path,
        created_at=min(transcript.created_at or updated_at, updated_at),
        updated_at=updated_at,
        key=job.key,
        name=_line(transcript.title),
        state="missing" if copy.orphaned and not has_log else "ok",
        has_log=has_log,
        has_text=bool(transcript.messages),
        folder=_path(transcript.folder),
        repository=_line(transcript.repository),
        branch=_line(transcript.branch),
        model=_line(transcript.model),
        turns=len(prompts),
        first_prompt=(_line(prompts[0]) or "") if prompts else "",
        checkpoint=_line(checkpoint.title) or "",
        next_steps=_line(checkpoint.next_steps) or "",
        input_tokens=transcript.input_tokens,
        output_tokens=transcript.output_tokens,
        link=transcript.link,
        window=_line(transcript.window),
        problems=tuple(Problem(each.path, make_safe(each.cause)) for each in transcript.problems),
    )


def _line(text: str | None) -> str | None:
    if not text:
        return None
    return shorten(one_line(make_safe(text[:_EXAMINED_LENGTH])), _LINE_LENGTH) or None


def _path(text: str | None) -> str | None:
    return make_safe(text)[:_PATH_LENGTH].replace("\n", " ") if text else None
