"""Keeps the screen's library current, from a thread of its own."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from ..core.catalog.refresh import Refresh
from ..core.errors import HangarError
from ..core.hangar import Hangar


class LibraryChanged(Message):
    def can_replace(self, message: Message) -> bool:
        return isinstance(message, LibraryChanged)


@dataclass
class Progressed(Message):
    done: int
    total: int


@dataclass
class Refreshed(Message):
    report: Refresh


class _StoppedError(Exception):
    pass


class Loader:
    def __init__(self, hangar: Hangar, post: Callable[[Message], object]) -> None:
        self._hangar = hangar
        self._post = post
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="loader", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def _run(self) -> None:
        try:
            self._post(LibraryChanged())
            report = self._hangar.refresh(self._progress)
        except _StoppedError:
            return
        except HangarError as error:
            report = Refresh(notices=[str(error)])
        self._post(Refreshed(report))

    def _progress(self, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise _StoppedError
        self._post(Progressed(done, total))
        self._post(LibraryChanged())
