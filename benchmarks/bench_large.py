"""One outsized session at a time: a long chat, a growing log, a 250 MB log, and a 100 MB line."""

from __future__ import annotations

import argparse
import asyncio
import json
import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness import MB, History, spread
from make_history import NEWEST, Author, cli_events, iso
from stopwatch import PAUSE_SECONDS, Stopwatch, at_rest, changed

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.tui.app import HangarApp

TURNS_IN_250_MB = 25_000


@contextmanager
def one_session(turns: int, extra_bytes: int = 0) -> Iterator[History]:
    """The extra bytes are a tool's output, on one line."""
    author = Author(seed=1)
    chat = author.chat(0)
    chat.turns = [author.turn(NEWEST, chat.folder) for _ in range(turns)]
    if extra_bytes:
        call = next(call for turn in chat.turns for call in turn.calls)
        call.output = author.filler(MB // 2) * (extra_bytes // MB)  # It is logged twice.
    with tempfile.TemporaryDirectory() as home:
        log = Path(home, ".copilot/session-state", chat.id, "events.jsonl")
        log.parent.mkdir(parents=True)
        with log.open("w") as file:
            for at, kind, data in cli_events(chat, author):
                print(json.dumps({"type": kind, "data": data, "timestamp": iso(at)}), file=file)
        print(f"{2 * turns:,} messages, {log.stat().st_size / MB:.0f} MB:", end=" ")
        yield History(Path(home))


async def page_through() -> None:
    app = HangarApp(Hangar())
    preview, watch = app.main.preview, Stopwatch(app)
    async with app.run_test(size=(140, 40)):
        await at_rest(app)
        watch.press("t")
        unfolded = await watch.until(changed(preview, "subject"))
        preview.focus()
        pages = []
        for _ in range(100):
            await asyncio.sleep(PAUSE_SECONDS)
            watch.press("pagedown")
            pages.append(await watch.until(changed(preview, "scroll_y")))
    print(f"unfolded in {unfolded * 1000:.0f} ms; a page down: {spread(pages)}")


def append_turns(log: Path) -> None:
    """In one process that keeps running, as the app does."""
    hangar, seconds = Hangar(), []
    for number in range(6):
        started = time.process_time()
        assert hangar.refresh().read == 1
        seconds.append(time.process_time() - started)
        with log.open("a") as file:
            for kind in ("user.message", "assistant.message"):
                event = {
                    "type": kind,
                    "data": {"content": f"Turn {number}"},
                    "timestamp": iso(NEWEST),
                }
                print(json.dumps(event), file=file)
    first, more = seconds[0], statistics.median(seconds[1:])
    print(f"index {first:.2f} CPU s; one more turn {more:.3f} s, or {more / first:.1%} of that")


argparse.ArgumentParser(description=__doc__).parse_args()
with one_session(250) as history:
    os.environ.update(history.variables)
    asyncio.run(page_through())
with one_session(TURNS_IN_250_MB // 5) as history:
    os.environ.update(history.variables)
    append_turns(next(history.home.glob(".copilot/session-state/*/events.jsonl")))
for sizes in ((TURNS_IN_250_MB, 0), (5, 100 * MB)):
    with one_session(*sizes) as history:
        seconds, peak = history.seconds_and_peak("hangar", "index", sampled_every=0.005)
        print(f"index {seconds:.1f} s, peak {peak:.0f} MB")
