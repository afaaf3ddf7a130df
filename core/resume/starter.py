"""Starts new sessions and forks, and sees to it that they are filed."""

from __future__ import annotations

import os
import re
import uuid
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from ..config.file import ConfigFile
from ..errors import HangarError, NotFoundError
from ..library.forks import relatives_of
from ..library.library import Library
from ..library.upkeep import Upkeep
from ..model.builtin_views import BuiltinView
from ..model.session import Session
from ..sources.base import Home, Source
from ..sources.registry import SOURCES
from ..text.cleaning import one_line, sanitise
from ..text.redaction import redact
from ..views.wording import source_label
from ..workspaces.snapshot import Workspace
from ..workspaces.workspaces import Workspaces
from .commands import ResumeCommand, users_line
from .launching import HandOver, Launcher, Resumed
from .resumer import Resumer

DEFAULT_SOURCE = "copilot"
_RECENT_FOLDERS = 12
_PLACEHOLDER = re.compile(r"\{(id|new_id|name|prompt)\}")
_ONLY_A_VALUE = re.compile(rf"(?:--[\w-]+=)?{_PLACEHOLDER.pattern}")


class NewSession(Struct, frozen=True):
    """What the user asks for."""

    folder: str
    workspace: str | None = None
    name: str = ""
    prompt: str = ""
    source: str = DEFAULT_SOURCE


class Start(Struct, frozen=True):
    """A launch that has been checked, of which nothing has been done yet."""

    command: ResumeCommand
    workspaces: tuple[str, ...] = ()
    """Those that the session will be in."""
    session: Session | None = None
    """The session to come, if its agent lets Hangar choose the id."""
    parent: Session | None = None
    own_title: str = ""
    """The name, if the agent takes none, so that it becomes the user's own title in Hangar."""


class Starter:
    def __init__(
        self,
        home: Home,
        config_file: ConfigFile,
        library: Callable[[], Library],
        workspaces: Workspaces,
        upkeep: Upkeep,
        resumer: Resumer,
        launcher: Launcher,
    ) -> None:
        self._home, self._config_file, self._library = home, config_file, library
        self._workspaces, self._upkeep = workspaces, upkeep
        self._resumer, self._launcher = resumer, launcher

    def agents(self) -> dict[str, str]:
        """By source, the label of each agent that is installed and can be started."""
        sources = self._config_file.current().config.enabled_sources().values()
        startable = (each for each in sources if each.new_command)
        return {s.name: s.label for s in startable if self._launcher.is_installed(s.new_command[0])}

    def recent_folders(self, workspace: str | None) -> list[str]:
        """The folders that a workspace's sessions last worked in, of those that still exist."""
        library = self._library()
        view = BuiltinView.ALL if workspace is None else _workspace(library, workspace)
        folders = dict.fromkeys(session.latest_folder or "" for session in library.members(view))
        existing = (each for each in folders if os.path.isabs(each) and os.path.isdir(each))
        return list(islice(existing, _RECENT_FOLDERS))

    def plan_new(self, wanted: NewSession) -> Start:
        """Raises HangarError for a source, workspace or folder that will not do."""
        source, library = self._startable(wanted.source), self._library()
        workspace = None if wanted.workspace is None else _workspace(library, wanted.workspace)
        folder, name = _existing_folder(wanted.folder), one_line(sanitise(wanted.name))
        template = source.new_command
        coming = _coming(source, str(next(iter(source.roots(self._home)))), name, folder)
        values = {"new_id": coming.id, "name": name, "prompt": wanted.prompt.strip()}
        command = self._command(_filled(template, values), folder, name or source.label)
        names = (workspace.name,) if workspace else ()
        if _takes(template, "new_id"):
            return Start(command, names, coming, None, "" if _takes(template, "name") else name)
        warnings = [f"{source.label} takes no name, so give it one later."] if name else []
        if workspace and workspace.name not in _filed_by_rules(library, coming):
            warnings.append(_unfiled_warning(source, workspace))
            names = ()
        return Start(replace(command, warnings=warnings), names)

    def plan_fork(self, parent: Session, name: str = "") -> Start:
        """Raises HangarError if its agent has no fork, or the session could not be resumed."""
        source = SOURCES.get(parent.source)
        if source is None or not source.fork_command:
            raise HangarError(
                f"{source_label(parent)} has no fork that Hangar can start."
                f" To go on elsewhere, try: hangar handoff {parent.short_id}"
            )
        self._library().with_workspaces()  # Without them, a private session's fork would be open.
        resume = self._resumer.command(replace(parent, live=False), is_fork=True)
        name, template = one_line(sanitise(name)), source.fork_command
        coming = _coming(source, parent.root, name, resume.folder)
        arguments = _filled(template, {"id": parent.id, "new_id": coming.id, "name": name})
        title = name or parent.display_title
        command = self._command(arguments, resume.folder, title, resume.variables)
        return Start(
            replace(command, warnings=resume.warnings),
            parent.workspaces,
            coming if _takes(template, "new_id") else None,
            parent,
            "" if _takes(template, "name") else name,
        )

    def file(self, start: Start) -> Callable[[], None]:
        """File the session before it exists. Returns what takes that back."""
        if not (start.workspaces or start.own_title):
            return lambda: None
        if start.session:
            change = self._workspaces.file_ahead(start.session, start.workspaces, start.own_title)
        elif start.parent:
            earlier = [each.id for each in relatives_of(start.parent, self._library())]
            change = self._workspaces.await_fork(start.parent.id, earlier, start.own_title)
        else:
            return lambda: None
        return partial(self._workspaces.undo, change)

    def start(self, start: Start, hand_over: HandOver | None) -> Resumed:
        """In this terminal or, without `hand_over`, in a new window. A failure files nothing."""
        self._launcher.check(start.command, hand_over)
        take_back = self.file(start)
        try:
            launched = self._launcher.launch(start.command, hand_over)
        except HangarError:
            take_back()
            raise
        if launched.outcome == "exited":
            self._upkeep.refresh()  # This files a fork.
            if launched.exit_code and not self._has_begun(start):
                take_back()
        return launched

    def _has_begun(self, start: Start) -> bool:
        if start.session is None:
            return False  # A fork that was found is no longer awaited, so nothing is taken back.
        found = self._library().by_id.get(start.session.id)
        return found is None or found.trace != "awaited"

    def _startable(self, name: str) -> Source:
        source = SOURCES.get(name.strip().lower())
        if source is None or not source.new_command:
            names = ", ".join(each.name for each in SOURCES.values() if each.new_command)
            raise NotFoundError(f'Hangar cannot start "{one_line(sanitise(name))}", only {names}.')
        if source.name not in self._config_file.current().config.enabled_sources():
            raise HangarError(f"{source.label} is turned off under [sources] in the config.")
        return source

    def _command(
        self,
        arguments: list[str],
        folder: str | None,
        title: str,
        variables: Mapping[str, str] = {},
    ) -> ResumeCommand:
        config = self._config_file.current().config
        line = users_line(config, self._home, arguments, folder, variables)
        return ResumeCommand(arguments, folder, line, variables=variables, title=redact(title))


