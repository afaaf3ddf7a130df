"""What the app tells the user in passing: results, warnings and failures."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from textual.app import App
from textual.notifications import SeverityLevel

from ..core.errors import HangarError
from ..core.text.cleaning import sanitise, shorten

_WARNINGS_SHOWN = 3
_WARNING_SECONDS = 10
_LONGEST_CAUSE = 200


class Notices:
    def __init__(self, app: App[Any], on_notice: Callable[[str], None]) -> None:
        """`on_notice` hears every notice, for a screen that has no room for toasts."""
        self._app, self._on_notice = app, on_notice
        self._warned: set[str] = set()
        self.bugs: dict[str, BaseException] = {}
        """The failures that Hangar did not foresee, by their message."""

    def tell(
        self, message: str, severity: SeverityLevel = "information", seconds: float | None = None
    ) -> None:
        if seconds is None and severity != "information":
            seconds = _WARNING_SECONDS
        self._app.notify(sanitise(message), severity=severity, timeout=seconds, markup=False)
        self._on_notice(sanitise(message))

    def warn_once(self, problems: Iterable[object]) -> None:
        """Say each thing once, however often it is found."""
        fresh = [text for text in map(str, problems) if text not in self._warned]
        self._warned.update(fresh)
        for text in fresh[:_WARNINGS_SHOWN]:
            self.tell(text, "warning")
        if len(fresh) > _WARNINGS_SHOWN:
            more = len(fresh) - _WARNINGS_SHOWN
            self.tell(f"And {more:,} more; `hangar doctor` lists them.", "warning")

    def report(self, error: BaseException, once: bool = False) -> None:
        """Show a failure. `once` is for work that repeats by itself, and would fail each time."""
        message = describe(error)
        if not isinstance(error, HangarError):
            self.bugs.setdefault(message, error)
        if not (once and message in self._warned):
            self._warned.add(message)
            self.tell(message, "error")

    def clear(self) -> None:
        self._app.clear_notifications()


def describe(error: BaseException) -> str:
    if isinstance(error, HangarError):
        return str(error)
    cause = shorten(f"{type(error).__name__}: {error}", _LONGEST_CAUSE)
    return f"Something went wrong in Hangar ({cause}). The details are printed when you quit."
