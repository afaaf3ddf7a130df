"""Boils a session down to what the cache holds. Nothing unredacted gets past this module."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..errors import Problem
from ..index.passages import Passage, passages_of
from ..model.detail import BRIEF
from ..model.session import Session
from ..model.transcript import Checkpoint, Transcript, total_usage
from ..sources.base import StoredKind, StoredSession
from ..sources.registry import SOURCES, short_id
from ..system.globs import FolderGlob
from ..system.paths import located
from ..system.sqlite import Databases
from ..text.cleaning import one_line, shorten
from ..text.redaction import make_safe
from .best_copy import BestCopy, read_best
from .scan import stamps_of

_LINE_LENGTH = 300
_PATH_LENGTH = 1000
# Far more than is kept, so that the first cut cannot leave half a secret in what remains.
_EXAMINED_LENGTH = 20_000


class Exclusions(Struct, frozen=True):
    globs: tuple[str, ...] = ()
    home: str = ""

    def cover(self, folder: str | None) -> bool:
        globs = (FolderGlob(glob, Path(self.home)) for glob in self.globs)
        return bool(folder) and any(glob.matches(folder or "") for glob in globs)


class ReadJob(Struct, frozen=True, array_like=True):
    key: int
    copies: list[StoredSession]
    exclusions: Exclusions


class Files(Struct, frozen=True, array_like=True):
    """Paths in their comparable spelling, one to a line."""

    touched: str = ""
    edited: str = ""
    """Once for each edit."""


class Summary(Struct, frozen=True, array_like=True):
    session: Session
    blocked: bool
    passages: list[Passage] = []
    files: Files = Files()


def summarise_all(jobs: Iterable[ReadJob]) -> list[Summary]:
    with Databases() as databases:
        return [_summarise(job, read_best(job.copies, databases, BRIEF)) for job in jobs]


def _summarise(job: ReadJob, reading: BestCopy) -> Summary:
    copy = reading.copy
    if reading.transcript.is_subagent or job.exclusions.cover(reading.transcript.folder):
        stub = Session(copy.id, "", copy.root.source, copy.root.path, 0, 0, job.key)
        return Summary(replace(stub, state="excluded"), reading.blocked)
    transcript = reading.transcript
    return Summary(
        _session(job, reading), reading.blocked, passages_of(transcript), _files(transcript)
    )


def _files(transcript: Transcript) -> Files:
    touched: dict[str, None] = {}
    edited = []
    for message in transcript.messages:
        for call in message.all_tool_calls():
            for path in call.files:
                touched[full := located(path, transcript.folder)] = None
                if call.did_edit:
                    edited.append(full)
    return Files(make_safe("\n".join(touched)), make_safe("\n".join(edited)))


def _session(job: ReadJob, reading: BestCopy) -> Session:
    transcript, copy = reading.transcript, reading.copy
    prompts = transcript.prompts
    checkpoint = transcript.checkpoints[-1] if transcript.checkpoints else Checkpoint()
    has_log = any(each.is_log for each in job.copies)
    updated_at = transcript.updated_at or transcript.created_at or copy.modified
    originals = [each for each in job.copies if each.kind is not StoredKind.KEPT]
    source = SOURCES.get(copy.root.source)
    is_local = copy.root.is_local and copy.kind is not StoredKind.KEPT
    is_lost = copy.orphaned and not has_log
    return Session(
        id=copy.id,
        short_id=short_id(copy.root.source, copy.id),
        source=copy.root.source,
        root=copy.root.path,
        created_at=min(transcript.created_at or updated_at, updated_at),
        updated_at=updated_at,
        key=job.key,
        name=_line(transcript.title),
        state="kept" if copy.kind is StoredKind.KEPT else "missing" if is_lost else "ok",
        version=sum(stamps_of(originals)),
        live=bool(source and is_local and source.is_live(copy.root.path, copy.id)),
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
        origin=_line(transcript.origin),
        first_turn_hash=_first_turn_hash(transcript),
        window=_line(transcript.window),
        problems=tuple(Problem(each.path, make_safe(each.cause)) for each in transcript.problems),
    )


def _first_turn_hash(transcript: Transcript) -> int:
    if not transcript.messages:
        return 0
    turn = (
        transcript.messages[0].at,
        *(each.content[:_EXAMINED_LENGTH] for each in transcript.messages[:2]),
    )
    return zlib.crc32(ascii(turn).encode())


def _line(text: str | None) -> str | None:
    if not text:
        return None
    return shorten(one_line(make_safe(text[:_EXAMINED_LENGTH])), _LINE_LENGTH) or None


def _path(text: str | None) -> str | None:
    return make_safe(text)[:_PATH_LENGTH].replace("\n", " ") if text else None
