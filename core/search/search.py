"""One search from the app's box: the sequence from typed text to sessions."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..library.library import Library, View
from ..library.ordering import Order, in_view_order
from ..model.builtin_views import BuiltinView
from ..model.session import Session
from ..text.highlight import Highlighter
from .finder import Finder
from .matches import MatchCounts, Matches, joined
from .query import Query, Term
from .understanding import Understanding

if TYPE_CHECKING:
    from .content import ContentFinder

_FEW_MATCHES = 5
_CLOSEST_SHOWN = 30
_MANY_SESSIONS = 3000
_PASSAGES_OF_A_SHORT_SESSION = 15
_WORDS_MET_BY_CHANCE = 3


def offered_by(library: Library, view: View, query: Query) -> Sequence[Session]:
    """What a view offers to a query. All leaves out missing sessions, unless it asks for them."""
    if view is BuiltinView.ALL and query.asks_for_missing:
        return library.listed(BuiltinView.MISSING)
    return library.members(view) if asks_for_archived(library, query) else library.listed(view)


def asks_for_archived(library: Library, query: Query) -> bool:
    """Whether a query has `is:archived`, or names only archived workspaces.

    `is:waiting` counts too, since a session that needs the user must never be hidden.
    """
    states = ("archived", "waiting")
    if any(state.startswith(value.lower()) for value in query.wanted("is") for state in states):
        return True
    names = [name for value in query.wanted("in") for name in library.workspace_names(value)]
    return bool(names) and all(library.workspace(name).archived for name in names)


class Search:
    """Titles answer at once, and content a moment later. Its methods may take time."""

    def __init__(
        self, finder: Finder, library: Library, view: View, text: str, order: Order
    ) -> None:
        self._finder, self._library, self._view = finder, library, view
        self.query = finder.parse(text)
        offered = offered_by(library, view, self.query)
        self._shows_archived = asks_for_archived(library, self.query)
        self.offered = len(offered)
        """How many sessions there were to choose from."""
        among = finder.narrow(library, offered, self.query)
        self._among = among if self.query.terms else in_view_order(view, among, order)
        self._title_matches: Matches | None = None

    @property
    def understood_as(self) -> str:
        """How a sentence was read, as in "jwt bug · contoso · Tue 22 Dec". Empty for other text."""
        return str(self._sentence) if self._sentence else ""

    def title_matches(self) -> Matches:
        """With no words in the query, these are all its matches."""
        if self._title_matches is None:
            if self.query.terms and not self._required.terms:
                self._title_matches = Matches()
            else:
                self._title_matches = self._finder.by_title(
                    self._library, self._among, self._required
                )
        return self._title_matches

    def exact_matches(self) -> Matches:
        """The sessions that have all the words."""
        if not self._required.terms:
            return self.title_matches()
        content = self._finder.by_content(
            self._library, self._among, self._required, self._sentence
        )
        # The title matches know nothing of a sentence's hints, or of what was quoted.
        content_leads = self._sentence or self._is_quotation
        return joined(self.title_matches(), content, content_first=bool(content_leads))

    def first_matches(self) -> Matches | None:
        """The best of `all_matches`, far sooner. None where there is no time to be saved."""
        if len(self._among) < _MANY_SESSIONS or not self.query.terms or self._sentence:
            return None
        ranking = self._finder.ranking(self._among)
        with self._finder.content() as content:
            best = content.best_of_many(self._library, ranking, self.query) if content else None
        if best is None:
            return None
        return joined(self.title_matches(), best, content_first=self._is_quotation)

    def all_matches(self) -> Matches:
        """The sessions that have all the words and, where those are not enough, the closest."""
        exact = self.exact_matches()
        if not self.query.terms:
            return exact
        is_one_word = len(self.query.wording.split()) == 1 and exact.sessions
        if self._sentence or (len(exact.sessions) < _FEW_MATCHES and not is_one_word):
            return self._with_closest(exact)
        return exact

    def snippets(self, sessions: Sequence[Session], matches: Matches) -> dict[str, str]:
        """By session id, the text that shows why each matched."""
        return self._finder.snippets(sessions, matches)

    def counts(self, matches: Matches) -> MatchCounts:
        """Where there are more sessions with all the words, given `all_matches` in this view."""
        by_view = self._by_view(matches)
        return MatchCounts(by_view, self._elsewhere(matches, by_view), self.archived(matches))

    def _by_view(self, matches: Matches) -> dict[View, int]:
        found = self._with_all_words(self._library.sessions, matches)
        shown = found if self._shows_archived else [each for each in found if not each.archived]
        in_workspaces = Counter(name for session in shown for name in session.workspaces)
        counts: dict[View, int] = {
            each: in_workspaces[each.name] for each in self._library.workspaces
        }
        identities = set(map(id, found))
        others: list[View] = [*self._library.builtin_views, *self._library.snapshot.saved_views]
        for view in others:
            offered = offered_by(self._library, view, self.query)
            counts[view] = len(identities.intersection(map(id, offered)))
        return counts

    def archived(self, matches: Matches) -> int:
        """How many more of this view's sessions have all the words, but are archived."""
        if self._shows_archived or self.query.asks_for_missing:
            return 0
        return len(self._with_all_words(self._library.archived_from(self._view), matches))

    def _elsewhere(self, matches: Matches, counts: dict[View, int]) -> int:
        here = matches.sessions[: matches.exact]
        if self._view is BuiltinView.ALL:
            return 0
        asks_for_missing = self.query.asks_for_missing
        also_in_all = sum(1 for each in here if (each.state == "missing") == asks_for_missing)
        if not self._shows_archived:
            also_in_all -= sum(1 for each in here if each.archived and each.state != "missing")
        return max(0, counts[BuiltinView.ALL] - also_in_all)

    def _with_all_words(self, sessions: Sequence[Session], matches: Matches) -> Sequence[Session]:
        found = self._finder.narrow(self._library, sessions, self.query) if sessions else sessions
        if not self.query.terms:
            return found
        ids, keys = matches.by_title, matches.by_content
        return [each for each in found if each.key in keys or each.id in ids]

    @cached_property
    def _understanding(self) -> Understanding:
        return self._finder.understand(self._library, self.query.wording)

    @cached_property
    def _is_quotation(self) -> bool:
        """Whether the text, such as a pasted error, occurs word for word."""
        if len(self.query.terms) < 3:
            return False
        with self._finder.content() as content:
            return bool(content and content.has_line(self.query.wording))

    @cached_property
    def _sentence(self) -> Understanding | None:
        if not self.query.terms or any(term.others for term in self.query.terms):
            return None
        understanding = self._understanding
        says_something = understanding.subject or understanding.places or understanding.period
        if understanding.is_sentence and says_something and not self._is_quotation:
            return understanding
        return None

    @cached_property
    def _required(self) -> Query:
        """The query with only the words that a session must have."""
        if self._sentence is None:
            return self.query
        phrases = [term for term in self.query.terms if term.exact]
        quoted = {word for term in phrases for word in term.text.split()}
        subject = [word for word in self._sentence.subject if word not in quoted]
        plain = [Term(text) for text in dict.fromkeys([*subject, *self._sentence.places])]
        return replace(self.query, terms=(*phrases, *plain), wording=self._sentence.wording)

    def _with_closest(self, exact: Matches) -> Matches:
        with self._finder.content() as content:
            if content is None:
                return exact
            meaning = self._finder.meaning if self._finder.meaning.is_ready() else None
            recall = content.recall(self._library, self.query.wording, self._understanding, meaning)
            ranking = self._finder.ranking(self._among)
            scores = recall.scores(ranking)
            whole, scattered = exact.sessions, set()
            if self._sentence:
                scattered = self._scattered(content, exact)
                kept = [each for each in whole if each.key not in scattered]
                whole = sorted(kept, key=lambda each: -scores.get(each.key, 0))
        for session in whole:
            scores.pop(session.key, None)
        best = set(heapq.nlargest(_CLOSEST_SHOWN, scores, key=scores.__getitem__))
        best |= scattered
        closest = ranking.order_keys({key: scores.get(key, 0) for key in best})
        return replace(
            exact,
            sessions=[*whole, *closest],
            by_content=set(exact.by_content) - scattered,
            highlighter=Highlighter(exact.highlighter.words | recall.highlighter.words),
            clause=recall.either(exact.clause),
            closest=len(closest),
        )

    def _scattered(self, content: ContentFinder, exact: Matches) -> set[int]:
        """Long sessions in which a sentence's words never meet. They have them all by chance."""
        places = self._understanding.places
        terms = [term for term in self._required.terms if term.text not in places]
        long = {
            each.key
            for each in exact.sessions
            if each.passages > _PASSAGES_OF_A_SHORT_SESSION and each.id not in exact.by_title
        }
        if not long or len(terms) < _WORDS_MET_BY_CHANCE:
            return set()
        return long - content.keys_with_all_in_a_passage(terms)
