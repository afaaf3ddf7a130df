"""How every front end marks and words what sessions are doing."""

from __future__ import annotations

from collections.abc import Mapping

from ..model.presence import Activity
from ..model.session import Session
from ..text.times import age

ACTIVITY_MARKS: dict[Activity, str] = {
    "waiting": "▲",
    "working": "●",
    "idle": "○",
    "interrupted": "◌",
}
"""Each has a shape of its own, so that none is told by colour alone."""


def marked(activity: Activity) -> str:
    return f"{ACTIVITY_MARKS[activity]} {activity}"


def activity_summary(session: Session) -> str:
    """Such as "▲ waiting for 5m". Empty for a session that has no activity."""
    if session.activity is None:
        return ""
    waited = age(session.waiting_since) if session.waiting_since else "now"
    return marked(session.activity) + ("" if waited == "now" else f" for {waited}")


def counts_summary(counts: Mapping[Activity, int]) -> str:
    """Such as "1 waiting, 2 working"."""
    return ", ".join(f"{count:,} {activity}" for activity, count in counts.items())
