"""Reading fields of raw JSON, any of which may be absent or of the wrong type."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any

_LATEST_TIME = 32_503_680_000  # The year 3000, beyond which some systems cannot format a date.
_LARGEST_COUNT = 1 << 40


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_int(value: Any) -> int | None:
    return value if type(value) is int and abs(value) < _LARGEST_COUNT else None


def as_time(value: Any) -> float | None:
    """Epoch milliseconds or seconds, or ISO 8601, which is UTC unless it says otherwise."""
    try:
        if isinstance(value, str):
            moment = datetime.fromisoformat(value)
            seconds = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        else:
            seconds = value / (1000 if value > _LATEST_TIME else 1)
    except (TypeError, ValueError, OverflowError):
        return None
    return seconds if 1 < seconds < _LATEST_TIME else None


def joined_text(value: Any, separator: str = "\n\n") -> str:
    """From a string, or a list of strings and of parts that have a `text`."""
    parts = (as_text(part) or as_text(as_dict(part).get("text")) for part in as_list(value))
    return as_text(value) or separator.join(filter(None, parts))
