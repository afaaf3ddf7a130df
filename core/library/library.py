"""The sessions and the user's workspaces, joined: an unchanging picture to show and query."""

from __future__ import annotations

import copy
import time
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..catalog.scan import RootStatus
from ..errors import StorageError
from ..model.builtin_views import BuiltinView
from ..model.presence import ACTIVITIES, Activity, Presence
from ..model.session import Session
from ..sources.base import Root
from ..sources.registry import short_id
from ..system.paths import is_inside
from ..text.highlight import Highlighter
from ..text.times import DAY
from ..text.words import words
from ..workspaces.rules import Rule, rule_book
from ..workspaces.snapshot import (
    Assignment,
    SavedView,
    Workspace,
    WorkspaceSnapshot,
    name_key,
    no_such_workspace,
)
from .ids import find_session
from .ordering import by_urgency
from .restorations import may_be_lost, relate_twins
from .states import session_state

View = BuiltinView | Workspace | SavedView

_SHOWN_IF_FILLED = (BuiltinView.ACTIVE, BuiltinView.LOST, BuiltinView.ARCHIVED, BuiltinView.HERE)
_SECONDS_TO_START = 600


def view_name(view: View) -> str:
    return view.value if isinstance(view, BuiltinView) else view.name


class MachineState(Struct, frozen=True):
    """What is true of this machine and this process."""

    roots: Mapping[Root, RootStatus] = {}
    current_roots: Collection[str] = ()
    presences: Mapping[str, Presence] = {}
    """By id, the sessions that are open or were interrupted."""
    turned_off: Collection[str] = ()
    """The names of the sources that the config turns off."""
    home: Path = Path()
    here: str | None = None
    """The current folder, if it could be a project's."""


