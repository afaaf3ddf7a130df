"""The middle pane: one row per session."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.message import Message
from textual.strip import Strip

from ...core.model.session import Session
from ...core.search.finder import Matches
from ...core.text.cleaning import last_segment
from ...core.text.times import age
from ...core.views.wording import source_number, source_tag
from ..themes import Palette
from ..widgets.cells import clip_start, column, highlighted
from ..widgets.row_list import RowList

_AGE_WIDTH = 5
_ROWS_MEASURED = 500
_NOTICE_LINE = 1


class SessionPane(RowList[Session]):
    class Moved(Message):
        """The user moved the cursor."""

    class MarksChanged(Message):
        """Sessions were marked or unmarked."""

    class SnippetsNeeded(Message):
        """Rows came into view that have none yet."""

    def __init__(self) -> None:
        super().__init__(id="sessions")
        self.border_title = "Sessions"
        self.marked: set[str] = set()
        self.shows_first_prompts = False
        self.matches = Matches()
        self._snippets: dict[str, str] = {}
        self._tag_width = 4
        self._when_empty: Sequence[str] = ()

    def show(
        self,
        matches: Matches,
        keep_place: bool,
        when_empty: Sequence[str],
        with_snippets: bool,
        snippets: dict[str, str] | None,
    ) -> None:
        """With `keep_place`, the cursor stays on its session, or where that session was."""
        cursor = 0
        if keep_place and self.current:
            current_id = self.current.id
            places = (at for at, each in enumerate(matches.sessions) if each.id == current_id)
            cursor = next(places, self.cursor)
        self.matches, self._when_empty = matches, when_empty
        self.row_height = 2 if with_snippets else 1
        if snippets is not None or not with_snippets:  # Until new ones come, the old are closest.
            self._snippets = snippets or {}
        tags = map(source_tag, matches.sessions[:_ROWS_MEASURED])
        self._tag_width = max(self._tag_width, *map(len, tags), 0)
        self.set_rows(matches.sessions, cursor, follow=keep_place)
        self._ask_for_snippets()

    def rows_without_snippets(self) -> list[Session]:
        top = round(self.scroll_y) // self.row_height
        nearby = self.rows[top : top + self.size.height // self.row_height + 1]
        return [session for session in nearby if session.id not in self._snippets]

    def add_snippets(self, snippets: dict[str, str]) -> None:
        self._snippets |= snippets
        self.refresh()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._ask_for_snippets()

    def toggle_mark(self) -> None:
        if self.current:
            self.set_marks(self.marked ^ {self.current.id})
            self.action_down()

    def set_marks(self, marked: set[str]) -> None:
        self.marked = marked
        self.border_subtitle = Content(f"{len(marked):,} marked") if marked else ""
        self.refresh()
        self.post_message(self.MarksChanged())

    def cursor_moved(self) -> None:
        self.post_message(self.Moved())

    def render_line(self, y: int) -> Strip:
        if self.rows:
            return super().render_line(y)
        width = max(10, self.size.width - 6)
        lines = [line for each in self._when_empty for line in textwrap.wrap(each, width)]
        return self.aside(lines, y - _NOTICE_LINE, indent=3) or super().render_line(y)

    def draw_row(self, row: Session, line: int, width: int, palette: Palette) -> list[Segment]:
        if line:
            return self._column(
                [Segment(f"  {self._snippets.get(row.id, '')}", palette.muted)], width, palette
            )
        folder_width = 0 if width < 44 else min(24, width * 3 // 10)
        branch_width = 0 if width < 84 else min(24, width // 6)
        tag_width = 0 if width < 54 else self._tag_width + 1
        title_width = width - 2 - folder_width - branch_width - tag_width - _AGE_WIDTH
        folder = clip_start(last_segment(row.folder or row.repository or ""), folder_width - 2)
        tag_style = (palette.primary, palette.secondary, palette.accent, palette.good)[
            source_number(row) % 4
        ]
        return [
            self._sign(row, palette),
            *self._column(self._title(row, palette), title_width, palette),
            *self._column([Segment(f"  {folder}", palette.muted)], folder_width, palette),
            *self._column([Segment(f"  {row.branch or ''}", palette.faint)], branch_width, palette),
            *column([Segment(f" {source_tag(row):>{self._tag_width}}", tag_style)], tag_width),
            Segment(f"{age(row.updated_at):>{_AGE_WIDTH}}", palette.faint),
        ]

    def _ask_for_snippets(self) -> None:
        if self.matches.weights and self.rows_without_snippets():
            self.post_message(self.SnippetsNeeded())

    def _column(self, segments: list[Segment], width: int, palette: Palette) -> list[Segment]:
        return highlighted(column(segments, width), self.matches.highlighter, palette.match)

    def _sign(self, session: Session, palette: Palette) -> Segment:
        if session.id in self.marked:
            return Segment("✓ ", palette.accent + Style(bold=True))
        if session.live:
            return Segment("● ", palette.good)
        signs = {"kept": ("◆ ", palette.secondary), "unreachable": ("? ", palette.accent)}
        return Segment(*signs.get(session.state, ("  ", palette.faint)))

    def _title(self, session: Session, palette: Palette) -> list[Segment]:
        if session.state == "missing":
            style = palette.muted + Style(strike=True)
        else:
            style = Style() if session.name and session.state != "unreachable" else palette.muted
        segments = [Segment(session.title, style + Style(bold=session is self.current))]
        if self.shows_first_prompts and not session.name:
            segments.append(Segment(f" {session.first_prompt}", palette.faint + Style(italic=True)))
        return segments
