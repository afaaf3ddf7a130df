"""The list of a session's prompts, beside the zoomed reader."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable

from rich.segment import Segment
from textual.content import Content

from ....core.views.conversation import Conversation
from ...themes import Palette
from ...widgets.cells import column
from ...widgets.row_list import RowList

_ROWS_BESIDE_CURSOR = 3


class Outline(RowList[int], can_focus=False):
    """Its rows are the numbers of turns."""

    def __init__(self, go_to_turn: Callable[[int], None]) -> None:
        super().__init__(id="outline")
        self._go_to_turn = go_to_turn
        self._conversation: Conversation | None = None
        self._words = ""

    def show(self, conversation: Conversation | None, turn: int) -> None:
        """Put the cursor on a turn, or on the last listed one before it."""
        if conversation is not self._conversation:
            self._conversation = conversation
            self.set_class(bool(conversation and conversation.turn_count > 1), "-has-prompts")
            self._list()
        cursor = max(0, bisect_right(self.rows, turn) - 1)
        if cursor != self.cursor:
            self.put_cursor(cursor)
            row = cursor - round(self.scroll_y)
            if not _ROWS_BESIDE_CURSOR <= row < self.size.height - _ROWS_BESIDE_CURSOR:
                self.scroll_to_line(cursor - self.size.height // 2)

    def filter(self, words: str) -> None:
        """List only the prompts that hold all the words."""
        self._words = words.strip()
        self._list()

    def cursor_moved(self) -> None:
        if self.current:
            self._go_to_turn(self.current)

    def draw_row(self, row: int, line: int, width: int, palette: Palette) -> list[Segment]:
        assert self._conversation
        digits = len(str(self._conversation.turn_count))
        begins_day = row in self._conversation.new_days
        number = Segment(f"{row:>{digits}} ", palette.accent if begins_day else palette.faint)
        return column([number, Segment(self._conversation.headline(row))], width)

    def _list(self) -> None:
        count = self._conversation.turn_count if self._conversation else 0
        if self._conversation and self._words:
            self.set_rows(self._conversation.prompts_with(self._words), 0, follow=False)
            self.border_title = Content(f"Prompts: {len(self.rows):,} of {count:,}")
        else:
            self.set_rows(range(1, count + 1), 0, follow=False)
            self.border_title = Content("Prompts")
