"""The sessions and the user's filing of them, joined: an unchanging picture to show and query."""

from __future__ import annotations

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum
from functools import cached_property
from operator import attrgetter

from msgspec.structs import replace

from .catalog.survey import RootStatus
from .errors import AmbiguousIdError, NotFoundError
from .model import Session, State
from .search.highlight import Highlighter
from .search.words import words
from .sources.base import Root
from .sources.registry import short_id
from .text import one_line, sanitise
from .times import DAY
from .workspaces.filing import Assignment, Filing, Workspace, name_key, no_such_workspace

MIN_ID_LENGTH = 4
_CANDIDATES_SHOWN = 10


class Shelf(Enum):
    """The views that are not workspaces."""

    ALL = "All"
    UNASSIGNED = "Unassigned"
    MISSING = "Missing"


View = Shelf | Workspace


class Library:
    def __init__(
        self,
        catalogued: Iterable[Session] = (),
        filing: Filing | None = None,
        roots: Mapping[Root, RootStatus] | None = None,
        current_roots: Collection[str] = (),
        live: Collection[str] = (),
    ) -> None:
        self._filing = filing = filing or Filing()
        self._roots = roots or {}
        self._live = live
        self.workspaces = filing.workspaces
        self.by_id = {session.id: session for session in catalogued}
        for session in list(self.by_id.values()):
            if session.state == "kept" and session.id not in filing.kept:
                self.by_id[session.id] = replace(session, state="unreachable")
            elif session.root not in current_roots:
                self.by_id[session.id] = session.out_of_reach()
            elif session.live != (session.id in live):
                self.by_id[session.id] = replace(session, live=not session.live)
        self._file_sessions()
        for session in list(self.by_id.values()):
            if self._is_hidden(session, current_roots):
                del self.by_id[session.id]
        self.sessions = sorted(self.by_id.values(), key=attrgetter("updated_at"), reverse=True)
        """Newest first, with those that no view lists."""

    def listed(self, view: View) -> list[Session]:
        return self._views.get(view if isinstance(view, Shelf) else view.name, [])

    def live(self) -> list[Session]:
        return [self.by_id[each] for each in self._live if each in self.by_id]

    def to_keep(self) -> list[Session]:
        """The sessions of the workspaces that keep copies."""
        keeping = (workspace for workspace in self.workspaces if workspace.keep)
        return list({each.id: each for kept in keeping for each in self.listed(kept)}.values())

    def missing(self, workspace: Workspace | None = None) -> list[Session]:
        """What a prune would remove."""
        return [each for each in self.listed(workspace or Shelf.MISSING) if each.state == "missing"]

    def workspace(self, name: str) -> Workspace:
        key = name_key(name)
        for workspace in self.workspaces:
            if name_key(workspace.name) == key:
                return workspace
        raise no_such_workspace(name, [workspace.name for workspace in self.workspaces])

    def workspace_names(self, typed: str) -> set[str]:
        """The one with this name, or else those whose names begin so."""
        key, names = name_key(typed), [workspace.name for workspace in self.workspaces]
        exact = {name for name in names if name_key(name) == key}
        if found := exact or {name for name in names if name_key(name).startswith(key)}:
            return found
        raise no_such_workspace(typed, names)

    def last_activity(self, workspace: Workspace) -> float:
        sessions = self.listed(workspace)
        return sessions[0].updated_at if sessions else workspace.created_at

    def find(self, id_or_prefix: str) -> Session:
        return self.by_id.get(id_or_prefix) or find_session(self.sessions, id_or_prefix)

    def labelled(self, text: str) -> set[int]:
        """The keys of sessions that have this in what the user called them."""
        marks = Highlighter(frozenset(filter(None, [" ".join(words(text))])))
        found = (sessions for label, sessions in self._labels() if marks and marks.is_in(label))
        return {session.key for sessions in found for session in sessions}

    def _labels(self) -> Iterable[tuple[str, list[Session]]]:
        return ((workspace.name, self.listed(workspace)) for workspace in self.workspaces)

    @cached_property
    def _views(self) -> dict[Shelf | str, list[Session]]:
        present = [each for each in self.sessions if each.turns and each.state != "missing"]
        views: dict[Shelf | str, list[Session]] = {
            Shelf.ALL: present,
            Shelf.UNASSIGNED: [each for each in present if not each.workspaces],
            Shelf.MISSING: [
                each
                for each in self.sessions
                if each.state == "missing"
                and (each.workspaces or (each.turns and each.id not in self._filing.dismissed))
            ],
        }
        for session in self.sessions:
            for name in session.workspaces:
                views.setdefault(name, []).append(session)
        return views

    def _file_sessions(self) -> None:
        order = {workspace.id: position for position, workspace in enumerate(self.workspaces)}
        known = (each for each in self._filing.assignments if each.workspace_id in order)
        for assignment in sorted(known, key=lambda each: order[each.workspace_id]):
            session = self.by_id.get(assignment.session_id) or self._remembered(assignment)
            if assignment.seen and session.state == "ok" and not (session.has_log or session.turns):
                # Only its empty folder is left, which alone would pass for an unused session.
                session = replace(session, state="missing", name=assignment.title)
            name = self.workspaces[order[assignment.workspace_id]].name
            self.by_id[session.id] = replace(session, workspaces=(*session.workspaces, name))

    def _remembered(self, assignment: Assignment) -> Session:
        """A session of which nothing is known but what its workspace noted."""
        return Session(
            id=assignment.session_id,
            short_id=short_id(assignment.source, assignment.session_id),
            source=assignment.source,
            root=assignment.root,
            created_at=assignment.assigned_at,
            updated_at=assignment.assigned_at,
            name=assignment.title,
            state=self._state_of_absent(assignment),
        )

    def _state_of_absent(self, assignment: Assignment) -> State:
        if not assignment.seen and time.time() - assignment.assigned_at < DAY:
            return "ok"
        was_read = was_read_in_full(self._roots, assignment.source, assignment.root)
        return "missing" if was_read else "unreachable"

    def _is_hidden(self, session: Session, current_roots: Collection[str]) -> bool:
        if session.state == "excluded" or session.workspaces:
            return session.state == "excluded"
        if session.root not in current_roots:
            return True
        is_gone = session.state == "missing" and not session.has_text
        return is_gone and (not session.turns or session.id in self._filing.dismissed)


def find_session(sessions: Sequence[Session], id_or_prefix: str) -> Session:
    shown = one_line(sanitise(id_or_prefix))
    spellings = (shown, shown.lower())
    found = [s for s in sessions if s.id.startswith(spellings) or s.short_id.startswith(spellings)]
    found = [session for session in found if session.id == id_or_prefix] or found
    if len(shown) < MIN_ID_LENGTH:
        raise NotFoundError(f'"{shown}" is too short: give at least four characters of an id.')
    if not found:
        raise NotFoundError(f'No session has an id that starts with "{shown}".')
    if len(found) > 1:
        lines = [f"  {each.id}  {each.title}" for each in found[:_CANDIDATES_SHOWN]]
        lines += ["  …"] * (len(found) > _CANDIDATES_SHOWN)
        heading = f'"{shown}" fits {len(found)} sessions; give more of the id:'
        raise AmbiguousIdError("\n".join([heading, *lines]))
    return found[0]


def was_read_in_full(roots: Mapping[Root, RootStatus], source: str, root: str) -> bool:
    """Whether a session's absence is certain. An empty root stands for all of its source's."""
    statuses = {
        status
        for each, status in roots.items()
        if each.source == source and root in ("", each.path)
    }
    return "complete" in statuses and "troubled" not in statuses
