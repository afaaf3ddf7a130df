"""A report on everything that Hangar reads and keeps, for when something seems to be wrong."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from msgspec import Struct

from .catalog.catalog import Catalog
from .catalog.roots import HistoryRoots
from .catalog.scan import Scanner
from .errors import Problem, StorageError
from .library.kept_sync import KeptSync
from .library.library import Library
from .model.progress import RefreshReport
from .model.session import Session
from .sources.registry import SOURCES
from .system.clipboard import clipboard_routes
from .text.cleaning import counted, sanitise
from .views.json import VERSION
from .views.wording import lost_reason
from .workspaces.database import WorkspaceDatabase
from .workspaces.rotation import Rotation

_NAMES_SHOWN = 8


class RootReport(Struct, rename="camel", omit_defaults=True):
    source: str
    path: str
    status: str
    session_count: int
    states: dict[str, int]
    unread: list[str] = []
    """What it holds that Hangar does not understand, which may mean a change of format."""


class FileReport(Struct):
    path: str
    cause: str


class LostReport(Struct):
    id: str
    title: str
    lost: str
    reason: str


class DatabaseReport(Struct):
    name: str
    path: str
    healthy: bool
    detail: str


class Checkup(Struct):
    version: int
    roots: list[RootReport]
    files: list[FileReport]
    """The files that were skipped or salvaged, or that hold what Hangar does not understand."""
    databases: list[DatabaseReport]
    clipboard: list[str]
    lost: list[LostReport]
    """The sessions that their own programs cannot show."""


class Doctor:
    def __init__(
        self,
        roots: HistoryRoots,
        scanner: Scanner,
        catalog: Catalog,
        database: WorkspaceDatabase,
        kept_sync: KeptSync,
        rotation: Rotation,
    ) -> None:
        self._roots, self._scanner, self._catalog = roots, scanner, catalog
        self._database, self._kept_sync, self._rotation = database, kept_sync, rotation

    def examine(self, library: Library, setup: list[Problem], refresh: RefreshReport) -> Checkup:
        unread = self._unread(library)
        problems = [*setup, *refresh.problems]
        problems += [each for session in library.sessions for each in session.problems]
        problems += [each for in_root in unread.values() for each in in_root]
        files = [FileReport(sanitise(p.path), sanitise(p.cause)) for p in dict.fromkeys(problems)]
        databases = [self._workspaces_report(library), self._catalog_report(library)]
        roots = self._root_reports(library, unread)
        lost = [
            LostReport(each.id, each.display_title, each.lost, lost_reason(each) or "")
            for each in library.sessions
            if each.lost and not each.archived
        ]
        return Checkup(VERSION, roots, files, databases, clipboard_routes(), lost)

    def _unread(self, library: Library) -> dict[str, list[Problem]]:
        """By root: its files and tables that yield no session, and its unknown types of record."""
        unread = {root.path: list(found) for root, found in self._scanner.scan().unread.items()}
        by_root: dict[str, list[Session]] = {}
        for session in library.sessions:
            if session.unread_records:
                by_root.setdefault(session.root, []).append(session)
        for root, sessions in by_root.items():
            unread.setdefault(root, []).append(Problem(root, _unknown_records(sessions)))
        return unread

    def _root_reports(self, library: Library, unread: dict[str, list[Problem]]) -> list[RootReport]:
        """The roots that exist, those that were expected to, and those that the user named."""
        states: dict[str, Counter[str]] = {}
        for session in library.sessions:
            if session.turns or session.workspaces:
                states.setdefault(session.root, Counter())[session.state] += 1
        expected, statuses = self._roots.expected(), self._catalog.header().roots
        reports = []
        for root in self._roots.all():
            status, counts = statuses.get(root, "absent"), states.get(root.path, Counter())
            causes = [sanitise(each.cause) for each in unread.get(root.path, ())]
            if status != "absent" or counts or causes or Path(root.path) in expected:
                reports.append(
                    RootReport(root.source, root.path, status, counts.total(), dict(counts), causes)
                )
        for home in self._roots.other_homes():
            if not home.is_dir():
                reports.append(RootReport("home", str(home), "absent", 0, {}))
        return sorted(reports, key=lambda r: (r.source not in SOURCES, r.status == "absent"))

    def _workspaces_report(self, library: Library) -> DatabaseReport:
        path = str(self._database.path)
        try:
            if damage := self._database.damage():
                detail = f"damaged: {damage}. {self._database.way_back()}"
                return DatabaseReport("workspaces", path, False, detail)
            renewed, lost = self._kept_sync.check_all()
            snapshot = self._database.snapshot()
        except StorageError as error:
            return DatabaseReport("workspaces", path, False, str(error).removeprefix(f"{path}: "))
        detail = f"{counted(len(snapshot.workspaces), 'workspace')}, {len(snapshot.kept):,} kept"
        if renewed:
            detail += f"; damaged copies renewed from their originals: {len(renewed):,}"
        if lost:
            names = [library.by_id[i].short_id if i in library.by_id else i for i in lost]
            detail += (
                f"; damaged copies with no original to renew them from: {_some_of(names)}."
                " `hangar backup merge` gets them back from a backup"
            )
        try:
            self._rotation.back_up()
        except StorageError as error:
            return DatabaseReport("workspaces", path, False, f"{detail}; not backed up: {error}")
        return DatabaseReport("workspaces", path, not lost, detail)

    def _catalog_report(self, library: Library) -> DatabaseReport:
        path = str(self._catalog.path)
        if damage := self._catalog.damage():
            return DatabaseReport("catalog", path, False, f"{damage}; run hangar index --rebuild")
        return DatabaseReport("catalog", path, True, counted(len(library.sessions), "session"))


def _unknown_records(sessions: list[Session]) -> str:
    counts: Counter[str] = Counter()
    for session in sessions:
        counts.update(dict(session.unread_records))
    types = _some_of([f"{name} ({count:,})" for name, count in counts.most_common()])
    return (
        f"{counted(counts.total(), 'record')} in {counted(len(sessions), 'session')}"
        f" not read, being of unknown types: {types}"
    )


def _some_of(names: list[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")
