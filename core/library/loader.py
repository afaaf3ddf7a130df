"""Makes a new `Library` whenever the catalog, the workspaces or the config have changed."""

from __future__ import annotations

import os
import threading

from ..catalog.catalog import Catalog
from ..catalog.roots import HistoryRoots
from ..catalog.store import CatalogHeader
from ..errors import StorageError
from ..model.presence import Presence
from ..model.session import Session
from ..system.paths import project_folder
from ..workspaces.database import WorkspaceDatabase
from ..workspaces.snapshot import WorkspaceSnapshot
from .library import Library, MachineState
from .liveness import Liveness


class LibraryLoader:
    """Its methods may be called from any thread."""

    def __init__(self, catalog: Catalog, database: WorkspaceDatabase, roots: HistoryRoots) -> None:
        self._catalog, self._database, self._roots = catalog, database, roots
        self._here = project_folder(_current_folder(), roots.home.path)
        self._lock = threading.RLock()
        self._header = CatalogHeader("", 0, {})
        self._catalogued: list[Session] = []
        self._liveness = Liveness()
        self._presences: dict[str, Presence] = {}
        self._library = Library()
        self._inputs: tuple[object, ...] = ()

    def current(self) -> Library:
        """Sessions and workspaces as they are now: the same object until either changes."""
        with self._lock:
            if self._header != self._catalog.header():
                self._header, self._catalogued = self._catalog.load()
                self._liveness.choose_candidates(self._catalogued)
            self._presences = self.presences()
            snapshot, machine = self._snapshot(), self._machine_state()
            if (self._header, snapshot, machine) != self._inputs:
                self._inputs = (self._header, snapshot, machine)
                self._library = Library(self._catalogued, snapshot, machine)
            return self._library

    def presences(self) -> dict[str, Presence]:
        """What sessions are doing now, even those that the catalog lacks. It opens no database."""
        with self._lock:
            return self._liveness.look(self._roots.all())

    def as_if(self, snapshot: WorkspaceSnapshot) -> Library:
        """The sessions of the last library, with other workspaces."""
        with self._lock:
            return Library(self._catalogued, snapshot, self._machine_state())

    def newest_only(self, count: int) -> Library:
        """A library of the newest sessions, to fill the screen while the rest loads."""
        return Library(self._catalog.newest(count), self._snapshot(), self._machine_state())

    def _snapshot(self) -> WorkspaceSnapshot:
        try:
            return self._database.snapshot()
        except StorageError as error:  # Sessions are listed all the same.
            return WorkspaceSnapshot(error=str(error))

    def _machine_state(self) -> MachineState:
        return MachineState(
            roots=self._header.roots,
            current_roots={root.path for root in self._roots.all()},
            presences=self._presences,
            turned_off=self._roots.exclusions().sources,
            home=self._roots.home.path,
            here=self._here,
        )


def _current_folder() -> str | None:
    try:
        return os.getcwd()
    except OSError:  # It was deleted.
        return None
