"""The interface between Hangar and one agent's history."""

from __future__ import annotations

import os
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from ..errors import Problem, cause_of
from ..model.detail import Detail
from ..model.presence import Presence
from ..model.session import SHORT_ID_LENGTH, Lost, Session
from ..model.transcript import Transcript
from ..system.files import version_of

if TYPE_CHECKING:
    from ..system.sqlite import Databases


class Home(Struct, frozen=True):
    """A home folder in which agents may keep history."""

    path: Path
    variables: Mapping[str, str] = {}
    """The environment of its user, as far as it is known."""

    def folder(self, variable: str, default: str) -> Path:
        """The folder that a variable names, or else the default below this home."""
        moved = self.variables.get(variable)
        return Path(os.path.expanduser(moved)).absolute() if moved else self.path / default

    def expand(self, path: str) -> Path:
        """A path from the config file, where `~` and relative paths mean this home."""
        return self.path / re.sub(r"^~(?:[/\\]|$)", "", path)


class Root(Struct, frozen=True, array_like=True):
    """A folder that holds one source's history."""

    source: str
    path: str
    is_local: bool = True
    """Whether its agent runs on this system, so that process ids in it mean something."""
    drives: str = ""
    """Under WSL, where the drives are mounted, if this root's paths are Windows'."""


class StoredKind(IntEnum):
    """What a copy is, from most to least trusted."""

    LOG = 0
    OLDER_LOG = 1
    KEPT = 2
    TRANSCRIPT = 3
    METADATA = 4
    STORE = 5


class StoredSession(Struct, frozen=True, array_like=True, gc=False):
    """One place where a session, or a trace of it, is stored."""

    root: Root
    id: str
    kind: StoredKind
    path: str
    stamp: int
    """Changes whenever the content may have."""
    modified: float = 0
    """Orders the first reading, and dates a session whose messages carry no time."""
    orphaned: bool = False
    """A leftover beside a folder of logs, so that the absence of its log means a loss."""
    lost: Lost | None = None
    """Why its program would not find it. Whether it could read it, the scan does not know."""

    @property
    def is_log(self) -> bool:
        return self.kind <= StoredKind.OLDER_LOG


def modified_at(path: str | Path) -> float | None:
    try:
        return os.stat(path).st_mtime
    except OSError:
        return None


class RootScan:
    """What a source finds in one root. It learns nothing from a file but its size and times."""

    def __init__(self, root: Root) -> None:
        self.root = root
        self.copies: list[StoredSession] = []
        self.problems: list[Problem] = []
        self.unread: list[Problem] = []
        """Files and tables that yield no session, which may mean that the format has changed."""
        self.landmarks: dict[str, float | None] = {}
        """Paths whose modification time changes when a session appears, with that time."""
        self.present = False
        """Whether the agent's own folders or files are there. An empty mount point has none."""
        self.databases: dict[str, Callable[[RootScan], None]] = {}
        """For each path, what adds its rows."""

    def failed(self, path: str | Path, error: BaseException) -> None:
        self.problems.append(Problem(str(path), cause_of(error)))

    def add_landmark(self, path: str) -> None:
        self.landmarks[path] = modified_at(path)

    def names_in(self, folder: str) -> list[str] | None:
        """The entries of a folder, or None if it does not exist."""
        self.add_landmark(folder)
        try:
            names = os.listdir(folder)
        except (FileNotFoundError, NotADirectoryError) as error:
            if not os.path.islink(folder):
                return None
            self.failed(folder, error)  # A link to a drive that is not mounted.
            return []
        except OSError as error:
            self.failed(folder, error)
            return []
        self.present = True
        return names

    def add_file(
        self, session_id: str, kind: StoredKind, path: str, orphaned: bool = False, context: int = 0
    ) -> None:
        """Record a file, if it exists. `context` stamps any other file that is read with it."""
        # An id is shown and copied as it is, and no agent puts control characters in one.
        if session_id.isprintable() and (status := self._status(path)):
            # Moving a folder changes no file's times.
            place = zlib.crc32(path.encode("utf-8", "surrogatepass"))
            stamp = hash((version_of(path, status, one_of_many=True), place, context))
            self.copies.append(
                StoredSession(self.root, session_id, kind, path, stamp, status.st_mtime, orphaned)
            )

    def add_database(self, path: str, add_rows: Callable[[RootScan], None]) -> None:
        """Record a database, if it exists. It is opened later, and only if anything has changed."""
        self.add_landmark(path)
        if os.path.lexists(path):
            self.add_landmark(f"{path}-wal")
            self.present = True
            self.databases[path] = add_rows

    def stamp_of(self, path: str) -> int:
        status = self._status(path)
        return hash((status.st_size, status.st_mtime_ns)) if status else 0

    def add_row(
        self, session_id: str, kind: StoredKind, path: str, version: str, orphaned: bool = False
    ) -> None:
        """Record a session in a database. `version` must change when the session does."""
        if session_id.isprintable():
            stamp = zlib.crc32(f"{path} {version}".encode("utf-8", "replace"))
            self.copies.append(StoredSession(self.root, session_id, kind, path, stamp, 0, orphaned))

    def _status(self, path: str) -> os.stat_result | None:
        try:
            return os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            self.failed(path, error)
            return None


