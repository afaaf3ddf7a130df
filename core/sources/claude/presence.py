"""What Claude Code's sessions are doing. Each process says so in `sessions/<pid>.json`."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...model.presence import INTERRUPTED, Activity, Presence
from ...system.files import file_stamp
from ...system.processes import has_run_since
from ..base import PresenceTracker
from ..parsing.jsonl import Damage, open_history, parse_document, read_bytes
from ..parsing.values import as_dict, as_text, as_time

_STATUS_FILE = re.compile(r"(\d{1,9})\.json")
_SESSION_ID = re.compile(r"[\w-]+")
_ACTIVITIES: dict[str, Activity] = {"waiting": "waiting", "busy": "working", "idle": "idle"}
_TAIL_BYTES = 1 << 19


class ClaudeTracker(PresenceTracker):
    def __init__(self, root: str) -> None:
        self._root = Path(root)
        self._logs: dict[str, Path | None] = {}

    def look(self, session_ids: Collection[str]) -> dict[str, Presence]:
        found: dict[str, Presence] = {}
        for pid, written_at, status in self._statuses():
            session_id = as_text(status.get("sessionId"))
            activity = _ACTIVITIES.get(as_text(status.get("status")))
            if activity is None or not _SESSION_ID.fullmatch(session_id):
                continue
            if not has_run_since(pid, written_at):
                if activity != "idle":
                    found.setdefault(session_id, INTERRUPTED)
            elif activity == "waiting":
                asks = self._asked_in(session_id) or as_text(status.get("waitingFor"))
                since = as_time(status.get("statusUpdatedAt")) or written_at
                found[session_id] = Presence(activity, pid, asks, since)
            else:
                found[session_id] = Presence(activity, pid)
        return found

    def _statuses(self) -> list[tuple[int, float, dict[str, Any]]]:
        folder, statuses = self._root / "sessions", []
        try:
            names = os.listdir(folder)
        except OSError:
            return []
        for file in filter(None, map(_STATUS_FILE.fullmatch, names)):
            with suppress(OSError, ValueError):
                path = folder / file[0]
                status = as_dict(parse_document(read_bytes(str(path))))
                statuses.append((int(file[1]), path.stat().st_mtime, status))
        return statuses

    def _asked_in(self, session_id: str) -> str:
        if not self._logs.get(session_id):
            self._logs[session_id] = next(self._root.glob(f"projects/*/{session_id}.jsonl"), None)
        log = self._logs[session_id]
        return _unanswered_call(str(log), file_stamp(log)) if log else ""


@lru_cache(maxsize=64)
def _unanswered_call(path: str, stamp: tuple[int, int] | None) -> str:
    """What the first call without a result is about. The stamp tells the cache of a change."""
    from .records import READER

    try:
        with open_history(path) as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
            tail = file.read()
    except OSError:
        return ""
    calls: dict[str, dict[str, Any]] = {}
    for record in READER.read_stream(io.BytesIO(tail), Damage(path)):
        if record.user_text:
            calls.clear()
        for block in record.blocks if record.type in ("user", "assistant") else ():
            if block.get("type") == "tool_use":
                calls[as_text(block.get("id"))] = block
            calls.pop(as_text(block.get("tool_use_id")), None)
    return next(map(_subject_of, calls.values()), "")


def _subject_of(call: dict[str, Any]) -> str:
    from ..parsing.question_tools import questions_in

    name, arguments = as_text(call.get("name")), as_dict(call.get("input"))
    questions = "\n".join(each["question"] for each in questions_in(arguments))
    target = as_text(arguments.get("file_path")) or as_text(arguments.get("url"))
    said = as_text(arguments.get("command")) or as_text(arguments.get("plan")) or questions
    return said or f"{name} {target}".strip()
