"""The search box: typing a query, completing it, and going back to an earlier one."""

from __future__ import annotations

import asyncio

from ...core.search.completion import complete
from ...core.search.earlier_queries import EarlierQueries
from ..background.search import ListSearch
from ..notices import Notices
from ..panes.sessions import SessionPane
from ..state import AppState


class SearchActions:
    def __init__(
        self,
        state: AppState,
        notices: Notices,
        search: ListSearch,
        sessions: SessionPane,
        earlier: EarlierQueries,
    ) -> None:
        self._state, self._notices, self._earlier = state, notices, earlier
        self._search, self._sessions = search, sessions
        self._brought_back = ""

    def action_filter(self) -> None:
        self._state.focus, self._brought_back = "search", ""
        self._state.has_earlier_queries = bool(self._earlier.newest_first())

    async def action_accept(self) -> None:
        was_typing, self._state.focus = self._state.focus == "search", "sessions"
        await self._search.finished()  # The next key may move the cursor among the results.
        listing = self._state.listing
        if was_typing and not listing.error:
            was_found = bool(listing.matches.exact) and not listing.matches.forgiven
            self._earlier.remember(listing.request.text, was_found)

    async def action_complete(self) -> None:
        state = self._state
        completed = await asyncio.to_thread(complete, state.search_text, state.library)
        if completed and completed != state.search_text:
            state.search_text = completed
        else:
            await self.action_accept()

    def action_next_result(self) -> None:
        self._sessions.action_down()

    def action_previous_result(self) -> None:
        """Above the first result, or in an empty box, there are the earlier queries."""
        text = self._state.search_text
        if not text or (text == self._brought_back and self._sessions.cursor == 0):
            self.action_earlier_query()
        else:
            self._sessions.action_up()

    def action_earlier_query(self) -> None:
        state, queries = self._state, self._earlier.newest_first()
        if state.search_text in queries:
            queries = queries[queries.index(state.search_text) + 1 :]
        if queries:
            state.search_text = self._brought_back = queries[0]

    def action_forget_queries(self) -> None:
        self._earlier.forget_all()
        self._notices.tell("Forgot the earlier searches.")
