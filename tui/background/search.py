"""Keeps the session list in step with the view and the filter box."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual.content import Content

from ...core.errors import HangarError
from ...core.library.last_view import LastView
from ...core.library.library import Library, View, view_name
from ...core.library.ordering import Order
from ...core.model.builtin_views import BuiltinView
from ...core.search.finder import Matches
from ...core.search.query import Query
from ...core.search.service import Search
from ...core.text.cleaning import counted
from ...core.workspaces.snapshot import Workspace
from .latest_job import LatestJob, drawn

if TYPE_CHECKING:
    from ..browser import Browser

_ORDER_NAMES = {
    "recent": "",
    "created": " · newest started",
    "title": " · by title",
    "length": " · longest",
}


class Request(NamedTuple):
    library: Library
    view: View
    text: str
    order: Order

    @property
    def question(self) -> tuple[object, ...]:
        """What the user asked, whichever library answers it."""
        return LastView.of(self.view, self.order), self.text


class Filtering:
    """Title matches come at once and content matches join them. Late answers are dropped."""

    def __init__(self, browser: Browser) -> None:
        self._browser, self._service = browser, browser.hangar.search
        self._titles, self._content, self._snippets = (LatestJob(browser) for _ in range(3))
        self._request: Request | None = None
        self._shown: Request | None = None
        self._search: Search | None = None
        self.holds_cursor = False
        """Whether the cursor stays on its session. While results arrive, it is on the first."""

    def update(self, even_if_same: bool = False) -> None:
        browser, before = self._browser, self._request
        request = Request(
            browser.library, browser.workspaces.view, browser.top_bar.box.value, browser.order
        )
        if even_if_same or request != before:
            self._request = request
            if before and request.question != before.question:
                # Clearing the filter leaves the cursor on the session that it found.
                self.holds_cursor = not request.text and request.question[0] == before.question[0]
            self._titles.request(partial(self._match_titles, request))

    async def finished(self) -> None:
        await self._titles.finished()
        await self._content.finished()

    def fetch_snippets(self) -> None:
        self._snippets.request(self._fetch_snippets)

    async def _match_titles(self, request: Request) -> None:
        def match() -> tuple[Search, Matches]:
            search = self._service.begin(request.library, request.view, request.text, request.order)
            return search, search.title_matches()

        try:
            search, titles = await asyncio.to_thread(match)
        except HangarError as error:
            self._show(request, None, Matches(), [str(error)])
            return
        query = search.query
        is_new_question = self._shown is None or self._shown.question != request.question
        # Showing no rows, or fewer than a moment ago, would only make the list flicker.
        if not query.terms or (titles.sessions and is_new_question):
            self._show(request, search, titles, is_final=not query.terms)
        if query.terms:
            self._content.request(partial(self._match_content, request, search))

    async def _match_content(self, request: Request, search: Search) -> None:
        def match() -> tuple[Matches, dict[str, str]]:
            matches = search.all_matches()
            return matches, search.snippets(matches.sessions[:rows], matches)

        rows = self._browser.sessions.size.height // 2 + 1
        await drawn(self._browser)  # A search would slow the frame with the title matches.
        if request is not self._request:
            return
        try:
            matches, snippets = await asyncio.to_thread(match)
        except HangarError as error:
            matches, snippets = search.title_matches(), {}
            self._browser.warn([error])
        self._show(request, search, matches, snippets=snippets)

    async def _fetch_snippets(self) -> None:
        if self._search is None:
            return
        pane = self._browser.sessions
        matches, wanted = pane.matches, pane.rows_without_snippets()
        with suppress(HangarError):  # The search itself has said so, or the next will.
            snippets = await asyncio.to_thread(self._search.snippets, wanted, matches)
            if pane.matches is matches:
                pane.add_snippets(snippets)

    def _show(
        self,
        request: Request,
        search: Search | None,
        matches: Matches,
        why_empty: Sequence[str] = (),
        snippets: dict[str, str] | None = None,
        is_final: bool = True,
    ) -> None:
        if request is not self._request:
            return
        browser, view = self._browser, request.view
        self._shown, self._search = request, search
        query = search.query if search else Query()
        why_empty = why_empty or self._why_empty(request)
        browser.sessions.show(matches, self.holds_cursor, why_empty, bool(query.terms), snippets)
        self.holds_cursor |= is_final and browser.has_refreshed
        name = "Sessions" if view is BuiltinView.ALL else view_name(view)
        order = "" if query.terms else _ORDER_NAMES[request.order]
        browser.sessions.border_title = Content(name + order)
        total = search.offered if search else len(request.library.listed(view))
        found = f"{len(matches.sessions):,} of {total:,}"
        browser.top_bar.show_count(found if request.text.strip() else counted(total, "session"))
        if is_final:  # Until then, another session may yet come first.
            browser.update_preview()

    def _why_empty(self, request: Request) -> list[str]:
        key = self._browser.key_for
        if not self._browser.has_refreshed:
            return ["Reading your history…"]
        if request.text.strip():
            return ["Nothing here matches.", f"Press {key('back')} to clear the filter."]
        if isinstance(request.view, Workspace):
            return [
                "Nothing is filed here yet.",
                f"Press {key('rules')} to give it a rule, or {key('assign')} on a session in All.",
            ]
        return ["Nothing is missing." if request.view is BuiltinView.MISSING else "No sessions."]
