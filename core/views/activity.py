"""How every front end marks and words what sessions are doing."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence

from ..library.library import Library, View
from ..library.ordering import Order
from ..model.builtin_views import BuiltinView
from ..model.presence import Activity
from ..model.session import Session
from ..text.times import local_time
from .periods import period_headings
from .wording import source_label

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
    """Such as "▲ waiting since 14:05". Empty for a session that has no activity."""
    if session.activity is None:
        return ""
    if not session.waiting_since:
        return marked(session.activity)
    today = local_time(time.time()).partition(" ")[0]
    since = local_time(session.waiting_since).removeprefix(f"{today} ")
    return f"{marked(session.activity)} since {since}"


def counts_summary(counts: Mapping[Activity, int]) -> str:
    """Such as "1 waiting, 2 working"."""
    return ", ".join(f"{count:,} {activity}" for activity, count in counts.items())


def list_headings(view: View, sessions: Sequence[Session], order: Order) -> dict[int, str]:
    """What divides a list that no words rank, by the index of the session below each heading."""
    if view is BuiltinView.ACTIVE:
        return _activity_headings(sessions)
    return period_headings(sessions, order)


def _activity_headings(by_urgency: Sequence[Session]) -> dict[int, str]:
    first_places: dict[str, int] = {}
    for place, session in enumerate(by_urgency):
        first_places.setdefault(session.activity or "", place)
    return {place: activity.capitalize() for activity, place in first_places.items()}


def alerts(before: Library, now: Library) -> list[str]:
    """A sentence for each session that has begun to wait, or has finished.

    They go to the desktop, which may show them on a locked screen, so they hold no title.
    """
    said = []
    for session in now.waiting():
        earlier = before.by_id.get(session.id)
        if not (earlier and _request_of(earlier) == _request_of(session)):
            said.append(f"{_without_title(session)} is waiting for you")
    for earlier in before.live():
        later = now.by_id.get(earlier.id)
        if later and earlier.activity != "idle" and later.activity in ("idle", None):
            said.append(f"{_without_title(later)} has finished")
    return said


def _request_of(session: Session) -> tuple[object, ...]:
    return session.activity, session.waiting_since


def _without_title(session: Session) -> str:
    return f"{source_label(session)} session {session.short_id}"
