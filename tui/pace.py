"""Two process-wide settings that decide how soon a key is answered."""

from __future__ import annotations

import gc

import textual.screen

_FRAME_WAIT_SECONDS = 0.004
# Every frame leaves cycles behind. Collected this often, they cost a few milliseconds at a time.
_COLLECTION_THRESHOLDS = (5_000, 3, 20)


def draw_promptly() -> None:
    """A change waits for up to two ticks of Textual's frame timer, which is 33 ms by default."""
    vars(textual.screen).update(UPDATE_PERIOD=_FRAME_WAIT_SECONDS)


def collect_little_and_often() -> None:
    """Call when the history is loaded: it and the modules are then left out of every collection."""
    if not gc.get_freeze_count():
        gc.freeze()
        gc.set_threshold(*_COLLECTION_THRESHOLDS)
