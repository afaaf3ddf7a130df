"""Decides what the preview shows: the session under the cursor, or an overview of the view."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ...core.library.library import Library, View, view_name
from ...core.model.session import Session
from ...core.views.activity import marked
from ...core.views.recent import Read
from ..keymap import Keymap
from ..state import AppState
from .preview.blocks import Block
from .preview.pane import PreviewPane
from .preview.request import PreviewRequest, SessionRequest

if TYPE_CHECKING:
    from ...core.report.reporter import Reporter
    from ...core.views.overview import Overview


class _UnwantedError(Exception):
    """The user has moved on from a report that is still being read."""


class Previewer:
    def __init__(
        self,
        state: AppState,
        keymap: Keymap,
        pane: PreviewPane,
        read: Read,
        overview: Callable[[Library, View], Overview],
        reporter: Callable[[], Reporter],
    ) -> None:
        self._reporter = reporter
        self._state, self._pane, self._read, self._overview = state, pane, read, overview
        self._keymap = keymap
        self._shown: tuple[object, ...] = ()
        """All that the pane's content depends on, to tell when it must be read again."""

    def show_state(self) -> None:
        state, session = self._state, self._state.session
        self._pane.show_cursor(state.is_zoomed)
        state.reader = self._pane.status
        wanted: tuple[object, ...]
        if state.previews_overview or (state.workspace and not state.library.listed(state.view)):
            wanted, request = (state.view, state.library, state.period), self._overview_request
        elif not state.listing.is_final:
            return  # Another session may yet come first.
        elif session:
            reasons, highlighter = state.library.reasons(session), state.listing.matches.highlighter
            wanted = (session, reasons, highlighter, state.shows_details, state.shows_secrets)
            request = partial(self._session_request, session)
        else:
            wanted, request = (), PreviewRequest
        if wanted != self._shown:
            self._shown = wanted
            self._pane.show(request())

    def _session_request(self, session: Session) -> PreviewRequest:
        state = self._state
        matches, reasons = state.listing.matches, state.library.reasons(session)
        content = SessionRequest(
            session,
            self._read,
            reasons,
            state.shows_details,
            state.shows_secrets,
            self._keymap.label("restore"),
        )
        remarks = [session.activity and marked(session.activity)]  # The facts may scroll away.
        remarks += ["secrets shown" if state.shows_secrets else "", session.short_id]
        subtitle = " · ".join(filter(None, remarks))
        seeks = bool(matches.highlighter) and session.id not in matches.by_title
        return PreviewRequest(
            session.id, session.display_title, subtitle, content, matches.highlighter, seeks
        )

    def _overview_request(self) -> PreviewRequest:
        library, view, period = self._state.library, self._state.view, self._state.period
        shown = self._shown

        def stop_if_unwanted(done: int, total: int) -> None:
            if self._shown is not shown or not self._pane.is_attached:
                raise _UnwantedError

        def load() -> list[Block]:
            from .preview.overview import overview_blocks

            if period is None:
                return overview_blocks(self._overview(library, view))
            from ...core.report.overview import report_overview

            try:
                report = self._reporter().report(library, view, period, stop_if_unwanted)
            except _UnwantedError:
                return []
            return overview_blocks(report_overview(report))

        name = view_name(view)
        return PreviewRequest(
            f"view {name} {period}", name, "report" if period else "overview", load
        )
