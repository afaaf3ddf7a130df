"""Ranks sessions for a question in plain words. No word is required, and a time is only a hint."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct

from ..index import clauses
from ..index.analysis import parts_of_names, tokens
from ..index.clauses import Clause
from ..index.reader import PassageIndex
from ..index.spellings import rarity
from ..meaning.service import Likeness, Meaning
from ..model.passage import Passage, PassageKind
from ..model.session import Session
from ..text.cleaning import sanitise
from ..text.highlight import Highlighter
from ..text.snippets import excerpt
from .evidence import best_passages
from .fusion import fused
from .ranking import Ranking
from .relevance import passage_clause, scores_with_any_term, with_hints
from .stop_words import EVERYDAY_WORDS, STOP_WORDS
from .terms import TermQuery, highlighter_for, interpret_whole_word
from .understanding import Understanding

_MAX_WORDS = 40
_PASSAGES_IMAGINED = 50  # Keeps a tiny history from making every word look common.


class Exchange(Struct, frozen=True):
    """A passage that matched, with as much of its turn as it takes to make sense of it."""

    turn: int
    prompt: str
    answer: str
    rest: str = ""
    """The passage itself, if it is neither prompt nor answer."""
    place: str = ""
    """Where that was, such as "failed output"."""


class RecallHit(Struct, frozen=True):
    session: Session
    score: float
    exchanges: list[Exchange]
    """The turns that fit best, best first."""
    highlighter: Highlighter
    coverage: float = 0
    """The share of the question, weighted by rarity, that its title and best turn hold."""
    coincidence: float = 1
    """How many passages would hold those same words by chance."""

    def passage(self, length: int = 500, which: int = 0) -> str:
        """What was asked and what was answered, around the words of the question."""
        if which >= len(self.exchanges):
            return self.session.checkpoint or self.session.first_prompt
        exchange, marks = self.exchanges[which], self.highlighter
        said = f"{exchange.prompt} {exchange.answer}".strip()
        room = 0
        if exchange.rest:
            room = length * 2 // 5 if said else length
        asked = excerpt(exchange.prompt, marks, (length - room) // 3, lead=80)
        room_to_answer = length - room - len(asked)
        answered = excerpt(exchange.answer, marks, room_to_answer, lead=room_to_answer // 2)
        passage = " → ".join(filter(None, [asked, answered]))
        if room:
            return f"{passage} [{exchange.place}: {excerpt(exchange.rest, marks, room)}]".strip()
        return passage


def key_words(question: str) -> list[str]:
    words = tokens(question)
    return list(dict.fromkeys([w for w in words if w not in STOP_WORDS] or words))[:_MAX_WORDS]


class Recall:
    """One question, put to one commit of the index."""

    def __init__(
        self,
        index: PassageIndex,
        question: str,
        understanding: Understanding,
        labelled: Callable[[str], Collection[int]],
        meaning: Meaning | None,
    ) -> None:
        self._index, self._understanding, self._meaning = index, understanding, meaning
        self._likeness = Likeness({}, {})
        self._wording = tokens(question)[: 2 * _MAX_WORDS]
        has_subject = understanding.subject or understanding.places
        words = key_words(understanding.wording) if has_subject or not understanding.period else []
        self._terms = {word: interpret_whole_word(index, word) for word in words}
        for word, term in self._terms.items():
            term.labelled = labelled(word) if len(word) > 2 else ()
        # A name that was never written in just this way may have been written in parts.
        unknown = [name for name in understanding.subject if self._is_unknown(name)]
        for part in key_words(parts_of_names(sanitise(" ".join(unknown)))):
            self._terms.setdefault(part, interpret_whole_word(index, part))
        terms = self._terms.values()
        self.clause = passage_clause(list(terms), self._wording)
        self.highlighter = highlighter_for(terms)

    def scores(self, ranking: Ranking) -> dict[int, float]:
        """By key, the scores of the sessions that fit best."""
        understanding, terms = self._understanding, list(self._terms.values())
        scores = scores_with_any_term(self._index, terms, self._wording, ranking) if terms else {}
        if self._meaning and understanding.subject:
            self._likeness = self._meaning.likeness(understanding.wording, ranking.by_key)
            scores = fused(scores, self._likeness.cosines, self._word_fit())
        # The hints alone may be the question, as in "what did I do for Contoso yesterday?"
        if understanding.period and not understanding.subject:
            for session in ranking.among:
                if understanding.period.closeness(session.created_at, session.updated_at) == 1:
                    scores.setdefault(session.key, 0)
        return with_hints(scores, ranking, understanding.weight)

    def either(self, other: Clause | None) -> Clause:
        """What ranks passages for this question and for another search at once."""
        return clauses.any_of([self.clause, other]) if other else self.clause

    def total(self, ranking: Ranking, scored: Collection[int]) -> int:
        """How many of the sessions have any of the words."""
        having = self._index.keys(clauses.any_of(term.clause for term in self._terms.values()))
        return len(having.intersection(ranking.by_key).union(scored))

    def hit(self, session: Session, score: float) -> RecallHit:
        by_turn: dict[int, Passage] = {}
        for passage in best_passages(self._index, [session.key], self.clause)[session.key]:
            by_turn.setdefault(passage.turn, passage)
        turn = self._meaning.closest_turn(self._likeness, session.key) if self._meaning else None
        if turn is not None and (opening := self._index.opening(session.key, turn)):
            by_turn.setdefault(turn, opening)
        exchanges = [self._exchange(session, each) for each in list(by_turn.values())[:2]]
        texts = [f"{each.prompt}\n{each.answer}\n{each.rest}" for each in exchanges[:1]]
        strength = self._strength("\n".join([session.name or "", *texts])) if texts else (0, 1)
        return RecallHit(session, score, exchanges, self.highlighter, *strength)

    def _word_fit(self) -> float:
        """About 1 if some passage has each of the words once, and less if it has only some."""
        best = self._index.top(self.clause, 1)
        whole = sum(rarity(term.frequency, self._index.size) for term in self._terms.values())
        return best[0].score / whole if best else 0

    def _is_unknown(self, name: str) -> bool:
        return any(word in self._terms and self._terms[word].forgiven for word in tokens(name))

    def _exchange(self, session: Session, passage: Passage) -> Exchange:
        opening = passage
        if passage.kind is PassageKind.SUMMARY:
            return Exchange(passage.turn, "", "", passage.text, passage.place)
        if passage.kind is not PassageKind.OPENING:
            opening = self._index.opening(session.key, passage.turn) or passage
        prompt, answer = (*opening.parts, "")[:2]
        if passage.kind is PassageKind.PROMPT:
            return Exchange(passage.turn, passage.text, answer)
        if passage.kind is PassageKind.ANSWER:
            return Exchange(passage.turn, prompt, passage.text)
        rest = passage.text if passage.place else ""
        return Exchange(passage.turn, prompt, answer, rest, passage.place)

    def _strength(self, evidence: str) -> tuple[float, float]:
        """Coverage and coincidence. Words that any coding request has are evidence of nothing."""
        present = set(tokens(f"{evidence}\n{parts_of_names(evidence)}"))
        passages = self._index.size + _PASSAGES_IMAGINED
        telling = [term for word, term in self._terms.items() if word not in EVERYDAY_WORDS]
        held = [term for term in telling if not present.isdisjoint(term.spellings)]
        if len(held) < 2:
            return 0, 1

        def surprise(terms: Sequence[TermQuery]) -> float:
            counts = (min(term.frequency, self._index.size) + 1 for term in terms)
            return sum(math.log(passages / count) for count in counts)

        return surprise(held) / surprise(telling), passages * math.exp(-surprise(held))
