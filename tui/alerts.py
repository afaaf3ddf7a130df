"""Rings the bell and notifies the desktop when a session starts to wait, or finishes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from textual.app import App

from ..core.library.library import Library
from ..core.text.cleaning import sanitise
from ..core.views.activity import alerts


class Alerts:
    def __init__(self, app: App[Any], is_wanted: Callable[[], bool], is_in_tmux: bool) -> None:
        self._app, self._is_wanted, self._is_in_tmux = app, is_wanted, is_in_tmux
        self._last: Library | None = None

    def hear(self, library: Library) -> None:
        """What is already so in the first library is no news."""
        before, self._last = self._last, library
        if before and self._is_wanted() and (said := alerts(before, library)):
            self._app.bell()
            self._notify("; ".join(said))

    def _notify(self, text: str) -> None:
        sequence = f"\x1b]9;Hangar: {sanitise(text)}\x07"
        if self._is_in_tmux:
            sequence = f"\x1bPtmux;\x1b{sequence}\x1b\\"
        # Textual has no public way to send a sequence, and any other would race with its frames.
        if driver := self._app._driver:  # noqa: SLF001
            driver.write(sequence)
