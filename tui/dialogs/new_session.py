"""Asks for a new session's name and opening prompt, either of which may be left empty."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from ..widgets.text_box import TextBox
from .dialog import Dialog


class NewSessionDialog(Dialog[tuple[str, str]]):
    # With priority, so that letters typed straight after Enter find the next box.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "next", priority=True)]
    hint = "⏎ next, then start · esc cancel"

    def __init__(self, agent: str, folder: str, warnings: Sequence[str]) -> None:
        super().__init__(f"Start {agent}")
        self._remarks = "\n".join([f"In {folder}", *warnings])
        self._name_box = TextBox(placeholder="A name, or none", compact=True)
        self._prompt_box = TextBox(placeholder="An opening prompt, or none", compact=True)

    def compose_body(self) -> ComposeResult:
        yield Static(Content(self._remarks), classes="verdict")
        yield self._name_box
        yield self._prompt_box

    def action_next(self) -> None:
        if self.focused is self._name_box:
            self.set_focus(self._prompt_box)
        else:
            self.answer((self._name_box.value, self._prompt_box.value))
