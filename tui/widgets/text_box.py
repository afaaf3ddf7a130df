"""A one-line input that obeys keys in order, even when they arrive together over a slow link."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input

_PATIENCE_SECONDS = 1


class TextBox(Input):
    # Without priority, Backspace would wait behind the letters that were typed after it.
    BINDINGS: ClassVar[list[BindingType]] = [
        replace(binding, priority=True) for binding in Binding.make_bindings(Input.BINDINGS)
    ]

    async def caught_up(self) -> None:
        """Wait until the letters so far are in the box, and its screen has heard of them."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                for node in self.ancestors_with_self[:-1]:  # The last is the app, which is waiting.
                    reached = asyncio.Event()
                    if node.call_later(reached.set):
                        await reached.wait()
