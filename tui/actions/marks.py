"""Marking sessions, so that one action takes them all."""

from __future__ import annotations

from ..panes.sessions import SessionPane
from ..state import AppState


class MarkActions:
    def __init__(self, state: AppState, sessions: SessionPane) -> None:
        self._state, self._sessions = state, sessions
        self._last_marked = ""

    def action_mark(self) -> None:
        self._last_marked = self._state.current_session().id
        self._state.marked ^= {self._last_marked}
        self._sessions.action_down()

    def action_mark_range(self) -> None:
        """Marks from the session that was marked last, or else from the top, to the cursor."""
        state = self._state
        ids = [session.id for session in state.listing.matches.sessions]
        has_start = self._last_marked in state.marked and self._last_marked in ids
        start = ids.index(self._last_marked) if has_start else 0
        self._last_marked = state.current_session().id
        first, last = sorted((start, ids.index(self._last_marked)))
        state.marked |= set(ids[first : last + 1])

    def action_mark_all(self) -> None:
        """Leaves out the sessions that are only close to a search, unless there are no others."""
        matches = self._state.listing.matches
        found = matches.sessions[: matches.exact] or matches.sessions
        self._state.marked |= {session.id for session in found}

    def action_mark_none(self) -> None:
        self._state.marked = frozenset()
