"""Sets the garbage collector so that it never holds up a key for long."""

from __future__ import annotations

import gc

# Every frame leaves cycles behind. Collected this often, they cost a few milliseconds at a time.
_COLLECTION_THRESHOLDS = (5_000, 3, 20)


def leave_modules_uncollected() -> None:
    """Call after the imports, or a collection of all that they made would delay the first paint."""
    gc.freeze()


def collect_little_and_often() -> None:
    """Call when the history is loaded: it is then left out of every collection."""
    if gc.get_threshold() != _COLLECTION_THRESHOLDS:
        gc.freeze()
        gc.set_threshold(*_COLLECTION_THRESHOLDS)
