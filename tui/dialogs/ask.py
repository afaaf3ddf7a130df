"""Asks for one line of text."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.widgets import Input

from ..widgets.text_box import TextBox
from .dialog import Dialog


class Ask(Dialog[str]):
    def __init__(
        self, heading: str, value: str = "", placeholder: str = "", verb: str = "save"
    ) -> None:
        super().__init__(heading)
        self.hint = f"⏎ {verb} · esc cancel"
        self._value, self._placeholder = value, placeholder

    def compose_body(self) -> ComposeResult:
        yield TextBox(self._value, self._placeholder, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.answer(event.value)
