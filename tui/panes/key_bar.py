"""The bottom line: the keys that apply now, as many as fit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from .. import keys

Hint = tuple[str, str]
"""An action's name, and what to call it."""


class KeyBar(Widget):
    ALLOW_SELECT = False
    auto_links = False

    def __init__(self, overrides: Mapping[str, str]) -> None:
        super().__init__()
        self._overrides = overrides
        self._hints: Sequence[Hint] = ()

    def show(self, hints: Sequence[Hint]) -> None:
        """Most useful first. The last is shown however little room there is."""
        if hints != self._hints:
            self._hints = hints
            self.refresh()

    def render(self) -> Content:
        items = [self._item(*hint) for hint in self._hints]
        while len(items) > 1 and sum(item.cell_length for item in items) > self.size.width + 3:
            del items[-2]
        return Content("").join(items).rstrip()

    def _item(self, action: str, label: str) -> Content:
        key = keys.labels(action, self._overrides)[0]
        item = Content.assemble((key, "bold $primary"), f" {label}")
        return item.stylize(Style.from_meta({"@click": f"screen.{action}"})) + "   "
