"""The few files that can change soon, so that most looks at the history need no scan."""

from __future__ import annotations

import heapq
from collections.abc import Iterable

from msgspec import Struct

from ..sources.base import StoredKind, StoredSession, modified_at
from ..sources.registry import SOURCES
from .scan import Scan

_RECENT_SESSIONS = 40

Times = dict[str, float | None]
"""By path, the time of the last change, or None for a file that is not there."""


class Lookout(Struct):
    """Its times are from before the scan's sessions were read, so no change is overlooked."""

    landmarks: Times = {}
    """A change in one of these calls for a scan."""
    sessions: dict[str, Times] = {}
    """By id, the files of the recent and open sessions that can be refreshed alone."""
    echoes: Times = {}
    """Databases that change with every turn of those sessions, and add nothing urgent."""

    @classmethod
    def after(cls, scan: Scan, open_ids: Iterable[str]) -> Lookout:
        lookout = cls(dict(scan.landmarks))
        for root in scan.roots:
            for path in SOURCES[root.source].echoing_files(root):
                if path in lookout.landmarks:
                    lookout.echoes[path] = lookout.landmarks.pop(path)
        recent = [copies[0].id for copies in newest_first(scan, _RECENT_SESSIONS)]
        for session_id in (*recent, *open_ids):
            files = [each for each in scan.copies.get(session_id, ()) if _is_file(each)]
            if files and all(SOURCES[each.root.source].rescans for each in files):
                lookout.sessions[session_id] = _times_of(files)
            else:
                lookout.landmarks = _times_of(files) | lookout.landmarks
        return lookout

    def needs_scan(self) -> bool:
        return _has_changed(self.landmarks)

    def has_echoed(self) -> bool:
        return _has_changed(self.echoes)

    def changed_sessions(self) -> list[str]:
        return [session_id for session_id, times in self.sessions.items() if _has_changed(times)]

    def catch_up_with(self, session_ids: Iterable[str]) -> None:
        """Take these sessions' files as they are now for unchanged."""
        for session_id in session_ids:
            self.sessions[session_id] = times_now(self.sessions[session_id])


def newest_first(scan: Scan, count: int) -> list[list[StoredSession]]:
    """The copies of the sessions whose files changed last."""
    return heapq.nlargest(count, scan.copies.values(), key=lambda c: max(e.modified for e in c))


def times_now(paths: Iterable[str]) -> Times:
    return {path: modified_at(path) for path in paths}


def _is_file(copy: StoredSession) -> bool:
    return copy.kind not in (StoredKind.STORE, StoredKind.KEPT) and bool(copy.modified)


def _times_of(files: list[StoredSession]) -> Times:
    awaited = (path for each in files for path in SOURCES[each.root.source].awaited_files(each))
    return {**dict.fromkeys(awaited), **{each.path: each.modified for each in files}}


def _has_changed(times: Times) -> bool:
    return any(modified_at(path) != before for path, before in times.items())
