"""The catalog as the rest of the core uses it: available whatever state its files are in."""

from __future__ import annotations

import sqlite3
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from ..errors import Problem, StorageError, cause_of
from ..index.folder import IndexFolder, TextIndexError
from ..model.session import Session
from ..sources.base import StoredSession
from ..system.files import make_private_folder
from ..system.locking import is_busy, primary_code, try_lock
from .refresh import Progress, RefreshReport, Scanner, refresh
from .store import CatalogHeader, CatalogStore, StaleCatalogError
from .summarise import Exclusions

Result = TypeVar("Result")

_NOT_DAMAGE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class Catalog:
    def __init__(self, folder: Path) -> None:
        self.problems: list[Problem] = []
        self._store = CatalogStore(self._writable(folder))
        self._lock = threading.Lock()
        self._loaded = CatalogHeader("", 0, {})
        self._sessions: dict[str, Session] = {}

    @property
    def path(self) -> Path:
        return self._store.path

    def exclude(self, exclusions: Exclusions | None) -> None:
        """None keeps those in force, so that a typo in the config lets nothing in."""
        self._store.exclusions = exclusions or self._store.stored_exclusions()

    def refresh(self, scan: Scanner, wait_seconds: float, progress: Progress) -> RefreshReport:
        def run() -> RefreshReport:
            report = refresh(self._store, scan, wait_seconds, progress)
            with self._lock:
                self._catch_up()  # Damage that only loading meets must be mended now too.
            return report

        return self._healing(run)

    def clear(self, wait_seconds: float) -> None:
        with try_lock(self._store.folder / "refresh.lock", wait_seconds) as locked:
            if not locked:
                raise StorageError("Another Hangar is indexing. Try again when it has finished.")
            self._store.discard()

    def header(self) -> CatalogHeader:
        return self._healing(self._store.header)

    def load(self) -> tuple[CatalogHeader, list[Session]]:
        """Every session. Only those written since the last call come from the disk."""
        with self._lock:
            self._healing(self._catch_up)
            return self._loaded, list(self._sessions.values())

    def newest(self, count: int) -> list[Session]:
        return self._healing(lambda: self._store.newest_sessions(count))

    def copies(self, session: Session) -> list[StoredSession]:
        return self._healing(lambda: self._store.copies(session.key))

    def touched_files(self) -> list[tuple[int, str]]:
        """Each session's key, and the paths that it read or changed, one to a line."""
        return self._healing(lambda: self._store.files("touched"))

    def edited_files(self) -> list[tuple[int, str]]:
        return self._healing(lambda: self._store.files("edited"))

    def index_folder(self) -> IndexFolder:
        return self._healing(self._store.index_folder)

    def _catch_up(self) -> None:
        header = self._store.header()
        is_same_catalog = header.generation == self._loaded.generation
        if header != self._loaded:
            changed = self._store.sessions(self._loaded.revision if is_same_catalog else 0)
            if not is_same_catalog:
                self._sessions.clear()
            self._sessions.update((session.id, session) for session in changed)
            self._loaded = header

    def _healing(self, action: Callable[[], Result]) -> Result:
        """Run an action, and once more on an empty catalog if this one proves to be damaged."""
        try:
            try:
                return action()
            except sqlite3.Error as error:
                if is_busy(error) or primary_code(error) in _NOT_DAMAGE:
                    raise
            except (StaleCatalogError, msgspec.DecodeError, UnicodeError):
                pass
            except TextIndexError:
                self._store.index_folder().discard()
                return action()
            self._store.discard()
            return action()
        except (OSError, sqlite3.Error) as error:
            raise StorageError(f"{self._store.path}: {cause_of(error)}") from error

    def _writable(self, folder: Path) -> Path:
        """The cache folder, or else one that lasts as long as this process."""
        try:
            make_private_folder(folder)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            cause = f"{cause_of(error)}; without a cache, every start reads everything"
            self.problems.append(Problem(str(folder), cause))
            self._stand_in = tempfile.TemporaryDirectory(prefix="hangar-cache-")
            return Path(self._stand_in.name)
        return folder
