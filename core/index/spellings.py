"""The indexed words that a typed word may stand for: its other forms, its completions, typos."""

from __future__ import annotations

import math
from functools import cache

import tantivy

from ..text.cleaning import sanitise
from ..text.words import spaced, typos_allowed
from .text_index import tokenizer, turn_schema

_FORMS_EXAMINED = 300
_COMPLETIONS_RANKED = 8
_TYPO_TURNS_EXAMINED = 20


@cache
def _stemmer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    return builder.filter(tantivy.Filter.stemmer("english")).build()


def tokens(text: str) -> list[str]:
    """The words of a query, split exactly as the index splits."""
    return tokenizer().analyze(spaced(sanitise(text)))


def forms(searcher: tantivy.Searcher, field: str, word: str) -> dict[str, float]:
    """Words with the same stem, weighted so that a rare form counts no more than a common one.

    The index holds no stems, because they would break prefixes: "runn" does not begin "run".
    """
    if len(word) < 3 or not (word.isascii() and word.isalpha()):
        return {word: 1.0} if searcher.doc_freq(field, word) else {}
    (stem,) = _stemmer().analyze(word)
    shared = stem[:-1] if len(stem) > 3 else stem.removesuffix("i")  # As "retri" and "retry" do.
    counts = dict(searcher.terms_with_prefix(field, shared, limit=_FORMS_EXAMINED))
    if own := searcher.doc_freq(field, word):
        counts[word] = own
    stems = _stemmer().analyze(" ".join(counts))
    family = {
        each: counts[each] for each, other in zip(counts, stems, strict=True) if other == stem
    }
    return _equally_rare(family, searcher)


def completions(searcher: tantivy.Searcher, field: str, word: str) -> dict[str, float]:
    """The commonest words that begin with this one, weighted in the same way."""
    counts = dict(searcher.terms_with_prefix(field, word, limit=_COMPLETIONS_RANKED))
    return _equally_rare(counts, searcher)


def corrections(turns: tantivy.Searcher, word: str) -> list[str]:
    """Indexed words that this may be a typo for. tantivy finds their turns, but not the words."""
    edits = typos_allowed(word) if len(word) > 3 else 0
    for distance in range(1, edits + 1):
        query = tantivy.Query.fuzzy_term_query(turn_schema(), "text", word, distance)
        if hits := turns.search(query, _TYPO_TURNS_EXAMINED, count=False).hits:
            from rapidfuzz import process
            from rapidfuzz.distance import OSA

            texts = (turns.doc(address)["stored"][0].decode() for _, address in hits)
            seen = list({token for text in texts for token in tokens(text)})
            near = process.extract(
                word, seen, scorer=OSA.distance, score_cutoff=distance, limit=None
            )
            return [each for each, _, _ in near]
    return []


def _equally_rare(counts: dict[str, int], searcher: tantivy.Searcher) -> dict[str, float]:
    """Weights that give each word the rarity of all of them together."""
    total = max(searcher.num_docs, *counts.values(), 1)
    together = _rarity(min(sum(counts.values()), total), total)
    return {word: together / _rarity(count, total) for word, count in counts.items()}


def _rarity(count: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (total - count + 0.5) / (count + 0.5))
