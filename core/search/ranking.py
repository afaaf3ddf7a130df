"""Puts sessions in the order of their scores, at a cost that grows with the matches alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from typing import TypeVar

from ..model.session import Session

Name = TypeVar("Name", int, str)


class Ranking:
    """Orders one list, which keystroke after keystroke searches. Equal scores keep its order."""

    def __init__(self, among: Sequence[Session]) -> None:
        self.among = among

    @cached_property
    def by_key(self) -> dict[int, Session]:
        return {session.key: session for session in self.among}

    @cached_property
    def mean_passages(self) -> float:
        return (sum([each.passages for each in self.among]) or 1) / (len(self.among) or 1)

    def order_ids(self, scores: Mapping[str, float]) -> list[Session]:
        return self._best_first(scores, self._places_of_ids)

    def order_keys(
        self, scores: Mapping[int, float], unscored: Set[int] = frozenset()
    ) -> list[Session]:
        """The `unscored` keys count as having a score of 0."""
        ranked = self._best_first(scores, self._places_of_keys)
        if unscored:
            above = sum(1 for score in scores.values() if score > 0)
            ranked[above:above] = [session for session in self.among if session.key in unscored]
        return ranked

    def prepare(self) -> None:
        """Work out now what the first search would."""
        _ = self.by_key, self.mean_passages, self._places_of_ids, self._places_of_keys

    @cached_property
    def _places_of_ids(self) -> dict[str, int]:
        return {session.id: place for place, session in enumerate(self.among)}

    @cached_property
    def _places_of_keys(self) -> dict[int, int]:
        return {session.key: place for place, session in enumerate(self.among)}

    def _best_first(
        self, scores: Mapping[Name, float], places: Mapping[Name, int]
    ) -> list[Session]:
        by_place = {places[name]: score for name, score in scores.items() if name in places}
        ranked = sorted(sorted(by_place), key=by_place.__getitem__, reverse=True)
        return list(map(self.among.__getitem__, ranked))
