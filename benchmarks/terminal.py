"""A program in a pseudo-terminal, and what it draws there."""

from __future__ import annotations

import os
import pty
import select
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

from harness import History, family_of

PATIENCE_SECONDS = 120


class Screen:
    def __init__(self, descriptor: int, pid: int) -> None:
        self.descriptor, self.pid = descriptor, pid

    def seconds_until(self, text: str) -> float:
        started, seen = time.perf_counter(), b""
        while text.encode() not in seen:
            left = max(0, started + PATIENCE_SECONDS - time.perf_counter())
            assert select.select([self.descriptor], [], [], left)[0], f"never saw {text}"
            seen = seen[-200:] + self._read()
        return time.perf_counter() - started

    def drain(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while select.select([self.descriptor], [], [], max(0, deadline - time.monotonic()))[0]:
            self._read()

    def processor_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in family_of(self.pid))

    def _read(self) -> bytes:
        drawn = os.read(self.descriptor, 1 << 16)
        if b"\x1b[c" in drawn:  # Asked what it is, every real terminal answers.
            os.write(self.descriptor, b"\x1b[?62c")
        return drawn


@contextmanager
def launched(history: History, *command: str) -> Iterator[Screen]:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 140))
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    process = subprocess.Popen(command, env=history.variables, **streams)
    try:
        yield Screen(ours, process.pid)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)
