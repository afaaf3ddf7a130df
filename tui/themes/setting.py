"""Which theme the app wears: the configured one, if the terminal can show it."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from typing import Any

from textual.app import App
from textual.filter import LineFilter, NoColor

from ...core.config import AUTOMATIC_THEME
from ...core.config.file import ConfigFile
from ...core.errors import HangarError, Problem
from ..notices import Notices
from ..terminal import Terminal
from . import DARK, LIGHT, TERMINAL
from .depth import Nearest256


class ThemeSetting:
    def __init__(
        self, app: App[Any], terminal: Terminal, config_file: ConfigFile, notices: Notices
    ) -> None:
        self._app, self._terminal = app, terminal
        self._config_file, self._notices = config_file, notices
        self._filters = {"none": NoColor(), "256": Nearest256()}
        for name, theme in list(app.available_themes.items()):
            if theme.ansi:  # Hangar has one of its own, which suits light and dark terminals.
                app.unregister_theme(name)
        for theme in (DARK, LIGHT, TERMINAL):
            app.register_theme(theme)

    def apply_configured(self) -> list[Problem]:
        name = self._config_file.current().config.theme
        if name == AUTOMATIC_THEME or name in self._app.available_themes:
            self._apply(name)
            return []
        self._apply(AUTOMATIC_THEME)
        return [Problem(str(self._config_file.path), f"there is no theme `{name}`")]

    def offered(self) -> dict[str, str]:
        """The names of the themes, Hangar's own first, each with a remark."""
        own = {
            AUTOMATIC_THEME: "dark or light, to suit the terminal",
            DARK.name: "",
            LIGHT.name: "",
            TERMINAL.name: "the terminal's own colours",
        }
        return own | {name: "" for name in sorted(self._app.available_themes) if name not in own}

    async def choose(self, name: str) -> None:
        """Wear a theme, and save it in the config."""
        self._apply(name)
        if self._has_few_colours and name not in (AUTOMATIC_THEME, TERMINAL.name):
            self._notices.tell(f"This terminal has too few colours to show {name}.")
        try:
            await asyncio.to_thread(self._config_file.save, "theme", name)
        except HangarError as error:
            self._notices.report(error)

    def line_filters(self, usual: Sequence[LineFilter]) -> Sequence[LineFilter]:
        """What fits every line to the terminal. With NO_COLOR, Textual's own would paint greys."""
        if self._terminal.colours == "none":
            return [self._filters["none"]]
        if self._terminal.colours == "256":
            return [*usual, self._filters["256"]]
        return usual

    @property
    def _has_few_colours(self) -> bool:
        return self._terminal.colours in ("none", "16")

    def _apply(self, name: str) -> None:
        if self._has_few_colours:  # Rounded to 16 colours, faint text merges with its background.
            name = TERMINAL.name
        elif name == AUTOMATIC_THEME:
            name = LIGHT.name if self._terminal.is_light else DARK.name
        self._app.theme = name
