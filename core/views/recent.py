"""Keeps the last few sessions that were read, so that a fold or a return does not read again."""

from __future__ import annotations

import threading
from collections.abc import Callable

from msgspec import Struct, field

from ..model.detail import BRIEF, FULL, Detail
from ..model.session import Session
from ..model.transcript import Transcript
from ..text.redaction import redact
from .conversation import Conversation

Read = Callable[[Session, bool, Detail], tuple[Session, Transcript]]
"""`Hangar.read`: takes a session, whether to redact it, and how much of it to keep."""

_SESSIONS_KEPT = 4


class _CachedConversation(Struct):
    stamp: tuple[object, ...]
    lock: threading.Lock = field(default_factory=threading.Lock)
    detail: Detail | None = None
    transcript: Transcript = field(default_factory=Transcript)
    conversations: dict[bool, Conversation] = {}
    """By whether they are redacted."""


class RecentConversations:
    """May be called from any thread."""

    def __init__(self) -> None:
        self._readings: dict[str, _CachedConversation] = {}
        self._lock = threading.Lock()

    def open(self, read: Read, session: Session, redacted: bool, with_output: bool) -> Conversation:
        """The session's conversation. It is read again only if it changed, or lacks its output."""
        reading = self._reading_of(session)
        with reading.lock:
            if reading.detail is None or (with_output and reading.detail is not FULL):
                detail = FULL if with_output else BRIEF
                reading.transcript = read(session, False, detail)[1]
                reading.detail, reading.conversations = detail, {}
            if redacted not in reading.conversations:
                hide = redact if redacted else str
                reading.conversations[redacted] = Conversation(session, reading.transcript, hide)
            return reading.conversations[redacted]

    def has(self, session: Session) -> bool:
        """Whether some version of the session was read lately."""
        return session.id in self._readings

    def _reading_of(self, session: Session) -> _CachedConversation:
        stamp = (session.version, session.state, session.updated_at, session.problems)
        with self._lock:
            reading = self._readings.pop(session.id, None)
            if reading is None or reading.stamp != stamp:
                reading = _CachedConversation(stamp)
            self._readings[session.id] = reading
            if len(self._readings) > _SESSIONS_KEPT:
                del self._readings[next(iter(self._readings))]
            return reading
