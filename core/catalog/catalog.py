"""The catalog as the rest of the core uses it: available whatever state its files are in."""

from __future__ import annotations

import sqlite3
import tempfile
import threading
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from ..errors import Problem, StorageError, cause_of
from ..index.folder import IndexFolder, TextIndexError
from ..model.progress import Progress, RefreshReport
from ..model.session import Session
from ..sources.base import StoredSession
from ..system.files import make_private_folder
from ..system.locking import is_busy, primary_code, try_lock
from .cache_folders import folder_of_this_format, note_use
from .exclusions import Exclusions
from .refresh import known_fingerprint, refresh, refresh_alone
from .scan import Scan, Scanner
from .store import CatalogHeader, CatalogStore, StaleCatalogError

Result = TypeVar("Result")

_NOT_DAMAGE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


class Catalog:
    def __init__(self, cache: Path, exclusions: Callable[[], Exclusions]) -> None:
        self._cache, self._exclusions = cache, exclusions
        self._store = CatalogStore(cache, folder_of_this_format(cache), exclusions)
        self._temporary: tempfile.TemporaryDirectory[str] | None = None
        self._problems: list[Problem] = []
        self._lock = threading.RLock()
        self._loaded = CatalogHeader("", 0, {})
        self._sessions: dict[str, Session] = {}
        try:
            make_private_folder(self.folder)
            tempfile.TemporaryFile(dir=self.folder).close()
        except OSError as error:
            self._move_to_temporary_folder(error)

    @property
    def folder(self) -> Path:
        return self._store.folder

    @property
    def path(self) -> Path:
        return self._store.path

    def problems(self) -> list[Problem]:
        """Why the cache folder could not be used, if it could not."""
        return list(self._problems)

    def refresh(
        self, scanner: Scanner, wait_seconds: float, progress: Progress
    ) -> tuple[RefreshReport, Scan]:
        def run() -> tuple[RefreshReport, Scan]:
            result = refresh(self._store, scanner, wait_seconds, progress)
            with self._lock:
                self._catch_up()  # Damage that only loading meets must be mended now too.
            return result

        note_use(self._cache)
        return self._healing(run)

    def known_fingerprint(self) -> str:
        return self._healing(lambda: known_fingerprint(self._store, self._store.header()))

    def is_current(self, fingerprint: str | None) -> bool:
        """Whether a refresh would find nothing to do. If so, this stands in for one."""
        if fingerprint != self.known_fingerprint():
            return False
        note_use(self._cache)
        return True

    def refresh_alone(
        self, scanner: Scanner, session_ids: Collection[str], wait_seconds: float
    ) -> bool:
        return self._healing(lambda: refresh_alone(self._store, scanner, session_ids, wait_seconds))

    def clear(self, wait_seconds: float) -> None:
        def run() -> None:
            with try_lock(self._store.lock_path, wait_seconds) as locked:
                if not locked:
                    raise StorageError(
                        "Another Hangar is indexing. Try again when it has finished."
                    )
                self._store.discard()

        self._healing(run)

    def request_erasure(self) -> None:
        """Have the next refresh take all text that was deleted from the cache off the disk."""
        self._healing(lambda: self._store.request_erasure())

    def restore_titles(self, sessions: Sequence[Session]) -> None:
        """Give back the titles that pruning erased."""
        self._healing(lambda: self._store.restore_titles(sessions))

    def header(self) -> CatalogHeader:
        return self._healing(lambda: self._store.header())

    def load(self) -> tuple[CatalogHeader, list[Session]]:
        """Every session. Only those written since the last call come from the disk."""
        with self._lock:
            self._healing(self._catch_up)
            return self._loaded, list(self._sessions.values())

    def newest(self, count: int) -> list[Session]:
        return self._healing(lambda: self._store.newest_sessions(count))

    def copies(self, session: Session) -> list[StoredSession]:
        return self._healing(lambda: self._store.copies(session.id))

    def touched_files(self) -> list[tuple[int, str]]:
        """Each session's key, and the paths that it read or changed, one to a line."""
        return self._healing(lambda: self._store.files("touched"))

    def edited_files(self) -> list[tuple[int, str]]:
        return self._healing(lambda: self._store.files("edited"))

    def keys_active(self, start: float, end: float) -> set[int]:
        """The keys of the sessions in which something was said within a period of whole days."""
        return self._healing(lambda: self._store.keys_active(start, end))

    def index_folder(self) -> IndexFolder:
        return self._healing(lambda: self._store.index_folder())

    def damage(self) -> str | None:
        """What SQLite's own check finds wrong with the catalog."""
        return self._store.damage()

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
        """Run an action, and if the cache's disk fails it, once more in a temporary folder."""
        try:
            return self._starting_over_if_damaged(action)
        except (OSError, sqlite3.Error, TextIndexError) as error:
            is_taken = isinstance(error, sqlite3.Error) and is_busy(error)
            if is_taken or self._temporary:
                raise StorageError(f"{self.path}: {cause_of(error)}") from error
            self._move_to_temporary_folder(error)
        return self._healing(action)

    def _starting_over_if_damaged(self, action: Callable[[], Result]) -> Result:
        try:
            return action()
        except sqlite3.Error as error:
            if is_busy(error) or primary_code(error) in _NOT_DAMAGE:
                raise
        except (StaleCatalogError, msgspec.DecodeError, UnicodeDecodeError):
            pass
        except TextIndexError:
            self._store.index_folder().discard()
            return action()
        self._store.discard()
        return action()

    def _move_to_temporary_folder(self, error: Exception) -> None:
        cause = error.cause if isinstance(error, TextIndexError) else cause_of(error)
        try:
            self._temporary = tempfile.TemporaryDirectory(
                prefix="hangar-cache-", ignore_cleanup_errors=True
            )
        except OSError:
            raise StorageError(f"{self._cache}: {cause}") from error
        effect = "without a cache, every start reads everything"
        self._problems.append(Problem(str(self._cache), f"{cause}; {effect}"))
        self._store = CatalogStore(self._cache, Path(self._temporary.name), self._exclusions)
