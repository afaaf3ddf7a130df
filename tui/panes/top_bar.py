"""The top line: the name, the filter box, progress and the count."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.suggester import Suggester
from textual.widgets import Static

from ...core.library.library import Library
from ...core.search.completion import complete
from ..widgets.text_box import TextBox

_BAR_WIDTH = 16
_PLACEHOLDER = 'search: words, "a phrase", -word, in: repo: file: since: is:'


class _Completer(Suggester):
    def __init__(self, library: Callable[[], Library]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._library = library

    async def get_suggestion(self, value: str) -> str | None:
        return await asyncio.to_thread(complete, value, self._library())


class TopBar(Horizontal):
    def __init__(self, library: Callable[[], Library]) -> None:
        super().__init__()
        self._completer = _Completer(library)
        self.box = TextBox(
            placeholder=_PLACEHOLDER,
            id="filter",
            compact=True,
            select_on_focus=False,
            suggester=self._completer,
        )
        self.box.cursor_blink = False
        self._progress = Static(id="progress")
        self._count = Static(id="count")

    def compose(self) -> ComposeResult:
        yield Static("Hangar", id="name")
        yield Static("/", id="slash")
        yield self.box
        yield self._progress
        yield self._count

    async def complete(self) -> bool:
        """Take the completion, if there is one."""
        completed = await self._completer.get_suggestion(self.box.value)
        if completed in (None, self.box.value):
            return False
        self.box.value = completed or ""
        self.box.action_end()
        return True

    def show_count(self, text: str) -> None:
        self._count.update(Content(text), layout=False)

    def show_progress(self, verb: str, done: int, total: int) -> None:
        self._progress.display = done < total
        if done < total:
            filled = _BAR_WIDTH * done // total
            bar = ("━" * filled, "$primary"), ("━" * (_BAR_WIDTH - filled), "$panel")
            self._progress.update(Content.assemble(f"{verb} ", *bar, f" {done / total:4.0%}"))
