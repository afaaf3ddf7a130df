"""The files of the first releases, in `history-session-state`, retold as a log's events.

A file has the conversation twice. The `timeline` is what the user saw, with times. The
`chatMessages` are what the model was sent, and lose their oldest turns as they grow.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ...text.cleaning import decode_text
from ..parsing.jsonl import Damage, intact_objects, parse_document, read_bytes
from ..parsing.values import as_dict, as_list, as_text, joined_text
from .schema import Data, Event, Result

_FILE_NAME = re.compile(r"(?:session_)?(.+?)(?:_\d{10,})?\.json")


def session_id_of(file_name: str) -> str | None:
    named = _FILE_NAME.fullmatch(file_name)
    return named[1] if named and not file_name.startswith(".") else None


def read_saved(damage: Damage) -> dict[str, Any]:
    """The file at `damage.path`. Of a torn one, the messages and entries that are whole."""
    content = read_bytes(damage.path)
    with suppress(ValueError):
        return as_dict(parse_document(content, damage))
    if content.strip():
        damage.skipped += 1
    whole = [value for _, _, value in intact_objects(decode_text(content))]
    return {"chatMessages": whole, "timeline": whole}


def events_of(saved: dict[str, Any]) -> Iterator[Event]:
    start = Data(start_time=saved.get("startTime"), selected_model=saved.get("selectedModel"))
    yield Event("session.start", start)
    timeline = list(map(as_dict, as_list(saved.get("timeline"))))
    messages = list(map(as_dict, as_list(saved.get("chatMessages"))))
    shown = [event for entry in timeline for event in _events_of_entry(entry)]
    sent = [event for message in messages for event in _events_of_message(message)]
    yield from max(shown, sent, key=_count_speeches)


def _count_speeches(events: list[Event]) -> int:
    return sum(1 for event in events if event.data.content)


def _events_of_entry(entry: dict[str, Any]) -> Iterator[Event]:
    kind, at = entry.get("type"), entry.get("timestamp")
    if kind == "user":
        yield Event("user.message", Data(content=entry.get("text")), at)
    elif kind == "copilot":
        yield Event("assistant.message", Data(content=entry.get("text")), at)
    elif kind == "error":
        yield Event("session.error", Data(message=entry.get("text")), at)
    elif kind in ("tool_call_requested", "tool_call_completed"):
        call_id = entry.get("callId")
        yield _start(call_id, entry.get("name"), entry.get("arguments"))
        if kind == "tool_call_completed":
            result = as_dict(entry.get("result"))
            yield _end(call_id, as_text(result.get("log")), result.get("type") in (None, "success"))


def _events_of_message(message: dict[str, Any]) -> Iterator[Event]:
    role, text = message.get("role"), joined_text(message.get("content"))
    if role == "user":
        yield Event("user.message", Data(content=_without_reminder(text)))
    elif role == "tool":
        yield _end(message.get("tool_call_id"), text, success=True)
    elif role == "assistant":
        yield Event("assistant.message", Data(content=text))
        for call in map(as_dict, as_list(message.get("tool_calls"))):
            function = as_dict(call.get("function"))
            arguments = function.get("arguments")
            with suppress(ValueError):
                arguments = parse_document(as_text(arguments).encode())
            yield _start(call.get("id"), function.get("name"), arguments)


def _without_reminder(prompt: str) -> str:
    if prompt.rstrip().endswith("</reminder>"):
        return prompt.partition("<reminder>")[0].rstrip()
    return prompt


def _start(call_id: Any, name: Any, arguments: Any) -> Event:
    data = Data(tool_call_id=call_id, tool_name=name, arguments=arguments)
    return Event("tool.execution_start", data)


def _end(call_id: Any, output: str, success: bool) -> Event:
    data = Data(tool_call_id=call_id, success=success, result=Result(output))
    return Event("tool.execution_complete", data)
