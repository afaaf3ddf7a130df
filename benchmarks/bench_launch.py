"""The app in a pseudo-terminal: launch to first rows, live updates, idle load and memory."""

from __future__ import annotations

import json
import os
import pty
import select
import shutil
import statistics
import subprocess
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

from harness import History, family_of, memory_of

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("first text")
Empty().run()
"""
PATIENCE_SECONDS = 120
IDLE_SECONDS = 130  # Long enough to include two of the rare sweeps.


class Screen:
    def __init__(self, descriptor: int, pid: int) -> None:
        self.descriptor, self.pid = descriptor, pid

    def seconds_until(self, text: str) -> float:
        started, seen = time.perf_counter(), b""
        while text.encode() not in seen:
            left = max(0, started + PATIENCE_SECONDS - time.perf_counter())
            assert select.select([self.descriptor], [], [], left)[0], f"never saw {text}"
            seen = seen[-200:] + os.read(self.descriptor, 1 << 16)
        return time.perf_counter() - started

    def drain(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while select.select([self.descriptor], [], [], max(0, deadline - time.monotonic()))[0]:
            os.read(self.descriptor, 1 << 16)

    def processor_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in family_of(self.pid))


@contextmanager
def launched(*command: str) -> Iterator[Screen]:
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


def seconds_to_show(text: str, *command: str) -> float:
    with launched(*command) as screen:
        return screen.seconds_until(text)


history = History.from_arguments(__doc__)
history.output("hangar", "index")
(newest,) = json.loads(history.output("hangar", "list", "--limit=1", "--json"))["sessions"]
first_row = newest["title"][:20]
shutil.rmtree(history.home / ".cache/hangar")
print(f"first rows with no cache: {seconds_to_show(first_row, 'hangar'):.2f} s")
history.output("hangar", "index")
pairs = [
    (
        seconds_to_show(first_row, "hangar"),
        seconds_to_show("first text", sys.executable, "-c", EMPTY_APP),
    )
    for _ in range(11)
]
ours, empty = map(statistics.median, zip(*pairs, strict=True))
print(f"first rows: {ours:.3f} s, an empty app {empty:.3f} s, ratio {ours / empty:.2f}")

with launched("hangar") as screen:
    screen.drain(8)
    for keys in (b"/", b"token cache", b"\r", *[b"j"] * 30, b"\x1b", b"g"):
        os.write(screen.descriptor, keys)
        screen.drain(0.2)
    folder = history.home / ".copilot/session-state/benchmark"
    folder.mkdir()
    try:
        (folder / "workspace.yaml").write_text("name: Brand new\nuser_named: true\n")
        (folder / "events.jsonl").write_text('{"type":"user.message","data":{"content":"Hi"}}\n')
        print(f"a new session appears after {screen.seconds_until('Brand new'):.1f} s")
    finally:
        shutil.rmtree(folder)
    screen.drain(10)
    before = screen.processor_seconds()
    screen.drain(IDLE_SECONDS)
    print(f"idle: {(screen.processor_seconds() - before) / IDLE_SECONDS:.1%} of a core")
    print(f"memory after use, with its watcher: {memory_of(screen.pid):.0f} MB")
