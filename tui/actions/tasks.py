"""Runs the slow part of actions, so that the keys stay alive meanwhile."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from textual.dom import DOMNode
from textual.screen import Screen

from ..background.latest_job import Job, start
from ..notices import Notices

Answer = TypeVar("Answer")


class TaskQueue:
    """Runs jobs one at a time, in the order in which they were started."""

    def __init__(self, owner: DOMNode, notices: Notices, after_each: Callable[[], None]) -> None:
        self._owner, self._notices, self._after_each = owner, notices, after_each
        self._in_order = asyncio.Lock()

    @property
    def is_closing(self) -> bool:
        """Whether the user has quit, which a long job should not hold up."""
        return not self._owner.is_running

    def start(self, job: Job) -> None:
        async def run() -> None:
            async with self._in_order:
                try:
                    await job()
                except Exception as error:
                    self._notices.report(error)
                self._after_each()

        start(self._owner, run)

    async def ask(
        self, dialog: Screen[Answer | None], then: Callable[[Answer], Awaitable[None]]
    ) -> None:
        """Open a dialog, and start a job with its answer unless the user backs out."""

        def answered(answer: Answer | None) -> None:
            if answer is not None:
                self.start(partial(then, answer))

        self._notices.clear()  # On a small screen they would cover the dialog.
        await self._owner.app.push_screen(dialog, answered)
