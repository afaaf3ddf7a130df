"""The top line: the name, the filter box, progress and the count."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Static

_BAR_WIDTH = 16


class TopBar(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self.box = Input(placeholder="filter", id="filter", compact=True, select_on_focus=False)
        self.box.cursor_blink = False
        self._progress = Static(id="progress")
        self._count = Static(id="count")

    def compose(self) -> ComposeResult:
        yield Static("Hangar", id="name")
        yield Static("/", id="slash")
        yield self.box
        yield self._progress
        yield self._count

    def show_count(self, text: str) -> None:
        self._count.update(Content(text), layout=False)

    def show_progress(self, verb: str, done: int, total: int) -> None:
        self._progress.display = done < total
        if done < total:
            filled = _BAR_WIDTH * done // total
            bar = ("━" * filled, "$primary"), ("━" * (_BAR_WIDTH - filled), "$panel")
            self._progress.update(Content.assemble(f"{verb} ", *bar, f" {done / total:4.0%}"))
