"""Builds each class of actions, and hands it only the parts of Hangar that it needs."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from textual.screen import Screen

from ..core.hangar import Hangar
from ..core.search.earlier_queries import EarlierQueries
from .actions.application import ApplicationActions
from .actions.backups import BackupActions
from .actions.browsing import BrowsingActions
from .actions.changes import Changes
from .actions.copy import Clipboard, CopyActions
from .actions.export import ExportActions
from .actions.hand_over import TerminalHandOver
from .actions.marks import MarkActions
from .actions.reader import ReaderActions
from .actions.reading import ReadingActions
from .actions.reports import ReportActions
from .actions.restore import RestoreActions
from .actions.resume import ResumeActions
from .actions.runner import ActionRunner
from .actions.searching import SearchActions
from .actions.sessions import SessionActions
from .actions.starting import StartActions
from .actions.tasks import TaskQueue
from .actions.views import ViewActions
from .actions.waiting import WaitingActions
from .actions.workspaces import WorkspaceActions
from .background.search import ListSearch
from .keymap import Keymap
from .notices import Notices
from .panes.preview.pane import PreviewPane
from .panes.sessions import SessionPane
from .state import AppState
from .themes.setting import ThemeSetting


class ScreenParts(NamedTuple):
    screen: Screen[None]
    sessions: SessionPane
    preview: PreviewPane
    search: ListSearch
    show_state: Callable[[], None]
    reload: Callable[[], Awaitable[None]]


class Actions:
    def __init__(
        self,
        hangar: Hangar,
        state: AppState,
        keymap: Keymap,
        theme: ThemeSetting,
        notices: Notices,
        parts: ScreenParts,
    ) -> None:
        app, self._show_state = parts.screen.app, parts.show_state
        new_queue = partial(TaskQueue, parts.screen, notices, parts.show_state)
        change_queue = new_queue()
        changes = Changes(state, hangar.workspaces, change_queue, notices, parts.reload)
        clipboard = Clipboard(app.copy_to_clipboard, notices)
        self.exports = ExportActions(
            state,
            new_queue(),
            notices,
            lambda: hangar.exporter,
            lambda: hangar.config.export,
            hangar.home.expand,
            parts.screen.post_message,
        )
        earlier_queries = EarlierQueries(hangar.locations.earlier_queries_file)
        hand_over = TerminalHandOver(app)
        owners = [
            ApplicationActions(state, keymap, theme, app, self.run),
            SearchActions(state, notices, parts.search, parts.sessions, earlier_queries),
            BrowsingActions(state, notices, parts.preview.back_out),
            MarkActions(state, parts.sessions),
            ReadingActions(state, parts.preview),
            ReaderActions(parts.preview, new_queue(), notices, clipboard, app),
            CopyActions(state, new_queue(), clipboard, hangar.resumer, hangar.read),
            RestoreActions(
                state, new_queue(), notices, clipboard, lambda: hangar.restorer, parts.reload
            ),
            ResumeActions(state, new_queue(), notices, clipboard, hangar.resumer, hand_over),
            StartActions(
                state,
                new_queue(),
                notices,
                lambda: hangar.starter,
                None if hangar.resumer.has_windows else hand_over,
            ),
            WaitingActions(state, parts.search, parts.sessions),
            SessionActions(state, changes),
            WorkspaceActions(
                state, changes, change_queue, notices, hangar.upkeep, hangar.home.path
            ),
            ViewActions(state, changes, change_queue),
            ReportActions(state, new_queue(), clipboard, lambda: hangar.reporter),
            BackupActions(
                state,
                change_queue,
                notices,
                lambda: hangar.backups,
                hangar.home.expand,
                parts.reload,
            ),
            changes,
            self.exports,
        ]
        self._runner = ActionRunner(state, notices, parts.search, owners)

    async def run(self, name: str) -> None:
        await self._runner.run(name)
        self._show_state()
