"""Ranks sessions for a question in plain words. No word is required, and a time is only a hint."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Collection, Sequence
from datetime import date
from itertools import pairwise

import tantivy
from msgspec import Struct
from tantivy import Occur, Query

from ..index import spellings
from ..index.passages import Exchange
from ..index.text_index import session_schema, turn_schema
from ..model.session import Session
from ..text.highlight import Highlighter
from ..text.snippets import excerpt
from ..text.words import is_unspaced, searchable
from .dates import split_time_hint
from .fulltext import FullText, any_of, labelled_as, top_scores, weighted_terms
from .stop_words import EVERYDAY_WORDS, STOP_WORDS

_WHOLE_SESSION = 1.0
_ABOUT = 0.6
_NEIGHBOURS = 0.25
_TIME_HINT = 1.0
_OTHER_FORMS = 0.3
_CANDIDATES = 300
_MAX_WORDS = 40
_TURNS_IMAGINED = 50  # Keeps a tiny history from making every word look common.


class RecallHit(Struct, frozen=True):
    session: Session
    score: float
    exchanges: list[Exchange]
    """Best first."""
    highlighter: Highlighter
    coverage: float = 0
    """The share of the question, weighted by rarity, that its title and best turn hold."""
    coincidence: float = 1
    """How many turns would hold those same words by chance."""

    def passage(self, length: int = 500, which: int = 0) -> str:
        """What was asked and what was answered, around the words of the question."""
        if which >= len(self.exchanges):
            return self.session.checkpoint or self.session.first_prompt
        exchange, marks = self.exchanges[which], self.highlighter
        said = f"{exchange.prompt} {exchange.answer}"
        shows_rest = marks.variety(f"{said} {exchange.rest}") > marks.variety(said)
        room = length // 4 if shows_rest else 0
        asked = excerpt(exchange.prompt, marks, (length - room) // 3, lead=80)
        room_to_answer = length - room - len(asked)
        answered = excerpt(exchange.answer, marks, room_to_answer, lead=room_to_answer // 2)
        passage = " → ".join(filter(None, [asked, answered]))
        return f"{passage} [{excerpt(exchange.rest, marks, room)}]".strip() if room else passage


def key_words(question: str) -> list[str]:
    tokens = spellings.tokens(question)
    return list(dict.fromkeys([t for t in tokens if t not in STOP_WORDS] or tokens))[:_MAX_WORDS]


def recall(
    text: FullText,
    among: Sequence[Session],
    question: str,
    limit: int,
    labelled: Callable[[str], Collection[int]],
    preference: Callable[[Session], float] = lambda session: 1.0,
) -> tuple[list[RecallHit], int]:
    """The best sessions, and how many had any of the words."""
    question, period = split_time_hint(question, date.today())
    words = key_words(question)
    families = [_family(text, word) for word in words]
    allowed = {session.key: session for session in among}
    labels = (labelled_as(keys) for word in words if len(word) > 2 and (keys := labelled(word)))
    query = any_of([_session_query(text, question, words, families), *labels])
    whole = top_scores(text.sessions, query, text.sessions.num_docs)
    whole = {key: score for key, score in whole.items() if key in allowed}
    best_turn = _best_turns(text, families, sorted(whole, key=whole.__getitem__)[-_CANDIDATES:])
    top_whole, top_turn = (max(each.values(), default=0) or 1 for each in (whole, best_turn))

    def score(session: Session) -> float:
        relevance = _WHOLE_SESSION * whole.get(session.key, 0) / top_whole
        relevance += best_turn.get(session.key, 0) / top_turn
        nearness = period.closeness(session.created_at, session.updated_at) if period else 0
        return (relevance + 1e-3) * (1 + _TIME_HINT * nearness) * preference(session)

    found = [session for session in among if session.key in whole]
    if period and not found and not set(words) - STOP_WORDS:  # "What did I do yesterday?"
        found = [each for each in among if period.closeness(each.created_at, each.updated_at) == 1]
    weights = {word: weight for family in families for word, weight in family.items()}
    marks = Highlighter(frozenset(weights))

    def recall_hit(session: Session) -> RecallHit:
        exchanges = text.best_exchanges(session.key, weights, 2)
        evidence = "\n".join([session.name or "", *exchanges[0].parts]) if exchanges else ""
        strength = _strength(text, dict(zip(words, families, strict=True)), evidence)
        return RecallHit(session, score(session), exchanges, marks, *strength)

    return list(map(recall_hit, heapq.nlargest(limit, found, key=score))), len(found)


def _strength(
    text: FullText, families: dict[str, dict[str, float]], evidence: str
) -> tuple[float, float]:
    """Coverage and coincidence. Words that any coding request has are evidence of nothing."""
    present = set(spellings.tokens(searchable(evidence)))
    turns = text.turns.num_docs
    asked = held = 0.0
    matched = 0
    for word, family in families.items():
        if word not in EVERYDAY_WORDS:
            count = sum(text.turns.doc_freq("text", form) for form in family)
            surprise = math.log((turns + _TURNS_IMAGINED) / (min(count, turns) + 1))
            asked += surprise
            if word in present or not present.isdisjoint(family):
                held, matched = held + surprise, matched + 1
    if matched < 2:
        return 0, 1
    return held / asked, (turns + _TURNS_IMAGINED) * math.exp(-held)


def _family(text: FullText, word: str) -> dict[str, float]:
    forms = spellings.forms(text.turns, "text", word)
    return forms or dict.fromkeys(
        spellings.corrections(text.turns, word) if len(word) > 5 else (), 0.5
    )


def _session_query(
    text: FullText, question: str, words: list[str], families: list[dict[str, float]]
) -> Query:
    schema, queries = session_schema(), []
    for word, family in zip(words, families, strict=True):
        queries.append(
            _any_form(schema, "text", spellings.forms(text.sessions, "text", word) or family)
        )
        in_title = _any_form(schema, "about", spellings.forms(text.sessions, "about", word))
        queries.append(Query.boost_query(in_title, _ABOUT))
    # Words that stand together in the question count for more where they do so in the session.
    for pair in dict.fromkeys(pairwise(spellings.tokens(question)[: 2 * _MAX_WORDS])):
        if STOP_WORDS.isdisjoint(pair):
            weight = 1.0 if is_unspaced(pair[0]) else _NEIGHBOURS
            queries.append(Query.boost_query(Query.phrase_query(schema, "text", [*pair]), weight))
    return any_of(queries)


def _best_turns(
    text: FullText, families: list[dict[str, float]], keys: list[int]
) -> dict[int, float]:
    schema = turn_schema()
    candidates = Query.const_score_query(Query.term_set_query(schema, "key", keys), 0)
    has_words = any_of(_any_form(schema, "text", family) for family in families)
    query = Query.boolean_query([(Occur.Must, candidates), (Occur.Must, has_words)])
    return top_scores(text.turns, query, 10 * _CANDIDATES)


def _any_form(schema: tantivy.Schema, field: str, forms: dict[str, float]) -> Query:
    terms = weighted_terms(schema, field, forms)
    return Query.disjunction_max_query(terms, _OTHER_FORMS) if terms else Query.empty_query()
