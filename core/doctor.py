"""A report on everything that Hangar reads and keeps, for when something seems to be wrong."""

from __future__ import annotations

import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from .errors import Problem, StorageError, cause_of
from .hangar import Hangar
from .sources.registry import SOURCES
from .system.clipboard import clipboard_routes
from .text.cleaning import counted
from .views.json import VERSION
from .workspaces.kept import kept_versions


class RootReport(Struct, rename="camel"):
    source: str
    path: str
    status: str
    session_count: int
    states: dict[str, int]


class FileReport(Struct):
    path: str
    cause: str


class DatabaseReport(Struct):
    name: str
    path: str
    healthy: bool
    detail: str


class Checkup(Struct):
    version: int
    roots: list[RootReport]
    files: list[FileReport]
    """Those that were skipped or salvaged."""
    databases: list[DatabaseReport]
    clipboard: list[str]


def examine(hangar: Hangar, refresh_problems: list[Problem]) -> Checkup:
    problems = [*hangar.problems, *refresh_problems]
    problems += [each for session in hangar.library().sessions for each in session.problems]
    files = [FileReport(each.path, each.cause) for each in dict.fromkeys(problems)]
    databases = [_workspaces(hangar), _catalog(hangar)]
    return Checkup(VERSION, _roots(hangar), files, databases, clipboard_routes())


def _roots(hangar: Hangar) -> list[RootReport]:
    """Those that exist, those that were expected to, and those that the user named."""
    states: dict[str, Counter[str]] = {}
    for session in hangar.library().sessions:
        if session.turns or session.workspaces:
            states.setdefault(session.root, Counter())[session.state] += 1
    named = {hangar.home.expand(path) for paths in hangar.config.roots.values() for path in paths}
    expected = named | {path for _, path in hangar.usual_places()}
    statuses = hangar.catalog.header().roots
    reports = []
    for root in hangar.roots:
        status, counts = statuses.get(root, "absent"), states.get(root.path, Counter())
        if status != "absent" or counts or Path(root.path) in expected:
            reports.append(RootReport(root.source, root.path, status, counts.total(), dict(counts)))
    for home in map(hangar.home.expand, hangar.config.homes):
        if not home.is_dir():
            reports.append(RootReport("home", str(home), "absent", 0, {}))
    return sorted(reports, key=lambda each: (each.source not in SOURCES, each.status == "absent"))


def _workspaces(hangar: Hangar) -> DatabaseReport:
    database = hangar.workspaces.database
    try:
        with database.reading() as connection:
            verdict = connection.execute("PRAGMA integrity_check(1)").fetchone()[0]
            copies = len(kept_versions(connection))
        workspaces = counted(len(hangar.workspaces.snapshot().workspaces), "workspace")
    except StorageError as error:
        cause = str(error).removeprefix(f"{database.path}: ")
        return DatabaseReport("workspaces", str(database.path), False, cause)
    detail = f"{workspaces}, {copies:,} kept" if verdict == "ok" else f"damaged: {verdict}"
    return DatabaseReport("workspaces", str(database.path), verdict == "ok", detail)


def _catalog(hangar: Hangar) -> DatabaseReport:
    path = hangar.catalog.path
    try:
        with closing(sqlite3.connect(path)) as connection:
            verdict = connection.execute("PRAGMA quick_check(1)").fetchone()[0]
    except sqlite3.Error as error:
        verdict = cause_of(error)
    if verdict != "ok":
        return DatabaseReport("catalog", str(path), False, f"{verdict}; run hangar index --rebuild")
    return DatabaseReport(
        "catalog", str(path), True, counted(len(hangar.library().sessions), "session")
    )
