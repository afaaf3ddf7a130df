"""Which sessions an export covers, and how they are grouped."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..errors import NotFoundError
from ..library.library import Library
from ..model.session import Session
from ..search.query import Filter, Query
from ..search.service import SearchService
from ..system.paths import comparable
from ..text.cleaning import last_segment
from ..workspaces.snapshot import Workspace


class Selection(Struct, frozen=True):
    sessions: Sequence[Session]
    heading: str = "All Workspaces"
    workspace: Workspace | None = None
    """The one workspace that the selection was limited to, if any."""

    def groups(self) -> list[tuple[str, list[Session]]]:
        """The sessions by workspace and, for the rest, by project folder."""
        grouped: dict[tuple[bool, str], list[Session]] = {}
        spellings: dict[str, str] = {}
        for session in self.sessions:
            folder = session.folder and spellings.setdefault(
                comparable(session.folder), session.folder
            )
            keys = [(False, name) for name in session.workspaces] or [(True, folder or "")]
            for key in keys:
                grouped.setdefault(key, []).append(session)
        named = (
            (is_folder, (last_segment(name) or "No folder") if is_folder else name, sessions)
            for (is_folder, name), sessions in grouped.items()
        )
        return [group[1:] for group in sorted(named, key=lambda g: (g[0], g[1].casefold()))]


class ExportScope(Struct, frozen=True):
    """What the user asked to export. It holds workspaces by id, so it follows a renamed one."""

    query: Query
    """The user's query, without its `in:` filters."""
    workspace: Workspace | None
    inside: list[list[Workspace]]
    """For each `in:`, the workspaces that it named."""
    outside: list[Workspace]
    """The workspaces that a `-in:` named."""

    @classmethod
    def of(cls, library: Library, query: Query, workspace: str | None) -> ExportScope:
        inside, outside = [], []
        others: list[Filter] = []
        for each in query.filters:
            if each.name != "in":
                others.append(each)
                continue
            names = library.with_workspaces().workspace_names(each.value)
            named = [library.workspace(name) for name in names]
            if each.negated:
                outside += named
            else:
                inside.append(named)
        only = None if workspace is None else library.with_workspaces().workspace(workspace)
        return cls(replace(query, filters=tuple(others)), only, inside, outside)

    def select(self, library: Library, search: SearchService) -> Selection:
        if self.workspace or self.inside or self.outside:
            library.with_workspaces()
        only = self.workspace and _as_it_is_now(library, self.workspace)
        inside = [{_as_it_is_now(library, each).name for each in named} for named in self.inside]
        outside = {_as_it_is_now(library, each).name for each in self.outside}
        sessions = [
            session
            for session in search.select_in(
                library,
                self.query,
                only.name if only else None,
                with_missing=False,
                with_archived=True,
            )
            if outside.isdisjoint(session.workspaces)
            and all(names.intersection(session.workspaces) for names in inside)
        ]
        if not (only or inside):
            return Selection(sessions)
        # One customer's export must not even name another's workspace.
        shown = {only.name} if only else set().union(*inside)
        sessions = [
            replace(each, workspaces=tuple(name for name in each.workspaces if name in shown))
            for each in sessions
        ]
        single = library.workspace(min(shown)) if len(shown) == 1 else None
        return Selection(sessions, ", ".join(sorted(shown)), single)


def _as_it_is_now(library: Library, workspace: Workspace) -> Workspace:
    for each in library.workspaces:
        if (each.id, each.created_at) == (workspace.id, workspace.created_at):
            return each
    raise NotFoundError(f'The workspace "{workspace.name}" was deleted, so nothing is exported.')
