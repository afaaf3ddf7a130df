"""Finding one's way: the views, the order and the focus."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from ...core.library.ordering import ORDERS
from ...core.model.builtin_views import BuiltinView
from ..notices import Notices
from ..state import AppState, Focus


class BrowsingActions:
    def __init__(
        self,
        state: AppState,
        notices: Notices,
        back_out_in_reader: Callable[[], Awaitable[bool]],
    ) -> None:
        self._back_out_in_reader = back_out_in_reader
        self._state, self._notices = state, notices

    def action_sort(self) -> None:
        self._state.order = ORDERS[(ORDERS.index(self._state.order) + 1) % len(ORDERS)]

    def action_here(self) -> None:
        self._state.open_view(BuiltinView.HERE)

    def action_first_prompts(self) -> None:
        self._state.shows_first_prompts = not self._state.shows_first_prompts

    def action_sidebar(self) -> None:
        state = self._state
        state.shows_sidebar = not state.shows_sidebar
        if state.focus == "workspaces" and not state.shows_sidebar:
            state.focus = "sessions"

    def action_preview(self) -> None:
        state = self._state
        state.shows_preview = not state.shows_preview
        if state.focus == "preview" and not state.shows_preview:
            state.focus = "sessions"

    def action_next_pane(self) -> None:
        self._change_pane(1)

    def action_previous_pane(self) -> None:
        self._change_pane(-1)

    async def action_back(self) -> None:
        state = self._state
        self._notices.clear()
        if state.mode == "zoomed" and await self._back_out_in_reader():
            return
        if state.mode == "search":
            state.search_text = ""
        elif state.mode == "zoomed":
            state.is_zoomed = False
        elif state.mode == "sessions":
            if state.marked:
                state.marked = frozenset()
            elif state.search_text:
                state.search_text = ""
            else:
                state.open_view(BuiltinView.ALL)
        state.focus = "sessions"

    def _change_pane(self, step: int) -> None:
        panes: list[Focus] = ["workspaces", "sessions", "preview"]
        self._state.focus = panes[(panes.index(self._state.focus) + step) % len(panes)]
