"""The left pane: All, Unassigned, Missing and the user's workspaces, with their counts."""

from __future__ import annotations

import textwrap

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from ...core.library.library import Library, View, view_name
from ...core.model.builtin_views import BuiltinView
from ...core.workspaces.snapshot import Workspace
from ..keymap import Keymap
from ..state import AppState
from ..themes import Palette
from ..widgets.cells import column
from ..widgets.row_list import RowList


class WorkspacePane(RowList[View | None]):
    """A row of None is the gap above the workspaces."""

    def __init__(self, state: AppState, keymap: Keymap) -> None:
        super().__init__(id="workspaces")
        self.border_title = "Workspaces"
        self._state, self._keymap = state, keymap
        self._shown: tuple[Library, View] | None = None

    def show_state(self) -> None:
        library, view = self._state.library, self._state.view
        if (library, view) != self._shown:
            self._shown = (library, view)
            rows: list[View | None] = [*library.builtin_views]
            if library.workspaces:
                rows += [None, *library.workspaces]
            self.set_rows(rows, rows.index(view))

    def can_rest_on(self, row: View | None) -> bool:
        return row is not None

    def cursor_moved(self) -> None:
        self._state.open_view(self.current or BuiltinView.ALL)

    def render_line(self, y: int) -> Strip:
        lines = []
        if self._state.has_refreshed and not self._state.library.workspaces:
            offer = f"Press {self._keymap.label('suggest')} for suggested workspaces."
            lines = textwrap.wrap(offer, max(10, self.size.width - 2))
        return self.aside(lines, y - len(self.rows) - 1, indent=1) or super().render_line(y)

    def draw_row(self, row: View | None, line: int, width: int, palette: Palette) -> list[Segment]:
        if row is None:
            return []
        count = len(self._state.library.listed(row))
        figure = "" if self._state.is_library_partial else f" {count:,}"
        name = view_name(row)
        if isinstance(row, Workspace) and row.options:
            figure = f" {_signs(row)}{figure}"
        style = palette.secondary if isinstance(row, Workspace) else Style()
        return [
            *column([Segment(name, style + Style(bold=row == self.current))], width - len(figure)),
            Segment(
                figure, palette.accent if count and row is BuiltinView.MISSING else palette.faint
            ),
        ]


def _signs(workspace: Workspace) -> str:
    signs = ""
    if workspace.keep:
        signs += "◆"
    if workspace.private:
        signs += "⊘"
    return signs
