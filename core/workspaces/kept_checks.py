"""Decides when to check every kept copy for damage, which is too slow to do at each refresh."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ..system.files import file_stamp, make_private_file, read_file
from ..text.times import DAY
from .database import WorkspaceDatabase
from .kept import damaged_ids


class _LastSeen(Struct, frozen=True):
    revision: int = -1
    stamp: tuple[int, int] | None = None
    checked_at: float = 0


class KeptChecks:
    """Checks once a day, and whenever the file has changed with no write by Hangar."""

    def __init__(self, database: WorkspaceDatabase, cache: Path) -> None:
        self._database, self._path = database, cache / "kept-check.json"
        self._checked_at = 0.0

    def damaged_if_due(self) -> set[str]:
        last, now = self._last_seen(), self._state()
        was_tampered_with = last.revision == now.revision and last.stamp != now.stamp
        self._checked_at = max(self._checked_at, last.checked_at)
        if not was_tampered_with and abs(time.time() - self._checked_at) < DAY:
            return set()
        self._checked_at = time.time()
        return damaged_ids(self._database)

    def note_state(self) -> None:
        """Call once the damaged copies have been dealt with."""
        now = self._state()
        if now != self._last_seen():
            with suppress(OSError):  # Without the note, the next process only checks sooner.
                make_private_file(self._path)
                self._path.write_bytes(msgspec.json.encode(now))

    def _state(self) -> _LastSeen:
        revision = self._database.snapshot().revision
        return _LastSeen(revision, file_stamp(self._database.path), self._checked_at)

    def _last_seen(self) -> _LastSeen:
        try:
            return msgspec.json.decode(read_file(self._path), type=_LastSeen)
        except (OSError, ValueError):
            return _LastSeen()
