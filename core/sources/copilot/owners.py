"""Which running Copilot CLI has a session open."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import pairwise

from msgspec import Struct

from ...system.processes import command_lines, has_run_since, running_pids
from ...text.cleaning import last_segment
from ..base import modified_at
from ..parsing.jsonl import open_history

_LOCK = re.compile(r"inuse\.(\d{1,9})\.lock")
_PROCESS_LOG = re.compile(r"process-(\d{1,15})-(\d{1,9})\.log")
_OPENED = re.compile(rb"\] (?:Registering foreground session|Workspace initialized): ([\w-]+)")
_PROCESS_LOG_BYTES = 1 << 22
_RESUME_OPTIONS = ("--resume", "-r", "--session-id")


class Claim(Struct, frozen=True):
    """A process's word that it has a session. A killed CLI leaves it behind."""

    pid: int
    made_at: float

    @property
    def holds(self) -> bool:
        return has_run_since(self.pid, self.made_at)


def locks_in(folder: str) -> list[Claim]:
    """The locks in a session's folder. A resumed session gets one only at its next prompt."""
    try:
        names = os.listdir(folder)
    except (OSError, ValueError):
        return []
    locks = filter(None, map(_LOCK.fullmatch, names))
    return [Claim(int(lock[1]), modified_at(os.path.join(folder, lock[0])) or 0) for lock in locks]


def find_openers(root: str, session_ids: Collection[str], now: float) -> dict[str, Claim]:
    """The running processes that opened these sessions, for those that have no lock yet."""
    found = {id_: claim for id_, claim in _from_process_logs(root).items() if id_ in session_ids}
    if len(found) < len(session_ids):  # Logging can be turned down, or sent elsewhere.
        for pid, arguments in command_lines():
            if (session_id := _resumed_by(arguments)) in session_ids:
                found.setdefault(session_id, Claim(pid, now))
    return found


def _from_process_logs(root: str) -> dict[str, Claim]:
    """Each process has a log, named for its start and its pid, that says what it opens."""
    folder = os.path.join(root, "logs")
    try:
        logs = list(filter(None, map(_PROCESS_LOG.fullmatch, sorted(os.listdir(folder)))))
    except OSError:
        return {}
    found: dict[str, Claim] = {}
    running = running_pids()
    for log in logs:
        claim = Claim(int(log[2]), int(log[1]) / 1000)
        if claim.pid in running and claim.holds:
            with suppress(OSError), open_history(os.path.join(folder, log[0])) as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - _PROCESS_LOG_BYTES))
                found |= {id_.decode(): claim for id_ in _OPENED.findall(file.read())}
    return found


def _resumed_by(arguments: Sequence[str]) -> str:
    # A tmux server keeps the command that it first ran among its arguments, long after that ended.
    if any(last_segment(each) == "copilot" for each in arguments[2:]):
        return ""
    words = [word for each in arguments[1:] for word in each.split("=", 1)]
    return next((value for option, value in pairwise(words) if option in _RESUME_OPTIONS), "")