def _workspace(library: Library, name: str) -> Workspace:
    return library.with_workspaces().workspace(name)


def _existing_folder(typed: str) -> str:
    folder = os.path.abspath(os.path.expanduser(typed))
    if not (typed and os.path.isdir(folder)):
        raise NotFoundError(f'There is no folder "{one_line(sanitise(typed and folder))}".')
    return folder


def _coming(source: Source, root: str, name: str, folder: str | None) -> Session:
    session_id = str(uuid.uuid4())
    bare = Session(session_id, source.short_id(session_id), source.name, root, 0, 0)
    return replace(bare, name=redact(name) or None, folder=folder)


def _takes(template: Sequence[str], placeholder: str) -> bool:
    return any(f"{{{placeholder}}}" in each for each in template)


def _filled(template: Sequence[str], values: Mapping[str, str]) -> list[str]:
    """The arguments, without those that would only have carried a value that is empty."""
    arguments = [
        _PLACEHOLDER.sub(lambda name: values[name[1]], each).rstrip()
        for each in template
        if not ((only := _ONLY_A_VALUE.fullmatch(each)) and not values[only[1]])
    ]
    return arguments[:-1] if arguments[-1] == "--" else arguments


def _filed_by_rules(library: Library, coming: Session) -> list[str]:
    """Its repository and branch are taken to be those that its agent last noted in the folder."""
    for each in library.sessions:
        if each.folder == coming.folder and each.source == coming.source and each.turns:
            coming = replace(coming, repository=each.repository, branch=each.branch)
            break
    return list(library.reasons(coming))


def _unfiled_warning(source: Source, workspace: Workspace) -> str:
    exposed = ", and until then it is not private" if workspace.private else ""
    return (
        f"{source.label} chooses its own id, and no rule will file this session in"
        f' "{workspace.name}". Assign it after its first prompt{exposed}.'
    )
