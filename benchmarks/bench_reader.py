"""The reader, in a session of 5,000 turns with output and diffs, beside 20 ordinary ones."""

from __future__ import annotations

import argparse
import asyncio
import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

from harness import MB, History, memory_of, spread
from make_history import NEWEST, Author, Chat, Json, cli_events, iso
from stopwatch import PAUSE_SECONDS, Stopwatch, at_rest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.tui.app import HangarApp

NEIGHBOURS = 20


def events_with_edits(chat: Chat, author: Author) -> Iterator[tuple[datetime, str, Json]]:
    """Each turn also edits one of 200 files."""
    for number, (at, kind, data) in enumerate(cli_events(chat, author)):
        yield at, kind, data
        if kind == "user.message":
            old, new = ("\n".join(author.words(8) for _ in range(12)) for _ in range(2))
            path = f"{chat.folder}/src/module_{author.random.randrange(200)}.py"
            edit = {"path": path, "old_str": old, "new_str": new}
            call = {"toolCallId": f"edit_{number}"}
            yield at, "tool.execution_start", {**call, "toolName": "edit", "arguments": edit}
            yield at, "tool.execution_complete", {**call, "success": True}


def write_history(home: Path, turns: int) -> None:
    """The long session is the newest but one."""
    author = Author(seed=1)
    for number in range(NEIGHBOURS + 1):
        chat, end = author.chat(number), NEWEST - timedelta(days=number)
        ages = range(turns if number == 1 else 5, 0, -1)
        chat.turns = [author.turn(end - timedelta(minutes=age), chat.folder) for age in ages]
        log = home / ".copilot/session-state" / chat.id / "events.jsonl"
        log.parent.mkdir(parents=True)
        with log.open("w") as file:
            for at, kind, data in events_with_edits(chat, author):
                print(json.dumps({"type": kind, "data": data, "timestamp": iso(at)}), file=file)
        if number == 1:
            print(f"{turns:,} turns, {log.stat().st_size / MB:.0f} MB")


async def measure() -> None:
    app = HangarApp(Hangar())
    pane, watch = app.main.preview, Stopwatch(app)

    def look() -> object:
        return pane.reading, pane.place, pane.cursor, app.screen

    async def until(is_done: Callable[[], object]) -> None:
        while not is_done():
            await asyncio.sleep(0.001)

    async def timed(key: str, is_done: Callable[[], object] | None = None) -> tuple[float, float]:
        """The time that passes, and the processor's, until the screen has answered a key."""
        await asyncio.sleep(PAUSE_SECONDS)
        before, started = look(), time.process_time()
        watch.press(key)
        seconds = await watch.until(until(is_done or (lambda: look() != before)))
        return seconds, time.process_time() - started

    async def once(what: str, key: str, is_done: Callable[[], object] | None = None) -> None:
        seconds, used = await timed(key, is_done)
        print(f"{what}: {seconds * 1000:.0f} ms (processor {used * 1000:.0f} ms)")

    async def repeated(what: str, keys: list[str]) -> None:
        seconds, used = zip(*[await timed(key) for key in keys], strict=True)
        processor = statistics.median(used) * 1000
        print(f"{what}: {spread(list(seconds))} (processor's median {processor:.0f} ms)")

    def shows_row(number: int) -> bool:
        return pane.subject.identity == app.main.sessions.rows[number].id

    async with app.run_test(size=(140, 40)) as pilot:
        await at_rest(app)
        watch.press("j")
        await once("list cursor past it", "j", lambda: shows_row(2))
        await once("first look at it", "k", lambda: shows_row(1))
        await repeated("list cursor off it and back", ["j", "k"] * 15)
        await pilot.press("j")
        await repeated("list cursor among the others", ["j"] * 15 + ["k"] * 15)
        await pilot.press("k", "z", ":", *"2500", "enter")
        await repeated("a page down", ["pagedown"] * 40)
        await repeated("next prompt", ["J"] * 40)
        await repeated("next item", ["tab"] * 40)
        await repeated("tools on or off", ["t"] * 21)
        await repeated("a page down, tools on", ["pagedown"] * 40)
        await pilot.press("J")
        while not (pane.cursor and pane.cursor.noun == "path"):
            await pilot.press("tab")
        await once("first call opened, which reads all output", "enter")
        await repeated("a call folded or opened", ["enter"] * 20)
        await once("changes", "d")
        await repeated("a page down, through diffs", ["pagedown"] * 40)
        await pilot.press("d", "g", "/")
        await once("a search that reads to the end", "§")
        print(f"memory: {memory_of(os.getpid()):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=5000)
    turns = parser.parse_args().turns
    with tempfile.TemporaryDirectory() as folder:
        write_history(Path(folder), turns)
        history = History(Path(folder))
        history.output("hangar", "index")
        os.environ.update(history.variables)
        asyncio.run(measure())


if __name__ == "__main__":
    main()
