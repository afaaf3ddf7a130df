"""Answers the state's ListRequest with a Listing: by title at once, and then by content."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace
from textual.widget import Widget

from ...core.errors import HangarError
from ...core.library.library import Library, View
from ...core.model.session import Session
from ...core.search.search import Search
from ...core.search.service import SearchService
from ...core.views.activity import list_headings
from ..notices import Notices
from ..state import AppState, Listing, ListRequest
from .latest_job import LatestJob, drawn

_CLOSEST = "Closest"
_PAUSE_IN_TYPING = 0.25


class _Attempt(Struct, frozen=True, eq=False):
    """One try at answering a request. A newer one makes its results worthless."""

    request: ListRequest
    library: Library
    view: View


class ListSearch:
    def __init__(
        self,
        owner: Widget,
        state: AppState,
        service: SearchService,
        notices: Notices,
        on_listing: Callable[[], None],
    ) -> None:
        """`on_listing` is called whenever the state has a new listing, or more snippets."""
        self._owner, self._state, self._service = owner, state, service
        self._notices, self._on_listing = notices, on_listing
        self._titles, self._content, self._snippets = (LatestJob(owner) for _ in range(3))
        self._completing, self._counting = LatestJob(owner), LatestJob(owner)
        self._attempt: _Attempt | None = None
        self._listed: Search | None = None
        """The search that gave the state's listing."""

    def update(self) -> None:
        """Search if the user has asked for something else since the last search."""
        if self._attempt and self._attempt.request != self._state.list_request:
            self.search_again()

    def search_again(self) -> None:
        state, before = self._state, self._attempt
        request = state.list_request
        if before and before.request != request:
            # Clearing the box leaves the cursor on the session that the search found.
            state.cursor_keeps_session = request == replace(before.request, text="")
        self._attempt = _Attempt(request, state.library, state.view)
        self._titles.request(partial(self._match_titles, self._attempt))

    async def finished(self) -> None:
        """Wait until the listing answers the request in full."""
        if self._attempt is None or self._attempt.request != self._state.list_request:
            self.search_again()
        await self._titles.finished()
        await self._content.finished()
        await self._completing.finished()

    def fetch_snippets(self, sessions: Sequence[Session]) -> None:
        if self._listed:
            listing = self._state.listing
            self._snippets.request(partial(self._add_snippets, self._listed, listing, sessions))

    async def _match_titles(self, attempt: _Attempt) -> None:
        request = attempt.request

        def match() -> tuple[Search, Listing]:
            search = self._service.begin(attempt.library, attempt.view, request.text, request.order)
            matches = search.title_matches()
            listing = Listing(request, matches, search.offered, understood_as=search.understood_as)
            if search.query.terms:
                return search, replace(listing, is_ranked=True, is_final=False)
            dividers = list_headings(attempt.view, matches.sessions, request.order)
            return search, replace(listing, dividers=dividers)

        try:
            search, listing = await asyncio.to_thread(match)
        except Exception as error:
            self._show_failure(attempt, error)
            return
        # Showing no rows, or fewer than a moment ago, would only make the list flicker.
        is_new = request != self._state.listing.request
        if listing.is_final or (listing.matches.sessions and is_new):
            self._show(attempt, search, listing)
        if not listing.is_final:
            self._content.request(partial(self._match_content, attempt, search, listing))

    async def _match_content(self, attempt: _Attempt, search: Search, by_title: Listing) -> None:
        await drawn(self._owner)  # A search would slow the frame with the title matches.
        # After a change of history, fewer rows than a moment ago could lose the cursor's.
        is_listed = self._state.listing.request == attempt.request and self._state.listing.is_final
        listing = await self._list_content(attempt, search, by_title, may_be_part=not is_listed)
        if listing and not listing.is_whole:
            self._completing.request(partial(self._complete, attempt, search, listing))

    async def _complete(self, attempt: _Attempt, search: Search, part: Listing) -> None:
        await asyncio.sleep(_PAUSE_IN_TYPING)
        await self._list_content(attempt, search, replace(part, is_whole=True), may_be_part=False)

    async def _list_content(
        self, attempt: _Attempt, search: Search, so_far: Listing, may_be_part: bool
    ) -> Listing | None:
        rows_on_screen = self._owner.size.height // 2

        def match() -> Listing:
            part = search.first_matches() if may_be_part else None
            matches = part or search.all_matches()
            return replace(
                so_far,
                matches=matches,
                snippets=search.snippets(matches.sessions[:rows_on_screen], matches),
                dividers={matches.exact: _CLOSEST} if matches.closest else {},
                is_final=True,
                is_whole=part is None,
            )

        if attempt is not self._attempt:
            return None
        try:
            listing = await asyncio.to_thread(match)
        except Exception as error:
            self._notices.report(error, once=True)
            listing = replace(so_far, is_final=True)
        self._show(attempt, search, listing)
        return listing

    async def _add_snippets(
        self, search: Search, listing: Listing, sessions: Sequence[Session]
    ) -> None:
        with suppress(HangarError):  # The search itself has said so, or the next will.
            snippets = await asyncio.to_thread(search.snippets, sessions, listing.matches)
            listing.snippets.update(snippets)
            self._on_listing()

    def _show_failure(self, attempt: _Attempt, error: Exception) -> None:
        """List nothing, so that no key acts on rows that answer an earlier request."""
        if isinstance(error, HangarError):
            reason = str(error)  # Usually a filter that is only half typed.
        else:
            reason = "The search failed."
            self._notices.report(error, once=True)
        offered = len(attempt.library.listed(attempt.view))
        self._show(attempt, None, Listing(attempt.request, offered=offered, error=reason))

    def _show(self, attempt: _Attempt, search: Search | None, listing: Listing) -> None:
        if attempt is self._attempt:
            self._listed, self._state.listing = search, listing
            if not (search and attempt.request.text.strip()):
                self._state.match_counts = None
            elif listing.is_final and listing.is_whole:
                self._counting.request(partial(self._count, search, listing))
            self._on_listing()

    async def _count(self, search: Search, listing: Listing) -> None:
        await asyncio.sleep(_PAUSE_IN_TYPING)  # It would slow the rows, and the next key.
        with suppress(HangarError):  # The search itself has said so, or the next will.
            if listing.request == self._state.list_request and not self._counting.superseded:
                counts = await asyncio.to_thread(search.counts, listing.matches)
                if listing is self._state.listing:
                    self._state.match_counts = counts
                    self._on_listing()
