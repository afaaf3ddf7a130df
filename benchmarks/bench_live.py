"""Ten open sessions: how soon a change shows, what the app costs, and a status bar's query."""

from __future__ import annotations

import json
import os
import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from harness import History, family_of, spread
from terminal import launched

OPEN, ROUNDS = 10, 15
IDLE_SECONDS, BUSY_SECONDS = 90, 20


def write(log: Path, kind: str, **data: object) -> None:
    with log.open("a", encoding="utf-8") as file:
        event = {"type": kind, "data": data, "timestamp": datetime.now(UTC).isoformat()}
        file.write(json.dumps(event) + "\n")


@contextmanager
def open_sessions() -> Iterator[list[Path]]:
    """The logs of the newest sessions, locked by this process, beside 100 abandoned entries."""
    root = history.home / ".copilot"
    listed = json.loads(history.output("hangar", "list", "source:copilot", "--json", "--limit=110"))
    ids = [session["id"] for session in listed["sessions"]]
    logs = [root / "session-state" / each / "events.jsonl" for each in ids[:OPEN]]
    originals = {log: log.read_bytes() for log in logs}
    added = [root / "open-sessions-state.json"]
    added[0].write_text(json.dumps({each: {"working": False} for each in ids}))
    for log in logs:
        added.append(log.with_name(f"inuse.{os.getpid()}.lock"))
        added[-1].touch()
        write(log, "session.resume")
    try:
        yield logs
    finally:
        for log, content in originals.items():
            log.write_bytes(content)
        for path in added:
            path.unlink()


def inotify_watches(pid: int) -> int:
    files = (file for each in family_of(pid) for file in Path(f"/proc/{each.pid}").glob("fdinfo/*"))
    return sum(file.read_text().count("inotify wd:") for file in files if file.exists())


def measure_app(logs: list[Path]) -> None:
    with launched(history, "hangar") as screen:
        screen.drain(15)
        before = screen.processor_seconds()
        screen.drain(IDLE_SECONDS)
        print(f"idle: {(screen.processor_seconds() - before) / IDLE_SECONDS:.1%} of a core")
        print(f"inotify watches: {inotify_watches(screen.pid)}")
        delays = []
        for number in range(ROUNDS):
            request = {"fullCommandText": "make"}
            log = logs[number % OPEN]
            write(log, "permission.requested", requestId="1", permissionRequest=request)
            delays.append(screen.seconds_until("▲"))
            write(log, "permission.completed", requestId="1")
            screen.drain(1.5 + number / ROUNDS)
        print(f"a request for permission shows after: {spread(delays)}")
        before = screen.processor_seconds()
        for _ in range(BUSY_SECONDS):
            for log in logs:
                write(log, "assistant.message", content="Still at it.")
                screen.drain(1 / OPEN)
        share = (screen.processor_seconds() - before) / BUSY_SECONDS
        print(f"while all ten write every second: {share:.0%} of a core")


def measure_status_bar() -> None:
    history.output("hangar", "index")
    pairs = [
        (
            history.seconds("hangar", "list", "is:waiting", "--json"),
            history.seconds("hangar", "search", "token cache", "--json"),
        )
        for _ in range(ROUNDS)
    ]
    waiting, search = map(statistics.median, zip(*pairs, strict=True))
    print(f"list is:waiting: {waiting:.3f} s, search {search:.3f} s, ratio {waiting / search:.2f}")


history = History.from_arguments(__doc__)
with open_sessions() as open_logs:
    measure_status_bar()
    measure_app(open_logs)
