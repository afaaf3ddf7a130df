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
from ...core.search.matches import MatchCounts
from ...core.text.cleaning import counted, joined_lines
from ...core.text.times import age
from ...core.views.activity import ACTIVITY_MARKS
from ...core.views.wording import source_number, source_tag
from ..keymap import Keymap
from ..state import AppState, Listing
from ..themes import Palette
from ..widgets.cells import clip_start, column, highlighted
from ..widgets.row_list import RowList
from .activity import activity_style
from .session_columns import AGE_WIDTH, GAP, column_widths, folder_name, workspace_names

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
        self._drawn: tuple[object, ...] = ()

    def show_state(self) -> None:
        state = self._state
        if state.listing is not self.listing:
            self._show_listing(state.listing)
        drawn = (state.marked, state.shows_first_prompts, state.has_refreshed, len(self._snippets))
        if drawn != self._drawn:
            self._drawn = drawn
            self.refresh()
        if (remarks := self._remarks()) != (self.border_subtitle or ""):
            self.border_subtitle = remarks

    def rows_without_snippets(self) -> list[Session]:
        return [session for session in self.rows_in_view() if session.id not in self._snippets]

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
        self.set_rows(sessions, cursor, state.cursor_keeps_session, listing.dividers)
        state.session = self.current
        if listing.is_final and state.has_refreshed:
            state.cursor_keeps_session = True
        title = "Sessions" if state.view is BuiltinView.ALL else view_name(state.view)
        is_sorted = not listing.is_ranked and state.view is not BuiltinView.ACTIVE
        if is_sorted and listing.request.order in _ORDER_NAMES:
            title += f" · {_ORDER_NAMES[listing.request.order]}"
        if listing.understood_as:
            title += f": {listing.understood_as}"
        self.border_title = Content(title)
        self._ask_for_snippets()

    def _remarks(self) -> str:
        counts = self._state.match_counts or MatchCounts({}, 0, 0)
        figures = {
            "more in All": counts.elsewhere,
            "more archived": counts.archived,
            "marked": len(self._state.marked),
        }
        return " · ".join(f"{count:,} {label}" for label, count in figures.items() if count)

    def _why_empty(self) -> list[str]:
        state, key = self._state, self._keymap.label
        if self.listing.error:
            return [self.listing.error]
        if not state.has_refreshed:
            return ["Reading your history…"]
        if self.listing.request.text.strip():
            return ["Nothing here matches.", f"Press {key('back')} to clear the filter."]
        if state.saved_view:
            return [
                f"Nothing matches {state.saved_view.query}",
                f"Press {key('rules')} to edit it.",
            ]
        if archived := len(state.library.archived_from(state.view)):
            return [f"Everything here is archived: {counted(archived, 'session')}."]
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
            snippet = Segment(f"    {self._snippets.get(row.id, '')}", palette.muted)
            return self._column([snippet], width, palette)
        state = self._state
        widths = column_widths(state.library, width, state.workspace, state.shows_first_prompts)
        folder = clip_start(folder_name(row), widths.folder - GAP)
        source_styles = (palette.primary, palette.secondary, palette.accent, palette.good)
        others = (
            (workspace_names(row, state.workspace), palette.secondary, widths.workspace),
            (folder, palette.muted, widths.folder),
            (row.branch or "", palette.faint, widths.branch),
            (source_tag(row), source_styles[source_number(row) % 4], widths.source),
        )
        segments = [self._sign(row, palette)]
        title = [self._title(row, palette)]
        if row.asks:
            title.append(Segment(f"  {joined_lines(row.asks)}", palette.accent))
        segments += self._column(title, widths.title, palette)
        for text, style, cells in others:
            if cells:
                segments += self._column([Segment(" " * GAP + text, style)], cells, palette)
        return [*segments, Segment(f"{age(row.updated_at):>{AGE_WIDTH}}", palette.faint)]

    def _ask_for_snippets(self) -> None:
        if self.listing.matches.clause and self.rows_without_snippets():
            self.post_message(self.SnippetsNeeded())

    def _column(self, segments: list[Segment], width: int, palette: Palette) -> list[Segment]:
        return highlighted(column(segments, width), self.listing.matches.highlighter, palette.match)

    def _sign(self, session: Session, palette: Palette) -> Segment:
        if session.id in self._state.marked:
            return Segment("✓ ", palette.accent + Style(bold=True))
        if activity := session.activity:
            return Segment(f"{ACTIVITY_MARKS[activity]} ", activity_style(activity, palette))
        if session.lost:
            return Segment("! ", palette.bad)
        if session.pinned and session.state == "ok":
            return Segment("★ ", palette.accent)
        signs = {"kept": ("◆ ", palette.secondary), "unreachable": ("? ", palette.accent)}
        return Segment(*signs.get(session.state, ("  ", palette.faint)))

    def _title(self, session: Session, palette: Palette) -> Segment:
        text, style = session.display_title, Style(bold=session is self.current)
        if not session.name:  # What stands in for a title must not pass for one.
            style += Style(italic=True)
            if self._state.shows_first_prompts and session.first_prompt:
                text = f"› {session.first_prompt}"
            elif not session.topic:
                style += palette.muted
        if session.state in ("missing", "unreachable"):
            style += palette.muted + Style(strike=session.state == "missing")
        return Segment(text, style)
