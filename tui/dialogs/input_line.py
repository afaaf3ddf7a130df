"""A line to type in, over the footer, that leaves the screen visible and acts on it as you type."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from ..background.latest_job import LatestJob
from ..widgets.text_box import TextBox


class InputLine(ModalScreen[None]):
    """Its callbacks are awaited before it closes, so keys typed ahead meet their result."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "close(True)", priority=True),
        Binding("escape", "close(False)", priority=True),
        Binding("down", "step(1)", priority=True),
        Binding("up", "step(-1)", priority=True),
    ]

    def __init__(
        self,
        label: str,
        placeholder: str,
        typed: Callable[[str], Awaitable[str]],
        stepped: Callable[[int], Awaitable[object]],
        closed: Callable[[bool], Awaitable[None]],
    ) -> None:
        """`typed` returns what is wrong with the text, and `closed` is told if it was accepted."""
        super().__init__()
        self._label, self._typed, self._stepped, self._when_closed = label, typed, stepped, closed
        self._box = TextBox(placeholder=placeholder, compact=True)
        self._complaint = Static(id="complaint", markup=False)
        self._typing = LatestJob(self)

    def compose(self) -> ComposeResult:
        with Horizontal():
            yield Static(self._label, id="label", markup=False)
            yield self._box
            yield self._complaint
            yield Static("↑↓ step · ⏎ stay · esc back", id="keys")

    def on_mount(self) -> None:
        self.set_focus(self._box)  # At once, so that keys typed ahead are not lost.

    def on_input_changed(self, event: Input.Changed) -> None:
        self._typing.request(partial(self._act_on, event.value))

    async def on_click(self) -> None:
        if self.app.mouse_position.y < self.size.height - 1:
            await self.action_close(True)

    async def action_step(self, step: int) -> None:
        await self._typing.finished()
        await self._stepped(step)

    async def action_close(self, is_accepted: bool) -> None:
        await self._typing.finished()
        if self.is_active:
            await self._when_closed(is_accepted)
            self.dismiss()

    async def _act_on(self, text: str) -> None:
        self._complaint.update(await self._typed(text))
