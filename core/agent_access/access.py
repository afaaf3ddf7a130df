"""What one calling agent may see and change. No tool or hook reaches the library any other way."""

from __future__ import annotations

import shlex
import time
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..catalog.reader import SessionReader
from ..errors import HangarError
from ..library.ids import find_session
from ..library.kept_sync import OnlyCopyError
from ..library.library import Library
from ..library.privacy import fork_marks
from ..library.upkeep import Upkeep
from ..model.builtin_views import BuiltinView
from ..model.detail import BRIEF, Detail
from ..model.passage import PassageKind
from ..model.session import Session
from ..model.transcript import Transcript
from ..search.service import SearchService
from ..sources.base import Home
from ..sources.copilot import copilot_home
from ..sources.registry import short_id
from ..system.paths import is_inside, project_folder
from ..workspaces.changes import Change
from ..workspaces.snapshot import Workspace
from ..workspaces.workspaces import Workspaces

if TYPE_CHECKING:
    from ..search.recall import RecallHit

_SAME_WORKSPACE, _SAME_PROJECT = 0.25, 0.2


class Caller(Struct, frozen=True):
    """The session that is asking, as far as its client says. Nothing about it is guessed."""

    session_id: str | None = None
    source: str = "copilot"
    folder: str | None = None


class AgentAccess:
    """One request's view of the history. Each gets its own, so that privacy applies at once."""

    def __init__(
        self,
        caller: Caller,
        home: Home,
        library: Library,
        reader: SessionReader,
        search: SearchService,
        workspaces: Workspaces,
        upkeep: Upkeep,
    ) -> None:
        self._caller, self._home, self._reader = caller, home, reader
        self._search, self._workspaces, self._upkeep = search, workspaces, upkeep
        # This raises if the workspaces cannot be read, since then nothing is known to be public.
        self._library = library.with_workspaces()
        self.own = self._own_session()
        self.workspaces = self._library.workspaces
        self._private = {each.name for each in self.workspaces if each.private}
        self._closed = self._private.difference(self.own.workspaces if self.own else ())

    @cached_property
    def past(self) -> list[Session]:
        """The other sessions whose text the caller may have, newest first."""
        listed = self._visible(self._library.members(BuiltinView.ALL))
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
        """The session with this id. A hidden one is not even named as a candidate."""
        if self.own and id_or_prefix == self.own.id:
            return self.own
        return find_session(self._visible(self._library.sessions), id_or_prefix)

    def read(self, session: Session, detail: Detail = BRIEF) -> Transcript:
        if session.state == "missing" or not self._visible([session]):
            raise HangarError("That session's log was deleted, so its text is not given to agents.")
        return self._reader.read(session, detail=detail)[1]

    def recall(
        self, question: str, workspace: str | None, limit: int, words_only: bool = False
    ) -> list[RecallHit]:
        among = self.past
        if workspace:
            name = self.workspace(workspace).name
            among = [session for session in among if name in session.workspaces]
        by_meaning = not words_only and self._search.can_use_meaning()
        found, _ = self._search.recall_hits(
            self._library, among, question, limit, by_meaning, self.affinity
        )
        return found

    def expand(self, path: str) -> str:
        return str(self._home.expand(path)) if path.startswith("~") else path

    def touching(self, path: str) -> list[Session]:
        """The sessions that have the text of this path among their files."""
        keys = self._search.keys_touching(path)
        return [session for session in self.past if session.key in keys]

    def with_words(self, kind: PassageKind, text: str, share: float) -> list[Session]:
        """The sessions with a passage of this kind that has this share of the words, best first."""
        scores = self._search.passage_scores(kind, text, share)
        found = [session for session in self.past if session.key in scores]
        return sorted(found, key=lambda session: -scores[session.key] * self.affinity(session))

    def affinity(self, session: Session) -> float:
        """A weight, which is above 1 for a session from the caller's own workspace or project."""
        affinity = 1.0
        if self.own and not set(self.own.workspaces).isdisjoint(session.workspaces):
            affinity += _SAME_WORKSPACE
        if self.is_nearby(session):
            affinity += _SAME_PROJECT
        return affinity

    def is_nearby(self, session: Session) -> bool:
        if self.own and self.own.repository and self.own.repository == session.repository:
            return True
        return bool(self._project and session.folder and is_inside(session.folder, self._project))

    def create(self, name: str) -> Change:
        return self._workspaces.create(name)

    def delete(self, name: str) -> Change:
        name = self._changeable(name, "workspace delete")
        try:
            return self._workspaces.delete(name)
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
        return self._workspaces.assign(name, [self.find(session_id)])

    def unassign(self, name: str, session_id: str) -> Change:
        name = self._changeable(name, "workspace unassign", session_id)
        try:
            return self._workspaces.unassign(name, [self.find(session_id)])
        except OnlyCopyError as error:
            raise _left_to_user(str(error), "workspace", "unassign", name, session_id) from error

    def prune(self, name: str | None) -> tuple[list[Session], bool]:
        """Returns the sessions that were pruned, and whether any were left as private."""
        if name is not None:
            name = self._changeable(name, "prune --workspace")
        missing = self._library.missing(self._library.workspace(name) if name else None)
        public = [session for session in missing if self._private.isdisjoint(session.workspaces)]
        if public:
            self._upkeep.prune(public, name)
        left = {session.id for session in self._upkeep.prunable(name)}
        return [session for session in public if session.id not in left], len(public) < len(missing)

    def _changeable(self, name: str, command: str, *ids: str) -> str:
        """The workspace's name as stored. `command` is how the user would make the change."""
        workspace = self._library.workspace(name)
        if workspace.private:
            reason = f'"{workspace.name}" is private, so no tool can change it.'
            raise _left_to_user(reason, *command.split(), workspace.name, *ids)
        return workspace.name

    def _visible(self, sessions: Sequence[Session]) -> list[Session]:
        return list(filter(self._may_see, sessions)) if self._closed else list(sessions)

    def _may_see(self, session: Session) -> bool:
        if session is self.own:
            return True
        marks = (session.id, session.first_turn_hash, session.origin, *session.twin_marks)
        return self._closed.isdisjoint(session.workspaces) and self._closed_marks.isdisjoint(marks)

    @cached_property
    def _project(self) -> str | None:
        here = (self.own and self.own.latest_folder) or self._caller.folder
        return project_folder(here, self._home.path)

    @cached_property
    def _closed_marks(self) -> set[str | int]:
        closed = {workspace.id for workspace in self.workspaces if self.is_closed(workspace)}
        return fork_marks(self._library, closed)

    def _own_session(self) -> Session | None:
        session_id, source = self._caller.session_id, self._caller.source
        if not session_id:
            return None
        root = str(copilot_home(self._home)) if source == "copilot" else ""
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
