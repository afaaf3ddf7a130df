"""The orders in which sessions can be listed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from ..model.builtin_views import BuiltinView
from ..model.presence import ACTIVITIES
from ..model.session import Session

Order = Literal["recent", "created", "title", "length"]
ORDERS: tuple[Order, ...] = ("recent", "created", "title", "length")


def pinned_first(sessions: Sequence[Session]) -> Sequence[Session]:
    pinned = [session for session in sessions if session.pinned]
    return pinned + [session for session in sessions if not session.pinned] if pinned else sessions


def in_view_order(view: object, listed: Sequence[Session], order: Order) -> Sequence[Session]:
    """A view's sessions as the app lists them. Active has an order of its own."""
    return listed if view is BuiltinView.ACTIVE else pinned_first(in_order(listed, order))


def by_urgency(sessions: Iterable[Session]) -> list[Session]:
    """The longest-waiting first, then those that work, then the rest, each newest first."""

    def key(session: Session) -> tuple[int, float, float]:
        rank = ACTIVITIES.index(session.activity) if session.activity else len(ACTIVITIES)
        return rank, session.waiting_since, -session.updated_at

    return sorted(sessions, key=key)


def in_order(newest_first: Sequence[Session], order: Order) -> Sequence[Session]:
    if order == "created":
        return sorted(newest_first, key=lambda session: -session.created_at)
    if order == "length":
        return sorted(newest_first, key=lambda session: -session.turns)
    if order == "title":
        return sorted(newest_first, key=lambda each: (not each.name, (each.name or "").casefold()))
    return newest_first
