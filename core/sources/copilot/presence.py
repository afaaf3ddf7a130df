"""What the sessions of one Copilot home are doing, from its list, the locks and the logs."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Collection

from msgspec import Struct

from ...model.presence import INTERRUPTED, Presence
from ...system.files import file_stamp
from ..base import PresenceTracker
from ..parsing.jsonl import parse_document, read_bytes
from ..parsing.values import as_dict, as_text
from .last_turn import OpenTurn, read_last_turn
from .owners import Claim, find_openers, locks_in

_FOLDER_NAME = re.compile(r"\w[\w.-]*")
# A process may list a session a moment before its own log says so.
_SECONDS_TO_SETTLE = 3
_SECONDS_BETWEEN_SEARCHES = 20

Stamp = tuple[int, int] | None


class _Entry(Struct, frozen=True):
    """A session in `open-sessions-state.json`. It stays there if its CLI does not exit properly."""

    opened_at: str
    is_working: bool


class CopilotTracker(PresenceTracker):
    def __init__(self, root: str) -> None:
        self._root = root
        self._entries: dict[str, _Entry] = {}
        self._entries_stamp: Stamp = None
        self._left_behind: dict[str, Presence | None] = {}
        """Entries with no owner. They pile up, so they are looked at only when the list changes."""
        self._openers: dict[str, Claim] = {}
        self._unsettled_until = self._next_search = 0.0
        self._last_turns: dict[str, tuple[Stamp, OpenTurn]] = {}

    def look(self, session_ids: Collection[str]) -> dict[str, Presence]:
        self._read_entries()
        is_search_due = time.monotonic() >= self._next_search
        if is_search_due:
            self._left_behind.clear()
        wanted = {*session_ids, *(self._entries.keys() - self._left_behind.keys())}
        locks = {session_id: locks_in(self._folder(session_id)) for session_id in wanted}
        owners = {id_: lock.pid for id_ in wanted for lock in locks[id_] if lock.holds}
        if is_search_due:
            self._search_for_openers(self._entries.keys() - owners.keys())
        found = dict(self._left_behind)
        for session_id in wanted:
            if session_id in owners:
                found[session_id] = self._of_locked(session_id, owners[session_id])
                self._left_behind.pop(session_id, None)
            elif unprompted := self._of_unprompted(session_id):
                found[session_id] = unprompted
            else:
                found[session_id] = self._of_closed(session_id, bool(locks[session_id]))
                if session_id in self._entries:
                    self._left_behind[session_id] = found[session_id]
        return {session_id: each for session_id, each in found.items() if each}

    def _of_locked(self, session_id: str, pid: int) -> Presence:
        last_turn = self._last_turn(session_id)
        # After a shutdown, whatever the log leaves open belongs to an earlier run.
        if not last_turn.is_shut_down and (request := last_turn.request):
            return Presence("waiting", pid, request.text, request.asked_at)
        is_busy = (last_turn.is_busy and not last_turn.is_shut_down) or self._is_working(session_id)
        return Presence("working" if is_busy else "idle", pid)

    def _of_unprompted(self, session_id: str) -> Presence | None:
        """Until its next prompt, the log of a resumed session tells only of its last run."""
        opener = self._openers.get(session_id)
        if opener is None or session_id not in self._entries or not opener.holds:
            return None
        return Presence("working" if self._is_working(session_id) else "idle", opener.pid)

    def _of_closed(self, session_id: str, has_stale_lock: bool) -> Presence | None:
        """Resuming clears the lock and the entry, but not the log, so the log alone is no sign."""
        if not (has_stale_lock or session_id in self._entries):
            self._last_turns.pop(session_id, None)
            return None
        last_turn = self._last_turn(session_id)
        worked_in_background = self._is_working(session_id) and not last_turn.is_shut_down
        return INTERRUPTED if last_turn.is_busy or worked_in_background else None

    def _is_working(self, session_id: str) -> bool:
        return session_id in self._entries and self._entries[session_id].is_working

    def _read_entries(self) -> None:
        path = os.path.join(self._root, "open-sessions-state.json")
        if (stamp := file_stamp(path)) == self._entries_stamp:
            return
        try:
            document = as_dict(parse_document(read_bytes(path))) if stamp else {}
        except (OSError, ValueError):  # It may be half written, so what it last said stands.
            return
        entries = {
            session_id: _Entry(as_text(fields.get("openedAt")), fields.get("working") is True)
            for session_id, fields in document.items()
            if isinstance(fields, dict) and _FOLDER_NAME.fullmatch(session_id)
        }
        if not _openings(entries) <= _openings(self._entries):
            self._next_search = 0
            if self._entries_stamp:
                self._unsettled_until = time.monotonic() + _SECONDS_TO_SETTLE
        self._entries, self._entries_stamp = entries, stamp
        self._left_behind.clear()

    def _search_for_openers(self, session_ids: Collection[str]) -> None:
        """This may look at every process, so it is done rarely."""
        self._openers = find_openers(self._root, session_ids, time.time()) if session_ids else {}
        now = time.monotonic()
        is_settled = now >= self._unsettled_until
        self._next_search = now + _SECONDS_BETWEEN_SEARCHES if is_settled else now

    def _last_turn(self, session_id: str) -> OpenTurn:
        path = os.path.join(self._folder(session_id), "events.jsonl")
        stamp, known = file_stamp(path), self._last_turns.get(session_id)
        if known is None or known[0] != stamp:
            try:
                known = self._last_turns[session_id] = (stamp, read_last_turn(path))
            except OSError:
                return OpenTurn()
        return known[1]

    def _folder(self, session_id: str) -> str:
        return os.path.join(self._root, "session-state", session_id)


def _openings(entries: dict[str, _Entry]) -> set[tuple[str, str]]:
    return {(session_id, entry.opened_at) for session_id, entry in entries.items()}
