"""A look at every root that reads no log: which sessions exist, and in what version."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from ..errors import Problem
from ..sources.base import Root, RootScan, StoredKind, StoredSession
from ..sources.registry import SOURCES
from .fingerprint import fingerprint

RootStatus = Literal["complete", "troubled", "absent"]

_STAMP_RANGE = 1 << 62


class Scan(Struct):
    copies: dict[str, list[StoredSession]] = {}
    """By session id, across all roots: an id is one session however often it was copied."""
    roots: dict[Root, RootStatus] = {}
    problems: list[Problem] = []
    landmarks: dict[str, float | None] = {}
    fingerprint: str | None = None
    seconds: float = 0
    """The processor time that it took."""

    def has_log(self, session_id: str) -> bool:
        return any(copy.is_log for copy in self.copies.get(session_id, ()))

    def is_kept(self, session_id: str) -> bool:
        return any(copy.kind is StoredKind.KEPT for copy in self.copies.get(session_id, ()))


def scan_roots(roots: Iterable[Root], kept: Sequence[StoredSession] = (), known: str = "") -> Scan:
    """If its fingerprint is the `known` one, no database is opened, and their rows are absent."""
    started, root_scans = time.thread_time(), [RootScan(root) for root in roots]
    for root_scan in root_scans:
        SOURCES[root_scan.root.source].scan(root_scan)
    result = Scan(fingerprint=fingerprint(root_scans, kept))
    for root_scan in root_scans:
        if result.fingerprint != known:
            _add_rows(root_scan)
        for copy in root_scan.copies:
            result.copies.setdefault(copy.id, []).append(copy)
        result.problems += root_scan.problems
        result.landmarks |= root_scan.landmarks
        readable: RootStatus = "complete" if root_scan.present else "absent"
        result.roots[root_scan.root] = "troubled" if root_scan.problems else readable
    for copy in kept:
        result.copies.setdefault(copy.id, []).append(copy)
    result.seconds = time.thread_time() - started
    return result


def _add_rows(root_scan: RootScan) -> None:
    for path, add_rows in root_scan.databases.items():
        try:
            add_rows(root_scan)
        except (OSError, sqlite3.Error) as error:
            root_scan.failed(path, error)


def stamps_of(copies: Sequence[StoredSession]) -> tuple[int, int]:
    """One stamp for a session's files and one for its rows, which a lock can hide for a while."""
    files = rows = 0
    for copy in copies:
        if copy.kind is StoredKind.STORE:
            rows += copy.stamp + 1 + copy.orphaned
        else:
            files += copy.stamp + 1 + copy.orphaned
    return files % _STAMP_RANGE, rows % _STAMP_RANGE
