"""The middle pane: one row per session."""

from __future__ import annotations

import textwrap

from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.message import Message
from textual.strip import Strip

from ...core.library.library import view_name
from ...core.model.builtin_views import BuiltinView
from ...core.model.session import Session
from ...core.text.cleaning import last_segment
from ...core.text.times import age
from ...core.views.wording import source_number, source_tag
from ..keymap import Keymap
from ..state import AppState, Listing
from ..themes import Palette
from ..widgets.cells import clip_start, column, highlighted
from ..widgets.row_list import RowList

_AGE_WIDTH = 5
_ROWS_MEASURED = 500
_NOTICE_LINE = 1
_ORDER_NAMES = {"created": "newest started", "title": "by title", "length": "longest"}


class SessionPane(RowList[Session]):
    class SnippetsNeeded(Message):
        """Rows came into view that have no snippet yet."""

    def __init__(self, state: AppState, keymap: Keymap) -> None:
        super().__init__(id="sessions")
        self._state, self._keymap = state, keymap
        self.listing = Listing()
        """The listing on screen."""
        self._snippets: dict[str, str] = {}
        self._tag_width = 4
        self._drawn: tuple[object, ...] = ()

    def show_state(self) -> None:
        state = self._state
        if state.listing is not self.listing:
            self._show_listing(state.listing)
        drawn = (state.marked, state.shows_first_prompts, state.has_refreshed, len(self._snippets))
        if drawn != self._drawn:
            self._drawn = drawn
            self.border_subtitle = f"{len(state.marked):,} marked" if state.marked else ""
            self.refresh()

    def rows_without_snippets(self) -> list[Session]:
        top = round(self.scroll_y) // self.row_height
        nearby = self.rows[top : top + self.size.height // self.row_height + 1]
        return [session for session in nearby if session.id not in self._snippets]

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._ask_for_snippets()

    def cursor_moved(self) -> None:
        self._state.session = self.current
        self._state.cursor_keeps_session = True

    def render_line(self, y: int) -> Strip:
        if self.rows:
            return super().render_line(y)
        width = max(10, self.size.width - 6)
        lines = [line for each in self._why_empty() for line in textwrap.wrap(each, width)]
        return self.aside(lines, y - _NOTICE_LINE, indent=3) or super().render_line(y)

    def _show_listing(self, listing: Listing) -> None:
        state, sessions = self._state, listing.matches.sessions
        cursor = 0
        if state.cursor_keeps_session and self.current:
            current_id = self.current.id
            places = (at for at, each in enumerate(sessions) if each.id == current_id)
            cursor = next(places, self.cursor)
        self.listing = listing
        self.row_height = 2 if listing.is_ranked else 1
        if listing.is_final:  # Until new snippets come, the old ones are the closest.
            self._snippets = listing.snippets
        tags = map(source_tag, sessions[:_ROWS_MEASURED])
        self._tag_width = max(self._tag_width, *map(len, tags), 0)
        self.set_rows(sessions, cursor, follow=state.cursor_keeps_session)
        state.session = self.current
        if listing.is_final and state.has_refreshed:
            state.cursor_keeps_session = True
        title = "Sessions" if state.view is BuiltinView.ALL else view_name(state.view)
        if not listing.is_ranked and listing.request.order in _ORDER_NAMES:
            title += f" · {_ORDER_NAMES[listing.request.order]}"
        self.border_title = Content(title)
        self._ask_for_snippets()

    def _why_empty(self) -> list[str]:
        state, key = self._state, self._keymap.label
        if self.listing.error:
            return [self.listing.error]
        if not state.has_refreshed:
            return ["Reading your history…"]
        if self.listing.request.text.strip():
            return ["Nothing here matches.", f"Press {key('back')} to clear the filter."]
        if state.workspace:
            return [
                "Nothing is filed here yet.",
                f"Press {key('rules')} to give it a rule, or {key('assign')} on a session in All.",
            ]
        if not state.library.was_scanned:
            return ["Your history could not be read.", "`hangar doctor` may say why."]
        return ["Nothing is missing." if state.view is BuiltinView.MISSING else "No sessions."]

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
        if self.listing.matches.clause and self.rows_without_snippets():
            self.post_message(self.SnippetsNeeded())

    def _column(self, segments: list[Segment], width: int, palette: Palette) -> list[Segment]:
        return highlighted(column(segments, width), self.listing.matches.highlighter, palette.match)

    def _sign(self, session: Session, palette: Palette) -> Segment:
        if session.id in self._state.marked:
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
        if self._state.shows_first_prompts and not session.name:
            segments.append(Segment(f" {session.first_prompt}", palette.faint + Style(italic=True)))
        return segments
