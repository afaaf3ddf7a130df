"""The main screen: it holds the library, and keeps the three panes in step with it."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.widgets import Input

from ..core.errors import HangarError
from ..core.hangar import Hangar
from ..core.library.last_view import LastView
from ..core.library.ordering import in_order
from ..core.model.builtin_views import BuiltinView
from ..core.text.cleaning import sanitise
from ..core.workspaces.snapshot import Workspace
from . import keys
from .background.latest_job import LatestJob, start
from .background.loader import LibraryChanged, Loader, Progressed, Refreshed
from .background.search import Filtering
from .pace import collect_little_and_often
from .panes.key_bar import Hint, KeyBar
from .panes.preview.pane import PreviewPane, PreviewRequest
from .panes.preview.subjects import session_subject, view_subject
from .panes.sessions import SessionPane
from .panes.top_bar import TopBar
from .panes.welcome import Welcome
from .panes.workspaces import WorkspacePane

_FIRST_ROWS = 100
_WORTH_A_PROGRESS_BAR = 50
_WARNINGS_SHOWN = 3
_WARNING_SECONDS = 10
_SECONDS_BETWEEN_AGES = 60


class Browser(Screen[None]):
    AUTO_FOCUS = "#sessions"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012

    def __init__(self, hangar: Hangar, key_overrides: Mapping[str, str]) -> None:
        super().__init__()
        self.hangar, self.key_overrides = hangar, key_overrides
        self._last_view = LastView.load(hangar.locations)
        self.order = self._last_view.order
        # The newest sessions are the top of the list only in the usual view and order.
        self.library = (
            hangar.newest_only(_FIRST_ROWS) if self._last_view == LastView() else hangar.library()
        )
        self.top_bar, self.key_bar = TopBar(lambda: self.library), KeyBar(key_overrides)
        self.workspaces, self.sessions, self.preview = WorkspacePane(), SessionPane(), PreviewPane()
        self.shows_details = self.shows_secrets = False
        self.has_refreshed = False
        self._refresh_ended = self._was_read = False
        self._previewed: object = None
        self._warned: set[str] = set()
        self._loader = Loader(hangar, self.post_message)
        self._reloading = LatestJob(self)
        self.filtering = Filtering(self)

    def compose(self) -> ComposeResult:
        yield self.top_bar
        with Horizontal(id="panes"):
            yield self.workspaces
            yield Container(self.sessions, self.preview, id="reader")
        yield Container(Welcome(), id="welcome")
        yield self.key_bar

    def on_mount(self) -> None:
        self.workspaces.offer = f"Press {self.key_for('suggest')} for suggested workspaces."
        self.workspaces.show(
            self.library, with_counts=False, select=self._last_view.view_in(self.library)
        )
        self.sessions.set_rows(in_order(self.library.listed(self.workspaces.view), self.order), 0)
        self.set_focus(self.sessions)
        self.set_interval(_SECONDS_BETWEEN_AGES, self.sessions.refresh)
        self.call_after_refresh(self._loader.start)  # The first paint gets the processor first.

    def on_unmount(self) -> None:
        self._loader.stop()
        if (now := LastView.of(self.workspaces.view, self.order)) != self._last_view:
            now.save(self.hangar.locations)

    @property
    def workspace(self) -> Workspace | None:
        """The workspace in view, if the view is one."""
        view = self.workspaces.view
        return view if isinstance(view, Workspace) else None

    @property
    def is_empty(self) -> bool:
        return self.has_class("-empty")

    def hints(self) -> list[Hint]:
        """For the key bar."""
        return []

    def library_settled(self) -> None:
        """Called when a new library is on the screen."""

    def key_for(self, action: str) -> str:
        return keys.labels(action, self.key_overrides)[0]

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        timeout = None if severity == "information" else _WARNING_SECONDS
        self.notify(sanitise(message), severity=severity, timeout=timeout, markup=False)

    def warn(self, problems: Sequence[object]) -> None:
        """Say each thing once, however often it is found."""
        fresh = [text for text in map(str, problems) if text not in self._warned]
        self._warned.update(fresh)
        for text in fresh[:_WARNINGS_SHOWN]:
            self.tell(text, "warning")
        if len(fresh) > _WARNINGS_SHOWN:
            self.tell(
                f"And {len(fresh) - _WARNINGS_SHOWN:,} more; `hangar doctor` lists them.", "warning"
            )

    async def reload(self) -> None:
        self._reloading.request(self._reload)
        await self._reloading.finished()

    async def settled(self) -> None:
        """Wait until the list answers all that was typed, so that no key acts on stale rows."""
        await self.top_bar.box.caught_up()
        self.filtering.update()
        await self.filtering.finished()

    def update_preview(self) -> None:
        session, view = self.sessions.current, self.workspaces.view
        wanted: tuple[object, ...]
        if self.focused is self.workspaces or (self.workspace and not self.library.listed(view)):
            wanted, subject = (view, self.library), partial(view_subject, self, view)
        elif session:
            reasons, marks = self.library.reasons(session), self.sessions.matches.highlighter
            wanted = (session, reasons, marks, self.shows_details, self.shows_secrets)
            subject = partial(session_subject, self, session)
        else:
            wanted, subject = (), partial(PreviewRequest)
        if wanted != self._previewed:
            self._previewed = wanted
            self.preview.show(subject())
        self.key_bar.show(self.hints())

    def on_library_changed(self, _: LibraryChanged) -> None:
        self._reloading.request(self._reload)

    def on_progressed(self, message: Progressed) -> None:
        if not 0 < message.total < _WORTH_A_PROGRESS_BAR:
            self.top_bar.show_progress(message.verb, message.done, message.total)

    def on_refreshed(self, message: Refreshed) -> None:
        self.top_bar.show_progress("", 0, 0)
        self.warn([*message.report.failures, *message.report.problems])
        for notice in message.report.notices:
            self.tell(notice)
        self._was_read |= message.report.read > 0
        self._refresh_ended |= not message.report.postponed
        self._reloading.request(self._reload)

    def on_input_changed(self, _: Input.Changed) -> None:
        self.filtering.update()

    def on_workspace_pane_moved(self) -> None:
        self.sessions.set_marks(set())
        self.filtering.update()

    def on_session_pane_moved(self) -> None:
        self.filtering.holds_cursor = True
        self.update_preview()

    def on_session_pane_marks_changed(self) -> None:
        self.key_bar.show(self.hints())

    def on_session_pane_snippets_needed(self) -> None:
        self.filtering.fetch_snippets()

    def on_descendant_focus(self, _: events.DescendantFocus) -> None:
        if self.focused is self.preview or not self._previewed:  # It goes on showing what it does.
            self.key_bar.show(self.hints())
        else:
            self.update_preview()

    async def _reload(self) -> None:
        before, refreshed = self.library, self._refresh_ended
        was_read, self._was_read = self._was_read, False  # The index commits after the catalog.
        try:
            self.library = await asyncio.to_thread(self.hangar.library)
        except HangarError as error:
            self.warn([error])
        if (self.library, refreshed, was_read) == (before, self.has_refreshed, False):
            return
        self.has_refreshed = refreshed
        self.warn([self.library.workspaces_error] if self.library.workspaces_error else [])
        self.workspaces.show(self.library)
        self._show_welcome_if_empty()
        self.filtering.update(even_if_same=True)
        await self.filtering.finished()
        if self.has_refreshed:
            self.library_settled()
            start(self, self._prepare_for_typing)

    async def _prepare_for_typing(self) -> None:
        await asyncio.to_thread(self.hangar.search.prepare, self.library)
        collect_little_and_often()

    def _show_welcome_if_empty(self) -> None:
        has_rows = any(map(self.library.listed, BuiltinView)) or self.library.workspaces
        is_empty = self.has_refreshed and self.library.was_scanned and not has_rows
        if is_empty != self.is_empty:
            self.set_class(is_empty, "-empty")
            places = self.hangar.usual_places()
            self.query_one(Welcome).show(places, self.hangar.home.path, self.key_for("demo"))
            self.set_focus(None if is_empty else self.sessions)
