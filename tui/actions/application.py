"""The actions that concern the app itself: help, the palette, the theme and leaving."""

from __future__ import annotations

from textual.app import App

from ..keymap import Keymap
from ..state import AppState


class ApplicationActions:
    def __init__(self, state: AppState, keymap: Keymap, app: App[bool]) -> None:
        self._state, self._keymap, self._app = state, keymap, app

    async def action_help(self) -> None:
        from ..dialogs.help import Help

        await self._app.push_screen(Help(self._keymap))

    def action_palette(self) -> None:
        if self._state.focus == "search":  # Most commands are off while the box has the keys.
            self._state.focus = "sessions"
        self._app.action_command_palette()

    def action_theme(self) -> None:
        self._app.action_change_theme()

    def action_demo(self) -> None:
        self._app.exit(True)

    def action_quit(self) -> None:
        self._app.exit(False)
