"""Drives the real app with Textual's pilot."""

import asyncio
from contextlib import asynccontextmanager

from textual import events

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.library.library import view_name
from copilot_hangar.tui.app import HangarApp

PATIENCE_SECONDS = 30


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app, self.main = pilot, pilot.app, pilot.app.main
        self.state = pilot.app.state

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def titles(self):
        return [session.title for session in self.main.sessions.rows]

    @property
    def notices(self):
        return "\n".join(notice.message for notice in self.app._notifications)

    async def press(self, *keys):
        await self.pilot.press(*keys)

    async def type(self, text):
        await self.pilot.press(*text)

    def burst(self, *keys):
        """Keys that arrive together, as from a quick typist: none waits for a redraw."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else None))

    def row(self, text):
        """The styled line of the session list that holds this text."""
        pane = self.main.sessions
        lines = map(pane.render_line, range(pane.size.height))
        return next(line for line in lines if text in line.text)

    async def until(self, condition):
        deadline = asyncio.get_running_loop().time() + PATIENCE_SECONDS
        while not condition():
            assert asyncio.get_running_loop().time() < deadline, f"{self.text}\n{self.notices}"
            await self.pilot.pause(0.02)

    async def sees(self, text):
        await self.until(lambda: text in self.text)

    async def is_told(self, text):
        await self.until(lambda: text in self.notices)

    async def lists(self, *titles):
        await self.until(lambda: self.titles == list(titles))

    async def open_view(self, name):
        await self.press("left", "g")
        while name != view_name(self.state.view):
            before = self.main.workspaces.cursor
            await self.press("j")
            assert self.main.workspaces.cursor != before, f"no view named {name}"
        await self.press("enter")


@asynccontextmanager
async def running(size=(140, 40), hangar=None, expects_bugs=False, terminal=None, toasts=False):
    async with HangarApp(hangar or Hangar(), terminal).run_test(
        size=size, notifications=toasts
    ) as pilot:
        driver = Driver(pilot)
        await driver.until(lambda: driver.state.has_refreshed)
        await driver.main.reload()
        yield driver
    if not expects_bugs:  # The app survives them, but a test must not.
        for bug in driver.app.notices.bugs.values():
            raise bug
