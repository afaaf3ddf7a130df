"""What all dialogs share: a titled frame, a line of keys, and Escape."""

from __future__ import annotations

from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    """Dismissed with None when the user backs out."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", priority=True)]
    hint = "esc cancel"

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading

    def compose(self) -> ComposeResult:
        with Vertical(classes="frame") as frame:
            frame.border_title = Content(self._heading)
            frame.border_subtitle = Content(self.hint)
            yield from self.compose_body()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.focus_first()  # At once, so that keys typed ahead are not lost.

    def focus_first(self) -> None:
        self.set_focus(next(iter(self.query("Input, VerticalScroll")), None))

    def answer(self, value: Answer | None) -> None:
        if self.is_active:  # A second Enter may already be on its way.
            self.dismiss(value)

    def action_cancel(self) -> None:
        self.answer(None)
