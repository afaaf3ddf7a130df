"""Plans a restore, and carries it out once the user has agreed."""

from __future__ import annotations

import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from ..catalog.best_copy import read_best
from ..catalog.lost import log_in_use, why_lost
from ..catalog.reader import SessionReader
from ..catalog.roots import HistoryRoots
from ..errors import HangarError, cause_of
from ..library.library import Library
from ..library.loader import LibraryLoader
from ..library.upkeep import Upkeep
from ..model.detail import BRIEF
from ..model.session import Session
from ..resume.launching import NotInstalledError
from ..resume.resumer import Resumer
from ..sources.registry import SOURCES, short_id
from ..system.sqlite import Databases
from ..views.wording import source_label, state_explanation
from ..workspaces.workspaces import Workspaces
from .new_files import create_file, create_folder
from .plan import NeedsFolderError, Original, Restored, RestorePlan
from .to_copilot import plan_for_copilot, run_import
from .to_vscode import plan_for_import_file, plan_for_vscode

__all__ = ["TARGETS", "NeedsFolderError", "RestorePlan", "Restored", "Restorer"]

TARGETS = {name: SOURCES[name].label for name in ("copilot", "vscode")}

_AGENTS_VARIABLES = ("COPILOT_AGENT_SESSION_ID", "COPILOT_AGENT")
"""What Copilot CLI and VS Code set for the commands that their agents run."""
_IMPORT_STEPS = (
    'In VS Code, run "Chat: Import Chat…" and choose that file. Then send /fork in the chat:'
    " only the fork is saved."
)


