"""A look at every root that reads no log: which sessions exist, and in what version."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal

from msgspec import Struct

from ..errors import Problem, StorageError
from ..sources.base import Root, RootScan, StoredKind, StoredSession
from ..sources.registry import SOURCES
from ..system.forked import forked
from ..workspaces.database import WorkspaceDatabase
from ..workspaces.kept import kept_copies
from .fingerprint import fingerprint, fingerprint_of_files
from .roots import HistoryRoots

RootStatus = Literal["complete", "troubled", "absent"]

_STAMP_RANGE = 1 << 62


class Scan(Struct):
    copies: dict[str, list[StoredSession]] = {}
    """By session id, across all roots: an id is one session however often it was copied."""
    roots: dict[Root, RootStatus] = {}
    problems: list[Problem] = []
    unread: dict[Root, list[Problem]] = {}
    """Each root's files and tables that yield no session."""
    pruned: Collection[str] = ()
    """The ids of the sessions that the user has pruned."""
    landmarks: dict[str, float | None] = {}
    """Paths whose modification time changes when a session appears, with that time."""
    fingerprint: str | None = None
    seconds: float = 0
    """The processor time that the scan took."""

    def has_log(self, session_id: str) -> bool:
        return any(copy.is_log for copy in self.copies.get(session_id, ()))

    def is_kept(self, session_id: str) -> bool:
        return any(copy.kind is StoredKind.KEPT for copy in self.copies.get(session_id, ()))

    def is_pruned(self, session_id: str) -> bool:
        """Whether it was pruned and has not come back, so that none of its text may be cached."""
        if session_id not in self.pruned:
            return False
        return not (self.has_log(session_id) or self.is_kept(session_id))

    def stamps(self, session_id: str) -> tuple[int, int]:
        """One stamp for a session's files and one for its rows, which a lock can hide."""
        files, rows = stamps_of(self.copies.get(session_id, ()))
        return (files + 1, rows) if self.is_pruned(session_id) else (files, rows)


class Scanner:
    def __init__(self, roots: HistoryRoots, database: WorkspaceDatabase) -> None:
        self._roots, self._database = roots, database

    def scan(self, known_fingerprint: str = "") -> Scan:
        """If the fingerprint is the known one, no database is opened, and their rows are absent."""
        started = time.thread_time()
        root_scans = _scan_files(self._roots.all())
        of_files = fingerprint_of_files(root_scans)
        kept, pruned = self.kept_copies(), self._pruned()
        scan = Scan(pruned=pruned, fingerprint=fingerprint(of_files, kept, pruned))
        for root_scan in root_scans:
            if scan.fingerprint != known_fingerprint:
                for path, add_rows in root_scan.databases.items():
                    _run_guarded(add_rows, root_scan, path)
            _add(scan, root_scan)
        for copy in kept:
            scan.copies.setdefault(copy.id, []).append(copy)
        scan.seconds = time.thread_time() - started
        return scan

    @contextmanager
    def fingerprinting(self) -> Iterator[Callable[[], str | None]]:
        """Scan in a second process, and give a function that waits for the fingerprint."""
        roots = self._roots.all()
        with forked(lambda: fingerprint_of_files(_scan_files(roots))) as of_files:
            kept, pruned = self.kept_copies(), self._pruned()
            yield lambda: fingerprint(of_files(), kept, pruned)

    def rescan(
        self, known: Mapping[str, Sequence[StoredSession]], roots: dict[Root, RootStatus]
    ) -> Scan | None:
        """A scan of only these sessions, given their copies. None if only a whole one will do."""
        scan, kept = Scan(roots=roots, pruned=self._pruned()), self.kept_copies()
        for session_id, copies in known.items():
            rows = [each for each in copies if each.kind is StoredKind.STORE]
            files = [
                each for each in copies if each.kind not in (StoredKind.STORE, StoredKind.KEPT)
            ]
            if not files or not SOURCES[files[0].root.source].rescans:
                return None
            root_scan = RootScan(files[0].root)
            SOURCES[root_scan.root.source].rescan(root_scan, session_id)
            is_all_there = {each.path for each in files} <= {c.path for c in root_scan.copies}
            if root_scan.problems or not is_all_there or root_scan.root not in roots:
                return None
            own_kept = [each for each in kept if each.id == session_id]
            scan.copies[session_id] = [*root_scan.copies, *rows, *own_kept]
        return scan

    def kept_copies(self) -> list[StoredSession]:
        try:
            return kept_copies(self._database)
        except StorageError:
            return []  # The library says why.

    def _pruned(self) -> Collection[str]:
        try:
            return self._database.snapshot().dismissed
        except StorageError:
            return ()


def stamps_of(copies: Iterable[StoredSession]) -> tuple[int, int]:
    """One stamp for the copies that are files, and one for those that are rows of a store."""
    files = rows = 0
    for copy in copies:
        stamp = copy.stamp + (2 if copy.orphaned else 1)
        if copy.kind is StoredKind.STORE:
            rows += stamp
        else:
            files += stamp
    return files % _STAMP_RANGE, rows % _STAMP_RANGE


def _scan_files(roots: Iterable[Root]) -> list[RootScan]:
    root_scans = [RootScan(root) for root in roots]
    for root_scan in root_scans:
        _run_guarded(SOURCES[root_scan.root.source].scan, root_scan, root_scan.root.path)
    return root_scans


def _run_guarded(look: Callable[[RootScan], None], root_scan: RootScan, path: str) -> None:
    try:
        look(root_scan)
    except (OSError, sqlite3.Error) as error:
        root_scan.failed(path, error)
    except Exception as error:  # A fault in one source must not stop the others.
        root_scan.problems.append(Problem(path, f"could not be listed ({error!r})"))


def _add(scan: Scan, root_scan: RootScan) -> None:
    for copy in root_scan.copies:
        scan.copies.setdefault(copy.id, []).append(copy)
    scan.problems += root_scan.problems
    scan.landmarks |= root_scan.landmarks
    if root_scan.unread:
        scan.unread[root_scan.root] = root_scan.unread
    if root_scan.problems:
        scan.roots[root_scan.root] = "troubled"
    else:
        scan.roots[root_scan.root] = "complete" if root_scan.present else "absent"