class Library:
    def __init__(
        self,
        catalogued: Iterable[Session] = (),
        snapshot: WorkspaceSnapshot | None = None,
        machine: MachineState | None = None,
    ) -> None:
        self.snapshot = snapshot = snapshot or WorkspaceSnapshot()
        self._machine = machine = machine or MachineState()
        self._rule_book = rule_book(snapshot.rules, machine.home, snapshot.former_homes)
        self.workspaces = snapshot.workspaces
        self._in_saved_views: Mapping[SavedView, list[Session]] = {}
        self._names = {workspace.id: workspace.name for workspace in self.workspaces}
        self._places = {workspace.id: place for place, workspace in enumerate(self.workspaces)}
        self._assigned: dict[str, list[Assignment]] = {}
        for assignment in snapshot.assignments:
            self._assigned.setdefault(assignment.session_id, []).append(assignment)
        known = {session.id: session for session in catalogued}
        for session_id in self._assigned.keys() - known.keys():
            known[session_id] = self._remembered(self._assigned[session_id][0])
        self.excluded = {s.id: s.first_turn_hash for s in known.values() if s.trace == "excluded"}
        """The first-turn hash of each session that the config leaves out, by id."""
        self.by_id = self._join_all(known.values())
        for label in snapshot.labels:
            if session := self.by_id.get(label.session_id):
                named = {"name": label.title or session.name, "is_retitled": bool(label.title)}
                self.by_id[session.id] = replace(session, note=label.note, **named)
        self._apply_pins_and_archive()
        relate_twins(self.by_id, snapshot.restorations)
        self.sessions = sorted(self.by_id.values(), key=attrgetter("updated_at"), reverse=True)
        """Every session, newest first, with those that no view lists."""

    @property
    def workspaces_error(self) -> str:
        """Why this library has no workspaces, if their database could not be read."""
        return self.snapshot.error

    def with_workspaces(self) -> Library:
        """This library, for work that would go wrong if the workspaces could not be read."""
        if self.workspaces_error:
            raise StorageError(self.workspaces_error)
        return self

    @property
    def was_scanned(self) -> bool:
        """Whether a refresh has ended since the cache was last started from nothing."""
        return bool(self._machine.roots)

    @property
    def builtin_views(self) -> list[BuiltinView]:
        return [view for view in BuiltinView if view not in _SHOWN_IF_FILLED or self.listed(view)]

    @property
    def active_workspaces(self) -> list[Workspace]:
        """The workspaces that are not archived."""
        return [workspace for workspace in self.workspaces if not workspace.archived]

    @property
    def views(self) -> list[View]:
        """Every view that can be opened."""
        return [*self.builtin_views, *self.snapshot.saved_views, *self.workspaces]

    @property
    def here(self) -> str | None:
        return self._machine.here

    def with_saved_views(self, found: Mapping[SavedView, list[Session]]) -> Library:
        """This library with the sessions of its saved views, which only a search can find."""
        filled = copy.copy(self)
        filled._in_saved_views = found
        return filled

    def members(self, view: View) -> list[Session]:
        """All of a view's sessions, newest first. Privacy and keeping go by these."""
        if isinstance(view, SavedView):
            return self._in_saved_views.get(view, [])
        if view is BuiltinView.ALL:  # Most commands need no other view.
            return self._present
        return self._views.get(_key_of(view), [])

    def listed(self, view: View) -> list[Session]:
        """The members that a view shows, which leaves out the archived ones."""
        if isinstance(view, SavedView) or not self._has_archive:
            return self.members(view)
        return self._listed_views.get(_key_of(view), [])

    def archived_from(self, view: View) -> list[Session]:
        """The members that a view leaves out."""
        members, listed = self.members(view), self.listed(view)
        shown = {session.id for session in listed} if len(listed) < len(members) else None
        return [] if shown is None else [each for each in members if each.id not in shown]

    def live(self) -> list[Session]:
        """The open sessions. Those that wait come first, the longest-waiting at the top."""
        return by_urgency(session for session in self._with_activity if session.live)

    def waiting(self) -> list[Session]:
        """The sessions that need the user, the longest-waiting first."""
        return by_urgency(each for each in self._with_activity if each.activity == "waiting")

    def interrupted(self) -> list[Session]:
        """The sessions that were busy when their agent was stopped, newest first."""
        return by_urgency(session for session in self._with_activity if not session.live)

    def activity_counts(self, view: View) -> dict[Activity, int]:
        """How many sessions of a workspace, or of Active, have each activity. None is zero."""
        if isinstance(view, Workspace):
            sessions = [each for each in self._with_activity if view.name in each.workspaces]
        else:
            sessions = self.live() if view is BuiltinView.ACTIVE else []
        counts = Counter(each.activity for each in sessions if each.live or not each.archived)
        return {activity: counts[activity] for activity in ACTIVITIES if counts[activity]}

    @cached_property
    def _with_activity(self) -> list[Session]:
        sessions = filter(None, map(self.by_id.get, self._machine.presences))
        return [session for session in sessions if session.activity]

    def to_keep(self) -> list[Session]:
        """The sessions of the workspaces that keep copies."""
        keeping = (workspace for workspace in self.workspaces if workspace.keep)
        return list({each.id: each for kept in keeping for each in self.members(kept)}.values())

    def missing(self, workspace: Workspace | None = None) -> list[Session]:
        """The sessions that a prune would remove."""
        return [
            each
            for each in self.members(workspace or BuiltinView.MISSING)
            if each.state == "missing"
        ]

    def rules(self, view: View) -> list[Rule]:
        workspace_id = view.id if isinstance(view, Workspace) else None
        return [rule for rule in self.snapshot.rules if rule.workspace_id == workspace_id]

    def reasons(self, session: Session) -> dict[str, str]:
        """Why the session is in each of its workspaces."""
        reasons = {each.workspace_id: f"rule: {each}" for each in self._rules_for(session)}
        reasons |= {each.workspace_id: "assigned" for each in self._assigned.get(session.id, ())}
        return {name: reasons[id_] for id_, name in self._names.items() if id_ in reasons}

    def workspace(self, name: str) -> Workspace:
        key = name_key(name)
        for workspace in self.workspaces:
            if name_key(workspace.name) == key:
                return workspace
        raise no_such_workspace(name, [workspace.name for workspace in self.workspaces])

    def workspace_names(self, typed: str) -> set[str]:
        """The name of the workspace that was typed, or else the names that begin so."""
        key, names = name_key(typed), [workspace.name for workspace in self.workspaces]
        exact = {name for name in names if name_key(name) == key}
        if found := exact or {name for name in names if name_key(name).startswith(key)}:
            return found
        raise no_such_workspace(typed, names)

    def last_activity(self, workspace: Workspace) -> float:
        sessions = self.members(workspace)
        return sessions[0].updated_at if sessions else workspace.created_at

    def find(self, id_or_prefix: str) -> Session:
        return self.by_id.get(id_or_prefix) or find_session(self.sessions, id_or_prefix)

    def labelled(self, text: str) -> set[int]:
        """The keys of sessions that have this in what the user called them."""
        marks = Highlighter(frozenset(filter(None, [" ".join(words(text))])))
        found = (sessions for label, sessions in self._labels() if marks and marks.is_in(label))
        return {session.key for sessions in found for session in sessions}

    def _labels(self) -> Iterable[tuple[str, list[Session]]]:
        for workspace in self.workspaces:
            yield workspace.name, self.members(workspace)
        for label in self.snapshot.labels:
            if label.session_id in self.by_id:
                yield f"{label.title}\n{label.note}", [self.by_id[label.session_id]]

    @cached_property
    def _present(self) -> list[Session]:
        return [each for each in self.sessions if each.turns and each.state != "missing"]

    @cached_property
    def _has_archive(self) -> bool:
        return bool(self.snapshot.archived) or any(each.archived for each in self.workspaces)

    @cached_property
    def _views(self) -> dict[BuiltinView | str, list[Session]]:
        present, here = self._present, self._machine.here
        folders = {each.folder for each in present} if here else set()
        nearby = {folder for folder in folders if here and folder and is_inside(folder, here)}
        views: dict[BuiltinView | str, list[Session]] = {
            BuiltinView.HERE: [each for each in present if each.folder in nearby] if nearby else [],
            BuiltinView.ALL: present,
            BuiltinView.ACTIVE: self.live(),
            BuiltinView.UNASSIGNED: [each for each in present if not each.workspaces],
            BuiltinView.LOST: [each for each in present if each.lost],
            BuiltinView.ARCHIVED: [each for each in present if each.archived],
            BuiltinView.MISSING: [
                each
                for each in self.sessions
                if each.state == "missing"
                and (each.workspaces or (each.turns and each.id not in self.snapshot.dismissed))
            ],
        }
        for session in self.sessions:
            for name in session.workspaces:
                views.setdefault(name, []).append(session)
        return views

    @cached_property
    def _listed_views(self) -> dict[BuiltinView | str, list[Session]]:
        closed = {workspace.name for workspace in self.workspaces if workspace.archived}
        views = {key: [s for s in found if not s.archived] for key, found in self._views.items()}
        for name in closed & views.keys():  # Whoever opens one wants to see what it holds.
            views[name] = [s for s in self._views[name] if s.id not in self.snapshot.archived]
        # Missing shows all that a prune would remove, and Active all that may need the user.
        whole = (BuiltinView.ACTIVE, BuiltinView.ARCHIVED, BuiltinView.MISSING)
        return views | {key: self._views[key] for key in whole}

    def _apply_pins_and_archive(self) -> None:
        by_id = self.by_id
        for session_id in self.snapshot.pinned & by_id.keys():
            by_id[session_id] = replace(by_id[session_id], pinned=True)
        for session_id in self.snapshot.archived & by_id.keys():
            by_id[session_id] = replace(by_id[session_id], archived=True)
        archived_at = {each.name: each.archived_at for each in self.workspaces if each.archived_at}
        if not archived_at:
            return
        for session in list(by_id.values()):
            # New work that a rule files in an archived workspace must not vanish as it begins.
            if session.workspaces and all(
                session.created_at <= archived_at.get(name, -1) for name in session.workspaces
            ):
                by_id[session.id] = replace(session, archived=True, is_archived_with_workspace=True)

    def _join_all(self, sessions: Iterable[Session]) -> dict[str, Session]:
        """Most sessions are simply there, and joining would change nothing about them."""
        machine, has_rules = self._machine, bool(self.snapshot.rules)
        special = self._assigned.keys() | machine.presences.keys()
        by_id = {}
        for session in sessions:
            is_plain = (
                session.trace == "original"
                and session.is_reachable
                and session.root in machine.current_roots
                and session.lost != "unlisted"  # That may only be because it is new.
                and not (has_rules or session.live or session.id in special)
            )
            if is_plain and session.source not in machine.turned_off:
                by_id[session.id] = session
            elif session.trace != "excluded" and not self._is_hidden(
                joined := self._joined(session)
            ):
                by_id[session.id] = joined
        return by_id

    def _joined(self, session: Session) -> Session:
        """The session with its state and its workspaces."""
        snapshot, assignments = self.snapshot, self._assigned.get(session.id, [])
        is_in_reach = not session.key or session.root in self._machine.current_roots
        has_lost_its_turns = bool(assignments and assignments[0].seen and not session.turns)
        state = session_state(
            session.trace,
            is_reachable=session.is_reachable and is_in_reach,
            has_log=session.has_log,
            has_kept_copy=session.id in snapshot.kept,
            was_pruned=session.id in snapshot.dismissed,
            has_lost_its_turns=has_lost_its_turns,
        )
        if state != session.state or session.live:
            session = replace(session, state=state, live=False)
        if (presence := self._machine.presences.get(session.id)) and state != "unreachable":
            session = _with_presence(session, presence)
        if session.lost and not may_be_lost(session):
            session = replace(session, lost=None)
        if has_lost_its_turns and not session.name:
            session = replace(session, name=assignments[0].title)
        rules = self._rules_for(session) if session.turns and snapshot.rules else ()
        if assignments or rules:
            session = replace(session, workspaces=self._names_of(assignments, rules))
        return session

    def _names_of(
        self, assignments: Sequence[Assignment], rules: Sequence[Rule]
    ) -> tuple[str, ...]:
        ids = {each.workspace_id for each in assignments} | {each.workspace_id for each in rules}
        ordered = sorted(ids & self._names.keys(), key=self._places.__getitem__)
        return tuple([self._names[each] for each in ordered])

    def _rules_for(self, session: Session) -> list[Rule]:
        if session.state == "missing" and session.id in self.snapshot.dismissed:
            return []
        matching, removals = self._rule_book.matching(session), self.snapshot.removals
        return [rule for rule in matching if (rule.workspace_id, session.id) not in removals]

    def _remembered(self, assignment: Assignment) -> Session:
        """A session of which nothing is known but what its workspace noted."""
        is_awaited = not assignment.seen and time.time() - assignment.assigned_at < DAY
        return Session(
            id=assignment.session_id,
            short_id=short_id(assignment.source, assignment.session_id),
            source=assignment.source,
            root=assignment.root,
            created_at=assignment.assigned_at,
            updated_at=assignment.assigned_at,
            name=assignment.title,
            trace="awaited" if is_awaited else "gone",
            is_reachable=was_read_in_full(self._machine.roots, assignment.source, assignment.root),
        )

    def _was_never_used(self, session: Session) -> bool:
        """Whether Hangar started it and it got no prompt. It stays filed, in case one comes."""
        assignments = self._assigned.get(session.id, [])
        if not any(each.launched and not each.seen for each in assignments):
            return False
        return session.trace != "awaited" or time.time() - session.created_at > _SECONDS_TO_START

    def _is_hidden(self, session: Session) -> bool:
        if session.source in self._machine.turned_off:
            return True
        if session.workspaces:
            return not (session.turns or session.live) and self._was_never_used(session)
        if session.root not in self._machine.current_roots:
            return True
        is_gone = session.state == "missing" and not session.has_text
        return is_gone and (not session.turns or session.id in self.snapshot.dismissed)


def _with_presence(session: Session, presence: Presence) -> Session:
    if not (presence.is_open or (session.has_log and session.turns)):
        return session  # There is nothing to go on with.
    return replace(
        session,
        live=presence.is_open,
        activity=presence.activity,
        asks=presence.asks,
        waiting_since=presence.waiting_since,
        pid=presence.pid,
    )


def _key_of(view: BuiltinView | Workspace) -> BuiltinView | str:
    return view if isinstance(view, BuiltinView) else view.name


def was_read_in_full(roots: Mapping[Root, RootStatus], source: str, root: str) -> bool:
    """Whether a session's absence is certain. An empty root stands for all of its source's."""
    statuses = {
        status
        for each, status in roots.items()
        if each.source == source and root in ("", each.path)
    }
    return "complete" in statuses and "troubled" not in statuses
