"""Tells when history may have changed, at almost no cost while it has not.

Notifications cover everything, where the system gives them. A quick poll covers new, recent and
live sessions. A rare sweep covers whatever both missed, as on network drives.
"""

from __future__ import annotations

import heapq
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress

from ..catalog.catalog import Catalog
from ..catalog.scan import Scan
from ..library.loader import LibraryLoader
from ..library.upkeep import Upkeep
from ..model.progress import Progress, RefreshReport
from ..sources.base import StoredKind, modified_at
from ..sources.registry import SOURCES
from ..system.locations import Locations

POLL_SECONDS = 0.7
SWEEP_SECONDS = 60.0
_RECENT_SESSIONS = 40
# However large the history, sweeps take at most this share of a core.
_SWEEP_SHARE = 0.005


class Watcher(AbstractContextManager["Watcher"]):
    """Call `refresh`, then `wait`, in turn, from one thread. `stop` may come from any."""

    def __init__(
        self, upkeep: Upkeep, libraries: LibraryLoader, catalog: Catalog, locations: Locations
    ) -> None:
        self._upkeep, self._libraries = upkeep, libraries
        self._catalog, self._locations = catalog, locations
        self._stopping = threading.Event()
        self._notified = threading.Event()
        self._notifier: subprocess.Popen[bytes] | None = None
        self._watched: list[str] = []
        self._polled: dict[str, float | None] = {}
        self._refreshed_at = self._refresh_cost = 0.0

    def __exit__(self, *_: object) -> None:
        self._watch([])

    def stop(self) -> None:
        self._stopping.set()

    @property
    def stopped(self) -> bool:
        return self._stopping.is_set()

    def refresh(self, progress: Progress) -> RefreshReport:
        self._notified.clear()
        self._refreshed_at = time.monotonic()
        locations = self._locations
        own = (locations.config_file, locations.workspaces_file, f"{locations.workspaces_file}-wal")
        self._polled = {str(path): modified_at(path) for path in own}
        report, scan = self._upkeep.refresh_with_scan(progress, wait_seconds=0)
        committed = self._catalog.index_folder().revision_file  # It goes with the cache.
        self._polled[str(committed)] = modified_at(committed)
        if report.postponed:
            self._notified.set()
        self._refresh_cost = scan.seconds
        self._polled |= self._worth_polling(scan)
        self._watch(_folders_to_watch(scan))
        return report

    def wait(self, on_poll: Callable[[], object] = lambda: None) -> bool:
        """Block until a refresh is due. False if it was stopped instead."""
        # A chat that is streaming changes all the time, and must not keep a core busy.
        pause = max(POLL_SECONDS, 2 * self._refresh_cost)
        sweep_at = self._refreshed_at + max(SWEEP_SECONDS, self._refresh_cost / _SWEEP_SHARE)
        while not self._stopping.wait(pause):
            pause = POLL_SECONDS
            on_poll()
            if self._notified.is_set() or time.monotonic() > sweep_at:
                return True
            if any(modified_at(path) != before for path, before in self._polled.items()):
                return True
        return False

    def _worth_polling(self, scan: Scan) -> dict[str, float | None]:
        """Times from before the refresh, so that a change during it is not overlooked."""
        recent = heapq.nlargest(
            _RECENT_SESSIONS, scan.copies.values(), key=lambda each: max(c.modified for c in each)
        )
        live = (scan.copies.get(each.id, []) for each in self._libraries.current().live())
        polled = dict(scan.landmarks)
        for copies in (*recent, *live):
            for copy in copies:
                if copy.kind not in (StoredKind.STORE, StoredKind.KEPT) and copy.modified:
                    polled.setdefault(copy.path, copy.modified)
                    for awaited in SOURCES[copy.root.source].awaited_files(copy):
                        if all(other.path != awaited for other in copies):
                            polled.setdefault(awaited, None)
        return polled

    def _watch(self, folders: list[str]) -> None:
        """In a process of its own: setting up 10,000 watches holds Python's lock for a second."""
        if folders == self._watched:
            return
        self._watched = folders
        if self._notifier:
            self._notifier.kill()
            self._notifier = None
        if folders:
            with suppress(OSError):
                command = [sys.executable, "-P", "-m", f"{__name__}.notifier"]
                pipe = subprocess.PIPE
                self._notifier = subprocess.Popen(
                    command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
                )
                assert self._notifier.stdin
                self._notifier.stdin.write(json.dumps(folders).encode() + b"\n")
                self._notifier.stdin.flush()
                threading.Thread(target=self._listen, args=[self._notifier], daemon=True).start()

    def _listen(self, notifier: subprocess.Popen[bytes]) -> None:
        with notifier:
            lines: Iterable[bytes] = notifier.stdout or ()
            for _ in lines:
                self._notified.set()


def _folders_to_watch(scan: Scan) -> list[str]:
    roots = (root for root, status in scan.roots.items() if status != "absent")
    folders = (each for root in roots for each in SOURCES[root.source].watched_folders(root))
    return sorted(filter(os.path.isdir, folders))
