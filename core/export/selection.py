"""Which sessions an export covers, and how they are grouped."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..hangar import Hangar
from ..model.session import Session
from ..search.query import parse_query
from ..text.cleaning import last_segment
from ..workspaces.snapshot import Workspace


class Selection(Struct, frozen=True):
    sessions: Sequence[Session]
    heading: str = "All Workspaces"
    workspace: Workspace | None = None
    """The one that it was limited to, if any."""

    def groups(self) -> list[tuple[str, list[Session]]]:
        """By workspace and, for the rest, by project folder."""
        grouped: dict[tuple[bool, str], list[Session]] = {}
        for session in self.sessions:
            keys = [(False, name) for name in session.workspaces] or [(True, session.folder or "")]
            for key in keys:
                grouped.setdefault(key, []).append(session)
        named = (
            (is_folder, (last_segment(name) or "No folder") if is_folder else name, sessions)
            for (is_folder, name), sessions in grouped.items()
        )
        return [group[1:] for group in sorted(named, key=lambda g: (g[0], g[1].casefold()))]


def select(hangar: Hangar, query: str = "", workspace: str | None = None) -> Selection:
    sessions = hangar.queries.select(query, workspace, with_missing=False)
    inside = [
        each.value for each in parse_query(query).filters if each.name == "in" and not each.negated
    ]
    if workspace is None and not inside:
        return Selection(sessions)
    # One customer's export must not even name another's workspace.
    library = hangar.library()
    if workspace is None:
        shown = {name for value in inside for name in library.workspace_names(value)}
    else:
        shown = {library.workspace(workspace).name}
    sessions = [
        replace(s, workspaces=tuple(filter(shown.__contains__, s.workspaces))) for s in sessions
    ]
    only = library.workspace(min(shown)) if len(shown) == 1 else None
    return Selection(sessions, ", ".join(sorted(shown)), only)
