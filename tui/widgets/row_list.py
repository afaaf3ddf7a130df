"""A list with a cursor that draws only the rows on screen, so its length costs nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, TypeVar

from rich.segment import Segment
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from ..themes import Palette, palette_of
from .line_view import LineView, on_background

Item = TypeVar("Item")


class RowList(LineView, Generic[Item]):
    class Moved(Message):
        """The user moved the cursor."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.rows: Sequence[Item] = ()
        self.cursor = 0
        self.row_height = 1

    @property
    def current(self) -> Item | None:
        return self.rows[self.cursor] if self.rows else None

    def draw_row(self, row: Item, line: int, width: int, palette: Palette) -> list[Segment]:
        raise NotImplementedError

    def cursor_moved(self) -> None:
        """Called as soon as the user has moved the cursor, so before the next key is handled."""

    def can_rest_on(self, row: Item) -> bool:
        return True

    def set_rows(self, rows: Sequence[Item], cursor: int, follow: bool = True) -> None:
        """With `follow`, the view shifts with the cursor's row, so that nothing seems to move."""
        top = round(self.scroll_y)
        was_visible = 0 <= self.cursor * self.row_height - top < self.size.height
        shift = (cursor - self.cursor) * self.row_height
        self.rows, self.cursor = rows, max(0, min(cursor, len(rows) - 1))
        self.virtual_size = Size(0, len(rows) * self.row_height)
        # At the very top, rows that arrive above are let in.
        self.scroll_to_line(top + shift if follow and top else 0)
        if was_visible or not follow:
            self._reveal_cursor()
        self.refresh()

    def move_to(self, index: int) -> None:
        index = max(0, min(index, len(self.rows) - 1))
        if self.rows and not self.can_rest_on(self.rows[index]):
            index += 1 if index > self.cursor else -1
        if index != self.cursor:
            for changed in (self.cursor, index):
                self.refresh_lines(changed * self.row_height, self.row_height)
            self.cursor = index
            self.cursor_moved()
            self.post_message(self.Moved())
        self._reveal_cursor()

    def render_line(self, y: int) -> Strip:
        palette, width = palette_of(self.app), self.scrollable_content_region.width
        index, line = divmod(round(self.scroll_y) + y, self.row_height)
        if index >= len(self.rows):
            return Strip.blank(width, palette.page)
        edge, background = Segment(" "), palette.page
        if index == self.cursor:
            background = palette.cursor if self.has_focus else palette.resting_cursor
            edge = Segment("▎", palette.primary if self.has_focus else palette.faint)
        segments = [edge, *self.draw_row(self.rows[index], line, width - 2, palette)]
        return on_background(segments, width, background)

    def aside(self, lines: Sequence[str], number: int, indent: int) -> Strip | None:
        """One line of a remark that is drawn where there are no rows."""
        if not 0 <= number < len(lines):
            return None
        palette = palette_of(self.app)
        remark = Segment(" " * indent + lines[number], palette.muted)
        return on_background([remark], self.size.width, palette.page)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            index = (round(self.scroll_y) + offset.y) // self.row_height
            if index < len(self.rows) and self.can_rest_on(self.rows[index]):
                self.move_to(index)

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
        self.move_to(self.cursor + self.size.height // self.row_height)

    def action_page_up(self) -> None:
        self.move_to(self.cursor - self.size.height // self.row_height)

    def _reveal_cursor(self) -> None:
        if self.size.height:
            first = self.cursor * self.row_height
            lowest_top = first + self.row_height - self.size.height
            self.scroll_to_line(min(first, max(round(self.scroll_y), lowest_top)))
