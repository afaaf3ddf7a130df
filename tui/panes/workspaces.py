"""The left pane: All, Unassigned, Missing and the user's workspaces, with their counts."""

from __future__ import annotations

import textwrap

from rich.segment import Segment
from rich.style import Style
from textual.message import Message
from textual.strip import Strip

from ...core.library.library import Library, View, view_name
from ...core.model.builtin_views import BuiltinView
from ...core.workspaces.snapshot import Workspace
from ..themes import Palette
from ..widgets.cells import column
from ..widgets.row_list import RowList


class WorkspacePane(RowList[View | None]):
    """A row of None is the gap above the workspaces."""

    class Moved(Message):
        """The user chose another view."""

    def __init__(self) -> None:
        super().__init__(id="workspaces")
        self.border_title = "Workspaces"
        self.offer = ""
        """Shown in place of workspaces while there are none."""
        self._counted: Library | None = None

    @property
    def view(self) -> View:
        return self.current or BuiltinView.ALL

    def show(self, library: Library, with_counts: bool = True, select: View | None = None) -> None:
        rows: list[View | None] = [*library.builtin_views]
        if library.workspaces:
            rows += [None, *library.workspaces]
        identities = [_identity(row) for row in rows]
        wanted = _identity(select or self.view)
        self._counted = library if with_counts else None
        self.set_rows(rows, identities.index(wanted) if wanted in identities else 0)

    def can_rest_on(self, row: View | None) -> bool:
        return row is not None

    def cursor_moved(self) -> None:
        self.post_message(self.Moved())

    def render_line(self, y: int) -> Strip:
        is_offered = self._counted and not self._counted.workspaces
        lines = textwrap.wrap(self.offer, max(10, self.size.width - 2)) if is_offered else []
        return self.aside(lines, y - len(self.rows) - 1, indent=1) or super().render_line(y)

    def draw_row(self, row: View | None, line: int, width: int, palette: Palette) -> list[Segment]:
        if row is None:
            return []
        count = len(self._counted.listed(row)) if self._counted else None
        figure = "" if count is None else f" {count:,}"
        name = view_name(row)
        if isinstance(row, Workspace) and row.options:
            figure = f" {'◆' * row.keep}{'⊘' * row.private}{figure}"
        style = palette.secondary if isinstance(row, Workspace) else Style()
        return [
            *column([Segment(name, style + Style(bold=row == self.current))], width - len(figure)),
            Segment(
                figure, palette.accent if count and row is BuiltinView.MISSING else palette.faint
            ),
        ]


def _identity(row: View | None) -> object:
    """What stays the same when a workspace is renamed."""
    return row.id if isinstance(row, Workspace) else row
