"""Background work of which only the newest request matters."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual.dom import DOMNode
from textual.message import Message

Job = Callable[[], Awaitable[None]]

_LONGEST_FRAME_SECONDS = 0.1


@dataclass
class Failed(Message):
    """Background work raised an exception. It is sent to the app, which tells the user."""

    error: BaseException


async def drawn(owner: DOMNode) -> None:
    """Wait for the next frame, but not for long: a suspended app draws none."""
    done = asyncio.Event()
    owner.call_after_refresh(done.set)
    with suppress(TimeoutError):
        await asyncio.wait_for(done.wait(), _LONGEST_FRAME_SECONDS)


def start(owner: DOMNode, job: Job) -> None:
    """Run a job until it ends, or its owner is removed. If it fails, the app says so."""
    # Textual takes a coroutine function, but its annotation does not.
    work: Any = partial(_reporting_failure, owner, job)
    owner.run_worker(work)


async def _reporting_failure(owner: DOMNode, job: Job) -> None:
    try:
        await job()
    except Exception as error:
        owner.app.post_message(Failed(error))


class LatestJob:
    """Runs one job at a time, and skips any that was replaced while it waited.

    A thread cannot be cancelled, so starting one per keystroke would only make them all slow.
    """

    def __init__(self, owner: DOMNode) -> None:
        self._owner = owner
        self._waiting: Job | None = None
        self._idle = asyncio.Event()
        self._idle.set()

    @property
    def superseded(self) -> bool:
        """Whether a newer job is waiting, so that the running one's result is not wanted."""
        return self._waiting is not None

    def request(self, job: Job) -> None:
        self._waiting = job
        if self._idle.is_set():
            self._idle.clear()
            start(self._owner, self._run)

    async def finished(self) -> None:
        await self._idle.wait()

    async def _run(self) -> None:
        try:
            while job := self._waiting:
                self._waiting = None
                await _reporting_failure(self._owner, job)
        finally:
            self._idle.set()
