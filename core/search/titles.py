"""Matches a query at once against what the list shows: titles, places, first prompts and ids."""

from __future__ import annotations

import re
import threading
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from ..library.library import Library
from ..model.session import Session
from ..text.cleaning import fold
from ..text.highlight import Highlighter
from ..text.words import words
from .fuzzy import FuzzyIndex, WordMatch
from .matches import Matches
from .query import Query, Term
from .ranking import Ranking

_UNMISTAKABLE_ID_LENGTH = 7
_ABBREVIATION_LENGTHS = range(4, 25)


class TitleFinder:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._index = FuzzyIndex()
        self._library: Library | None = None

    def prepare(self, library: Library) -> None:
        with self._lock:
            if library is not self._library:
                self._index.update(library.sessions)
                self._library = library

    def find(self, library: Library, ranking: Ranking, query: Query) -> Matches:
        """The query must have terms."""
        self.prepare(library)
        for forgiving in (False, True):
            with self._lock:
                matches = [self._match(library, term, forgiving) for term in query.terms]
            scores = _in_all(matches)
            if scores:
                marks = Highlighter(frozenset().union(*(match.found for match in matches)))
                forgiven = forgiving or any(match.forgiven for match in matches)
                return Matches(ranking.order_ids(scores), marks, forgiven, by_title=scores.keys())
        return abbreviated(library, ranking, query)

    def _match(self, library: Library, term: Term, forgiving: bool) -> WordMatch:
        """The sessions that have a term, or any of its alternatives."""
        options = [self._match_option(library, each, forgiving) for each in (term, *term.others)]
        if len(options) == 1:
            return options[0]
        scores = {id_: score for option in options for id_, score in option.scores.items()}
        found = set().union(*(option.found for option in options))
        return WordMatch(scores, found, all(option.forgiven for option in options))

    def _match_option(self, library: Library, term: Term, forgiving: bool) -> WordMatch:
        typed = words(term.text)
        matches = [self._index.match(word, forgiving) for word in dict.fromkeys(typed)]
        scores = _in_all(matches) if matches else dict.fromkeys(library.by_id, 1.0)
        if term.exact or not typed:
            phrase = Highlighter(frozenset([" ".join(typed) or fold(term.text)]))
            sessions = ((library.by_id[id_], score) for id_, score in scores.items())
            scores = {
                s.id: n for s, n in sessions if phrase.is_in(f"{s.name or ''}\n{s.folder or ''}")
            }
        found = set().union(*(match.found for match in matches))
        return WordMatch(scores, found, any(match.forgiven for match in matches))


def with_id(among: Sequence[Session], query: Query) -> Matches | None:
    """A lone term that begins an id. It needs a digit, since "face" and "added" are words."""
    term = query.terms[0]
    if len(query.terms) > 1 or term.others:
        return None
    if len(term.text) < _UNMISTAKABLE_ID_LENGTH or term.text.isalpha():
        return None
    found = [each for each in among if each.id.startswith(term.text) or each.short_id == term.text]
    return Matches(found, by_title={each.id for each in found}) if found else None


def abbreviated(library: Library, ranking: Ranking, query: Query) -> Matches:
    """Titles that have the query's letters in order, as "prtblng" has of "Port billing"."""
    letters = fold("".join(term.text for term in query.terms))
    is_plain = not any(term.exact or term.others for term in query.terms)
    if not (is_plain and letters.isalpha() and len(letters) in _ABBREVIATION_LENGTHS):
        return Matches()
    # It starts a word, and each letter is the next of its kind, which keeps the search linear.
    first, rest = letters[0], letters[1:]
    following = "".join(f"[^{letter}\n]*+{letter}" for letter in rest)
    titles, starts = _all_titles(library)
    scores: dict[str, float] = {}
    for match in re.finditer(rf"{first}(?<!\w{first}){following}", titles):
        if len(match[0]) <= 3 * len(letters):
            session = library.sessions[bisect_right(starts, match.start()) - 1]
            scores.setdefault(session.id, 1 / len(match[0]))
    return Matches(ranking.order_ids(scores), forgiven=True, by_title=scores.keys())


@lru_cache(maxsize=1)
def _all_titles(library: Library) -> tuple[str, list[int]]:
    """The sessions' titles as the lines of one text, which is quick to search, and their starts."""
    titles = [fold(session.name or "") for session in library.sessions]
    return "\n".join(titles), [0, *accumulate(len(title) + 1 for title in titles)]


def _in_all(matches: Sequence[WordMatch]) -> dict[str, float]:
    """The sessions that every match has, with their scores added up."""
    fewest, *others = sorted((match.scores for match in matches), key=len)
    for other in others:
        fewest = {id_: score + other[id_] for id_, score in fewest.items() if id_ in other}
    return fewest