class ClipboardText(Struct, frozen=True):
    """What to put on the clipboard to get back to a session."""

    text: str
    label: str
    """Names the text after the word "copy": "/resume", "link"."""
    what: str
    """Names it in a sentence: "the chat's link"."""
    advice: str = ""


class McpConfig(Struct, frozen=True):
    """An agent's file of MCP servers, and the entry that a server should have there."""

    label: str
    path: Path
    section: str
    entry: dict[str, object]


def server_entry(command: Sequence[str], variables: Mapping[str, str]) -> dict[str, object]:
    """The shape that most agents share."""
    env = {"env": dict(variables)} if variables else {}
    return {"command": command[0], "args": list(command[1:]), **env}


class PresenceTracker(ABC):
    """Follows what the sessions of one root are doing. It may remember what it has read."""

    @abstractmethod
    def look(self, session_ids: Collection[str]) -> dict[str, Presence]:
        """By id, the open and the interrupted among these and those that the agent lists itself.

        It never raises, and never guesses. What a session asks is not yet redacted.
        """


class Source(ABC):
    """One agent. It lists and parses; the catalog decides what changed and which copy wins."""

    name: str
    """Its value of `source` in JSON."""
    label: str
    tag: str
    """At most six characters, for a column."""
    speaker: str
    """Who answers, in a conversation."""
    rewinds: bool = True
    """Whether its logs can lose turns because the user undid them, and not only by damage."""
    rescans: bool = False
    """Whether one session's files can be looked at again without a scan."""
    location_variables: Sequence[str] = ()
    """The variables that name another folder for its history."""
    resume_command: Sequence[str] = ()
    """With {id} for the session's. Empty if a session is opened by its link instead."""
    new_command: Sequence[str] = ()
    """With {prompt} and, if the agent takes them, {new_id} and {name}. Empty if it has none."""
    fork_command: Sequence[str] = ()
    """With {id} for the parent's and, if the agent takes them, {new_id} and {name}."""

    @abstractmethod
    def roots(self, home: Home) -> Iterable[Path]:
        """Every folder where its history can be. They need not exist."""

    @abstractmethod
    def scan(self, root_scan: RootScan) -> None:
        """Report each copy of each session in `root_scan.root`."""

    @abstractmethod
    def read(self, copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
        """Parse one copy, salvaging what it can. May raise OSError or sqlite3.Error."""

    def last_turn_start(self, log: StoredSession) -> int:
        """The offset in a log at which its last turn begins, or 0 if that cannot be told."""
        return 0

    def read_tail(self, log: StoredSession, start: int, detail: Detail) -> Transcript | None:
        """The turns from such an offset on. None if they cannot be read without the rest."""
        return None

    def refuses(self, log: StoredSession, problems: Sequence[Problem]) -> bool:
        """Whether its program is known to refuse a log as damaged. May raise OSError.

        `problems` are those that Hangar had with the session's files.
        """
        return False

    def clipboard_text(self, session: Session) -> ClipboardText | None:
        """What `c` copies, if not the resume command."""
        return None

    def variables_for(self, root: str, home: Home) -> dict[str, str]:
        """What must be set for the agent to use this one of a home's roots."""
        return {}

    def resume_warning(self, log: StoredSession) -> str | None:
        return None

    def usual_roots(self, home: Home) -> Iterable[Path]:
        """The folders to name when no history was found at all."""
        return ()

    def annotate(
        self, transcript: Transcript, copies: Sequence[StoredSession], databases: Databases
    ) -> Transcript:
        """Add facts that the winning copy lacks, such as its title, but never turns."""
        return transcript

    def presence_tracker(self, root: str) -> PresenceTracker | None:
        """None if its files do not show which sessions are open."""
        return None

    def may_be_open(self, root: str, session_id: str) -> bool:
        """A quick test of whether to name this session to the tracker, however old it is."""
        return False

    def rescan(self, root_scan: RootScan, session_id: str) -> None:
        """Report the files of one session just as `scan` would, if the source `rescans`."""
        raise NotImplementedError

    def echoing_files(self, root: Root) -> Iterable[str]:
        """Landmarks that change with every turn of a session, and only repeat its log."""
        return ()

    def awaited_files(self, copy: StoredSession) -> Iterable[str]:
        """Files that may appear beside this copy without changing any folder that was listed."""
        return ()

    def mcp_configs(
        self, home: Home, command: Sequence[str], variables: Mapping[str, str]
    ) -> Iterable[McpConfig]:
        """Where to register a server that this command starts. Nothing if it is not installed."""
        return ()

    def short_id(self, session_id: str) -> str:
        return session_id[:SHORT_ID_LENGTH]
