"""Composes a chat as the flat `.json` file that VS Code loads, and then carries on as a log.

One request that VS Code cannot load empties the chat, and it may then delete the file.
"""

from __future__ import annotations

import json
import uuid
from typing import Any

from ..sources.parsing.values import as_dict, as_list
from ..sources.vscode.chat import whole_requests
from .exchanges import RestoredExchange, exchanges_of
from .plan import Original

Json = dict[str, Any]

_COMPLETE = 1
_KINDS_OF_PROMPT_PART = "text var tool toolset agent subcommand slash prompt dynamic".split()
_OBJECTS = ("agent", "modelState", "result", "slashCommand", "origin")
_LISTS_OF_OBJECTS = (
    "response",
    "contentReferences",
    "codeCitations",
    "responseMarkdownInfo",
    "editedFileEvents",
    "followups",
)


def flat_chat(original: Original, session_id: str) -> tuple[bytes, int]:
    """The file's content, and how many requests had to be left out. May raise OSError."""
    session = original.session
    found = []
    if original.log and session.source == "vscode" and session.state != "kept":
        found = whole_requests(original.log.path)
    requests = [loadable for each in found if (loadable := _loadable(each))]
    left_out = len(found) - len(requests)
    if len(requests) < session.turns:  # Hangar has more of it than the log has.
        requests = list(map(_request, exchanges_of(original.transcript, session.created_at)))
        left_out = 0
    chat = {
        "version": 3,
        "sessionId": session_id,
        "creationDate": _milliseconds(session.created_at),
        **({"customTitle": session.name} if session.name else {}),
        "initialLocation": "panel",
        "responderUsername": "GitHub Copilot",
        "requests": requests,
    }
    return json.dumps(chat).encode(), left_out


def _request(exchange: RestoredExchange) -> Json:
    return {
        "requestId": _new_request_id(),
        "timestamp": _milliseconds(exchange.asked_at),
        "message": exchange.prompt,
        "response": [{"value": exchange.answer}] if exchange.answer else [],
        "modelState": {"value": _COMPLETE, "completedAt": _milliseconds(exchange.answered_at)},
    }


def _loadable(salvaged: Any) -> Json | None:
    """A request without whatever would make VS Code throw. None if its prompt is gone."""
    request = {name: value for name, value in as_dict(salvaged).items() if value is not None}
    message = request.get("message")
    text = message.get("text") if isinstance(message, dict) else message
    if not isinstance(text, str):
        return None
    parts = as_list(as_dict(message).get("parts"))
    if not (parts and all(map(_is_prompt_part, parts))):
        request["message"] = text  # VS Code splits text into parts itself.
    if isinstance(request.get("response"), str):
        request["response"] = [{"value": request["response"]}]
    for name in request.keys() & _LISTS_OF_OBJECTS:
        request[name] = _objects(request[name])
    for name in _OBJECTS:
        if not isinstance(request.get(name), dict):
            request.pop(name, None)
    variables = as_dict(request.get("variableData")).get("variables")
    request["variableData"] = {"variables": _objects(variables)}
    request.pop("usedContext", None)  # If one is malformed, the file does not count as a chat.
    request.setdefault("requestId", _new_request_id())
    return request


def _is_prompt_part(part: Any) -> bool:
    part = as_dict(part)
    if part.get("kind") == "agent" and not isinstance(part.get("agent"), dict):
        return False
    return part.get("kind") in _KINDS_OF_PROMPT_PART and isinstance(part.get("range"), dict)


def _objects(value: Any) -> list[Json]:
    return [each for each in as_list(value) if isinstance(each, dict)]


def _new_request_id() -> str:
    return f"request_{uuid.uuid4()}"


def _milliseconds(at: float) -> int:
    return round(at * 1000)
