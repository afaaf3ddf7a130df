"""Decides whether a session's own program can still show it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..errors import Problem
from ..model.session import Lost
from ..sources.base import StoredSession
from ..sources.registry import SOURCES


def log_in_use(
    copies: Sequence[StoredSession], winner: StoredSession | None = None
) -> StoredSession | None:
    """The log that the program would read in place of the copy that Hangar shows."""
    logs = [copy for copy in copies if copy.is_log]
    folder = winner and os.path.dirname(winner.path)
    beside = [log for log in logs if os.path.dirname(log.path) == folder]
    return min(beside or logs, key=lambda log: (log.lost == "moved", log.kind), default=None)


def why_lost(log: StoredSession | None, problems: Sequence[Problem]) -> Lost | None:
    """It reads the log once more, as strictly as its program does."""
    if log is None:
        return None
    try:
        return "damaged" if SOURCES[log.root.source].refuses(log, problems) else log.lost
    except OSError:
        return None
