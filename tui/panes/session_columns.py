"""How the session list shares out its width: the titles come first, and the rest where it fits."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len

from ...core.library.library import Library
from ...core.model.builtin_views import BuiltinView
from ...core.model.session import Session
from ...core.text.cleaning import last_segment
from ...core.views.wording import source_tag
from ...core.workspaces.snapshot import Workspace

GAP = 2
AGE_WIDTH = 5
_SIGN_WIDTH = 2
_ROWS_MEASURED = 100
_SOURCES_MEASURED = 1000
_TITLE_ROOM = 48
"""Titles that need more than this give up the rest to other columns."""
_TITLE_ROOM_BEFORE_BRANCH = 72
_PROMPT_ROOM = 90
_NARROWEST_COLUMN = 10
_WIDEST_COLUMN = 22


class ColumnWidths(NamedTuple):
    """Each includes the gap before it. A column of width 0 is left out."""

    title: int
    workspace: int
    folder: int
    branch: int
    source: int


def folder_name(session: Session) -> str:
    return last_segment(session.folder or session.repository or "")


def workspace_names(session: Session, in_view: Workspace | None) -> str:
    """The session's workspaces, but for the one that the whole list is of."""
    return ", ".join(name for name in session.workspaces if not in_view or name != in_view.name)


@lru_cache(maxsize=1)
def column_widths(
    library: Library, width: int, in_view: Workspace | None, shows_prompts: bool
) -> ColumnWidths:
    """Measured on the view's newest sessions, so that no column shifts while the user types."""
    listed = library.listed(in_view or BuiltinView.ALL) or library.sessions
    sample = listed[:_ROWS_MEASURED]
    title_wanted = _usual_width(each.display_title for each in sample)
    title_room = min(_TITLE_ROOM, title_wanted)
    if shows_prompts:
        title_room = _PROMPT_ROOM
    spare = width - _SIGN_WIDTH - AGE_WIDTH - title_room

    def take(wanted: int) -> int:
        nonlocal spare
        cells = min(min(wanted, _WIDEST_COLUMN) + GAP, spare)
        if not wanted or cells < min(wanted, _NARROWEST_COLUMN) + GAP:
            return 0
        spare -= cells
        return cells

    tags = {source_tag(each) for each in library.sessions[:_SOURCES_MEASURED]}
    folder = take(_usual_width(map(folder_name, sample)))
    source = take(max(map(len, tags)) if len(tags) > 1 else 0)
    workspace = take(_usual_width(workspace_names(each, in_view) for each in sample))
    more_title = max(0, min(_TITLE_ROOM_BEFORE_BRANCH, title_wanted) - title_room)
    title_room, spare = title_room + more_title, spare - more_title
    branch = take(_usual_width(each.branch or "" for each in sample))
    return ColumnWidths(title_room + spare, workspace, folder, branch, source)


def _usual_width(texts: Iterable[str]) -> int:
    """The width that nine in ten of the texts fit in, not counting empty ones."""
    widths = sorted(cell_len(text) for text in texts if text)
    return widths[len(widths) * 9 // 10] if widths else 0
