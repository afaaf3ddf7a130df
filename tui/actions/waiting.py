"""Takes the cursor from one waiting session to the next."""

from __future__ import annotations

from ...core.model.builtin_views import BuiltinView
from ..background.search import ListSearch
from ..panes.sessions import SessionPane
from ..state import AppState


class WaitingActions:
    def __init__(self, state: AppState, search: ListSearch, sessions: SessionPane) -> None:
        self._state, self._search, self._sessions = state, search, sessions

    async def action_next_waiting(self) -> None:
        """The longest-waiting first, and round again. It leaves the view only if it must."""
        state = self._state
        waiting = [session.id for session in state.library.waiting()]
        current = state.session.id if state.session and state.focus != "workspaces" else None
        wanted = waiting[(waiting.index(current) + 1) % len(waiting) if current in waiting else 0]
        if not self._move_to(wanted):
            state.search_text = ""
            state.open_view(BuiltinView.ACTIVE)
            await self._search.finished()
            self._move_to(wanted)
        state.focus = "sessions"

    def _move_to(self, session_id: str) -> bool:
        for place, session in enumerate(self._sessions.rows):
            if session.id == session_id:
                self._sessions.move_to(place)
                return True
        return False
