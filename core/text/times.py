"""Times as people and scripts read them."""

from __future__ import annotations

import time

MINUTE, HOUR, DAY = 60, 3600, 86400
WEEK, MONTH, YEAR = 7 * DAY, 30 * DAY, 365 * DAY

_AGE_UNITS = (
    (YEAR, YEAR, "y"),
    (13 * WEEK, MONTH, "mo"),
    (2 * WEEK, WEEK, "w"),
    (DAY, DAY, "d"),
    (HOUR, HOUR, "h"),
    (MINUTE, MINUTE, "m"),
)


def iso_utc(at: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))


def local_time(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))


def age(at: float) -> str:
    """How long ago, in at most four characters."""
    elapsed = time.time() - at
    for threshold, unit, suffix in _AGE_UNITS:
        if elapsed >= threshold:
            return f"{int(elapsed // unit)}{suffix}"
    return "now"
