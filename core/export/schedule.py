"""How often a continuous export may run."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

# Each run rewrites the combined files, so a large history is saved less often than it changes.
_REST_FACTOR = 10
_LONGEST_REST_SECONDS = 120


class Schedule:
    def __init__(self) -> None:
        self._ended_at: float | None = None
        self._rest = 0.0

    def seconds_to_wait(self, interval: float) -> float:
        if self._ended_at is None:
            return 0
        return max(0, self._ended_at + max(interval, self._rest) - time.monotonic())

    @contextmanager
    def running(self) -> Iterator[None]:
        started, is_first = time.monotonic(), self._ended_at is None
        try:
            yield
        finally:
            self._ended_at = time.monotonic()
            cost = 0 if is_first else self._ended_at - started
            self._rest = min(_REST_FACTOR * cost, _LONGEST_REST_SECONDS)
