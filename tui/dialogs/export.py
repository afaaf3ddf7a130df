"""Asks where to export, in which formats, and what to leave out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from ...core.config import FORMATS
from ..widgets.choice_list import Choice, ChoiceList
from ..widgets.text_box import TextBox
from .dialog import Dialog

_OPTIONS = {
    "md": ("Markdown", ""),
    "json": ("JSON", ""),
    "html": ("HTML", "pages to read in a browser"),
    "full": ("Output and diffs", ""),
    "no_thinking": ("No thinking", ""),
    "relative_paths": ("Relative paths", "without your own folders"),
}


@dataclass(frozen=True)
class ExportAnswer:
    folder: str
    ticked: frozenset[str]
    """Formats, and any of `full`, `no_thinking` and `relative_paths`."""


class ExportDialog(Dialog[ExportAnswer]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "step(1)", priority=True),
        Binding("up,shift+tab", "step(-1)", priority=True),
        Binding("space", "tick"),
        Binding("enter", "export"),
    ]
    hint = "↑↓ options · space tick · ⏎ export · esc cancel"

    def __init__(self, heading: str, folder: str, ticked: frozenset[str]) -> None:
        super().__init__(heading)
        self._box, self._ticked = TextBox(folder, compact=True), ticked
        self._list = ChoiceList()
        self._list.has_cursor = False

    def compose_body(self) -> ComposeResult:
        yield self._box
        yield self._list

    def on_mount(self) -> None:
        self._show(0)

    def on_descendant_focus(self) -> None:
        self._list.has_cursor = self.focused is None  # A click may have gone back to the box.
        self._list.refresh()

    def on_input_submitted(self) -> None:
        self.action_export()

    def action_export(self) -> None:
        if self._ticked.isdisjoint(FORMATS):
            self.query_one(".frame").border_subtitle = "tick at least one format"
        else:
            self.answer(ExportAnswer(self._box.value, self._ticked))

    def on_choice_list_clicked(self) -> None:
        self._list.has_cursor = True
        self.set_focus(None)
        self.action_tick()

    def action_step(self, rows: int) -> None:
        """The cursor goes round the options and the folder's box."""
        place = self._list.cursor if self._list.has_cursor else len(_OPTIONS)
        place = (place + rows) % (len(_OPTIONS) + 1)
        self._list.has_cursor = place < len(_OPTIONS)
        self.set_focus(None if self._list.has_cursor else self._box)
        self._show(place)

    def action_tick(self) -> None:
        self._ticked ^= {list(_OPTIONS)[self._list.cursor]}
        self._show(self._list.cursor)

    def _show(self, cursor: int) -> None:
        choices = [
            Choice(label, remark, "[✓]" if name in self._ticked else "[ ]")
            for name, (label, remark) in _OPTIONS.items()
        ]
        self._list.show(choices, cursor)
