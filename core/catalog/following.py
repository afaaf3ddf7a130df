"""Reads an open session again and again as it grows, each time only from its last turn on."""

from __future__ import annotations

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from ..model.detail import Detail
from ..model.session import Session
from ..model.transcript import Transcript, rewrite_text
from ..system.sqlite import Databases
from ..text.cleaning import sanitise
from .log_tail import LogMark, LogTail
from .reader import SessionReader


class _LastRead(Struct, frozen=True):
    session_id: str
    detail: Detail
    mark: LogMark
    transcript: Transcript


class Follower:
    """For the preview. It remembers one session, whose usage it does not keep up to date."""

    def __init__(self, reader: SessionReader) -> None:
        self._reader = reader
        self._last: _LastRead | None = None

    def read(self, session: Session, redacted: bool, detail: Detail) -> tuple[Session, Transcript]:
        """As `SessionReader.read`."""
        if session.live and not redacted:
            with suppress(OSError):  # An ordinary read names the cause.
                if transcript := self._read_large(session, detail):
                    return session, transcript
        return self._reader.read(session, redacted, detail)

    def _read_large(self, session: Session, detail: Detail) -> Transcript | None:
        copies, last = self._reader.originals(session), self._last
        if (log := LogTail.of(copies)) is None:
            return None
        if last and (last.session_id, last.detail) == (session.id, detail):
            with Databases() as databases:
                tail = log.turns_from(last.mark, databases, detail)
            if tail and (grown := _joined(last.transcript, rewrite_text(tail, sanitise))):
                self._last = replace(last, mark=log.mark_last_turn() or last.mark, transcript=grown)
                return grown
            log = LogTail(log.copy, copies)
        mark = log.mark_last_turn()  # First, since the log may well grow while all of it is read.
        transcript = self._reader.read(session, False, detail)[1]
        self._last = _LastRead(session.id, detail, mark, transcript) if mark else None
        return transcript


def _joined(earlier: Transcript, tail: Transcript) -> Transcript | None:
    """The earlier turns up to the tail's first prompt, and then the tail. None if in doubt."""
    places = [at for at, message in enumerate(earlier.messages) if message == tail.messages[0]]
    if len(places) != 1:
        return None
    return replace(
        earlier,
        messages=(*earlier.messages[: places[0]], *tail.messages),
        updated_at=tail.updated_at or earlier.updated_at,
        model=tail.model or earlier.model,
        plan=tail.plan or earlier.plan,
        todos=tail.todos or earlier.todos,
        commits=tuple(dict.fromkeys([*earlier.commits, *tail.commits])),
        pull_requests=tuple(dict.fromkeys([*earlier.pull_requests, *tail.pull_requests])),
    )
