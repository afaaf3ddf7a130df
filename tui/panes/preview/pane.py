"""The preview, which is also the reader when it is zoomed. Sessions are read in threads."""

from __future__ import annotations

import asyncio
from bisect import bisect_left
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from msgspec.structs import replace
from textual.content import Content
from textual.message import Message
from textual.selection import Selection

from ....core.text.cleaning import counted
from ....core.views.conversation import Conversation, Field, Position, day_of
from ....core.views.matches import TypedText
from ...background.latest_job import LatestJob, start
from ...state import ReaderStatus
from ...themes import palette_of
from .blocks import Item
from .document_view import END, Anchor, DocumentView
from .layout import Layout
from .outline import Outline
from .request import Documents, PreviewRequest, Reading, SessionRequest, Tab

Result = TypeVar("Result")

_PATIENCE_SECONDS = 0.25
_REST_SECONDS = 0.2
_POLL_SECONDS = 0.02
_PAUSE_BEFORE_COUNTING_SECONDS = 0.1


class _Prepared(NamedTuple):
    reading: Reading
    conversation: Conversation | None
    layout: Layout | None


class PreviewPane(DocumentView):
    class Changed(Message):
        """The pane's `status` has changed."""

    def __init__(self) -> None:
        super().__init__(id="preview")
        self.outline = Outline(lambda number: start(self, partial(self.go_to_turn, number)))
        self.reading = Reading()
        self.conversation: Conversation | None = None
        self._documents = Documents()
        self._places: dict[Tab, Anchor] = {}
        self._all_matches: list[Position] | None = None
        self._announced = ReaderStatus()
        self._wanted = PreviewRequest()
        self._abandoned: asyncio.Future[_Prepared] | None = None
        self._loading, self._counting = LatestJob(self), LatestJob(self)
        self._changing = asyncio.Lock()

    @property
    def subject(self) -> PreviewRequest:
        return self.reading.request

    @property
    def turn(self) -> int:
        """The number of the turn that is being read, or 0 if there is none."""
        if self.conversation is None:
            return 0
        is_shown = self.reading.tab == "conversation"
        place = self.place if is_shown else self._places.get("conversation", Anchor())
        return min(max(place.position.section, 1), self.conversation.turn_count)

    @property
    def status(self) -> ReaderStatus:
        item = self.cursor or Item(Position(), "")
        copies = "selection" if self.text_selection else item.noun
        toggle: Literal["", "open", "fold"] = ""
        if item.fold is not None:
            toggle = "fold" if item.is_open else "open"
        section: Literal["", "prompt", "file"] = ""
        if self._last_section > 1:
            section = "file" if self.reading.tab == "changes" else "prompt"
        return ReaderStatus(bool(self.reading.typed), copies, toggle, section)

    @property
    def _last_section(self) -> int:
        return self._drawn.document.section_count - 1 if self._drawn else 0

    def show(self, subject: PreviewRequest) -> None:
        self._wanted = subject
        self._loading.request(partial(self._load, subject))

    async def settled(self) -> None:
        """Wait until the pane shows all that was asked of it."""
        async with self._turn_to_change():
            pass

    async def show_tab(self, tab: Tab) -> None:
        async with self._turn_to_change():
            if tab != self.reading.tab and (self.conversation or tab == "conversation"):
                self._places[self.reading.tab] = self.place
                reading, place = (
                    replace(self.reading, tab=tab, match=None),
                    self._places.get(tab, Anchor()),
                )
                self.forget_cursor()
                await self._change(lambda: reading, place)

    async def go_to_turn(self, number: int) -> None:
        await self.show_tab("conversation")
        self.go_to(Anchor(Position(number)), Position(number, field=Field.TEXT))

    async def step_section(self, step: int) -> None:
        """Go to the next or previous prompt or, among the changes, file."""
        await self.settled()
        last = self._last_section
        here = min(self.place.position.section, last)
        if self.reading.tab == "conversation":
            here = self.turn
        if step < 0 and self.row_of(Position(here)) is None:
            step = 0  # Back to the start of this one first.
        if (section := here + step) <= 0:
            self.action_top()
        elif section <= last:
            self.go_to(Anchor(Position(section)), Position(section, field=Field.TEXT))

    async def toggle(self, item: Item | None = None) -> bool:
        """Open or close an item, or the one under the cursor. False if it does not open."""
        async with self._turn_to_change():
            item = item or self.cursor
            if item is None or item.fold is None:
                return False
            reading = self.reading.with_folds([item.fold], not item.is_open)
            row = self.row_of(item.fold)
            if row is not None:
                place = Anchor(item.fold, row)
            else:
                place = Anchor(item.fold) if item.is_open else Anchor(self.top_position)
            await self._change(lambda: reading, place, chosen=item.fold)
            return True

    async def clicked(self, item: Item) -> None:
        await self.toggle(item)

    async def step_to_match(self, step: int) -> bool:
        """Go to the next or previous match, opening what hides it. False if there is none."""
        async with self._turn_to_change():
            reading = self.reading
            if reading.match and self.row_of(reading.match) is not None:
                origin = reading.match
            else:
                origin = self.place.position
            return bool(reading.matcher) and await self._seek(reading, origin, step)

    async def find(self, text: str, before: Reading, place: Anchor) -> bool:
        """Search from a place, with the folds of an earlier reading. False if nothing matches."""
        async with self._turn_to_change():
            reading = replace(self.reading, typed=TypedText(text), folds=before.folds, match=None)
            origin = self.top_position if place == END else place.position
            if reading.typed and await self._seek(reading, origin, 1):
                return True
            await self._change(lambda: reading, place)
            return False

    async def back_out(self) -> bool:
        """Drop the selection, or else the search, or else the tab. False if there is none."""
        if self.text_selection:
            self.screen.clear_selection()
        elif self.reading.typed:
            await self.find("", self.reading, self.place)
        elif self.reading.tab != "conversation":
            await self.show_tab("conversation")
        else:
            return False
        return True

    async def leave(self) -> None:
        """Go back to the plain conversation."""
        while await self.back_out():
            pass

    def moved(self) -> None:
        self.border_subtitle = Content(" · ".join(filter(None, self._whereabouts())))
        self.outline.show(self.conversation, self.turn)
        self._announce()

    def selection_updated(self, selection: Selection | None) -> None:
        super().selection_updated(selection)
        self._announce()

    def _announce(self) -> None:
        if self.status != self._announced:
            self._announced = self.status
            self.post_message(self.Changed())

    def _whereabouts(self) -> list[str]:
        conversation, reading = self.conversation, self.reading
        said = []
        if (matches := self._all_matches) is not None:
            if reading.match in matches:
                said.append(
                    f"match {bisect_left(matches, reading.match) + 1:,} of {len(matches):,}"
                )
            else:
                said.append(counted(len(matches), "matching line"))
        if conversation and conversation.turn_count and reading.tab == "conversation":
            at = conversation.time_of(self.turn)
            said.append(day_of(at) if at and conversation.new_days else "")
            said.append(f"turn {self.turn:,} of {conversation.turn_count:,}")
        elif reading.tab == "changes" and (last := self._last_section):
            here = (self.cursor or self.place).position.section
            said.append(f"file {min(max(here, 1), last):,} of {last:,}")
        # A narrow border loses the end, and the turn matters more than the id.
        return [*reversed(said), self.subject.subtitle]

    @asynccontextmanager
    async def _turn_to_change(self) -> AsyncIterator[None]:
        await self._loading.finished()
        async with self._changing:
            yield

    def _preparing(
        self, decide: Callable[[], Reading], place: Anchor | None
    ) -> asyncio.Future[_Prepared]:
        """Start to make a reading's first screen in a thread: at a place, or else at its match."""
        width, height, palette = self.text_width, self.size.height, palette_of(self.app)

        def prepare() -> _Prepared:
            reading = decide()
            document, conversation = self._documents.build(reading)
            layout = Layout(document, width, palette)
            layout.screen_with(*(place or Anchor(reading.match or Position(), height // 3)), height)
            return _Prepared(reading, conversation, layout)

        return asyncio.ensure_future(asyncio.to_thread(prepare))

    async def _change(
        self, decide: Callable[[], Reading], place: Anchor, chosen: Position | None = None
    ) -> None:
        self._adopt(await self._patiently(self._preparing(decide, place)), place, chosen)

    async def _patiently(self, work: asyncio.Future[Result]) -> Result:
        finished, _ = await asyncio.wait([work], timeout=_PATIENCE_SECONDS)
        if not finished:
            self.border_subtitle = Content("Reading…")
        return await work

    async def _seek(self, reading: Reading, origin: Position, step: int) -> bool:
        finding = asyncio.to_thread(self._documents.next_match, reading, origin, step)
        match = await self._patiently(asyncio.ensure_future(finding))
        if match:
            place = self.anchor_showing(match)
            await self._change(partial(self._documents.at_match, reading, match), place, match)
        else:
            self.moved()
        if self._all_matches is None:
            self._counting.request(self._count_matches)
        return match is not None

    async def _count_matches(self) -> None:
        await asyncio.sleep(_PAUSE_BEFORE_COUNTING_SECONDS)
        searched, reading = self._searched(), self.reading

        def count() -> list[Position]:
            document = self._documents.build(reading, with_output=True)[0]
            found: list[Position] = []
            for section in range(document.section_count):
                if self._searched() != searched or not self.is_running:
                    break
                found += document.matches(section, reading.matcher)
            return found

        if reading.matcher:
            found = await asyncio.to_thread(count)
            if self._searched() == searched:
                self._all_matches = found
                self.moved()

    def _searched(self) -> tuple[object, ...]:
        """What the list of all matches depends on."""
        return self.reading.request, self.reading.tab, self.reading.matcher

    async def _load(self, request: PreviewRequest) -> None:
        async with self._changing:
            is_same = request.identity == self.subject.identity
            if self._documents.is_slow_to_open(request) and not await self._cursor_rests(request):
                return
            is_new_search = request.highlighter != self.subject.highlighter
            if request.seeks and (is_new_search or not is_same):
                work = self._preparing(
                    partial(self._documents.at_best_match, Reading(request)), None
                )
            elif is_same:
                work = self._preparing(
                    partial(self._documents.renewed, self.reading, request), self.place
                )
            else:
                work = self._preparing(lambda: Reading(request), Anchor())
            if not await self._is_still_wanted(request, work, is_same):
                return
            prepared = await work
            if not is_same:
                self._places = {}
                self.forget_cursor()
            if (match := prepared.reading.match) and (is_new_search or not is_same):
                self._adopt(prepared, Anchor(match, self.size.height // 3), match)
            elif is_same and self._follows(request):
                self._adopt(prepared, END)
            elif is_same:
                self._adopt(prepared, self.fixed_place)
            else:
                self._adopt(prepared, Anchor())

    async def _cursor_rests(self, request: PreviewRequest) -> bool:
        """False if the cursor was only passing. A long read would slow the keys that follow."""
        for _ in range(round(_REST_SECONDS / _POLL_SECONDS)):
            await asyncio.sleep(_POLL_SECONDS)
            if self._wanted.identity != request.identity:
                return False
        return True

    async def _is_still_wanted(
        self, request: PreviewRequest, work: asyncio.Future[_Prepared], is_same: bool
    ) -> bool:
        """Wait for a request's work, unless the cursor moves to another session meanwhile.

        A thread cannot be stopped, so only one at a time is left to finish on its own.
        """
        loop = asyncio.get_running_loop()
        impatient_at = loop.time() + _PATIENCE_SECONDS
        while not work.done():
            await asyncio.wait([work], timeout=_POLL_SECONDS)
            may_abandon = self._abandoned is None or self._abandoned.done()
            if may_abandon and self._wanted.identity != request.identity:
                self._abandoned = work
                return False
            if not is_same and self._drawn and loop.time() > impatient_at:
                # Do not leave one session's text under another's name.
                waiting = Reading(PreviewRequest(title="Reading…"))
                self._adopt(_Prepared(waiting, None, None), Anchor())
        return self._wanted.identity == request.identity

    def _follows(self, request: PreviewRequest) -> bool:
        """Whether a live session has grown while its end was on screen."""
        new, old = request.content, self.subject.content
        return (
            isinstance(new, SessionRequest)
            and isinstance(old, SessionRequest)
            and (new.session.live or old.session.live)
            and new.session.version != old.session.version
            and self.reading.tab == "conversation"
            and self.is_at_end
        )

    def _adopt(self, prepared: _Prepared, place: Anchor, chosen: Position | None = None) -> None:
        searched = self._searched()
        self.reading, self.conversation, layout = prepared
        if self._searched() != searched:
            self._all_matches = None
        self.matcher, self.current_match = self.reading.matcher, self.reading.match
        title = self.subject.title or "Preview"
        is_plain = self.reading.tab == "conversation"
        self.border_title = Content(
            title if is_plain else f"{self.reading.tab.capitalize()} · {title}"
        )
        self.present(layout, place, chosen)
