"""The one door into the core, for the TUI, the command line and agents alike."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from .catalog.best_copy import read_best
from .catalog.catalog import Catalog
from .catalog.refresh import Progress, RefreshReport
from .catalog.roots import all_roots
from .catalog.scan import Scan, scan_roots
from .catalog.store import CatalogHeader
from .catalog.summarise import Exclusions
from .config import Config, load_config
from .errors import Problem, StorageError, cause_of
from .library.kept_sync import KeptSync
from .library.library import Library, MachineState, was_read_in_full
from .library.liveness import live_ids, maybe_live
from .model.detail import BRIEF, Detail
from .model.session import Session
from .model.transcript import Transcript, rewrite_text
from .search.finder import Finder
from .search.service import Queries
from .sources.base import Home, StoredKind, StoredSession, modified_at
from .sources.copilot import copilot_home
from .sources.registry import SOURCES
from .system.locations import Locations
from .system.paths import is_inside
from .system.sqlite import Databases
from .text.cleaning import one_line, sanitise
from .text.redaction import make_safe
from .workspaces.changes import Change
from .workspaces.kept import kept_copies
from .workspaces.legacy import import_legacy
from .workspaces.snapshot import WorkspaceSnapshot
from .workspaces.workspaces import Workspaces

WAIT_SECONDS = 30.0
"""How long a refresh waits for another process's before it makes do with the catalog as it is."""


