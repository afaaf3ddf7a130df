"""A widget that scrolls over a document, with a cursor on its items and selection by mouse."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from rich.segment import Segment
from textual import events
from textual.selection import Selection
from textual.strip import Strip

from ....core.views.conversation import Position
from ....core.views.matches import Matcher, TypedText
from ...themes import palette_of
from ...widgets.cells import restyled
from ...widgets.line_view import LineView, on_background
from .blocks import Document, Item
from .layout import Layout, Place
from .lines import Line, as_written

_WIDEST_TEXT = 120
_LINES_BELOW_CURSOR = 3
_FIRST_LINE_NUMBER = 10**9


class Anchor(NamedTuple):
    """The reader's place: a position in the text, and the row of the screen that it stays on."""

    position: Position = Position()
    row: int = 0


END = Anchor(Position(section=10**9), row=10**9)


class DocumentView(LineView):
    """The anchor says what is on screen. The scrollbar follows it, with guessed heights."""

    ALLOW_SELECT = True

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self._shows_cursor = False
        self.matcher: Matcher = TypedText()
        self.current_match: Position | None = None
        self.place = Anchor()
        self._drawn: Layout | None = None
        self._on_screen: list[Place] = []
        self._match_line: Place | None = None
        self._chosen: Position | None = None
        self._cursor: Item | None = None
        self._top_number = _FIRST_LINE_NUMBER
        """Counts the lines scrolled, so that a selection stays on its text."""
        self._is_moving_scrollbar = False

    def moved(self) -> None:
        """Called when the lines on screen, or the cursor, have changed."""

    async def clicked(self, item: Item) -> None:
        """Called when the user has clicked on the line that opens or closes an item."""

    @property
    def text_width(self) -> int:
        """Less the cursor's column, and one before the scrollbar."""
        return max(1, min(self.scrollable_content_region.width - 2, _WIDEST_TEXT))

    @property
    def cursor(self) -> Item | None:
        """The item that was chosen while it is on screen, and otherwise the first on screen."""
        return self._cursor if self._shows_cursor else None

    @property
    def is_at_end(self) -> bool:
        if self._drawn is None:
            return False
        return self._drawn.moved(self._on_screen[-1], 1)[1] == 0

    @property
    def top_position(self) -> Position:
        return self._drawn.position_of(self._on_screen[0]) if self._drawn else Position()

    @property
    def fixed_place(self) -> Anchor:
        """The reader's place, named so that it stays put when text is added after the end."""
        if self.place != END or self._drawn is None:
            return self.place
        return Anchor(self._drawn.position_of(self._on_screen[-1]), len(self._on_screen) - 1)

    def row_of(self, position: Position) -> int | None:
        """The row of the screen that shows a position, if one does."""
        if not self._drawn or not (
            self._on_screen[0].section <= position.section <= self._on_screen[-1].section
        ):
            return None
        place = self._drawn.place_of(position)
        return self._on_screen.index(place) if place in self._on_screen else None

    def anchor_showing(self, position: Position) -> Anchor:
        """An anchor that leaves a position where it is, or else brings it onto the screen."""
        row = self.row_of(position)
        if row is None or row >= max(1, self.size.height - _LINES_BELOW_CURSOR):
            row = self.size.height // 3
        return Anchor(position, row)

    def present(self, layout: Layout | None, place: Anchor, chosen: Position | None = None) -> None:
        """Show a layout at a place, with the cursor on the item that holds `chosen`."""
        if layout and (layout.width, layout.palette) != (self.text_width, palette_of(self.app)):
            layout = Layout(layout.document, self.text_width, palette_of(self.app))
        if self.text_selection:
            self.screen.clear_selection()
        self._drawn, self.place = layout, place
        self._on_screen = layout.screen_with(*place, self.size.height) if layout else []
        if layout and chosen:
            item = layout.block(layout.place_of(chosen)).item
            self._chosen = item.position if item else None
        self._redraw()

    def go_to(self, place: Anchor, chosen: Position | None = None) -> None:
        self.present(self._drawn, place, chosen)

    def show_cursor(self, is_shown: bool) -> None:
        if is_shown != self._shows_cursor:
            self._shows_cursor = is_shown
            self.refresh()

    def forget_cursor(self) -> None:
        self._chosen = None

    def scroll_lines(self, distance: int) -> None:
        if not (layout := self._drawn):
            return
        top, travelled = layout.moved(self._on_screen[0], distance)
        self._on_screen = layout.screen_from(top, self.size.height)
        self._top_number += travelled - self._on_screen.index(top)
        self._anchor_to_screen(layout, is_downwards=distance > 0)

    def step_cursor(self, step: int) -> None:
        """Move the cursor to the next item, or the previous."""
        if not (layout := self._drawn):
            return
        start = next(
            (place for place in self._on_screen if layout.block(place).item == self._cursor),
            self._on_screen[0],
        )
        for place in islice(layout.blocks_from(start, step), 1, None):
            block = layout.block(place)
            if block.item and _is_first_of_its_item(layout.document, place):
                self.go_to(self.anchor_showing(block.position), block.position)
                return

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.go_to(self.place))

    def on_resize(self) -> None:
        self.go_to(self.place)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if self._is_moving_scrollbar or not (layout := self._drawn):
            return
        distance = round(new_value) - round(old_value)
        if abs(distance) <= self.size.height:  # The wheel, or a click beside the scrollbar's thumb.
            self.scroll_lines(distance)
        elif new_value >= self.max_scroll_y:
            self.action_bottom()
        else:
            self.go_to(Anchor(layout.position_of(layout.place_at(round(new_value)))))

    def action_down(self) -> None:
        self.scroll_lines(1)

    def action_up(self) -> None:
        self.scroll_lines(-1)

    def action_top(self) -> None:
        self.go_to(Anchor())

    def action_bottom(self) -> None:
        self.go_to(END)

    def action_page_down(self) -> None:
        self.scroll_lines(max(1, self.size.height - 1))

    def action_page_up(self) -> None:
        self.scroll_lines(-max(1, self.size.height - 1))

    async def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # Textual would select the whole widget on a double click.
        offset = event.get_content_offset(self)
        if self.text_selection or not (self._drawn and offset and offset.y < len(self._on_screen)):
            return
        place = self._on_screen[offset.y]
        block = self._drawn.block(place)
        if block.item and self._drawn.line(place).line >= 0:
            self.go_to(Anchor(self._drawn.position_of(place), offset.y), block.position)
            if block.is_handle:
                await self.clicked(block.item)

    def get_selection(self, selection: Selection) -> tuple[str, str] | None:
        """The selected text, without margins or wrapping. An open end is the edge of the screen."""
        if not (layout := self._drawn):
            return None
        first = selection.start.y if selection.start else self._top_number
        last = selection.end.y if selection.end else self._top_number + len(self._on_screen) - 1
        start, _ = layout.moved(self._on_screen[0], first - self._top_number)
        chosen = []
        for number, place in zip(range(first, last + 1), layout.lines_from(start), strict=False):
            line = layout.line(place)
            chosen.append((line, line.text[slice(*_selected_span(selection, number, line))]))
        return as_written(chosen), "\n"

    def render_line(self, y: int) -> Strip:
        palette, width = palette_of(self.app), self.scrollable_content_region.width
        if not self._drawn or y >= len(self._on_screen):
            return Strip.blank(width, palette.page)
        place, number = self._on_screen[y], self._top_number + y
        line, block = self._drawn.line(place), self._drawn.block(place)
        text = list(line.segments)
        if self.matcher:
            text = restyled(text, self.matcher.spans(line.text), palette.match)
        if selection := self.text_selection:
            text = restyled(text, [_selected_span(selection, number, line)], palette.cursor)
        is_match = place == self._match_line
        if fill := palette.cursor if is_match else line.fill:
            text = [Segment(each.text, fill + each.style) for each in text]
            room = self._drawn.width - sum(each.cell_length for each in line.margin)
            text = Segment.adjust_line_length(text, room, fill)
        has_cursor = block.item is not None and block.item == self.cursor
        if has_cursor and line.line < 0:  # A gap has the bar only between two parts of the item.
            has_cursor = y > 0 and self._drawn.block(self._on_screen[y - 1]).item == block.item
        edge = Segment("▌", palette.accent) if has_cursor else Segment(" ")
        strip = on_background([edge, *line.margin, *text, *line.ending], width, palette.page)
        return strip.apply_offsets(0, number)

    def _anchor_to_screen(self, layout: Layout, is_downwards: bool) -> None:
        if is_downwards and self.is_at_end and self._on_screen[0] != Place():
            self.place = END
        else:
            # A blank line between blocks has no position of its own.
            rows = (n for n, place in enumerate(self._on_screen) if layout.line(place).line >= 0)
            row = next(rows, 0)
            self.place = Anchor(layout.position_of(self._on_screen[row]), row)
        self._redraw()

    def _redraw(self) -> None:
        self._cursor = self._match_line = None
        if layout := self._drawn:
            items = [item for place in self._on_screen if (item := layout.block(place).item)]
            chosen = (item for item in items if item.position == self._chosen)
            self._cursor = next(chosen, items[0] if items else None)
            if self.current_match and (row := self.row_of(self.current_match)) is not None:
                self._match_line = self._line_with_match(layout, row)
        self._is_moving_scrollbar = True
        top = layout.y_of(self._on_screen[0]) if layout else 0
        self.set_line_count(layout.height if layout else 0)
        self.scroll_to_line(top)
        self._is_moving_scrollbar = False
        self.refresh()
        self.moved()

    def _line_with_match(self, layout: Layout, row: int) -> Place:
        """Markdown's marks are not drawn, so a match may be a line from where it is written."""
        place = self._on_screen[row]
        nearby = [place, *self._on_screen[max(0, row - 1) : row + 3]]
        holding = (
            each
            for each in nearby
            if each[:2] == place[:2]
            and layout.line(each).line == layout.line(place).line
            and self.matcher.is_in(layout.line(each).text)
        )
        return next(holding, place)


def _is_first_of_its_item(document: Document, place: Place) -> bool:
    blocks = document.blocks(place.section)
    item = blocks[place.block].item
    assert item
    return not any(
        each.item and each.item.position == item.position for each in blocks[: place.block]
    )


def _selected_span(selection: Selection, number: int, line: Line) -> tuple[int, int]:
    """Which characters of a line's own text are selected."""
    start, end = selection.get_span(number) or (0, 0)
    margin = 1 + sum(len(segment.text) for segment in line.margin)
    return max(0, start - margin), len(line.text) if end == -1 else max(0, end - margin)
