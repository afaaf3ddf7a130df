"""A widget that draws line by line, and scrolls without animation."""

from __future__ import annotations

from collections.abc import Iterable

from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from .. import keys


class LineView(ScrollView, can_focus=True, inherit_bindings=False):
    BINDINGS = keys.bindings(keys.MOVES)
    ALLOW_SELECT = False

    def __init__(self, id: str | None) -> None:
        super().__init__(id=id)
        self.auto_links = False

    def set_line_count(self, count: int) -> None:
        """Textual lays the whole screen out for a new height. A scrollbar that stays needs none."""
        if self.show_vertical_scrollbar and count > self.size.height:
            self.set_reactive(ScrollView.virtual_size, Size(0, count))
            self.vertical_scrollbar.window_virtual_size = count
        else:
            self.virtual_size = Size(0, count)

    def scroll_to_line(self, line: float) -> None:
        self.scroll_to(y=line, animate=False, force=True, immediate=True)


def on_background(segments: Iterable[Segment], width: int, background: Style) -> Strip:
    """A line of exactly this width. Strips are costly to make, so it is built as one."""
    styled = [Segment(text, background + style) for text, style, _ in segments if text]
    return Strip(Segment.adjust_line_length(styled, width, background), width)
