"""Searches of everything that was said and done, against one commit of the index."""

from __future__ import annotations

from collections.abc import Sequence

from ..index import clauses
from ..index.analysis import tokens
from ..index.reader import PassageIndex
from ..library.library import Library
from ..meaning.service import Meaning
from ..model.passage import PassageKind
from ..text.cleaning import one_line, sanitise
from .evidence import best_passages, snippet_of
from .matches import Matches
from .query import Query, Term
from .ranking import Ranking
from .recall import Recall
from .relevance import passage_clause, scores_with_all_terms, with_all_terms, with_hints
from .terms import TermQuery, highlighter_for, interpret
from .understanding import Understanding

_PASSAGES_EXAMINED = 12
_PASSAGES_RANKED = 2000
_WORDS_COMPARED = 60
_PASSAGES_OF_A_COMMON_WORD = 3000
_A_SCREENFUL = 30


class ContentFinder:
    def __init__(self, index: PassageIndex) -> None:
        self.index = index

    def with_all_words(
        self, library: Library, ranking: Ranking, query: Query, understanding: Understanding | None
    ) -> Matches:
        """Only if no session has the words as typed are they taken for typos."""
        for forgiving in (False, True):
            terms = [
                self._interpret(library, each, forgiving, understanding) for each in query.terms
            ]
            keys = with_all_terms(self.index, terms)
            if keys:
                break
        else:
            return Matches()
        wording = tokens(query.wording)
        offered = keys & ranking.by_key.keys()
        scores = scores_with_all_terms(self.index, terms, offered, wording, ranking)
        if understanding:
            scores = with_hints(scores, ranking, understanding.weight)
        return Matches(
            ranking.order_keys(scores, unscored=offered - scores.keys()),
            highlighter_for(terms),
            forgiving or any(term.forgiven for term in terms),
            passage_clause(terms, wording),
            by_content=keys,
        )

    def best_of_many(self, library: Library, ranking: Ranking, query: Query) -> Matches | None:
        """The start of what `with_all_words` gives. None unless all of that would take long."""
        terms = [self._interpret(library, each, False, None) for each in query.terms]
        if not all(term.likely or term.frequency >= _PASSAGES_OF_A_COMMON_WORD for term in terms):
            return None
        wording, among = tokens(query.wording), ranking.by_key
        scores = scores_with_all_terms(
            self.index, terms, among, wording, ranking, is_known_to_match=False
        )
        if len(scores) < _A_SCREENFUL:
            return None
        return Matches(
            ranking.order_keys(scores),
            highlighter_for(terms),
            any(term.forgiven for term in terms),
            passage_clause(terms, wording),
            by_content=scores.keys(),
        )

    def recall(
        self, library: Library, question: str, understanding: Understanding, meaning: Meaning | None
    ) -> Recall:
        return Recall(self.index, question, understanding, library.labelled, meaning)

    def keys_with(self, library: Library, term: Term) -> set[int]:
        return with_all_terms(self.index, [self._interpret(library, term, False, None)])

    def keys_with_all_in_a_passage(self, terms: Sequence[Term]) -> set[int]:
        queries = [interpret(self.index, term, forgiving=False, is_label=False) for term in terms]
        return self.index.keys(clauses.all_of(query.clause for query in queries))

    def snippets(self, keys: Sequence[int], matches: Matches, length: int) -> dict[int, str]:
        if matches.clause is None:
            return {}
        passages = best_passages(self.index, keys, matches.clause)
        return {key: snippet_of(passages[key], matches.highlighter, length) for key in keys}

    def has_line(self, text: str) -> bool:
        """Whether a passage has this very text, other than as a query to Hangar."""
        words, line = tokens(text), one_line(sanitise(text))
        hits = self.index.top(clauses.phrase(words), _PASSAGES_EXAMINED) if words else []
        rows = (one_line(row) for hit in hits for row in self.index.passage(hit).text.splitlines())
        return any(line in row and "hangar " not in row for row in rows)

    def passage_scores(self, kind: PassageKind, text: str, share: float) -> dict[int, float]:
        """By key, the sessions with a passage of one kind that has this share of the words."""
        words = list(dict.fromkeys(tokens(text)))[:_WORDS_COMPARED]
        enough = clauses.any_of(map(clauses.word, words), max(1, round(len(words) * share)))
        hits = self.index.top(clauses.only_where(enough, clauses.of_kind(kind)), _PASSAGES_RANKED)
        return {hit.key: hit.score for hit in reversed(hits)}

    def _interpret(
        self, library: Library, term: Term, forgiving: bool, understanding: Understanding | None
    ) -> TermQuery:
        labelled = set().union(*(library.labelled(each.text) for each in (term, *term.others)))
        if understanding:
            labelled |= understanding.places.get(term.text, frozenset())
        query = interpret(self.index, term, forgiving, is_label=bool(labelled))
        query.labelled = labelled
        return query
