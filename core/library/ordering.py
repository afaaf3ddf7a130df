"""The orders in which sessions can be listed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from ..model.session import Session

Order = Literal["recent", "created", "title", "length"]
ORDERS: tuple[Order, ...] = ("recent", "created", "title", "length")


def pinned_first(sessions: Sequence[Session]) -> Sequence[Session]:
    pinned = [session for session in sessions if session.pinned]
    return pinned + [session for session in sessions if not session.pinned] if pinned else sessions


def in_order(newest_first: Sequence[Session], order: Order) -> Sequence[Session]:
    if order == "created":
        return sorted(newest_first, key=lambda session: -session.created_at)
    if order == "length":
        return sorted(newest_first, key=lambda session: -session.turns)
    if order == "title":
        return sorted(newest_first, key=lambda each: (not each.name, (each.name or "").casefold()))
    return newest_first
