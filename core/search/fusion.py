"""Joins how well sessions fit a question's words with how close they come to its meaning."""

from __future__ import annotations

import heapq
from collections.abc import Mapping

from .relevance import TIER

_CLOSEST_COMPARED = 50
_LEAST_COSINE, _LEAST_SPREAD = 0.2, 0.1
_MEANING_WEIGHT, _LEAST_WORD_FIT = 0.35, 0.3


def fused(
    by_words: Mapping[int, float], cosines: Mapping[int, float], word_fit: float
) -> dict[int, float]:
    """By key. The worse that any passage fits the words, the more the meaning counts.

    A verbatim match stays ahead of all others, since its tier is left as it is.
    """
    scores = dict(by_words)
    closest = heapq.nlargest(_CLOSEST_COMPARED, cosines, key=cosines.__getitem__)
    if not closest:
        return scores
    # With few sessions, even the last of the closest may be the right one.
    is_crowded = len(closest) == _CLOSEST_COMPARED
    floor = max(_LEAST_COSINE, cosines[closest[-1]] if is_crowded else 0)
    spread = max(_LEAST_SPREAD, cosines[closest[0]] - floor)
    best_by_words = max((score % TIER for score in scores.values()), default=0) or 1
    weight = best_by_words * _MEANING_WEIGHT / max(word_fit, _LEAST_WORD_FIT) ** 2
    for key in closest:
        if cosines[key] > floor:
            scores[key] = scores.get(key, 0) + weight * (cosines[key] - floor) / spread
    return scores
