"""A list with a cursor that draws only the rows on screen, so its length costs nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.message import Message
from textual.strip import Strip

from ..themes import Palette, cursor_palette_of, palette_of
from .line_view import LineView, on_background

Item = TypeVar("Item")
Dividers = Mapping[int, str]
"""Headings, by the index of the row that each stands above. The cursor never rests on one."""


class RowList(LineView, Generic[Item]):
    class Moved(Message):
        """The user moved the cursor."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.rows: Sequence[Item] = ()
        self.cursor = 0
        self.row_height = 1
        self._dividers: list[tuple[int, str]] = []

    @property
    def current(self) -> Item | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def takes_keys(self) -> bool:
        """Whether the arrows would move this cursor, which is then drawn brightly."""
        return self.has_focus

    @property
    def shows_cursor(self) -> bool:
        return True

    def draw_row(self, row: Item, line: int, width: int, palette: Palette) -> list[Segment]:
        raise NotImplementedError

    def cursor_moved(self) -> None:
        """Called as soon as the user has moved the cursor, so before the next key is handled."""

    def row_clicked(self) -> None:
        """Called after a click has put the cursor on a row."""

    def set_rows(
        self,
        rows: Sequence[Item],
        cursor: int,
        follow: bool = True,
        dividers: Dividers | None = None,
    ) -> None:
        """With `follow`, the view shifts with the cursor's row, so that nothing seems to move."""
        top = round(self.scroll_y)
        on_screen_at = self.line_of(self.cursor) - top
        self.rows, self.cursor = rows, max(0, min(cursor, len(rows) - 1))
        self._dividers = sorted((dividers or {}).items())
        self.set_line_count(self.line_of(len(rows)))
        # At the very top, rows that arrive above are let in.
        self.scroll_to_line(self.line_of(self.cursor) - on_screen_at if follow and top else 0)
        if 0 <= on_screen_at < self.size.height or not follow:
            self._reveal_cursor()
        self.refresh()

    def line_of(self, index: int) -> int:
        """The first line of a row, counted from the top of the whole list."""
        dividers_above = sum(1 for above, _ in self._dividers if above <= index)
        return index * self.row_height + dividers_above

    def rows_in_view(self) -> Sequence[Item]:
        top = round(self.scroll_y)
        return self.rows[self._index_at(top) : self._index_at(top + self.size.height) + 1]

    def put_cursor(self, index: int) -> None:
        """Redraw the cursor on another row, without scrolling or telling anyone."""
        for changed in (self.cursor, index):
            self.refresh_lines(self.line_of(changed), self.row_height)
        self.cursor = index

    def move_to(self, index: int) -> None:
        index = max(0, min(index, len(self.rows) - 1))
        if index != self.cursor:
            self.put_cursor(index)
            self.cursor_moved()
            self.post_message(self.Moved())
        self._reveal_cursor()

    def render_line(self, y: int) -> Strip:
        palette, width = palette_of(self.app), self.scrollable_content_region.width
        y += round(self.scroll_y)
        index = self._index_at(y)
        if index >= len(self.rows):
            return Strip.blank(width, palette.page)
        line = y - self.line_of(index)
        if line < 0:
            heading = dict(self._dividers)[index]
            return on_background(_divider(heading, width, palette), width, palette.page)
        edge, background = Segment(" "), palette.page
        if index == self.cursor and self.shows_cursor:
            if self.takes_keys:
                palette = cursor_palette_of(self.app)
                edge, background = Segment("▎", palette.primary), palette.cursor
            else:
                edge, background = Segment("▎", palette.faint), palette.resting_cursor
        segments = self.draw_row(self.rows[index], line, max(0, width - 2), palette)
        return on_background([edge, *segments], width, background)

    def aside(self, lines: Sequence[str], number: int, indent: int) -> Strip | None:
        """One line of a remark that is drawn where there are no rows."""
        if not 0 <= number < len(lines):
            return None
        palette = palette_of(self.app)
        remark = Segment(" " * indent + lines[number], palette.muted)
        return on_background([remark], self.size.width, palette.page)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            y = round(self.scroll_y) + offset.y
            index = self._index_at(y)
            if index < len(self.rows) and y >= self.line_of(index):
                self.move_to(index)
                self.row_clicked()

    def on_resize(self) -> None:
        self._reveal_cursor()

    def action_down(self) -> None:
        self.move_to(self.cursor + 1)

    def action_up(self) -> None:
        self.move_to(self.cursor - 1)

    def action_top(self) -> None:
        self.move_to(0)

    def action_bottom(self) -> None:
        self.move_to(len(self.rows))

    def action_page_down(self) -> None:
        self.move_by_pages(1)

    def action_page_up(self) -> None:
        self.move_by_pages(-1)

    def move_by_pages(self, pages: float) -> None:
        self.move_to(self._index_at(self.line_of(self.cursor) + round(pages * self.size.height)))

    def _index_at(self, y: int) -> int:
        """The row at a line of the whole list. A divider counts as part of the row below it."""
        dividers_above = 0
        for index, _ in self._dividers:
            if y <= index * self.row_height + dividers_above:
                break
            dividers_above += 1
        return max(0, y - dividers_above) // self.row_height

    def _reveal_cursor(self) -> None:
        if self.size.height:
            first = self.line_of(self.cursor)
            lowest_top = first + self.row_height - self.size.height
            if self.cursor in dict(self._dividers):
                first -= 1
            self.scroll_to_line(max(lowest_top, min(first, round(self.scroll_y))))


def _divider(heading: str, width: int, palette: Palette) -> list[Segment]:
    """An empty heading makes an empty line."""
    if not heading:
        return []
    rule = "─" * (width - cell_len(heading) - 3)
    return [Segment(f" {heading} ", palette.muted + Style(bold=True)), Segment(rule, palette.rule)]
