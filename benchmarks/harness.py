"""Generated histories, and measuring programs that run on them. POSIX only."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

MB = 1_000_000


@dataclass(frozen=True)
class History:
    home: Path

    @classmethod
    def from_arguments(cls, description: str | None) -> History:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--sessions", type=int, default=10_000)
        parser.add_argument("--vscode-share", type=float, default=0.0)
        parser.add_argument("--filed", action="store_true", help="with 50 workspaces and 200 rules")
        parser.add_argument(
            "--chats", type=Path, metavar="HOME", help="real chats, in its .copilot"
        )
        chosen = parser.parse_args()
        if chosen.chats:
            return cls.linked_to(chosen.chats)
        history = cls.generated(chosen.sessions, chosen.vscode_share)
        for database in history.home.glob("[.L]*/*/hangar/workspaces.db*"):
            database.unlink()
        if chosen.filed:
            history.output(sys.executable, str(Path(__file__).with_name("make_workspaces.py")))
        return history

    @classmethod
    def linked_to(cls, real_home: Path) -> History:
        """A home folder of its own, so that the real one gains and loses no cache."""
        home = Path(os.environ["BENCHMARK_DATA"], "chats")
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir(parents=True)
        (home / ".copilot").symlink_to(real_home.resolve() / ".copilot")
        return cls(home)

    @classmethod
    def generated(cls, sessions: int, vscode_share: float) -> History:
        """Made on first use, at about 1.1 GB for 10,000 sessions, and kept for the next run."""
        home = Path(os.environ["BENCHMARK_DATA"], f"{sessions}-{vscode_share}")
        if not (home / "complete").exists():
            print(f"Generating {home}…", file=sys.stderr)
            shutil.rmtree(home, ignore_errors=True)
            maker = Path(__file__).with_name("make_history.py")
            options = [f"--sessions={sessions}", f"--vscode-share={vscode_share}"]
            subprocess.run([sys.executable, maker, home, *options], check=True)
            (home / "complete").touch()
        return cls(home)

    @property
    def variables(self) -> dict[str, str]:
        return {**os.environ, "HOME": str(self.home), "TERM": "xterm-256color"}

    def truth(self) -> list[dict[str, str]]:
        return list(map(json.loads, (self.home / "truth.jsonl").read_text().splitlines()))

    def forget(self) -> None:
        """Remove every program's cache."""
        for folder in (".cache", ".local", "Library/Caches"):
            shutil.rmtree(self.home / folder, ignore_errors=True)

    @contextmanager
    def one_session_grown(self) -> Iterator[None]:
        log = next(self.home.glob(".copilot/session-state/*/events.jsonl"))
        original = log.read_bytes()
        log.write_bytes(original + b'{"type": "user.message", "data": {"content": "One more"}}\n')
        try:
            yield
        finally:
            log.write_bytes(original)

    def output(self, *command: str) -> str:
        return subprocess.check_output(
            command, env=self.variables, text=True, stderr=subprocess.DEVNULL
        )

    def seconds(self, *command: str) -> float:
        started = time.perf_counter()
        self.output(*command)
        return time.perf_counter() - started

    def seconds_and_peak(self, *command: str, sampled_every: float = 0.1) -> tuple[float, float]:
        """The peak is in MB, summed over the process and its children."""
        started, peak = time.perf_counter(), 0.0
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, env=self.variables, stdout=quiet, stderr=quiet) as process:
            while process.poll() is None:
                peak = max(peak, memory_of(process.pid))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(sampled_every)
        assert process.returncode == 0, command
        return time.perf_counter() - started, peak


def family_of(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def memory_of(pid: int) -> float:
    try:
        return float(sum(each.memory_info().rss for each in family_of(pid))) / MB
    except psutil.Error:
        return 0.0


def spread(seconds: list[float]) -> str:
    slow = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return (
        f"median {statistics.median(seconds) * 1000:.0f} ms, 95th percentile {slow * 1000:.0f} ms"
    )
