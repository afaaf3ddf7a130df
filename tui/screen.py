"""The main screen: it wires the panes to the state, and shows the state."""

from __future__ import annotations

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Horizontal, VerticalScroll
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from ..core.errors import HangarError
from ..core.hangar import Hangar
from . import keys
from .alerts import Alerts
from .background.garbage import collect_little_and_often
from .background.latest_job import LatestJob, start
from .background.loader import Loader, Progressed, Refreshed
from .background.search import ListSearch
from .keymap import Keymap
from .notices import Notices
from .panes.key_bar import KeyBar
from .panes.preview.pane import PreviewPane
from .panes.previewer import Previewer
from .panes.sessions import SessionPane
from .panes.top_bar import TopBar
from .panes.welcome import Welcome
from .panes.workspaces import WorkspacePane
from .state import AppState, Focus
from .themes.setting import ThemeSetting

if TYPE_CHECKING:
    from .wiring import Actions

_WORTH_A_PROGRESS_BAR = 50
_SECONDS_BETWEEN_AGES = 60


def _is_better_stacked(terminal: Size) -> bool:
    """Whether the preview goes below the list, because beside it neither titles nor code fit."""
    return terminal.width < 110 or (terminal.width < 140 and terminal.height >= 30)


class MainScreen(Screen[None]):
    AUTO_FOCUS = "#sessions"
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.COMMANDS, "run('{name}')")
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012

    def __init__(
        self,
        app: App[bool],
        hangar: Hangar,
        state: AppState,
        keymap: Keymap,
        theme: ThemeSetting,
        notices: Notices,
    ) -> None:
        super().__init__()
        self.state = state
        self._hangar, self._keymap, self._theme, self._notices = hangar, keymap, theme, notices
        self.top_bar = TopBar(state)
        self.workspaces = WorkspacePane(state, keymap)
        self.sessions = SessionPane(state, keymap)
        self.preview = PreviewPane()
        self.welcome = Welcome(hangar.usual_places, hangar.home.path, keymap)
        self.key_bar = KeyBar(state, keymap)
        self._focusable: dict[Focus, Widget] = {
            "search": self.top_bar.box,
            "workspaces": self.workspaces,
            "sessions": self.sessions,
            "preview": self.preview,
        }
        self._previewer = Previewer(
            state,
            keymap,
            self.preview,
            hangar.follower().read,
            hangar.overview,
            lambda: hangar.reporter,
        )
        self.search = ListSearch(self, state, hangar.search, notices, self.show_state)
        self._loader = Loader(hangar.watcher(), hangar.library, self.post_message)
        self._reloading, self._exporting = LatestJob(self), LatestJob(self)
        self._loaded = state.library
        """The state's library, before its saved views were filled."""
        self._alerts = Alerts(app, lambda: hangar.config.notify, "TMUX" in hangar.home.variables)
        self._has_refresh_ended = False
        self._has_index_changed = False

    @cached_property
    def _actions(self) -> Actions:
        from .wiring import Actions, ScreenParts  # Slow to import, so not before the first paint.

        parts = ScreenParts(
            self, self.sessions, self.preview, self.search, self.show_state, self.reload
        )
        return Actions(self._hangar, self.state, self._keymap, self._theme, self._notices, parts)

    def compose(self) -> ComposeResult:
        yield self.top_bar
        with Horizontal(id="panes"):
            yield self.workspaces
            yield Container(self.sessions, self.preview.outline, self.preview, id="reader")
        yield VerticalScroll(self.welcome, id="welcome", can_focus=False)
        yield self.key_bar

    def on_mount(self) -> None:
        self._show_layout()
        self.workspaces.show_state()
        self.sessions.show_state()
        self.set_interval(_SECONDS_BETWEEN_AGES, self._time_passed)
        self.call_after_refresh(self._loader.start)  # The first paint gets the processor first.

    def on_unmount(self) -> None:
        self._loader.stop()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "run" or self.state.mode in keys.ACTIONS[str(parameters[0])].modes

    async def action_run(self, name: str) -> None:
        await self._actions.run(name)

    def show_state(self) -> None:
        """Bring every part of the screen in line with the state. It is cheap if little changed."""
        if not self.preview.is_attached:  # Background work may end while the app is closing.
            return
        state = self.state
        self._show_layout()
        self.search.update()
        self.top_bar.show_state()
        self.workspaces.show_state()
        self.sessions.show_state()
        if state.session:
            state.clipboard_label = self._hangar.resumer.clipboard_text(state.session).label
        self._previewer.show_state()
        self.key_bar.show_state()

    async def reload(self) -> None:
        """Show the library as it is now."""
        self._reloading.request(self._reload)
        await self._reloading.finished()

    def watch_focused(self, focused: Widget | None) -> None:
        """A click moves the focus without any action."""
        for name, widget in self._focusable.items():
            if widget is focused and name != self.state.focus:
                self.state.focus = name
                self.call_later(self.show_state)

    def on_library_changed(self) -> None:
        self._reloading.request(self._reload)

    def on_progressed(self, message: Progressed) -> None:
        if not 0 < message.total < _WORTH_A_PROGRESS_BAR:
            self.top_bar.show_progress(message.verb, message.done, message.total)

    def on_refreshed(self, message: Refreshed) -> None:
        report = message.report
        self.top_bar.show_progress("", 0, 0)
        self._notices.warn_once([*report.failures, *report.problems])
        for notice in report.notices:
            self._notices.tell(notice)
        if report.read:
            self._has_index_changed = True
        if not report.postponed:
            self._has_refresh_ended = True
        self._reloading.request(self._reload)

    def on_resize(self) -> None:
        self._show_layout()

    def on_input_changed(self) -> None:
        self.show_state()

    def on_row_list_moved(self) -> None:
        self.show_state()

    def on_preview_pane_changed(self) -> None:
        self.show_state()

    def on_session_pane_snippets_needed(self) -> None:
        self.search.fetch_snippets(self.sessions.rows_without_snippets())

    def _time_passed(self) -> None:
        self.sessions.refresh()
        if not self.state.listing.is_ranked:
            self.search.search_again()  # After midnight, Today is Yesterday.

    def _show_layout(self) -> None:
        state = self.state
        self.set_class(state.mode == "welcome", "-welcome")
        self.set_class(state.mode == "zoomed", "-zoomed")
        self.set_class(state.mode != "zoomed" and _is_better_stacked(self.app.size), "-stacked")
        self.workspaces.set_class(state.is_hidden("workspaces"), "-hidden")
        self.preview.set_class(state.is_hidden("preview"), "-hidden")
        self.sessions.set_class(state.focus in ("sessions", "search"), "-in-use")
        wanted = None if state.mode == "welcome" else self._focusable[state.focus]
        # The focus may also be on something inside the pane.
        if not (self.focused and wanted in self.focused.ancestors_with_self):
            self.set_focus(wanted)
        if state.focus != "preview":  # Moving into the preview leaves it showing what it does.
            state.previews_overview = state.focus == "workspaces"

    async def _reload(self) -> None:
        state, library = self.state, self._loaded
        is_first_refresh = self._has_refresh_ended and not state.has_refreshed
        # The index commits after the catalog, so the same library may now have more matches.
        has_index_changed, self._has_index_changed = self._has_index_changed, False
        try:
            library = await asyncio.to_thread(self._hangar.library)
        except HangarError as error:
            self._notices.warn_once([error])
        except Exception as error:
            self._notices.report(error, once=True)
        is_new = library is not self._loaded or state.is_library_partial
        if not (is_new or is_first_refresh or has_index_changed):
            return
        if library.workspaces_error:
            self._notices.warn_once([library.workspaces_error])
        if is_first_refresh:
            state.has_refreshed = True
        self._loaded = library
        if library.snapshot.saved_views:
            library = await asyncio.to_thread(self._hangar.search.with_saved_views, library)
        if state.has_refreshed:
            self._alerts.hear(library)
        state.set_library(library)
        self.workspaces.show_state()
        self.search.search_again()
        await self.search.finished()
        self.show_state()
        if state.has_refreshed:
            self._exporting.request(self._actions.exports.export_automatically)
            start(self, self._prepare_for_typing)

    async def _prepare_for_typing(self) -> None:
        await asyncio.to_thread(self._hangar.search.prepare, self.state.library)
        collect_little_and_often()
