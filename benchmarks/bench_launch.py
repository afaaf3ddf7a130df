"""The app in a pseudo-terminal: launch to first rows, live updates, idle load and memory."""

from __future__ import annotations

import json
import os
import shutil
import statistics
import sys

from harness import History, memory_of
from terminal import launched

EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("first text")
Empty().run()
"""
IDLE_SECONDS = 130  # Long enough to include two of the rare sweeps.


def seconds_to_show(text: str, *command: str) -> float:
    with launched(history, *command) as screen:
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

with launched(history, "hangar") as screen:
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
