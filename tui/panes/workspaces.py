"""The left pane: All, Unassigned, Missing and the user's workspaces, with their counts."""

from __future__ import annotations

import textwrap

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from ...core.library.library import Library, View, view_name
from ...core.model.builtin_views import BuiltinView
from ...core.search.matches import MatchCounts
from ...core.views.activity import ACTIVITY_MARKS
from ...core.workspaces.snapshot import SavedView, Workspace
from ..keymap import Keymap
from ..state import AppState
from ..themes import Palette, palette_of
from ..widgets.cells import column
from ..widgets.row_list import RowList
from .activity import activity_style

_MARGINS = 5

_TROUBLE = (BuiltinView.MISSING, BuiltinView.LOST)


class WorkspacePane(RowList[View]):
    def __init__(self, state: AppState, keymap: Keymap) -> None:
        super().__init__(id="workspaces")
        self.border_title = "Workspaces"
        self._state, self._keymap = state, keymap
        self._shown: tuple[Library, View] | None = None
        self._counts: MatchCounts | None = None
        self._may_offer = False

    def show_state(self) -> None:
        library, view = self._state.library, self._state.view
        if (self._state.match_counts, self._state.has_refreshed) != (self._counts, self._may_offer):
            self._counts, self._may_offer = self._state.match_counts, self._state.has_refreshed
            self.refresh()
        if (library, view) != self._shown:
            self._shown = (library, view)
            # An archived workspace is listed only while it is open.
            workspaces = [each for each in library.workspaces if not each.archived or each == view]
            rows: list[View] = [*library.builtin_views, *library.snapshot.saved_views, *workspaces]
            gap = {len(rows) - len(workspaces): ""} if workspaces else {}
            self.set_rows(rows, rows.index(view), dividers=gap)
            # As narrow as its names allow, which leaves the room to the sessions' titles.
            longest = max(self._width_of(row) for row in rows)
            self.styles.width = longest + _MARGINS

    def cursor_moved(self) -> None:
        self._state.open_view(self.current or BuiltinView.ALL)

    def render_line(self, y: int) -> Strip:
        lines = []
        if self._state.has_refreshed and not self._state.library.workspaces:
            offer = f"Press {self._keymap.label('suggest')} for suggested workspaces."
            lines = textwrap.wrap(offer, max(10, self.size.width - 2))
        return self.aside(lines, y - len(self.rows) - 1, indent=1) or super().render_line(y)

    def draw_row(self, row: View, line: int, width: int, palette: Palette) -> list[Segment]:
        name, figure = view_name(row), self._figure(row, self._counts)
        needs_attention = row in _TROUBLE and bool(self._state.library.listed(row))
        style = (
            palette.secondary
            if isinstance(row, Workspace)
            else Style(italic=isinstance(row, SavedView))
        )
        if self._counts:
            needs_attention = bool(self._counts.by_view.get(row))
            style = style if needs_attention else palette.faint
        marks = self._activity_marks(row, palette)
        room = width - len(figure)
        # Where space is short, the name gives way only to the most urgent of them.
        while len(marks) > 1 and Segment.get_line_length(marks) + cell_len(name) > room:
            marks.pop()
        room -= Segment.get_line_length(marks)
        return [
            *column([Segment(name, style + Style(bold=row == self.current))], room),
            *marks,
            Segment(figure, palette.accent if needs_attention else palette.faint),
        ]

    def _width_of(self, view: View) -> int:
        marks = Segment.get_line_length(self._activity_marks(view, palette_of(self.app)))
        return cell_len(view_name(view) + self._figure(view, None)) + marks

    def _activity_marks(self, view: View, palette: Palette) -> list[Segment]:
        counts = self._state.library.activity_counts(view)
        return [
            Segment(f" {ACTIVITY_MARKS[activity]}{count}", activity_style(activity, palette))
            for activity, count in counts.items()
            if isinstance(view, Workspace) or activity == "waiting"
        ]

    def _figure(self, view: View, matches: MatchCounts | None) -> str:
        """What follows a view's name: its signs, and its count of sessions or of matches."""
        library = self._state.library
        number = matches.by_view.get(view, 0) if matches else len(library.listed(view))
        count = "" if self._state.is_library_partial else f" {number:,}"
        if isinstance(view, Workspace) and view.options:
            return f" {_signs(view)}{count}"
        return count


def _signs(workspace: Workspace) -> str:
    signs = ""
    if workspace.keep:
        signs += "◆"
    if workspace.private:
        signs += "⊘"
    if workspace.archived:
        signs += "▤"
    return signs
