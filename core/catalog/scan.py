"""A look at every root that reads no log: which sessions exist, and in what version."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from ..errors import Problem
from ..sources.base import Copy, Findings, Kind, Root
from ..sources.registry import SOURCES
from .fingerprint import fingerprint

RootStatus = Literal["complete", "troubled", "absent"]

_STAMP_RANGE = 1 << 62


class Survey(Struct):
    copies: dict[str, list[Copy]] = {}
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
        return any(copy.kind is Kind.KEPT for copy in self.copies.get(session_id, ()))


def survey(roots: Iterable[Root], kept: Sequence[Copy] = (), known: str = "") -> Survey:
    """If its fingerprint is the `known` one, no database is opened, and their rows are absent."""
    started, all_findings = time.thread_time(), [Findings(root) for root in roots]
    for findings in all_findings:
        SOURCES[findings.root.source].scan(findings)
    result = Survey(fingerprint=fingerprint(all_findings, kept))
    for findings in all_findings:
        if result.fingerprint != known:
            _add_rows(findings)
        for copy in findings.copies:
            result.copies.setdefault(copy.id, []).append(copy)
        result.problems += findings.problems
        result.landmarks |= findings.landmarks
        readable: RootStatus = "complete" if findings.present else "absent"
        result.roots[findings.root] = "troubled" if findings.problems else readable
    for copy in kept:
        result.copies.setdefault(copy.id, []).append(copy)
    result.seconds = time.thread_time() - started
    return result


def _add_rows(findings: Findings) -> None:
    for path, add_rows in findings.databases.items():
        try:
            add_rows(findings)
        except (OSError, sqlite3.Error) as error:
            findings.failed(path, error)


def stamps_of(copies: Sequence[Copy]) -> tuple[int, int]:
    """One stamp for a session's files and one for its rows, which a lock can hide for a while."""
    files = rows = 0
    for copy in copies:
        if copy.kind is Kind.STORE:
            rows += copy.stamp + 1 + copy.orphaned
        else:
            files += copy.stamp + 1 + copy.orphaned
    return files % _STAMP_RANGE, rows % _STAMP_RANGE
