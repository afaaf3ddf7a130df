"""Turns what the app shows into a query that can be saved as a view."""

from __future__ import annotations

from ..library.library import Library, View
from ..model.builtin_views import BuiltinView
from ..system.globs import literal_glob
from ..workspaces.saved_views import workspace_filter
from ..workspaces.snapshot import SavedView, Workspace

_FILTERS = {
    BuiltinView.ACTIVE: "is:live",
    BuiltinView.UNASSIGNED: "is:unassigned",
    BuiltinView.MISSING: "is:missing",
    BuiltinView.LOST: "is:lost",
    BuiltinView.ARCHIVED: "is:archived",
}


def query_for(library: Library, view: View, text: str) -> str:
    """The query that finds in All what this text finds in this view."""
    if isinstance(view, SavedView):
        scope = view.query
    elif isinstance(view, Workspace):
        scope = workspace_filter(view.name)
    elif view is BuiltinView.HERE and library.here:
        scope = f'dir:"{literal_glob(library.here)}"'
    else:
        scope = _FILTERS.get(view, "")
    return f"{scope} {text}".strip()
