"""The list in a dialog. Textual's OptionList raises when it is paged while filling, or is tiny."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.message import Message

from ..themes import Palette
from .cells import column
from .row_list import Dividers, RowList


@dataclass(frozen=True)
class Choice:
    label: str
    remark: str = ""
    """Drawn faintly after the label."""
    lead: str = ""
    """Drawn in colour before the label: a key, a tick. The leads of a list are lined up."""
    detail: str = ""
    """The second line, in a list whose rows have two."""
    is_off: bool = False


class ChoiceList(RowList[Choice], can_focus=False):
    """The dialog has the focus, and moves the cursor. The list is as tall as its rows."""

    class Clicked(Message):
        """The user clicked the row that now has the cursor."""

    def __init__(self, row_height: int = 1) -> None:
        super().__init__()
        self.row_height = row_height
        self.has_cursor = True
        self._lead_width = 0

    @property
    def takes_keys(self) -> bool:
        return True

    @property
    def shows_cursor(self) -> bool:
        return self.has_cursor

    def show(
        self, choices: Sequence[Choice], cursor: int = 0, dividers: Dividers | None = None
    ) -> None:
        self._lead_width = max(
            (cell_len(each.lead) + 1 for each in choices if each.lead), default=0
        )
        self.set_rows(choices, cursor, follow=self.cursor == cursor, dividers=dividers)
        self.refresh(layout=True)

    def step(self, rows: int) -> None:
        """Move the cursor, going round the ends."""
        if self.rows:
            self.move_to((self.cursor + rows) % len(self.rows))

    def row_clicked(self) -> None:
        self.post_message(self.Clicked())

    def draw_row(self, row: Choice, line: int, width: int, palette: Palette) -> list[Segment]:
        if line:
            return column([Segment(" " * self._lead_width + row.detail, palette.muted)], width)
        lead = column([Segment(row.lead, palette.primary + Style(bold=True))], self._lead_width)
        label = Segment(row.label, palette.faint if row.is_off else None)
        return column([*lead, label, Segment(f"  {row.remark}".rstrip(), palette.muted)], width)