class Hangar:
    """Its methods may be called from any thread."""

    def __init__(self, home: Home | None = None, locations: Locations | None = None) -> None:
        self.home = home or Home(Path.home(), dict(os.environ))
        self.locations = locations or Locations.for_this_user()
        self.catalog = Catalog(self.locations.cache_folder)
        self._kept_sync = KeptSync(self)
        self.workspaces = Workspaces(self.locations.workspaces_file, self._kept_sync)
        self.finder = Finder(self.catalog, self.home.path)
        self.queries = Queries(self)
        self.workspaces_error: StorageError | None = None
        """Why the last library has no workspaces. Sessions are listed all the same."""
        self.is_demo = False
        self._here = _project_folder(self.home)
        self._lock = threading.RLock()
        self._library = Library()
        self._library_inputs: tuple[CatalogHeader, WorkspaceSnapshot, set[str], Config] | None = (
            None
        )
        self._header = CatalogHeader("", 0, {})
        self._catalogued: list[Session] = []
        self._maybe_live: list[Session] = []
        self._live: set[str] = set()
        self._configure()
        self.problems = [*self._config_problems, *self.catalog.problems]
        """What was wrong at the start, to be said once."""

    def usual_places(self) -> list[tuple[str, Path]]:
        """Where history was expected, with the name of the program that would have put it there."""
        return [
            (each.label, path)
            for each in self.config.enabled_sources().values()
            for path in each.usual_roots(self.home)
        ]

    def refresh(
        self, progress: Progress = lambda done, total: None, wait_seconds: float = WAIT_SECONDS
    ) -> RefreshReport:
        self._follow_config()
        report = self.catalog.refresh(self.scan, wait_seconds, progress)
        report.problems += [each for each in self._config_problems if each not in self.problems]
        legacy = copilot_home(self.home) / "workspaces.db"
        try:
            try:
                report.notices += filter(None, [import_legacy(legacy, self.workspaces.database)])
            except (OSError, sqlite3.Error) as error:
                report.problems.append(Problem(str(legacy), f"{cause_of(error)}; not imported"))
            self.workspaces.remember(self.catalog.load()[1])
            self._kept_sync.after_change()
        except StorageError as error:
            self.library()
            if self.workspaces_error is None:  # Otherwise that says it already.
                report.failures.append(str(error))
        return report

    def scan(self, known_fingerprint: str = "") -> Scan:
        return scan_roots(self.roots, self._kept_copies(), known_fingerprint)

    def rebuild(self, progress: Progress) -> RefreshReport:
        self.catalog.clear(WAIT_SECONDS)
        return self.refresh(progress)

    def library(self) -> Library:
        """Sessions and workspaces as they are now: the same object until either changes."""
        with self._lock:
            self._follow_config()
            if not self._library_inputs or self._library_inputs[0] != self.catalog.header():
                self._header, self._catalogued = self.catalog.load()
                self._maybe_live = maybe_live(self._catalogued, self.roots)
            self._live = live_ids(self._maybe_live)
            inputs = (self._header, self._snapshot(), self._live, self.config)
            if inputs != self._library_inputs:
                self._library, self._library_inputs = self.library_as_if(inputs[1]), inputs
            return self._library

    def library_as_if(self, snapshot: WorkspaceSnapshot) -> Library:
        """The sessions of the last library, under another snapshot of the workspaces."""
        with self._lock:
            return Library(self._catalogued, snapshot, self._machine_state())

    def newest_only(self, count: int) -> Library:
        """Only the newest sessions, to fill the screen while the rest loads."""
        newest = self.catalog.newest(count)
        return Library(newest, self._snapshot(), self._machine_state())

    def library_with_workspaces(self) -> Library:
        """The library, for work that would go wrong if the workspaces could not be read."""
        with self._lock:
            library = self.library()
            if self.workspaces_error:
                raise self.workspaces_error
            return library

    def read(
        self, session: Session, redacted: bool = True, detail: Detail = BRIEF
    ) -> tuple[Session, Transcript]:
        """The conversation, straight from its files, and the session with a title to match."""
        copies = self.catalog.copies(session) if session.key else []
        copies = [copy for copy in copies if copy.kind is not StoredKind.KEPT]
        if session.workspaces or session.state == "kept":
            copies += [copy for copy in self._kept_copies() if copy.id == session.id]
        if not copies:
            return session, Transcript()
        with Databases() as databases:
            stored = read_best(copies, databases, detail).transcript
        transcript = rewrite_text(stored, make_safe if redacted else sanitise)
        if not redacted and transcript.title and not session.is_retitled:
            session = replace(session, name=one_line(transcript.title))
        return session, transcript

    def prunable(self, workspace: str | None = None) -> list[Session]:
        library = self.library_with_workspaces()
        return library.missing(None if workspace is None else library.workspace(workspace))

    def prune(self, sessions: Sequence[Session], workspace: str | None = None) -> Change:
        """Forget missing sessions, after a last look to see that they still are."""
        found = self.scan()
        gone = [
            session
            for session in sessions
            if not (found.has_log(session.id) or found.is_kept(session.id))
            and was_read_in_full(found.roots, session.source, session.root)
        ]
        return self.workspaces.forget(gone, workspace)

    def _configure(self) -> None:
        self._config_time = modified_at(self.locations.config_file)
        self.config, self._config_problems = load_config(self.locations.config_file)
        self.roots = all_roots(self.home, self.config)
        globs = self.config.exclude
        home = str(self.home.path) if globs else ""
        self.catalog.exclude(None if globs is None else Exclusions(tuple(globs), home))

    def _follow_config(self) -> None:
        """A process that runs for days must not go on caching what has been excluded since."""
        with self._lock:
            if modified_at(self.locations.config_file) != self._config_time:
                self._configure()

    def _kept_copies(self) -> list[StoredSession]:
        try:
            return kept_copies(self.workspaces.database)
        except StorageError:
            return []  # `workspaces_error` says why.

    def _snapshot(self) -> WorkspaceSnapshot:
        try:
            snapshot = self.workspaces.snapshot()
        except StorageError as error:
            self.workspaces_error = error
            return WorkspaceSnapshot()
        self.workspaces_error = None
        return snapshot

    def _machine_state(self) -> MachineState:
        paths = {root.path for root in self.roots}
        off = SOURCES.keys() - self.config.enabled_sources().keys()
        return MachineState(self._header.roots, paths, self._live, off, self.home.path, self._here)


def _project_folder(home: Home) -> str | None:
    """The current folder, unless it has gone, or everything lies inside it."""
    try:
        here = os.getcwd()
    except OSError:
        return None
    return None if is_inside(str(home.path), here) else here
