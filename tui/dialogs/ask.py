"""Asks for one line of text."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input, Static

from ..widgets.text_box import TextBox
from .dialog import Dialog


class Ask(Dialog[str]):
    def __init__(
        self,
        heading: str,
        value: str = "",
        placeholder: str = "",
        verb: str = "save",
        reason: str = "",
    ) -> None:
        super().__init__(heading)
        self.hint = f"⏎ {verb} · esc cancel"
        self._value, self._placeholder, self._reason = value, placeholder, reason

    def compose_body(self) -> ComposeResult:
        if self._reason:
            yield Static(Content(f"{self._reason}\n"))
        yield TextBox(self._value, self._placeholder, compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.answer(event.value)