class Restorer:
    def __init__(
        self,
        roots: HistoryRoots,
        libraries: LibraryLoader,
        reader: SessionReader,
        workspaces: Workspaces,
        upkeep: Upkeep,
        resumer: Resumer,
        is_demo: bool,
    ) -> None:
        self._roots, self._libraries, self._reader = roots, libraries, reader
        self._workspaces, self._upkeep = workspaces, upkeep
        self._resumer, self._is_demo = resumer, is_demo

    def plan(
        self, session: Session, to: str | None = None, folder: str | None = None
    ) -> RestorePlan:
        """What restoring would do. It writes nothing, and raises HangarError if there is no way."""
        library, to = self._libraries.current().with_workspaces(), to or session.source
        if to not in TARGETS:
            ways = " or ".join(f"--to {each}" for each in TARGETS)
            raise HangarError(f"Hangar never writes for {source_label(session)}. Give {ways}.")
        if folder and not os.path.exists(folder := os.path.abspath(os.path.expanduser(folder))):
            raise HangarError(f"There is no folder {folder}.")
        if earlier := _restored_earlier(library, session, to):
            return self.plan(earlier, to, folder)
        with _naming_the_file():
            original = self._original(session)
            renewed = _renewed(library, original.session, to)
            if to == "vscode":
                roots = [root for root in self._roots.all() if root.source == to]
                plan = plan_for_vscode(original, renewed, roots, folder)
            else:
                # An import chooses the id, so the session would be there before it was private.
                is_private = any(library.workspace(name).private for name in session.workspaces)
                may_import = not (is_private or self._is_demo)
                plan = plan_for_copilot(original, renewed, self._roots.home, folder, may_import)
        return replace(plan, original=session)  # Its own has the unredacted title.

    def plan_all(
        self, sessions: Sequence[Session], to: str | None, folder: str | None
    ) -> tuple[list[RestorePlan], list[tuple[Session, HangarError]]]:
        """The plans that can be made, and why each of the other sessions has none."""
        plans, failures = {}, []
        for session in sessions:
            try:
                plan = self.plan(session, to, folder)
            except HangarError as error:
                failures.append((session, error))
            else:
                plans[plan.restored.id] = plan  # A session and its restored twin share one.
        return list(plans.values()), failures

    def plan_import_file(self, session: Session, path: str) -> RestorePlan:
        """The plan to write a file for VS Code's "Chat: Import Chat…"."""
        path = os.path.abspath(os.path.expanduser(path))
        if not path.endswith(".json"):
            raise HangarError("VS Code imports only a file whose name ends in .json.")
        if os.path.lexists(path):
            raise HangarError(f"{path} exists already.")
        with _naming_the_file():
            original = self._original(session)
            renewed = _renewed(self._libraries.current(), original.session, "vscode")
            return replace(plan_for_import_file(original, renewed, path), original=session)

    def restore(self, plan: RestorePlan) -> Restored:
        """Write what a plan says, file the result like its original, and open it in VS Code."""
        if any(map(self._roots.home.variables.get, _AGENTS_VARIABLES)):
            raise HangarError("An agent may not restore. The user can, in a terminal of their own.")
        session, written = plan.restored, list[str]()
        with _naming_the_file(plan.path):
            if plan.route == "file":
                create_file(Path(plan.path), *plan.files.values())
                return Restored(session, [plan.path], _IMPORT_STEPS)
            if plan.route == "import":
                session, written = self._import(plan)
            elif plan.writes:
                written = self._write(plan)
        if written:  # Only once it is listed does restoring again make no second copy.
            self._upkeep.refresh()
        if session.source == "copilot":
            step = f"Copilot CLI has it as {session.short_id}, ready to resume."
            return Restored(session, written, step)
        try:
            self._resumer.open_link(session)
        except NotInstalledError as error:
            step = f"{error} Open its link while VS Code is running."
            return Restored(session, written, step, session.link)
        step = "Asked VS Code to open it, which puts it in the list of chats within a minute."
        return Restored(session, written, step)

    def _original(self, session: Session) -> Original:
        if session.state == "unreachable":
            raise HangarError(state_explanation(session))
        session, transcript = self._reader.read(session, redacted=False)
        if not transcript.prompts:
            raise HangarError("Nothing is left of its conversation.")
        session = replace(session, turns=len(transcript.prompts))
        copies = self._reader.originals(session)
        if not any(copy.is_log for copy in copies):
            return Original(session, transcript, None, is_whole=False)
        with Databases() as databases:
            best = read_best(copies, databases, BRIEF).copy
        # An emptied log can stand in front of the file that still has the conversation.
        log = log_in_use(copies, best)
        is_loadable = log == best and why_lost(log, transcript.problems) != "damaged"
        is_whole = is_loadable and session.state != "kept"
        return Original(session, transcript, best if best.is_log else log, is_whole)

    def _write(self, plan: RestorePlan) -> list[str]:
        # It is filed first, so that a private session is private from the moment it exists.
        change = self._workspaces.file_restored(plan.original, plan.restored)
        try:
            if plan.restored.source == "vscode":
                create_file(Path(plan.path), *plan.files.values())
                return [plan.path]
            create_folder(Path(plan.path), plan.files)
            return [os.path.join(plan.path, name) for name in plan.files]
        except OSError:
            self._workspaces.undo(change)
            raise

    def _import(self, plan: RestorePlan) -> tuple[Session, list[str]]:
        """The new session and its files, which Hangar writes itself if Copilot will not."""
        home = self._roots.home
        session_id = run_import(plan, home.variables)
        if session_id is None:
            original = self._original(plan.original)
            by_hand = plan_for_copilot(original, plan.restored, home, plan.restored.folder, False)
            return plan.restored, self._write(replace(by_hand, original=plan.original))
        restored = replace(plan.restored, id=session_id, short_id=short_id("copilot", session_id))
        self._workspaces.file_restored(plan.original, restored)
        files = (each for each in Path(plan.path, session_id).rglob("*") if each.is_file())
        return restored, sorted(map(str, files))


def _next_id(session_id: str, source: str) -> str:
    """Always the same, so that no second copy is made even if Hangar's database is lost."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"hangar:restore:{source}:{session_id}"))


def _restored_earlier(library: Library, session: Session, to: str) -> Session | None:
    earlier = [r.session_id for r in library.snapshot.restorations if r.original_id == session.id]
    for session_id in (*earlier, _next_id(session.id, to)):
        if session_id in library.excluded:
            raise HangarError(f"It was restored as {session_id}, in a folder that you exclude.")
        twin = library.by_id.get(session_id)
        if twin and twin.source == to and twin.turns and (twin.has_log or twin.state == "kept"):
            return twin
    return None


def _renewed(library: Library, session: Session, to: str) -> Session:
    """The session under an id that nothing has, not even what a deleted copy left behind."""
    session_id = _next_id(session.id, to)
    while session_id in library.by_id or session_id in library.excluded:
        session_id = _next_id(session_id, to)
    return replace(session, id=session_id, short_id=short_id(to, session_id), source=to)


@contextmanager
def _naming_the_file(path: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HangarError(f"{path or error.filename}: {cause_of(error)}") from error
