"""Tells when history may have changed, at almost no cost while it has not.

A quick poll covers new, recent and open sessions. Notifications cover a bounded number of the
folders that were used before those. A rare sweep covers the rest, and network drives.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from ..catalog.catalog import Catalog
from ..catalog.lookout import Lookout, Times, newest_first, times_now
from ..catalog.scan import Scan
from ..library.loader import LibraryLoader
from ..library.upkeep import Upkeep
from ..model.presence import Presence
from ..model.progress import Progress, RefreshReport
from ..system.locations import Locations
from .notifications import Notifications

POLL_SECONDS = 0.5
SWEEP_SECONDS = 30.0
_WATCHED_FOLDERS = 200
_SESSIONS_WORTH_WATCHING = 2000
# However large the history, sweeps take at most this share of a core.
_SWEEP_SHARE = 0.004
# A chat that is streaming changes all the time, and must not keep a core busy.
_REST_PER_SECOND_SCANNING = 2
_REST_PER_SECOND_READING = 8  # More, since showing the result costs as much again.
_LONGEST_REST_SECONDS = 10


class Watcher(AbstractContextManager["Watcher"]):
    """Call `refresh`, then `wait`, in turn, from one thread. `stop` may come from any."""

    def __init__(
        self, upkeep: Upkeep, libraries: LibraryLoader, catalog: Catalog, locations: Locations
    ) -> None:
        self._upkeep, self._libraries = upkeep, libraries
        self._catalog, self._locations = catalog, locations
        self._stopping, self._scan_is_due = threading.Event(), threading.Event()
        self._notifications = Notifications(self._scan_is_due.set)
        self._lookout = Lookout()
        self._own_files: Times = {}
        self._presences: dict[str, Presence] = {}
        self._open_at_scan: set[str] = set()
        self._changed: list[str] = []
        """The sessions to refresh alone, if that is all that is due."""
        self._sweep_at = self._rested_at = 0.0

    def __exit__(self, *_: object) -> None:
        self._notifications.watch([])

    def stop(self) -> None:
        self._stopping.set()

    @property
    def stopped(self) -> bool:
        return self._stopping.is_set()

    def refresh(self, progress: Progress) -> RefreshReport:
        changed, self._changed = self._changed, []
        if changed and self._refresh_alone(changed):
            return RefreshReport(read=len(changed))
        return self._refresh_all(progress)

    def wait(self, on_change: Callable[[], object] = lambda: None) -> bool:
        """Block until a refresh is due. False if it was stopped instead.

        `on_change` hears at once of what needs no refresh, such as a session that begins to wait.
        """
        while not self._stopping.wait(POLL_SECONDS):
            before, self._presences = self._presences, self._libraries.presences()
            needs_scan = self._needs_scan()
            if needs_scan or self._presences != before:
                on_change()
            if time.monotonic() >= self._rested_at:
                self._changed = [] if needs_scan else self._lookout.changed_sessions()
                if needs_scan or self._changed or self._lookout.has_echoed():
                    return True
        return False

    def _needs_scan(self) -> bool:
        if self._scan_is_due.is_set() or time.monotonic() > self._sweep_at:
            return True
        has_opened = not self._open_ids() <= self._open_at_scan
        own_changed = times_now(self._own_files) != self._own_files
        return has_opened or own_changed or self._lookout.needs_scan()

    def _open_ids(self) -> set[str]:
        return {session_id for session_id, each in self._presences.items() if each.is_open}

    def _refresh_alone(self, session_ids: list[str]) -> bool:
        started = time.thread_time()
        self._lookout.catch_up_with(session_ids)
        self._lookout.echoes.clear()  # These sessions explain them, until the next scan.
        is_done = self._upkeep.refresh_alone(session_ids, wait_seconds=0)
        self._note_own_commit()
        self._rest_for(_REST_PER_SECOND_READING * (time.thread_time() - started))
        return is_done

    def _refresh_all(self, progress: Progress) -> RefreshReport:
        self._scan_is_due.clear()
        self._lookout, self._sweep_at = Lookout(), time.monotonic() + SWEEP_SECONDS
        self._presences = self._libraries.presences()
        self._open_at_scan = self._open_ids()
        config, database = self._locations.config_file, self._locations.workspaces_file
        self._own_files = times_now([str(config), str(database), f"{database}-wal"])
        report, scan, self._lookout = self._upkeep.refresh_and_share(progress, wait_seconds=0)
        self._note_own_commit()
        if report.postponed:
            self._scan_is_due.set()
        self._sweep_at = time.monotonic() + max(SWEEP_SECONDS, scan.seconds / _SWEEP_SHARE)
        self._rest_for(_REST_PER_SECOND_SCANNING * scan.seconds)
        self._notifications.watch(_folders_to_watch(scan, self._lookout))
        return report

    def _note_own_commit(self) -> None:
        """The index's last commit goes with the cache, whose loss must be noticed."""
        self._own_files |= times_now([str(self._catalog.index_folder().revision_file)])

    def _rest_for(self, seconds: float) -> None:
        self._rested_at = time.monotonic() + min(seconds, _LONGEST_REST_SECONDS)


def _folders_to_watch(scan: Scan, lookout: Lookout) -> list[str]:
    """Those that hold the newest logs, without their subfolders. Each costs one inotify watch."""
    folders = dict.fromkeys(
        os.path.dirname(copy.path)
        for copies in newest_first(scan, _SESSIONS_WORTH_WATCHING)
        for copy in copies
        if copy.is_log and copy.modified and copy.id not in lookout.sessions
    )
    return sorted(filter(os.path.isdir, list(folders)[:_WATCHED_FOLDERS]))
