"""The application: themes, key overrides and the palette, around the main screen."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.theme import Theme

from ..core.errors import HangarError, Problem
from ..core.hangar import Hangar
from . import keys, themes
from .background.latest_job import LatestJob
from .main_screen import MainScreen
from .pace import draw_promptly
from .widgets.text_box import TextBox

_NOT_IN_PALETTE = ("palette", "next_pane", "previous_pane", "back", "accept")


class HangarApp(App[bool]):
    """Exits with True if the user asked for the demo."""

    TITLE = "Hangar"
    CSS_PATH = "hangar.tcss"
    COMMAND_PALETTE_BINDING: ClassVar[str] = "ctrl+shift+p"  # The usual key is in `keys`.

    def __init__(self, hangar: Hangar) -> None:
        super().__init__()
        self.hangar = hangar
        self.animation_level = "none"
        draw_promptly()
        self._problems = hangar.upkeep.setup_problems()
        self._saving = LatestJob(self)
        self._choose_theme()
        unusable = dict(keys.bad_overrides(hangar.config.keys))
        for reason in unusable.values():
            self._complain(f"[keys]: {reason}")
        overrides = {name: key for name, key in hangar.config.keys.items() if name not in unusable}
        self.main = MainScreen(hangar, overrides)
        self._saved_theme = self.theme

    def get_default_screen(self) -> Screen[Any]:
        return self.main

    def on_mount(self) -> None:
        if self.main.key_overrides:
            self.set_keymap(self.main.key_overrides)
        self.main.warn(self._problems)
        self.theme_changed_signal.subscribe(self, self._theme_changed)

    async def on_event(self, event: events.Event) -> None:
        is_command = isinstance(event, events.Key) and not event.is_printable
        if is_command and not event.is_forwarded and isinstance(self.focused, TextBox):
            await self.focused.caught_up()
        await super().on_event(event)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is not self.main:
            return
        for action in keys.COMMANDS:
            if action.name not in _NOT_IN_PALETTE and self.main.check_action(action.name, ()):
                pressed = " or ".join(keys.labels(action.name, self.main.key_overrides))
                run = partial(self.main.run_action, action.name)
                yield SystemCommand(action.description, pressed and f"Key: {pressed}", run)
        yield SystemCommand("Change theme", "Saved in config.toml", self.action_change_theme)

    def _choose_theme(self) -> None:
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        self.theme = themes.DARK.name
        for name in list(self.available_themes):
            if "ansi" in name:  # The panes mix their colours, which needs to know them.
                self.unregister_theme(name)
        if self.hangar.config.theme in self.available_themes:
            self.theme = self.hangar.config.theme
        else:
            self._complain(f"there is no theme `{self.hangar.config.theme}`")

    def _complain(self, cause: str) -> None:
        self._problems.append(Problem(str(self.hangar.locations.config_file), cause))

    def _theme_changed(self, theme: Theme) -> None:
        if theme.name != self._saved_theme:
            self._saved_theme = theme.name
            self._saving.request(self._save_theme)

    async def _save_theme(self) -> None:
        try:
            await asyncio.to_thread(self.hangar.config_file.save, "theme", self.theme)
        except HangarError as error:
            self.main.tell(str(error), "error")


def run_app(hangar: Hangar) -> bool:
    """True if the user asked for the demo."""
    app = HangarApp(hangar)
    wants_demo = app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
    return bool(wants_demo)
