"""The application: the state, the theme and the keymap, around the main screen."""

from __future__ import annotations

import asyncio
import threading
import traceback
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.theme import Theme

from ..core.errors import HangarError, Problem
from ..core.hangar import Hangar
from ..core.library.last_view import LastView
from ..core.library.ordering import in_order
from ..core.search.matches import Matches
from . import keys, themes
from .background.latest_job import Failed, LatestJob
from .keymap import Keymap
from .notices import Notices
from .screen import MainScreen
from .state import AppState, Listing
from .widgets.text_box import TextBox

_FIRST_ROWS = 100


class HangarApp(App[bool]):
    """Exits with True if the user asked for the demo."""

    TITLE = "Hangar"
    CSS_PATH = "hangar.tcss"
    COMMAND_PALETTE_BINDING: ClassVar[str] = "ctrl+shift+p"  # The usual key is in `keys`.

    def __init__(self, hangar: Hangar) -> None:
        super().__init__()
        self.hangar = hangar
        self.animation_level = "none"
        self.notices = Notices(self)
        self._problems = hangar.upkeep.setup_problems()
        self._keys = Keymap(hangar.config.keys)
        for mistake in self._keys.mistakes:
            self._complain(f"[keys]: {mistake}")
        self._choose_theme()
        self._saved_theme = self.theme
        self._saving_theme = LatestJob(self)
        self._last_view = LastView.load(hangar.locations)
        self.state = _first_state(hangar, self._last_view)
        self.main = MainScreen(self, hangar, self.state, self._keys, self.notices)

    def get_default_screen(self) -> Screen[Any]:
        return self.main

    def on_mount(self) -> None:
        if self._keys.overrides:
            self.set_keymap(self._keys.overrides)
        self.notices.warn_once(self._problems)
        self.theme_changed_signal.subscribe(self, self._theme_changed)

    def on_unmount(self) -> None:
        if (now := LastView.of(self.state.view, self.state.order)) != self._last_view:
            now.save(self.hangar.locations)

    def on_failed(self, message: Failed) -> None:
        self.notices.report(message.error, once=True)

    async def on_event(self, event: events.Event) -> None:
        is_command = isinstance(event, events.Key) and not event.is_printable
        if is_command and not event.is_forwarded and isinstance(self.focused, TextBox):
            await self.focused.caught_up()
        await super().on_event(event)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if screen is not self.main:
            return
        for action in keys.COMMANDS:
            if action.in_palette and self.state.mode in action.modes:
                pressed = " or ".join(self._keys.labels(action.name))
                remark = action.refusal(self.state) or (pressed and f"Key: {pressed}")
                yield SystemCommand(
                    action.description, remark, partial(self.main.action_run, action.name)
                )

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
            self._saving_theme.request(self._save_theme)

    async def _save_theme(self) -> None:
        try:
            await asyncio.to_thread(self.hangar.config_file.save, "theme", self.theme)
        except HangarError as error:
            self.notices.report(error)


def _first_state(hangar: Hangar, last: LastView) -> AppState:
    """The last known list, to show while the history is read."""
    # The newest sessions are the top of the list only in the usual view and order.
    is_partial = last == LastView()
    library = hangar.newest_only(_FIRST_ROWS) if is_partial else hangar.library()
    state = AppState(library, last.view_in(library), last.order, is_library_partial=is_partial)
    sessions = in_order(library.listed(state.view), state.order)
    state.listing = Listing(state.list_request, Matches(sessions), len(sessions))
    return state


def run_app(hangar: Hangar) -> bool:
    """Run the app until the user quits. True if they asked for the demo."""
    app = HangarApp(hangar)
    # Python would print a thread's failure behind the app, where nobody sees it.
    usual_hook = threading.excepthook
    threading.excepthook = lambda failure: app.post_message(
        Failed(failure.exc_value or failure.exc_type())
    )
    try:
        wants_demo = app.run()
    finally:
        threading.excepthook = usual_hook
    for bug in app.notices.bugs.values():
        traceback.print_exception(bug)
    if app.return_code:
        raise SystemExit(app.return_code)
    return bool(wants_demo)
