"""Whether a session is open in a running Copilot CLI."""

from __future__ import annotations

import os
import re

_LOCK = re.compile(r"inuse\.(\d{1,9})\.lock")
_CLOCK_SLACK_SECONDS = 120


def is_held(folder: str) -> bool:
    try:
        names = os.listdir(folder)
    except OSError:
        return False
    locks = filter(None, map(_LOCK.fullmatch, names))
    return any(_has_owner(os.path.join(folder, lock[0]), int(lock[1])) for lock in locks)


def _has_owner(lock: str, pid: int) -> bool:
    """A killed CLI leaves its lock behind, and a later process may get its pid."""
    import psutil

    try:
        process = psutil.Process(pid)
        predates_lock = process.create_time() <= os.stat(lock).st_mtime + _CLOCK_SLACK_SECONDS
        return bool(pid) and predates_lock and process.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, OSError):
        return False
