"""The application: it makes the state, and sees every key before the screen does."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace
from textual import events
from textual.app import App
from textual.filter import LineFilter
from textual.screen import Screen

from ..core.errors import Problem
from ..core.hangar import Hangar
from ..core.library.last_view import LastView
from ..core.library.library import Library
from ..core.library.ordering import in_view_order
from ..core.model.builtin_views import BuiltinView
from ..core.search.matches import Matches
from ..core.text.cleaning import one_line, sanitise
from ..core.views.activity import list_headings
from ..core.workspaces.snapshot import SavedView
from . import keys
from .background.latest_job import Failed
from .keymap import Keymap
from .notices import Notices
from .screen import MainScreen
from .state import AppState, Listing
from .stray_words import PAUSE_SECONDS, StrayWords
from .terminal import Terminal
from .themes.setting import ThemeSetting
from .widgets.text_box import TextBox

_FIRST_ROWS = 100


class HangarApp(App[bool]):
    """Exits with True if the user asked for the demo."""

    TITLE = "Hangar"
    CSS_PATH = "hangar.tcss"
    ENABLE_COMMAND_PALETTE = False  # Hangar has its own, in `actions.application`.

    def __init__(self, hangar: Hangar, terminal: Terminal | None = None, query: str = "") -> None:
        super().__init__()
        self.hangar = hangar
        self.animation_level = "none"
        self.notices = Notices(self, lambda message: self.main.welcome.add_notice(message))
        self._keys = Keymap(hangar.config.keys)
        self._theme = ThemeSetting(self, terminal or Terminal(), hangar.config_file, self.notices)
        self._problems = [
            *hangar.upkeep.setup_problems(),
            *self._theme.apply_configured(),
            *(Problem(str(hangar.config_file.path), f"[keys]: {m}") for m in self._keys.mistakes),
        ]
        self._styled_theme = self.theme
        self.stylesheet.set_variables(self.get_css_variables())
        self._last_view = LastView.load(hangar.locations)
        self.state = _first_state(hangar, self._last_view)
        if query:
            self.state = _searching_for(query, self.state)
        self._stray_words = StrayWords(
            moves=self._keys_of(keys.MOVES),
            risky=self._keys_of(action for action in keys.COMMANDS if action.is_risky),
        )
        self._before_word = self.state
        self.main = MainScreen(self, hangar, self.state, self._keys, self._theme, self.notices)

    def get_default_screen(self) -> Screen[Any]:
        return self.main

    def get_line_filters(self) -> Sequence[LineFilter]:
        return self._theme.line_filters(super().get_line_filters())

    def refresh_css(self, animate: bool = True) -> None:
        """Textual asks for this after the first theme too, and would parse all the styles twice."""
        if self.theme != self._styled_theme:
            self._styled_theme = self.theme
            super().refresh_css(animate)

    def on_mount(self) -> None:
        if self._keys.overrides:
            self.set_keymap(self._keys.overrides)
        self.notices.warn_once(self._problems)

    def on_unmount(self) -> None:
        if (now := self.state.to_remember()) != self._last_view:
            now.save(self.hangar.locations)

    def on_failed(self, message: Failed) -> None:
        self.notices.report(message.error, once=True)

    def thread_failed(self, failure: threading.ExceptHookArgs) -> None:
        self.post_message(Failed(failure.exc_value or failure.exc_type()))

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.MouseDown) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Key) and self._takes_letters_as_commands:
            await self._hear(event)
        else:
            await self._obey([*self._stray_words.end_word(), event])

    @property
    def _takes_letters_as_commands(self) -> bool:
        if not self.screen_stack or isinstance(self.focused, TextBox):
            return False
        if self.screen is self.main:
            return self.state.mode in keys.PANES
        return bool(self._stray_words.letters)  # The word's first letter opened this dialog.

    async def _hear(self, key: events.Key) -> None:
        verdict = self._stray_words.hear(key)
        if len(self._stray_words.letters) == 1:
            self._before_word = replace(self.state)
        if verdict.word:
            await self._search_for(verdict.word)
        await self._obey(verdict.keys)
        if self._stray_words.is_waiting_after(key):
            # Queued behind any keys that have arrived meanwhile.
            self.set_timer(PAUSE_SECONDS, partial(self.call_later, self._stop_waiting, key))

    async def _stop_waiting(self, key: events.Key) -> None:
        if self._stray_words.is_waiting_after(key):
            await self._obey(self._stray_words.end_word())

    async def _obey(self, inputs: Sequence[events.InputEvent]) -> None:
        for event in inputs:
            is_command = isinstance(event, events.Key) and not event.is_printable
            if is_command and self.screen_stack and isinstance(self.focused, TextBox):
                await self.focused.caught_up()
            await super().on_event(event)

    async def _search_for(self, word: str) -> None:
        """Put a stray word where it was meant to go, and take back what its first letter did."""
        while self.screen is not self.main:
            await self.pop_screen()
        state, before = self.state, self._before_word
        state.order, state.shows_first_prompts = before.order, before.shows_first_prompts
        state.shows_details, state.shows_secrets = before.shows_details, before.shows_secrets
        state.view, state.marked = before.view, before.marked
        state.search_text, state.focus = word, "search"
        self.main.show_state()

    def _keys_of(self, actions: Iterable[keys.Action]) -> list[str]:
        return [key for action in actions for key in self._keys.labels(action.name)]


def _first_state(hangar: Hangar, last: LastView) -> AppState:
    """The last known list, to show while the history is read."""
    # The newest sessions are the top of the list only in the usual view and order.
    is_partial = (last.view, last.order) == (LastView().view, "recent")
    try:
        library = hangar.newest_only(_FIRST_ROWS) if is_partial else hangar.library()
        if isinstance(last.view_in(library), SavedView):
            library = hangar.search.with_saved_views(library)
    except Exception:  # The loader meets the same failure, when there is a screen to show it on.
        library, is_partial = Library(), True
    state = AppState(
        library,
        last.view_in(library),
        last.order,
        is_library_partial=is_partial,
        shows_first_prompts=last.shows_first_prompts,
        shows_sidebar=last.shows_sidebar,
        shows_preview=last.shows_preview,
    )
    sessions = in_view_order(state.view, library.listed(state.view), state.order)
    dividers = list_headings(state.view, sessions, state.order)
    state.listing = Listing(state.list_request, Matches(sessions), len(sessions), dividers=dividers)
    return state


def _searching_for(query: str, state: AppState) -> AppState:
    """A query from the command line is about all sessions, whichever view was open last."""
    return replace(
        state, view=BuiltinView.ALL, search_text=one_line(sanitise(query)), listing=Listing()
    )
