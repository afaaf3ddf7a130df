"""Searches of everything that was said, against one commit of the index."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

import tantivy
from msgspec import Struct
from tantivy import Occur, Query

from ..index import spellings
from ..index.passages import Exchange
from ..index.text_index import session_schema, turn_schema
from ..text.cleaning import one_line
from ..text.words import split_humps, typos_allowed
from .query import Term

_ABOUT_BOOST = 2.5
_OTHER_FORM, _COMPLETION, _TYPO = 0.7, 0.3, 0.3
_ANY_MATCH = 0.05
_LABEL_SCORE = 3.0
_TURNS_COMPARED = 4
_TURNS_RANKED = 5000
_WORDS_COMPARED = 60


class TermQuery(Struct):
    """What one term of a query was taken to mean."""

    query: Query
    spellings: set[str]
    """For highlighting. The words of a phrase are separated by spaces."""
    weights: dict[str, float]
    """Single words, for choosing a turn."""
    forgiven: bool = False


class FullText:
    def __init__(self, sessions: tantivy.Searcher, turns: tantivy.Searcher) -> None:
        self.sessions, self.turns = sessions, turns

    def interpret(self, term: Term, labelled: Collection[int], forgiving: bool) -> TermQuery:
        tokens = spellings.tokens(term.text)
        if not tokens:
            return TermQuery(Query.empty_query(), set(), {})
        if term.exact:
            meaning = TermQuery(_anywhere(tokens), {" ".join(tokens)}, dict.fromkeys(tokens, 1.0))
        elif len(tokens) == 1:
            meaning = self._word(tokens[0], forgiving, is_known=bool(labelled))
        else:
            meaning = self._compound(tokens, forgiving)
        alternatives = [meaning.query]
        if (parts := spellings.tokens(split_humps(term.text))) != tokens and not term.exact:
            alternatives.append(self._compound(parts, forgiving=False).query)
            meaning.spellings.add(" ".join(parts))
            meaning.weights |= dict.fromkeys(parts, _COMPLETION)
        if labelled:
            alternatives.append(labelled_as(labelled))
        meaning.query = any_of(alternatives)
        return meaning

    def scores(self, required: Sequence[TermQuery]) -> dict[int, float]:
        """The sessions that have every term, by key."""
        query = Query.boolean_query([(Occur.Must, meaning.query) for meaning in required])
        return top_scores(self.sessions, query, self.sessions.num_docs)

    def best_exchanges(
        self, key: int, weights: Mapping[str, float], count: int = _TURNS_COMPARED
    ) -> list[Exchange]:
        """A session's turns that hold any of the words, best first."""
        schema = turn_schema()
        in_session = Query.const_score_query(Query.term_query(schema, "key", key), 0)
        has_words = any_of(weighted_terms(schema, "text", weights))
        query = Query.boolean_query([(Occur.Must, in_session), (Occur.Must, has_words)])
        return [self.exchange(at) for _, at in self.turns.search(query, count, count=False).hits]

    def has_verbatim(self, line: str) -> bool:
        """Whether a turn has this very line, other than as a query to Hangar."""
        tokens = spellings.tokens(line)
        keys = top_scores(self.sessions, _anywhere(tokens), _TURNS_COMPARED) if tokens else {}
        found = (
            each for key in keys for each in self.best_exchanges(key, dict.fromkeys(tokens, 1.0))
        )
        lines = (
            one_line(row) for each in found for part in each.parts for row in part.splitlines()
        )
        return any(line in row and "hangar " not in row for row in lines)

    def turn_scores(self, field: str, text: str, share: float) -> dict[int, float]:
        """The sessions with a turn that has this share of the words in a field, by key."""
        words = list(dict.fromkeys(spellings.tokens(text)))[:_WORDS_COMPARED]
        terms = [(Occur.Should, Query.term_query(turn_schema(), field, w, "basic")) for w in words]
        query = Query.boolean_query(terms, max(1, round(len(words) * share)))
        return top_scores(self.turns, query, _TURNS_RANKED)

    def exchange(self, address: tantivy.DocAddress) -> Exchange:
        document = self.turns.doc(address)
        return Exchange.from_stored(document["turn"][0], document["stored"][0].decode())

    def _word(self, word: str, forgiving: bool, is_known: bool) -> TermQuery:
        schema, queries = session_schema(), []
        weights: dict[str, float] = {}
        found = {word}
        for field, boost in (("text", 1.0), ("about", _ABOUT_BOOST)):
            forms = spellings.forms(self.sessions, field, word)
            here = {
                each: share * (1 if each == word else _OTHER_FORM) for each, share in forms.items()
            }
            found |= forms.keys()
            # One letter begins nearly everything, and 42 is not half of 4200 if 42 itself is there.
            if len(word) > 1 and not (word.isdigit() and forms):
                longer = spellings.completions(self.sessions, field, word)
                here = {each: share * _COMPLETION for each, share in longer.items()} | here
                begins = Query.fuzzy_term_query(schema, field, word, 0, prefix=True)
                queries.append(Query.const_score_query(begins, _ANY_MATCH * boost))
            if here:
                terms = weighted_terms(schema, field, {w: s * boost for w, s in here.items()})
                queries.append(Query.disjunction_max_query(terms, 0.2))
            weights = here | weights
        is_unknown = not (weights or is_known)
        if (forgiving or is_unknown) and len(word) > 3 and typos_allowed(word):
            near = dict.fromkeys(spellings.corrections(self.turns, word), _TYPO)
            queries += weighted_terms(schema, "text", near)
            in_title = Query.fuzzy_term_query(schema, "about", word, typos_allowed(word))
            queries.append(Query.const_score_query(in_title, _TYPO * _ABOUT_BOOST))
            weights, found = near | weights, found | near.keys()
        return TermQuery(any_of(queries), found, weights, forgiven=is_unknown)

    def _compound(self, tokens: list[str], forgiving: bool) -> TermQuery:
        """A path, a `snake_case` name, a code, or a run of CJK letters: its words, in order."""
        queries = [_anywhere(tokens)]
        for field in ("text", "about"):
            half_typed = Query.phrase_prefix_query(session_schema(), field, [*tokens])
            queries.append(Query.const_score_query(half_typed, _ANY_MATCH))
        weights = dict.fromkeys(
            [*tokens, *spellings.completions(self.sessions, "text", tokens[-1])], 1.0
        )
        meaning = TermQuery(any_of(queries), {" ".join(tokens)}, weights)
        joined = self._word("".join(tokens), forgiving=False, is_known=True)
        if joined.weights:  # "e-mail" also finds "email", and "user_id" finds "userid".
            queries.append(joined.query)
            meaning.weights |= joined.weights
        if forgiving and all(map(str.isascii, tokens)):
            each = [self._word(token, forgiving, is_known=False) for token in tokens]
            queries.append(Query.boolean_query([(Occur.Must, one.query) for one in each]))
            for one in each:
                meaning.spellings |= one.spellings
                meaning.weights |= one.weights
        meaning.query = any_of(queries)
        return meaning


def _anywhere(tokens: list[str]) -> Query:
    def exactly(field: str) -> Query:
        if len(tokens) == 1:
            return Query.term_query(session_schema(), field, tokens[0])
        return Query.phrase_query(session_schema(), field, [*tokens])

    return any_of([exactly("text"), Query.boost_query(exactly("about"), _ABOUT_BOOST)])


def labelled_as(keys: Collection[int]) -> Query:
    """Sessions that match by the user's title, note or workspace, which the index lacks."""
    in_set = Query.term_set_query(session_schema(), "key", list(keys))
    return Query.const_score_query(in_set, _LABEL_SCORE)


def any_of(queries: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def weighted_terms(schema: tantivy.Schema, field: str, weights: Mapping[str, float]) -> list[Query]:
    return [
        Query.boost_query(Query.term_query(schema, field, word, "freq"), weight)
        for word, weight in weights.items()
    ]


def top_scores(searcher: tantivy.Searcher, query: Query, count: int) -> dict[int, float]:
    """Each key's best score among the top documents."""
    hits = searcher.search(query, max(count, 1), count=False).hits[::-1]
    keys = searcher.fast_field_values("key", [address for _, address in hits])
    return {int(key or 0): score for key, (score, _) in zip(keys, hits, strict=True)}
