"""Refreshes the history from a thread of its own, and says when there is something new to show."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from ...core.errors import HangarError
from ...core.library.library import Library
from ...core.model.progress import RefreshReport
from ...core.watching import Watcher
from .latest_job import Failed

_SECONDS_BEFORE_RETRYING = 5


class LibraryChanged(Message):
    def can_replace(self, message: Message) -> bool:
        return isinstance(message, LibraryChanged)


@dataclass
class Progressed(Message):
    done: int
    total: int
    verb: str = "Reading"


@dataclass
class Refreshed(Message):
    """A refresh has ended, perhaps in failure."""

    report: RefreshReport


class _StoppedError(Exception):
    pass


class Loader:
    def __init__(
        self, watcher: Watcher, library: Callable[[], Library], post: Callable[[Message], object]
    ) -> None:
        self._watcher, self._library, self._post = watcher, library, post
        self._announced: Library | None = None

    def start(self) -> None:
        threading.Thread(target=self._run, name="loader", daemon=True).start()

    def stop(self) -> None:
        self._watcher.stop()

    def _run(self) -> None:
        with self._watcher:
            while not self._watcher.stopped:
                try:
                    self._follow_history()
                except _StoppedError:
                    return
                except Exception as error:
                    self._post(Failed(error))
                    self._post(Refreshed(RefreshReport()))
                    time.sleep(_SECONDS_BEFORE_RETRYING)

    def _follow_history(self) -> None:
        self._announce_changes()
        while True:
            try:
                report = self._watcher.refresh(self._progress)
            except HangarError as error:
                report = RefreshReport(failures=[str(error)])
            self._post(Refreshed(report))
            if not self._watcher.wait(self._announce_changes):
                return

    def _progress(self, done: int, total: int) -> None:
        if self._watcher.stopped:
            raise _StoppedError
        self._post(Progressed(done, total))
        self._post(LibraryChanged())

    def _announce_changes(self) -> None:
        """Notice what no refresh does: other processes' writes, and sessions opening or closing."""
        try:
            library = self._library()
        except HangarError:
            return  # The next refresh says why.
        if library is not self._announced:
            self._announced = library
            self._post(LibraryChanged())
