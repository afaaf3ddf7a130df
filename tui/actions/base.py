"""What the keys that do more than move have in common."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from textual.notifications import SeverityLevel
from textual.screen import Screen

from ...core.errors import HangarError
from ..background.latest_job import start

if TYPE_CHECKING:
    from ..browser import Browser

Answer = TypeVar("Answer")


class Actions:
    """A family of actions. Each may ask a question, and does its work off the UI thread."""

    def __init__(self, browser: Browser) -> None:
        self.browser = browser
        self.hangar = browser.hangar
        self._in_order = asyncio.Lock()

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        self.browser.tell(message, severity)

    async def ask(
        self, dialog: Screen[Answer | None], then: Callable[[Answer], Awaitable[None]]
    ) -> None:
        """Open a dialog, and go on with its answer unless the user backs out."""

        def answered(answer: Answer | None) -> None:
            if answer is not None:
                self.start(partial(then, answer))

        self.browser.app.clear_notifications()  # On a small screen they would cover it.
        await self.browser.app.push_screen(dialog, answered)

    def start(self, work: Callable[[], Awaitable[None]]) -> None:
        """Run after this family's earlier work, and show a failure instead of crashing."""

        async def run() -> None:
            async with self._in_order:
                try:
                    await work()
                except HangarError as error:
                    self.tell(str(error), "error")

        start(self.browser, run)
