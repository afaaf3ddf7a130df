"""Reads only the last turns of a log, where they make sense without what came before."""

from __future__ import annotations

import re

from ...model.detail import Detail
from ...model.transcript import Transcript
from ..parsing.jsonl import Damage, LineReader, open_history
from ..parsing.values import as_dict, as_text
from .events import Replay
from .folder import SessionFolder
from .schema import Event, Result
from .shells import SHELL_FOLLOWERS

_READER = LineReader(Event)
_FIRST_LOOK_BYTES, _LONGEST_TURN_BYTES = 1 << 16, 1 << 24
_SHELL_ID = re.compile(r"shellId: ([\w-]+)")
_ABOUT_THE_WHOLE_SESSION = frozenset(
    f"session.{name}"
    for name in "start resume shutdown context_changed import_legacy compaction_complete".split()
)


def last_turn_start(path: str) -> int:
    """The offset of the line with the last prompt, or 0 if there is none near the end."""
    with open_history(path) as file:
        size, length = file.seek(0, 2), _FIRST_LOOK_BYTES
        while length <= _LONGEST_TURN_BYTES:
            start = file.seek(max(0, size - length))
            if found := _last_prompt_in(file.read(size - start)):
                return start + found
            length *= 16
    return 0


def read_tail(
    path: str, start: int, detail: Detail, session_id: str, folder: SessionFolder | None
) -> Transcript | None:
    """The turns from an offset on, or None if one of their events bears on an earlier turn."""
    replay, known = Replay(Damage(path), detail, session_id, folder), _KnownIds()
    with open_history(path) as file:
        file.seek(start)
        for event in _READER.read_stream(file, replay.damage):
            if known.reaches_back(event):
                return None
            replay.take(event)
    return replay.transcript()


def _last_prompt_in(block: bytes) -> int:
    end = len(block)
    while (mention := block.rfind(b'"user.message"', 0, end)) > 0:
        end = block.rfind(b"\n", 0, mention) + 1
        line_end = block.find(b"\n", mention)
        event = _READER.decode(block[end:line_end]) if end and line_end > 0 else None
        is_prompt = event and event.type == "user.message" and event.data.source in (None, "user")
        if event and is_prompt and not event.is_subagents:
            return end
    return 0


class _KnownIds:
    """The calls, shells and sub-agents that began within the tail."""

    def __init__(self) -> None:
        self._ids: set[str] = {""}

    def reaches_back(self, event: Event) -> bool:
        data = event.data
        if event.type in _ABOUT_THE_WHOLE_SESSION or data.info_type in ("fork", "rewind"):
            return True
        mentioned = [event.agent_id, data.parent_tool_call_id]
        if event.type == "subagent.started":
            self._ids.add(as_text(event.agent_id))
            mentioned.append(data.tool_call_id)
        elif event.type in ("tool.execution_start", "tool.user_requested"):
            self._ids.add(as_text(data.tool_call_id))
            arguments = as_dict(data.arguments)
            if data.tool_name in SHELL_FOLLOWERS:
                mentioned.append(f"shell {arguments.get('shellId')}")
            elif data.tool_name == "read_agent":
                return True
        elif event.type == "tool.execution_complete":
            output = as_text(data.result.content) if isinstance(data.result, Result) else ""
            self._ids.update(f"shell {each}" for each in _SHELL_ID.findall(output[-300:]))
            mentioned.append(data.tool_call_id)
        elif event.type == "system.notification" and "shellId" in as_dict(data.kind):
            mentioned.append(f"shell {data.kind['shellId']}")
        return not self._ids.issuperset(map(as_text, mentioned))
