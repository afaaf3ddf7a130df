"""Keeps the screen's library current, from a thread of its own."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from ...core.errors import HangarError
from ...core.hangar import Hangar
from ...core.library.library import Library
from ...core.model.progress import RefreshReport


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
    report: RefreshReport


class _StoppedError(Exception):
    pass


class Loader:
    def __init__(self, hangar: Hangar, post: Callable[[Message], object]) -> None:
        self._hangar = hangar
        self._post = post
        self._watcher = hangar.watcher()
        self._announced: Library | None = None

    def start(self) -> None:
        threading.Thread(target=self._run, name="loader", daemon=True).start()

    def stop(self) -> None:
        self._watcher.stop()

    def _run(self) -> None:
        with self._watcher as watcher:
            self._announce_changes()
            while True:
                try:
                    report = watcher.refresh(self._progress)
                except _StoppedError:
                    return
                except HangarError as error:
                    report = RefreshReport(failures=[str(error)])
                self._post(Refreshed(report))
                if not watcher.wait(self._announce_changes):
                    return

    def _progress(self, done: int, total: int) -> None:
        if self._watcher.stopped:
            raise _StoppedError
        self._post(Progressed(done, total))
        self._post(LibraryChanged())

    def _announce_changes(self) -> None:
        """Covers other processes' writes, and sessions being opened or closed."""
        try:
            library = self._hangar.library()
        except HangarError:
            return  # The next refresh says why.
        if library is not self._announced:
            self._announced = library
            self._post(LibraryChanged())
