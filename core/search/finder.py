"""Answers a query over a list of sessions."""

from __future__ import annotations

import threading
from collections.abc import Sequence

from msgspec import Struct

from ..library import Library
from ..model import Session
from .fuzzy import FuzzyIndex
from .highlight import Highlighter
from .words import words


class Matches(Struct, frozen=True):
    sessions: Sequence[Session] = ()
    """Best first."""
    highlighter: Highlighter = Highlighter()


class Finder:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._titles = FuzzyIndex()
        self._indexed: Library | None = None

    def prepare(self, library: Library) -> None:
        """Do now the work that would otherwise delay the first keystroke."""
        with self._lock:
            if library is not self._indexed:
                self._titles.update(library.sessions)
                self._indexed = library

    def by_title(self, library: Library, among: Sequence[Session], query: str) -> Matches:
        typed = list(dict.fromkeys(words(query)))
        if not typed:
            return Matches(among)
        if by_id := [each for each in among if "-" in query and each.id.startswith(query.strip())]:
            return Matches(by_id)
        self.prepare(library)
        strict = self._match_all(among, typed, forgiving=False)
        return strict if strict.sessions else self._match_all(among, typed, forgiving=True)

    def _match_all(self, among: Sequence[Session], typed: list[str], forgiving: bool) -> Matches:
        with self._lock:
            matches = [self._titles.match(word, forgiving) for word in typed]
        matches.sort(key=lambda match: len(match.scores))
        scores = matches[0].scores
        for other in (match.scores for match in matches[1:]):
            scores = {id_: score + other[id_] for id_, score in scores.items() if id_ in other}
        found = [session for session in among if session.id in scores]
        found.sort(key=lambda session: -scores[session.id])
        return Matches(found, Highlighter(frozenset().union(*(match.found for match in matches))))
