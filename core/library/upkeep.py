"""Keeps the cache and the workspaces true to the agents' history: refreshing and pruning."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from ..catalog.catalog import Catalog
from ..catalog.lookout import Lookout
from ..catalog.recent_scan import RecentScan
from ..catalog.roots import HistoryRoots
from ..catalog.scan import Scan, Scanner
from ..errors import HangarError, Problem, StorageError, cause_of
from ..meaning.service import Meaning
from ..model.progress import Progress, RefreshReport, no_progress
from ..model.session import Session
from ..sources.copilot import copilot_home
from ..system.forked import can_fork
from ..system.locking import try_lock
from ..workspaces.changes import Change
from ..workspaces.legacy import import_legacy
from ..workspaces.workspaces import Workspaces
from .library import was_read_in_full
from .loader import LibraryLoader

Answer = TypeVar("Answer")

WAIT_SECONDS = 30.0
"""How long a refresh waits for another process's before it makes do with the catalog as it is."""


class Upkeep:
    def __init__(
        self,
        catalog: Catalog,
        scanner: Scanner,
        roots: HistoryRoots,
        workspaces: Workspaces,
        libraries: LibraryLoader,
        meaning: Meaning,
    ) -> None:
        self._catalog, self._scanner, self._roots = catalog, scanner, roots
        self._workspaces, self._libraries, self._meaning = workspaces, libraries, meaning

    def setup_problems(self) -> list[Problem]:
        """What is wrong with the config file, the cache folder and the optional model."""
        return [*self._roots.problems(), *self._catalog.problems(), *self._meaning.problems()]

    def refresh(
        self, progress: Progress = no_progress, wait_seconds: float = WAIT_SECONDS
    ) -> RefreshReport:
        return self.refresh_with_scan(progress, wait_seconds)[0]

    def refresh_with_scan(
        self, progress: Progress, wait_seconds: float
    ) -> tuple[RefreshReport, Scan]:
        report, scan = self._catalog.refresh(self._scanner, wait_seconds, progress)
        return self._finish(report), scan

    def refresh_beside(
        self, ask: Callable[[], Answer], progress: Progress, wait_seconds: float
    ) -> tuple[RefreshReport, Answer | None]:
        """Refresh, and ask the cache something while the scan runs. Mostly nothing has changed.

        The answer is None if it may be out of date, or was an error. `ask` must change nothing.
        """
        if not (can_fork() and self._catalog.known_fingerprint()):
            return self.refresh(progress, wait_seconds), None
        answer = None
        with self._scanner.fingerprinting() as wait_for_fingerprint:
            library = self._libraries.current()
            with suppress(HangarError):
                answer = ask()
            if self._catalog.is_current(wait_for_fingerprint()):
                report = self._finish(RefreshReport())
                return report, answer if self._libraries.current() is library else None
        return self.refresh(progress, wait_seconds), None

    def refresh_and_share(
        self, progress: Progress, wait_seconds: float
    ) -> tuple[RefreshReport, Scan, Lookout]:
        """Refresh, and leave word of what can change soon, which spares other processes a scan."""
        started = time.time()
        report, scan = self.refresh_with_scan(progress, wait_seconds)
        lookout = Lookout.after(scan, (each.id for each in self._libraries.current().live()))
        if not report.postponed:
            self._recent_scan().write(lookout, started, scan.seconds)
        return report, scan, lookout

    def has_recent_scan(self) -> bool:
        return self._recent_scan().read() is not None

    def refresh_sparingly(self, wait_seconds: float) -> RefreshReport:
        """After a recent scan by any process, look only for new, recent and open sessions."""
        if self._catch_up_from_recent_scan(wait_seconds):
            return RefreshReport()
        with try_lock(self._catalog.folder / "scan.lock", wait_seconds) as locked:
            if not locked:
                return RefreshReport(postponed=True)
            if self._catch_up_from_recent_scan(wait_seconds):  # Another has just made one.
                return RefreshReport()
            return self.refresh_and_share(no_progress, wait_seconds)[0]

    def refresh_alone(self, session_ids: Collection[str], wait_seconds: float) -> bool:
        """Read a few sessions again, with no scan. False if it takes a whole refresh instead."""
        if not self._catalog.refresh_alone(self._scanner, session_ids, wait_seconds):
            return False
        self._meaning.keep_up()
        try:
            self._workspaces.follow_history(self._catalog.load()[1])
        except StorageError:
            return False  # That will report it.
        return True

    def rebuild(self, progress: Progress = no_progress) -> RefreshReport:
        self._catalog.clear(WAIT_SECONDS)
        return self.refresh(progress)

    def prunable(self, workspace: str | None = None) -> list[Session]:
        library = self._libraries.current().with_workspaces()
        return library.missing(None if workspace is None else library.workspace(workspace))

    def prune(self, sessions: Sequence[Session], workspace: str | None = None) -> Change:
        """Forget missing sessions, after a last look to see that they still are."""
        scan = self._scanner.scan()
        gone = [
            session
            for session in sessions
            if not (scan.has_log(session.id) or scan.is_kept(session.id))
            and was_read_in_full(scan.roots, session.source, session.root)
        ]
        change = self._workspaces.forget(gone, workspace)
        if gone:
            change.after_undo = partial(self._catalog.restore_titles, gone)
            change.summary += self._erase_deleted_text()
        return change

    def _finish(self, report: RefreshReport) -> RefreshReport:
        """Bring all that depends on the catalog in line with it."""
        report.problems[:0] = self.setup_problems()
        self._meaning.keep_up()
        try:
            self._import_legacy(report)
            self._workspaces.follow_history(self._catalog.load()[1])
        except StorageError as error:
            if not self._libraries.current().workspaces_error:  # Otherwise that says it already.
                report.failures.append(str(error))
        return report

    def _recent_scan(self) -> RecentScan:
        generation = self._catalog.header().generation
        return RecentScan(self._catalog.folder, generation, self._roots.all())

    def _catch_up_from_recent_scan(self, wait_seconds: float) -> bool:
        lookout = self._recent_scan().read()
        if lookout is None:
            return False
        changed = lookout.changed_sessions()
        return self.refresh_alone(changed, wait_seconds) if changed else not lookout.has_echoed()

    def _erase_deleted_text(self) -> str:
        """Returns a sentence for the user if that has to wait."""
        try:
            self._catalog.request_erasure()
            if self.refresh().postponed:
                return " Another Hangar is indexing, and will take their text out of the cache."
        except StorageError as error:
            return f" Their text may still be in the cache: {error}"
        return ""

    def _import_legacy(self, report: RefreshReport) -> None:
        path = copilot_home(self._roots.home) / "workspaces.db"
        try:
            if notice := import_legacy(path, self._workspaces.database):
                report.notices.append(notice)
        except (OSError, sqlite3.Error) as error:
            report.problems.append(Problem(str(path), f"{cause_of(error)}; not imported"))
