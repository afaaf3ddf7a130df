"""The actions that concern the app itself: help, the palette, the theme and leaving."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from textual.app import App

from .. import keys
from ..keymap import Keymap
from ..state import AppState
from ..themes.setting import ThemeSetting
from ..widgets.choice_list import Choice


class ApplicationActions:
    def __init__(
        self,
        state: AppState,
        keymap: Keymap,
        theme: ThemeSetting,
        app: App[bool],
        run_action: Callable[[str], Awaitable[None]],
    ) -> None:
        self._state, self._keymap, self._theme = state, keymap, theme
        self._app, self._run_action = app, run_action

    async def action_help(self) -> None:
        from ..dialogs.help import Help

        await self._app.push_screen(Help(self._keymap, self._state.mode))

    async def action_palette(self) -> None:
        from ..dialogs.chooser import Chooser

        state = self._state
        if state.focus == "search":  # Most commands are off while the box has the keys.
            state.focus = "sessions"
        heard = [each for each in keys.COMMANDS if each.in_palette and state.mode in each.modes]
        heard.sort(key=lambda action: not action.applies(state))
        choices = {action.name: self._as_choice(action) for action in heard}
        await self._app.push_screen(Chooser("Commands", "Type to search", choices), self._run)

    async def action_theme(self) -> None:
        from ..dialogs.chooser import Chooser

        choices = {name: Choice(name, remark) for name, remark in self._theme.offered().items()}
        dialog = Chooser("Theme", "Saved in config.toml", choices)
        await self._app.push_screen(dialog, self._choose_theme)

    def action_demo(self) -> None:
        self._app.exit(True)

    def action_quit(self) -> None:
        self._app.exit(False)

    def _as_choice(self, action: keys.Action) -> Choice:
        refusal = action.refusal(self._state)
        pressed = " ".join(self._keymap.labels(action.name))
        return Choice(action.description, refusal, pressed, is_off=bool(refusal))

    async def _run(self, name: str | None) -> None:
        if name:
            await self._run_action(name)

    async def _choose_theme(self, name: str | None) -> None:
        if name:
            await self._theme.choose(name)
