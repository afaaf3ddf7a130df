"""A yes-or-no question, with a list of what it is about."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Button, Static

from .dialog import Dialog

_ITEMS_SHOWN = 500


class Confirm(Dialog[bool]):
    AUTO_FOCUS = ""  # A button with the focus would take any Enter for a yes.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "yes"),
        Binding("enter", "default"),
        Binding("n", "cancel"),
    ]

    def __init__(
        self, heading: str, question: str, verb: str, items: Sequence[str] = (), risky: bool = False
    ) -> None:
        """A risky question takes only `y`, since an Enter may be left over from the last one."""
        super().__init__(heading)
        self._question, self._verb, self._items, self._risky = question, verb, items, risky
        self._has_stray_letters = False
        self.hint = "y yes · esc no" if risky else "y or ⏎ yes · esc no"

    def compose_body(self) -> ComposeResult:
        yield Static(Content(self._question))
        if self._items:
            lines = list(self._items[:_ITEMS_SHOWN])
            if len(self._items) > _ITEMS_SHOWN:
                lines.append(f"and {len(self._items) - _ITEMS_SHOWN:,} more")
            yield VerticalScroll(Static(Content("\n".join(lines)), classes="items"))
        with Horizontal(classes="buttons"):
            yield Button(Content(self._verb), "primary", action="screen.agree", compact=True)
            yield Button("Cancel", action="screen.cancel", compact=True)

    def on_key(self, event: events.Key) -> None:
        """A word that was not meant for this dialog may go on with `y`, and end with Enter."""
        if event.is_printable and event.key not in ("y", "n"):
            self._has_stray_letters = True
            self.query_one(".frame").border_subtitle = "that was not an answer · esc to start again"

    def action_agree(self) -> None:
        self.answer(True)

    def action_yes(self) -> None:
        if not self._has_stray_letters:
            self.answer(True)

    def action_default(self) -> None:
        if not self._risky:
            self.action_yes()
