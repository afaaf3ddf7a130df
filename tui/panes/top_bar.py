"""The top line: the name, the filter box, progress and the count."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.suggester import Suggester
from textual.widgets import Static

from ...core.search.completion import complete
from ...core.text.cleaning import counted
from ..background.latest_job import Failed
from ..state import AppState
from ..widgets.text_box import TextBox

_BAR_WIDTH = 16
_PLACEHOLDER = "search: words, a sentence, a pasted error, or in: repo: file: on: is:"


class _Completer(Suggester):
    def __init__(self, state: AppState, post: Callable[[Failed], object]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._state, self._post = state, post

    async def get_suggestion(self, value: str) -> str | None:
        try:
            return await asyncio.to_thread(complete, value, self._state.library)
        except Exception as error:  # Textual runs this in a worker whose failure ends the app.
            self._post(Failed(error))
            return None


class TopBar(Horizontal):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.box = TextBox(
            placeholder=_PLACEHOLDER,
            id="filter",
            compact=True,
            select_on_focus=False,
            suggester=_Completer(state, self.post_message),
        )
        self.box.cursor_blink = False
        self._progress = Static(id="progress")
        self._count = Static(id="count", markup=False)

    def compose(self) -> ComposeResult:
        yield Static("Hangar", id="name")
        yield Static("/", id="slash")
        yield self.box
        yield self._progress
        yield self._count

    def on_mount(self) -> None:
        self.show_state()
        # A message would come too late: the state would meanwhile put its older text back.
        self.watch(self.box, "value", self._typed, init=False)

    def show_state(self) -> None:
        state, listing = self._state, self._state.listing
        if self.box.value != state.search_text:
            self.box.value = state.search_text
            self.box.action_end()
        if state.is_library_partial:
            count = ""
        elif listing.request.text.strip():
            more = "" if listing.is_whole else "+"
            count = f"{listing.matches.exact:,}{more} of {listing.offered:,}"
            if listing.matches.closest and not listing.matches.exact:
                count = f"{listing.matches.closest:,} closest"
        else:
            count = counted(listing.offered, "session")
        if count != self._count.content:
            self._count.update(count, layout=False)

    def _typed(self, text: str) -> None:
        self._state.search_text = text

    def show_progress(self, verb: str, done: int, total: int) -> None:
        self._progress.display = done < total
        if done < total:
            filled = _BAR_WIDTH * done // total
            bar = ("━" * filled, "$primary"), ("─" * (_BAR_WIDTH - filled), "$panel")
            self._progress.update(Content.assemble(f"{verb} ", *bar, f" {done / total:4.0%}"))
