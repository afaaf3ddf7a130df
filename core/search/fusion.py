"""Joins how well sessions fit a question's words with how close they come to its meaning."""

from __future__ import annotations

import heapq
from collections.abc import Mapping

from .relevance import TIER

_CLOSEST_COMPARED = 50
_LEAST_COSINE = 0.2
_MEANING_WEIGHT = 1.0


def fused(by_words: Mapping[int, float], cosines: Mapping[int, float]) -> dict[int, float]:
    """By key. A verbatim match stays ahead of all others, since its tier is left as it is."""
    closest = heapq.nlargest(_CLOSEST_COMPARED, cosines, key=cosines.__getitem__)
    scores = dict(by_words)
    if not closest:
        return scores
    # With few sessions, even the last of the closest may be the right one.
    is_crowded = len(closest) == _CLOSEST_COMPARED
    floor = max(_LEAST_COSINE, cosines[closest[-1]] if is_crowded else 0)
    best_by_words = max((score % TIER for score in scores.values()), default=0) or 1
    for key in closest:
        if (lead := cosines[key] - floor) > 0:
            scores[key] = scores.get(key, 0) + _MEANING_WEIGHT * best_by_words * lead / 0.25
    return scores
