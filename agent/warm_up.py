"""Refreshes the cache for a server that has just started, and for the hooks, which never index.

It is a process of its own, so that the memory goes back to the system. Most servers are never
called, and there is one for each open session.
"""

from __future__ import annotations

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..core.errors import HangarError
from ..core.hangar import Hangar

_DELAY_SECONDS = 3  # The agent's own start comes first.


@contextmanager
def warming_up(hangar: Hangar) -> Iterator[None]:
    """A refresh that outlasts the server goes on to its end, since the next server needs it too."""

    def run() -> None:
        with suppress(OSError, HangarError):
            if not hangar.upkeep.has_recent_scan():
                quiet = subprocess.DEVNULL
                command = [sys.executable, "-P", "-m", __name__]
                subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, check=False)

    timer = threading.Timer(_DELAY_SECONDS, run)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


if __name__ == "__main__":
    Hangar().upkeep.refresh_sparingly(wait_seconds=0)
