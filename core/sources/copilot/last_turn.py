"""Where the end of a log leaves its session: waiting for the user, busy, or done."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from ..parsing.jsonl import Damage, LineReader, open_history
from ..parsing.values import as_dict, as_text, as_time

_WINDOWS_BYTES = (1 << 18, 1 << 21, 1 << 24)
_RUN_STARTS = ("session.start", "session.resume")
_QUESTION_FIELDS = {"ask_user": ("message", "question"), "exit_plan_mode": ("summary",)}
_PERMISSION_SUBJECTS = ("fileName", "path", "url", "toolName")


class _Data(Struct, rename="camel", gc=False):
    tool_call_id: Any = None
    parent_tool_call_id: Any = None
    tool_name: Any = None
    arguments: Any = None
    tool_requests: Any = None
    request_id: Any = None
    permission_request: Any = None
    resolved_by_hook: Any = None


class _Event(Struct, rename="camel", gc=False):
    type: str
    data: _Data
    timestamp: Any = None
    agent_id: Any = None

    @property
    def is_subagents(self) -> bool:
        return bool(self.agent_id or self.data.parent_tool_call_id)


_READER = LineReader(_Event)


class Request(Struct, frozen=True):
    """Something that only the user can answer."""

    text: str
    asked_at: float
    agent: str
    """The sub-agent that asks, or empty for the main one."""


class OpenTurn:
    """What is still open after some events."""

    def __init__(self, events: Iterable[_Event] = ()) -> None:
        self.is_shut_down = False
        self.is_whole = False
        """Whether the events reach back to where the main agent last began something."""
        self._requests: dict[str, Request] = {}
        """By the id of the permission request, or of the tool call."""
        self._calls: set[str] = set()
        self._is_model_busy = False
        self._has_more_to_do = False
        for event in events:
            self._take(event)

    @property
    def request(self) -> Request | None:
        """The one that has waited longest."""
        return next(iter(self._requests.values()), None)

    @property
    def is_busy(self) -> bool:
        return bool(self._requests or self._calls or self._is_model_busy or self._has_more_to_do)

    def _take(self, event: _Event) -> None:
        if event.type == "session.shutdown":
            self.is_shut_down = True  # A closed terminal writes this in mid-turn, so all stays.
        elif event.type in _RUN_STARTS:
            self._start_run()
        else:
            if not event.is_subagents:
                self._follow_main_agent(event)
            self._follow_requests(event)

    def _start_run(self) -> None:
        self._requests.clear()
        self._end_work()
        self.is_shut_down, self.is_whole = False, True

    def _end_work(self) -> None:
        self._requests = {key: each for key, each in self._requests.items() if each.agent}
        self._calls.clear()
        self._is_model_busy = self._has_more_to_do = False

    def _follow_main_agent(self, event: _Event) -> None:
        kind, data = event.type, event.data
        if kind in ("user.message", "assistant.turn_start"):
            if self.is_shut_down:
                self._start_run()
            self._end_work()  # The model is called again only once its tools have ended.
            self._has_more_to_do = self.is_whole = True
            self._is_model_busy = kind == "assistant.turn_start"
        elif kind == "assistant.message":
            self._has_more_to_do = bool(data.tool_requests)
        elif kind == "assistant.turn_end":
            self._is_model_busy = False
        elif kind == "tool.execution_start":
            self._calls.add(as_text(data.tool_call_id))
        elif kind == "tool.execution_complete":
            self._calls.discard(as_text(data.tool_call_id))
        elif kind in ("session.task_complete", "session.error"):
            self._is_model_busy = self._has_more_to_do = False
        elif kind == "abort":
            self._end_work()

    def _follow_requests(self, event: _Event) -> None:
        kind, data, agent = event.type, event.data, as_text(event.agent_id)
        if kind == "permission.requested" and not data.resolved_by_hook:
            text = _permission_text(as_dict(data.permission_request))
            self._requests[as_text(data.request_id)] = _request(text, event)
        elif kind == "permission.completed":
            self._requests.pop(as_text(data.request_id), None)
        elif kind == "tool.execution_start" and as_text(data.tool_name) in _QUESTION_FIELDS:
            text = _first_text(as_dict(data.arguments), _QUESTION_FIELDS[data.tool_name])
            self._requests[as_text(data.tool_call_id)] = _request(text, event)
        elif kind == "tool.execution_complete":
            self._requests.pop(as_text(data.tool_call_id), None)
        elif agent and kind in ("abort", "subagent.completed", "subagent.failed"):
            self._requests = {k: each for k, each in self._requests.items() if each.agent != agent}


def read_last_turn(path: str) -> OpenTurn:
    """Reads no more of the log than it must. Raises OSError."""
    for length in _WINDOWS_BYTES:
        with open_history(path) as file:
            start = file.seek(max(0, file.seek(0, os.SEEK_END) - length))
            block = file.read(length)
        whole_lines = block[block.find(b"\n") + 1 :] if start else block
        last_turn = OpenTurn(_READER.read_stream(io.BytesIO(whole_lines), Damage(path)))
        if last_turn.is_whole or not start:
            break
    return last_turn


def _request(text: str, event: _Event) -> Request:
    return Request(text, as_time(event.timestamp) or 0, as_text(event.agent_id))


def _permission_text(request: dict[str, Any]) -> str:
    """A command as it is. For anything else, what it is for and what it is about."""
    if command := as_text(request.get("fullCommandText")):
        return command
    purpose, subject = as_text(request.get("intention")), _first_text(request, _PERMISSION_SUBJECTS)
    if subject in purpose:
        return purpose or as_text(request.get("kind"))
    return f"{purpose}: {subject}" if purpose else subject


def _first_text(fields: dict[str, Any], names: Iterable[str]) -> str:
    return next(filter(None, (as_text(fields.get(name)) for name in names)), "")
