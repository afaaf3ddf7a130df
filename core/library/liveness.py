"""Which sessions are open in their agents now, and what they are doing."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import attrgetter

from msgspec.structs import replace

from ..model.presence import Presence
from ..model.session import Session
from ..sources.base import PresenceTracker, Root
from ..sources.registry import SOURCES
from ..text.cleaning import shorten

_NEWEST_CHECKED = 30
_ASKS_LENGTH = 2000
# Far more than is kept, so that the first cut cannot leave half a secret in what remains.
_EXAMINED_LENGTH = 20_000


class Liveness:
    """For one thread at a time. A look is cheap enough to be taken several times a second."""

    def __init__(self) -> None:
        self._trackers: dict[Root, PresenceTracker | None] = {}
        self._candidates: dict[str, set[str]] = {}

    def choose_candidates(self, catalogued: Sequence[Session]) -> None:
        """Pick the few sessions that could be open though their agent does not list them.

        A prompt writes to the log, so the catalog has noted any that had a lock then.
        """
        newest = heapq.nlargest(_NEWEST_CHECKED, catalogued, key=attrgetter("updated_at"))
        self._candidates = {}
        for session in (*newest, *(each for each in catalogued if each.live)):
            self._candidates.setdefault(session.root, set()).add(session.id)

    def look(self, roots: Iterable[Root]) -> dict[str, Presence]:
        """By id, the sessions that are open or were interrupted."""
        found: dict[str, Presence] = {}
        for root in roots:
            if root.is_local and (tracker := self._tracker(root)):
                for session_id, each in tracker.look(self._candidates.get(root.path, ())).items():
                    if each.is_open or session_id not in found:
                        found[session_id] = replace(each, asks=each.asks and _safe(each.asks))
        return found

    def _tracker(self, root: Root) -> PresenceTracker | None:
        if root not in self._trackers:
            self._trackers[root] = SOURCES[root.source].presence_tracker(root.path)
        return self._trackers[root]


@lru_cache(maxsize=64)
def _safe(asks: str) -> str:
    from ..text.redaction import make_safe

    return shorten(make_safe(asks[:_EXAMINED_LENGTH]).strip(), _ASKS_LENGTH)
