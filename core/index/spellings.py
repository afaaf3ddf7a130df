"""The indexed words that a typed word may stand for: its other forms, its completions, typos."""

from __future__ import annotations

import math
from functools import cache

import tantivy

from ..text.words import typos_allowed
from . import clauses
from .analysis import tokens
from .reader import PassageIndex

_FORMS_EXAMINED = 300
COMPLETIONS_RANKED = 8
_TYPO_PASSAGES_EXAMINED = 20


@cache
def _stemmer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    return builder.filter(tantivy.Filter.stemmer("english")).build()


def forms(index: PassageIndex, word: str) -> dict[str, float]:
    """Words with the same stem, weighted so that a rare form counts no more than a common one.

    The index holds no stems, because they would break prefixes: "runn" does not begin "run".
    """
    if len(word) < 3 or not (word.isascii() and word.isalpha()):
        return {word: 1.0} if index.frequency(word) else {}
    (stem,) = _stemmer().analyze(word)
    shared = stem[:-1] if len(stem) > 3 else stem.removesuffix("i")  # As "retri" and "retry" do.
    counts = index.words_beginning(shared, _FORMS_EXAMINED)
    if own := index.frequency(word):
        counts[word] = own
    stems = _stemmer().analyze(" ".join(counts))
    family = {
        each: counts[each] for each, other in zip(counts, stems, strict=True) if other == stem
    }
    return _equally_rare(family, index.size)


def completions(index: PassageIndex, word: str) -> dict[str, float]:
    """The commonest words that begin with this one, weighted in the same way."""
    return _equally_rare(index.words_beginning(word, COMPLETIONS_RANKED), index.size)


def corrections(index: PassageIndex, word: str) -> list[str]:
    """Indexed words that this may be a typo for. tantivy gives only their passages."""
    edits = typos_allowed(word) if len(word) > 3 else 0
    for distance in range(1, edits + 1):
        if hits := index.top(clauses.misspelt(word, distance), _TYPO_PASSAGES_EXAMINED):
            from rapidfuzz import process
            from rapidfuzz.distance import OSA

            seen = list({token for hit in hits for token in tokens(index.passage(hit).text)})
            near = process.extract(
                word, seen, scorer=OSA.distance, score_cutoff=distance, limit=None
            )
            return [each for each, _, _ in near]
    return []


def rarity(count: int, total: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (max(total, count) - count + 0.5) / (count + 0.5))


def _equally_rare(counts: dict[str, int], size: int) -> dict[str, float]:
    """Weights that give each word the rarity of all of them together."""
    total = max(size, *counts.values(), 1)
    together = rarity(min(sum(counts.values()), total), total)
    return {word: together / rarity(count, total) for word, count in counts.items()}
