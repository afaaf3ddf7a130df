"""Follows a large log that grows, by parsing only what lies after the start of its last turn.

What lies before is checksummed each time, which is a hundred times quicker than parsing it, so a
log that was rewritten in any way is noticed.
"""

from __future__ import annotations

import os
from collections.abc import Sequence

from msgspec import Struct

from ..model.detail import Detail
from ..model.transcript import Transcript
from ..sources.base import StoredKind, StoredSession
from ..sources.parsing.jsonl import open_history
from ..sources.registry import SOURCES
from ..system.sqlite import Databases
from .best_copy import with_side_files

LARGE_LOG_BYTES = 1 << 20
"""A smaller log is read again in less time than it takes to keep track of it."""
_BLOCK_BYTES = 1 << 20


class LogMark(Struct, frozen=True, array_like=True):
    offset: int
    """Where the log's last turn began."""
    checksum: int
    """Of all that comes before the offset."""


class LogTail:
    """One look at a session's log. Its methods raise OSError if that cannot be read."""

    def __init__(self, log: StoredSession, copies: Sequence[StoredSession]) -> None:
        import xxhash  # Only a large log needs it.

        self.copy, self._copies, self._source = log, copies, SOURCES[log.root.source]
        self._size = os.path.getsize(log.path)
        self._hash, self._hashed = xxhash.xxh3_64(), 0

    @classmethod
    def of(cls, copies: Sequence[StoredSession]) -> LogTail | None:
        """None unless the session has one large log, and no kept copy to compare that with."""
        logs = [copy for copy in copies if copy.is_log or copy.kind is StoredKind.KEPT]
        if len(logs) != 1 or not logs[0].is_log or os.path.getsize(logs[0].path) < LARGE_LOG_BYTES:
            return None
        return cls(logs[0], copies)

    def turns_from(self, mark: LogMark, databases: Databases, detail: Detail) -> Transcript | None:
        """The turns from a mark on. None if the log must be read whole instead."""
        if not self._hashed <= mark.offset <= self._size:
            return None
        if self._checksum(mark.offset) != mark.checksum:
            return None
        tail = self._source.read_tail(self.copy, mark.offset, detail)
        if tail is None or not tail.messages or tail.messages[0].role != "user":
            return None
        return with_side_files(tail, self.copy, self._copies, databases)

    def mark_last_turn(self) -> LogMark | None:
        """None if the format allows no reading from there, or the log has grown since this look."""
        offset = self._source.last_turn_start(self.copy)
        if offset <= 0 or offset < self._hashed or self.has_grown():
            return None
        return LogMark(offset, self._checksum(offset))

    def has_grown(self) -> bool:
        return os.path.getsize(self.copy.path) != self._size

    def _checksum(self, end: int) -> int:
        """Of the bytes before an offset. Each call goes on from where the last one ended."""
        with open_history(self.copy.path) as file:
            file.seek(self._hashed)
            while block := file.read(min(_BLOCK_BYTES, end - self._hashed)):
                self._hash.update(block)
                self._hashed += len(block)
        return self._hash.intdigest()
