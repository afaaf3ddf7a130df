"""Times the real app, without a terminal, from a key to the frame that answers it."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable

from copilot_hangar.tui.app import HangarApp

# isort: split
# Only now, since Hangar sets the frame rate, which Textual reads when it is first imported.
from textual import events

PAUSE_SECONDS = 0.15


class Stopwatch:
    def __init__(self, app: HangarApp) -> None:
        self._app = app
        self._started = 0.0

    def press(self, key: str) -> None:
        self._started = time.perf_counter()
        name = "space" if key == " " else key
        self._app.post_message(events.Key(name, key if len(key) == 1 else None))

    async def until(self, event: Awaitable[object]) -> float:
        await event
        drawn = asyncio.Event()
        self._app.main.call_after_refresh(drawn.set)
        await drawn.wait()
        return time.perf_counter() - self._started


async def changed(owner: object, attribute: str) -> None:
    before = getattr(owner, attribute)
    while getattr(owner, attribute) is before:
        await asyncio.sleep(0.001)


async def at_rest(app: HangarApp) -> None:
    while not app.state.has_refreshed:
        await asyncio.sleep(0.1)
    await asyncio.to_thread(app.hangar.search.prepare, app.state.library)
    await asyncio.sleep(2)
