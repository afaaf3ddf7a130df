"""How well each session fits some words, from one index of passages.

A session's score has two halves, each divided by the highest of its kind: BM25 in which a word's
frequency is the number of the session's passages that hold it, and the score of its best passage.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter

from msgspec.structs import replace

from ..index import clauses
from ..index.clauses import Clause
from ..index.reader import Hit, PassageIndex
from ..index.schema import ABOUT, GRADES, PRINTED, SAID
from ..index.spellings import rarity
from ..model.passage import PassageKind
from ..model.session import Session
from ..text.words import is_unspaced
from .ranking import Ranking
from .stop_words import STOP_WORDS
from .terms import TermQuery

_SATURATION, _LENGTH_EFFECT = 2.0, 0.85
_PRINTED_COUNT = 0.25
# People remember what they asked and how the answer began, and above all how a session started.
_KIND_WEIGHTS: dict[int, float] = {
    PassageKind.OPENING: 1.25,
    PassageKind.PROMPT: 1.25,
    PassageKind.OUTPUT: 0.7,
    PassageKind.DIFF: 0.7,
}
_FIRST_TURN = 1.1
# Among many passages, one is likelier to fit by chance.
_LUCK_OF_LENGTH = 0.08
_ABOUT = 0.6
_WHOLE_SESSION = 0.7
_NEIGHBOURS = 0.4
_ONLY_BEGUN = 0.5
_PASSAGES_RANKED = 600
_FEW_SESSIONS, _SESSIONS_SCORED = 500, 600
_WORDS_OF_A_QUOTATION = 3
_PAIRS_COMPARED = 60

# A session in a higher tier comes before any in a lower one, whatever their scores.
TIER = 100.0
_SHORT_PHRASE = 0.5
_LEAST_SCORE = 0.001


def with_all_terms(index: PassageIndex, terms: Sequence[TermQuery]) -> set[int]:
    """The keys of the sessions that have every term."""
    keys: set[int] | None = None
    for term in sorted(terms, key=attrgetter("frequency")):
        clause = term.clause
        if keys is not None and len(keys) <= _FEW_SESSIONS:
            clause = clauses.only_where(clause, clauses.in_sessions(keys))
        having = index.keys(clause).union(term.labelled)
        keys = having if keys is None else keys & having
        if not keys:
            break
    return keys or set()


def scores_with_all_terms(
    index: PassageIndex,
    terms: Sequence[TermQuery],
    matching: Collection[int],
    wording: Sequence[str],
    ranking: Ranking,
    is_known_to_match: bool = True,
) -> dict[int, float]:
    """Verbatim matches come first, and last those that needed output or a diff to match.

    Of very many matches, only those with the best passages or a label get a score. So the best
    can be had from sessions that are not known to match, without finding all that do.
    """
    are_many = len(matching) > _SESSIONS_SCORED
    terms = _likeliest(terms) if are_many else terms
    hits = _best_passages(index, passage_clause(terms, wording), matching)
    keys = _candidates(hits, terms, matching) if are_many else matching
    counts = _counts(index, terms, keys)
    if not is_known_to_match:
        keys = set(keys).intersection(*({slot // GRADES for slot in each} for each in counts))
        hits, matching = [hit for hit in hits if hit.key in keys], keys
    scores = _blend(_whole_scores(index, terms, counts, keys, ranking), _best_scores(hits, ranking))
    for term in terms:
        if term.whole and not are_many:
            having = index.keys(clauses.only_where(term.whole, clauses.in_sessions(keys)))
            for key in scores.keys() - having.union(term.labelled):
                scores[key] *= _ONLY_BEGUN
    for key in scores.keys() & set().union(*map(_keys_only_printed, counts)):
        scores[key] -= TIER
    if len(terms) > 1:
        _favour_verbatim(index, wording, scores, matching)
    return scores


def scores_with_any_term(
    index: PassageIndex, terms: Sequence[TermQuery], wording: Sequence[str], ranking: Ranking
) -> dict[int, float]:
    """The scores of the sessions that have the best passages, or the words in their labels."""
    hits = _best_passages(index, passage_clause(terms, wording), ranking.by_key)
    keys = _candidates(hits, terms, ranking.by_key)
    counts = _counts(index, terms, keys)
    scores = _blend(_whole_scores(index, terms, counts, keys, ranking), _best_scores(hits, ranking))
    if len(wording) > 1:
        _favour_verbatim(index, wording, scores, ranking.by_key)
    return scores


def with_hints(
    scores: Mapping[int, float], ranking: Ranking, weight: Callable[[Session], float]
) -> dict[int, float]:
    """The scores, each multiplied by its session's weight, but left in its tier."""
    weighted_scores = {}
    for key, score in scores.items():
        tier, within = divmod(score, TIER)
        weighted_scores[key] = tier * TIER + (within + _LEAST_SCORE) * weight(ranking.by_key[key])
    return weighted_scores


