"""Works out one piece of text in a copy of this process, which can use another core."""

from __future__ import annotations

import gc
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


def can_fork() -> bool:
    """Windows has no fork. Neither macOS's libraries nor other threads' locks survive one."""
    return sys.platform == "linux" and threading.active_count() == 1


@contextmanager
def forked(work: Callable[[], str]) -> Iterator[Callable[[], str]]:
    """Start the work, and give a function that waits for its answer: "" if the work failed.

    The work must not use SQLite, whose locks belong to one process.
    """
    assert sys.platform != "win32"
    reading, writing = os.pipe()
    with open(reading, encoding="utf-8") as answer:
        try:
            child = os.fork()
        except OSError:
            child = None
        if child == 0:
            try:
                gc.disable()  # It might close a database that the parent has left behind.
                os.write(writing, work().encode())
                os.close(writing)
            finally:
                os._exit(0)
        os.close(writing)
        try:
            yield answer.read
        finally:
            if child:
                with suppress(ChildProcessError):  # Whoever started Hangar may ignore SIGCHLD.
                    os.waitpid(child, 0)
