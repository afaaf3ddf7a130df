"""The widget that scrolls over a page. Reading and rendering happen in threads."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct
from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip

from ....core.errors import HangarError
from ....core.text.highlight import Highlighter
from ...background.latest_job import LatestJob, start
from ...themes import Palette, palette_of
from ...widgets.cells import highlighted
from ...widgets.line_view import LineView, on_background
from .blocks import Block, notice_block
from .page import Layout, Place

_PATIENCE_SECONDS = 0.25
_WIDEST_TEXT = 120


class PreviewRequest(Struct, frozen=True):
    """What the preview is asked to show."""

    identity: str = ""
    """While this stays the same, so does the scroll position."""
    title: str = ""
    subtitle: str = ""
    load: Callable[[], Sequence[Block]] = tuple
    """Called in a thread."""
    highlighter: Highlighter = Highlighter()
    seeks: bool = False
    """Whether to open at the best match."""


class PreviewPane(LineView):
    def __init__(self) -> None:
        super().__init__(id="preview")
        self.subject = PreviewRequest()
        self._page: Layout | None = None
        self._match: Place | None = None
        self._loading = LatestJob(self)
        self._rendering = LatestJob(self)
        self._stepping = asyncio.Lock()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._render_soon())

    def show(self, subject: PreviewRequest) -> None:
        self._loading.request(partial(self._load, subject))

    def step_to_match(self, step: int) -> None:
        start(self, partial(self._step, step))

    def render_line(self, y: int) -> Strip:
        palette, width, y = palette_of(self.app), self.size.width, round(self.scroll_y) + y
        line = highlighted(
            self._page.line(y) if self._page else [], self.subject.highlighter, palette.match
        )
        is_current = self._page and self._page.place_of(y) == self._match
        background = palette.resting_cursor if is_current else palette.page
        return on_background(line, width, background)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._render_soon()

    def on_resize(self) -> None:
        self._render_soon()

    def action_down(self) -> None:
        self.scroll_to_line(self.scroll_y + 1)

    def action_up(self) -> None:
        self.scroll_to_line(self.scroll_y - 1)

    def action_top(self) -> None:
        self.scroll_to_line(0)

    def action_bottom(self) -> None:
        self.scroll_to_line(self.max_scroll_y)

    def action_page_down(self) -> None:
        self.scroll_to_line(self.scroll_y + self.size.height - 1)

    def action_page_up(self) -> None:
        self.scroll_to_line(self.scroll_y - self.size.height + 1)

    @property
    def _text_width(self) -> int:
        return max(1, min(self.scrollable_content_region.width - 1, _WIDEST_TEXT))

    async def _load(self, subject: PreviewRequest) -> None:
        is_same = subject.identity == self.subject.identity
        stays = is_same and (not subject.seeks or subject.highlighter == self.subject.highlighter)
        screen = (self._text_width, self.size.height, palette_of(self.app))
        loading = asyncio.ensure_future(
            asyncio.to_thread(_first_screen, subject, self._top_place() if stays else None, *screen)
        )
        finished, _ = await asyncio.wait([loading], timeout=_PATIENCE_SECONDS)
        if not finished and not is_same:  # Do not leave one session's text under another's name.
            self._present(PreviewRequest(title="Reading…"), None, Place())
        page, self._match = await loading
        if not self._loading.superseded:
            self._present(subject, page, self._top_place() if stays else Place())
            self._reveal_match()

    async def _step(self, step: int) -> None:
        async with self._stepping:
            await self._loading.finished()
            if page := self._page:
                origin = self._match or self._top_place()
                match = await asyncio.to_thread(
                    page.next_match, self.subject.highlighter, origin, step
                )
                if match:
                    rendered = await asyncio.to_thread(
                        page.render_around, match, *[self.size.height] * 2
                    )
                    if page is self._page:
                        top, self._match = self._top_place(), match
                        page.accept(rendered)
                        self._settle_at(top)
                        self._reveal_match()

    def _reveal_match(self) -> None:
        if self._page and self._match:
            y, height = self._page.y_of(self._match), self.size.height
            if not self.scroll_y <= y < self.scroll_y + height - 1:
                self.scroll_to_line(y - height // 3)

    def _present(self, subject: PreviewRequest, page: Layout | None, place: Place) -> None:
        self.subject = subject
        self.border_title = Content(subject.title or "Preview")
        self.border_subtitle = Content(subject.subtitle)
        self._page = page
        self._settle_at(place)
        self.call_after_refresh(self._render_soon)  # What is on screen gets the processor first.

    def _render_soon(self) -> None:
        self._rendering.request(self._render_nearby)

    async def _render_nearby(self) -> None:
        old = page = self._page
        if page is None:
            return
        if (page.width, page.palette) != (self._text_width, palette_of(self.app)):
            page = Layout(page.blocks, self._text_width, palette_of(self.app))
        screen = self.size.height
        rendered = await asyncio.to_thread(
            page.render_around, self._top_place(), screen, 2 * screen
        )
        if self._page is old and (rendered or page is not old):
            at_end = 0 < self.max_scroll_y <= self.scroll_y
            place = Place(len(page.blocks)) if at_end else self._top_place()
            page.accept(rendered)
            self._page = page
            self._settle_at(place)
            self._render_soon()

    def _top_place(self) -> Place:
        return self._page.place_of(round(self.scroll_y)) if self._page else Place()

    def _settle_at(self, place: Place) -> None:
        self.virtual_size = Size(0, self._page.height if self._page else 0)
        self.scroll_to_line(self._page.y_of(place) if self._page else 0)
        self.refresh()


def _first_screen(
    subject: PreviewRequest, top: Place | None, width: int, height: int, palette: Palette
) -> tuple[Layout, Place | None]:
    """A page that is ready to be shown from the given place, or else at the match that it seeks."""
    try:
        blocks = subject.load()
    except HangarError as error:
        blocks = [notice_block(str(error))]
    page = Layout(blocks, width, palette)
    match = page.best_match(subject.highlighter) if subject.seeks and top is None else None
    page.accept(page.render_around(match or top or Place(), height if match else 0, height))
    return page, match