def passage_clause(terms: Sequence[TermQuery], wording: Sequence[str]) -> Clause:
    """Ranks passages. Words that stand together in the query count for more where they do so."""
    parts = [term.clause for term in terms]
    for pair in list(dict.fromkeys(pairwise(wording)))[:_PAIRS_COMPARED]:
        if STOP_WORDS.isdisjoint(pair):
            weight = 1.0 if is_unspaced(pair[0]) else _NEIGHBOURS
            parts.append(clauses.boosted(clauses.phrase(pair), weight))
    if len(wording) >= _WORDS_OF_A_QUOTATION:
        parts.append(clauses.phrase(wording))
    return clauses.any_of(parts)


def weighted(hit: Hit) -> float:
    """A passage's score, by how much such a passage tends to say about its session."""
    score = hit.score * _KIND_WEIGHTS.get(hit.kind, 1.0)
    return score * _FIRST_TURN if hit.turn == 0 else score


def _keys_only_printed(counted: dict[int, int]) -> set[int]:
    """The sessions that have a term in output or diffs, and nowhere else."""
    printed = {slot // GRADES for slot in counted if slot % GRADES == PRINTED}
    return printed - {slot // GRADES for slot in counted if slot % GRADES != PRINTED}


def _likeliest(terms: Sequence[TermQuery]) -> list[TermQuery]:
    return [
        replace(term, clause=term.likely)
        if term.likely and term.frequency >= _PASSAGES_RANKED
        else term
        for term in terms
    ]


def _candidates(
    hits: Sequence[Hit], terms: Sequence[TermQuery], among: Collection[int]
) -> set[int]:
    keys = {hit.key for hit in hits}
    for term in terms:
        keys.update([key for key in term.labelled if key in among][:_FEW_SESSIONS])
    return keys


def _counts(
    index: PassageIndex, terms: Sequence[TermQuery], keys: Collection[int]
) -> list[dict[int, int]]:
    """For each term, its passages in these sessions, counted by slot."""
    within = clauses.in_sessions(keys)
    return [
        index.counts(clauses.only_where(term.clause, within))
        | {key * GRADES + ABOUT: 1 for key in term.labelled}
        for term in terms
    ]


def _best_passages(index: PassageIndex, clause: Clause, keys: Collection[int]) -> list[Hit]:
    """The best passages of these sessions. Naming many sessions to the index is slow."""
    if len(keys) > _FEW_SESSIONS:
        hits = index.top(clause, _PASSAGES_RANKED)
        wanted = [hit for hit in hits if hit.key in keys]
        if 5 * len(wanted) >= len(hits):
            return wanted
    return index.top(clauses.only_where(clause, clauses.in_sessions(keys)), _PASSAGES_RANKED)


def _best_scores(hits: Sequence[Hit], ranking: Ranking) -> dict[int, float]:
    best = {hit.key: weighted(hit) for hit in sorted(hits, key=weighted)}
    return {
        key: score / max(1, ranking.by_key[key].passages) ** _LUCK_OF_LENGTH
        for key, score in best.items()
    }


def _whole_scores(
    index: PassageIndex,
    terms: Sequence[TermQuery],
    counts: Sequence[dict[int, int]],
    keys: Collection[int],
    ranking: Ranking,
) -> dict[int, float]:
    by_key, per_passage = ranking.by_key, _SATURATION * _LENGTH_EFFECT / ranking.mean_passages
    least = _SATURATION * (1 - _LENGTH_EFFECT)
    weighted_counts = [
        (rarity(term.frequency, index.size), counted.get)
        for term, counted in zip(terms, counts, strict=True)
    ]
    scores = {}
    for key in keys:
        slot, damping, score = key * GRADES, least + per_passage * by_key[key].passages, 0.0
        for weight, count in weighted_counts:
            frequency = count(slot + SAID, 0) + _PRINTED_COUNT * count(slot + PRINTED, 0)
            score += weight * (frequency / (frequency + damping) + _ABOUT * count(slot + ABOUT, 0))
        scores[key] = score
    return scores


def _blend(whole: dict[int, float], best: dict[int, float]) -> dict[int, float]:
    top_whole, top_best = (max(each.values(), default=0) or 1 for each in (whole, best))
    scores = {key: _WHOLE_SESSION * score / top_whole for key, score in whole.items()}
    for key, score in best.items():
        scores[key] += score / top_best
    return scores


def _favour_verbatim(
    index: PassageIndex,
    wording: Sequence[str],
    scores: dict[int, float],
    admitted: Collection[int],
) -> None:
    """Two words side by side may be chance, so they only add to a score. More are a quotation."""
    is_quotation = len(wording) >= _WORDS_OF_A_QUOTATION
    bonuses: dict[int, float] = {}
    for slot in index.counts(clauses.phrase(wording)):
        key, grade = divmod(slot, GRADES)
        if is_quotation:
            bonus = 2 * TIER if grade == PRINTED else 4 * TIER
        else:
            bonus = _SHORT_PHRASE * _PRINTED_COUNT if grade == PRINTED else _SHORT_PHRASE
        if key in admitted:
            bonuses[key] = max(bonus, bonuses.get(key, 0))
    for key, bonus in bonuses.items():
        scores[key] = scores.get(key, 0) + bonus
