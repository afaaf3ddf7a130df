"""Refreshing for a server, which must answer in time even while a first index is being built."""

from __future__ import annotations

import threading

from ..errors import HangarError
from ..library.upkeep import Upkeep

_WAIT_SECONDS = 15
_STILL_INDEXING = "Hangar is still indexing, so this may be incomplete. Try again in a moment."


class Freshness:
    def __init__(self, upkeep: Upkeep) -> None:
        self._upkeep = upkeep
        self._lock = threading.Lock()
        self._running: threading.Thread | None = None
        self._caveat = ""

    def refresh(self, patience_seconds: float) -> str:
        """Returns a caveat for the answer, if the history may not all be there."""
        with self._lock:
            earlier = self._running
        if earlier:  # It may have looked before the change that this caller cares about.
            earlier.join(patience_seconds)
        with self._lock:
            if self._running is None or not self._running.is_alive():
                self._running = threading.Thread(target=self._run, daemon=True)
                self._running.start()
            running = self._running
        running.join(0 if running is earlier else patience_seconds)
        return _STILL_INDEXING if running.is_alive() else self._caveat

    def _run(self) -> None:
        try:
            report = self._upkeep.refresh_sparingly(_WAIT_SECONDS)
            self._caveat = _STILL_INDEXING if report.postponed else ""
        except HangarError as error:
            self._caveat = f"Hangar could not look for new history: {error}"
        except Exception as error:  # Nobody would see a thread's traceback.
            self._caveat = f"Hangar could not look for new history: {type(error).__name__}"
