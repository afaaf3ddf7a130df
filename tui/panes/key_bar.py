"""The bottom line: the keys that apply now, as many as fit."""

from __future__ import annotations

from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from .. import keys
from ..keymap import Keymap
from ..state import AppState


class KeyBar(Widget):
    ALLOW_SELECT = False
    auto_links = False

    def __init__(self, state: AppState, keymap: Keymap) -> None:
        super().__init__()
        self._state, self._keymap = state, keymap
        self._hints: list[tuple[str, str]] = []

    def show_state(self) -> None:
        if (hints := keys.footer(self._state)) != self._hints:
            self._hints = hints
            self.refresh()

    def render(self) -> Content:
        items = [self._item(*hint) for hint in self._hints]
        while len(items) > 1 and sum(item.cell_length for item in items) > self.size.width + 3:
            del items[-2]  # The last, which is the help, stays however little room there is.
        return Content("").join(items).rstrip()

    def _item(self, action: str, label: str) -> Content:
        key = self._keymap.label(action)
        item = Content.assemble((key, "bold $primary"), f" {label}")
        return item.stylize(Style.from_meta({"@click": f"screen.run('{action}')"})) + "   "
