"""What one calling agent may see and change. No tool or hook reaches the library any other way."""

from __future__ import annotations

import shlex
import time
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from ..errors import HangarError
from ..hangar import Hangar
from ..library.ids import find_session
from ..library.kept_sync import OnlyCopyError
from ..library.library import BuiltinView, Library
from ..model.session import Session
from ..model.transcript import Transcript
from ..search.recall import RecallHit
from ..sources.copilot import copilot_home
from ..sources.registry import short_id
from ..system.paths import is_inside
from ..workspaces.changes import Change
from ..workspaces.snapshot import Workspace

_SAME_WORKSPACE, _SAME_PROJECT = 0.25, 0.2


class Caller(Struct, frozen=True):
    """The session that is asking, as far as its client says. Nothing about it is guessed."""

    session_id: str | None = None
    source: str = "copilot"
    folder: str | None = None


class Access:
    """Made anew for each request, so that a change of privacy applies at once."""

    def __init__(self, hangar: Hangar, caller: Caller) -> None:
        self._hangar, self._caller = hangar, caller
        # This raises if the workspaces cannot be read, since then nothing is known to be public.
        self._library: Library = hangar.library_with_workspaces()
        self.own = self._own_session()
        self.workspaces = self._library.workspaces
        self._private = {each.name for each in self.workspaces if each.private}
        self._closed = self._private.difference(self.own.workspaces if self.own else ())

    @cached_property
    def past(self) -> list[Session]:
        """The other sessions whose text it may have, newest first."""
        listed = self._visible(self._library.listed(BuiltinView.ALL))
        return [each for each in listed if each.id != self._caller.session_id]

    def is_closed(self, workspace: Workspace) -> bool:
        return workspace.name in self._closed

    def workspace(self, name: str) -> Workspace:
        workspace = self._library.workspace(name)
        if self.is_closed(workspace):
            raise HangarError(
                f'"{workspace.name}" is private, and this session is not in it. The user can read'
                f" it with: {_command('workspace', 'show', workspace.name)}"
            )
        return workspace

    def members(self, workspace: Workspace) -> list[Session]:
        return self._visible(self._library.listed(workspace))

    def find(self, id_or_prefix: str) -> Session:
        """A hidden session is not found, and is not among the candidates of an ambiguous id."""
        if self.own and id_or_prefix == self.own.id:
            return self.own
        return find_session(self._visible(self._library.sessions), id_or_prefix)

    def read(self, session: Session) -> Transcript:
        if session.state == "missing" or not self._visible([session]):
            raise HangarError("That session's log was deleted, so its text is not given to agents.")
        return self._hangar.read(session)[1]

    def recall(self, question: str, workspace: str | None, limit: int) -> list[RecallHit]:
        among = self.past
        if workspace:
            name = self.workspace(workspace).name
            among = [session for session in among if name in session.workspaces]
        found, _ = self._hangar.queries.recall_hits(
            self._library, among, question, limit, preference=self.affinity
        )
        return found

    def expand(self, path: str) -> str:
        return str(self._hangar.home.expand(path)) if path.startswith("~") else path

    def touching(self, path: str) -> list[Session]:
        """The sessions that have the text of this path among their files."""
        wanted = path.lower()
        keys = {
            key for key, paths in self._hangar.catalog.touched_files() if wanted in paths.lower()
        }
        return [session for session in self.past if session.key in keys]

    def with_words(self, field: str, text: str, share: float) -> list[Session]:
        """The sessions with a turn that has this share of the words in a field, best first."""

        def run() -> dict[int, float]:
            with self._hangar.finder.full_text() as index:
                return index.turn_scores(field, text, share) if index else {}

        scores = self._hangar.queries.with_index(run)
        found = [session for session in self.past if session.key in scores]
        return sorted(found, key=lambda session: -scores[session.key] * self.affinity(session))

    def affinity(self, session: Session) -> float:
        """Above 1 for a session from the caller's own workspace or project."""
        shares_workspace = self.own and not set(self.own.workspaces).isdisjoint(session.workspaces)
        return (
            1 + _SAME_WORKSPACE * bool(shares_workspace) + _SAME_PROJECT * self.is_nearby(session)
        )

    def is_nearby(self, session: Session) -> bool:
        if self.own and self.own.repository and self.own.repository == session.repository:
            return True
        return bool(self._project and session.folder and is_inside(session.folder, self._project))

    def create(self, name: str) -> Change:
        return self._hangar.workspaces.create(name)

    def delete(self, name: str) -> Change:
        name = self._changeable(name, "workspace delete")
        try:
            return self._hangar.workspaces.delete(name)
        except OnlyCopyError as error:
            raise _left_to_user(str(error), "workspace", "delete", name) from error

    def assign(self, name: str, session_id: str | None) -> Change:
        session_id = session_id or self._caller.session_id
        if not session_id:
            raise HangarError(
                "This client does not say which session is calling. Ask the user for the"
                " session's id, and pass it as sessionId."
            )
        name = self._changeable(name, "workspace assign", session_id)
        return self._hangar.workspaces.assign(name, [self.find(session_id)])

    def unassign(self, name: str, session_id: str) -> Change:
        name = self._changeable(name, "workspace unassign", session_id)
        try:
            return self._hangar.workspaces.unassign(name, [self.find(session_id)])
        except OnlyCopyError as error:
            raise _left_to_user(str(error), "workspace", "unassign", name, session_id) from error

    def prune(self, name: str | None) -> tuple[list[Session], bool]:
        """What was removed, and whether any were left because they are private."""
        if name is not None:
            name = self._changeable(name, "prune --workspace")
        missing = self._library.missing(self._library.workspace(name) if name else None)
        public = [session for session in missing if self._private.isdisjoint(session.workspaces)]
        if public:
            self._hangar.prune(public, name)
        left = {session.id for session in self._hangar.prunable(name)}
        return [session for session in public if session.id not in left], len(public) < len(missing)

    def _changeable(self, name: str, command: str, *ids: str) -> str:
        """The workspace's name as stored. `command` is how the user would make the change."""
        workspace = self._library.workspace(name)
        if workspace.private:
            reason = f'"{workspace.name}" is private, so no tool can change it.'
            raise _left_to_user(reason, *command.split(), workspace.name, *ids)
        return workspace.name

    def _visible(self, sessions: Sequence[Session]) -> list[Session]:
        if not self._closed:
            return list(sessions)
        return [
            session
            for session in sessions
            if self._closed.isdisjoint(session.workspaces)
            and (
                session is self.own
                or self._closed_marks.isdisjoint((session.first_turn_hash, session.origin))
            )
        ]

    @cached_property
    def _project(self) -> str | None:
        here = (self.own and self.own.folder) or self._caller.folder
        # The home folder, and what is above it, are no project, though everything lies inside.
        return here if here and not is_inside(str(self._hangar.home.path), here) else None

    @cached_property
    def _closed_marks(self) -> set[object]:
        """What gives away a fork of a closed session, which holds that session's turns."""
        closed = (
            s
            for each in filter(self.is_closed, self.workspaces)
            for s in self._library.listed(each)
        )
        return {
            mark for session in closed for mark in (session.id, session.first_turn_hash) if mark
        }

    def _own_session(self) -> Session | None:
        session_id, source = self._caller.session_id, self._caller.source
        if not session_id:
            return None
        root = str(copilot_home(self._hangar.home)) if source == "copilot" else ""
        now, short = time.time(), short_id(source, session_id)
        not_on_disk = Session(session_id, short, source, root, now, now)
        session = self._library.by_id.get(session_id, not_on_disk)
        if session.turns:
            return session
        # Rules pass over a session with no prompt yet, but this one is about to have one.
        session = replace(session, folder=session.folder or self._caller.folder)
        return replace(session, workspaces=tuple(self._library.reasons(session)))


def _left_to_user(reason: str, *arguments: str) -> HangarError:
    return HangarError(f"{reason} Do not run this yourself; the user can: {_command(*arguments)}")


def _command(*arguments: str) -> str:
    return shlex.join(["hangar", *arguments])
