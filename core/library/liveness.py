"""Which sessions are open in their agents now."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from operator import attrgetter

from ..model.session import Session
from ..sources.base import Root
from ..sources.registry import SOURCES

_NEWEST_CHECKED = 30


def maybe_live(sessions: Sequence[Session], roots: Iterable[Root]) -> list[Session]:
    """The few sessions that could be open.

    Opening a session writes to its log, so the catalog has noted any that was open then.
    """
    local = {root.path for root in roots if root.is_local}
    newest = heapq.nlargest(_NEWEST_CHECKED, sessions, key=attrgetter("updated_at"))
    noted = [session for session in sessions if session.live]
    return [each for each in (*newest, *noted) if each.root in local and each.source in SOURCES]


def live_ids(candidates: Iterable[Session]) -> set[str]:
    return {each.id for each in candidates if SOURCES[each.source].is_live(each.root, each.id)}
