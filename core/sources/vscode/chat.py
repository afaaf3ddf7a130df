"""A VS Code chat, from its mutation log or its flat file."""

from __future__ import annotations

import re
from typing import Any

from msgspec.structs import replace

from ...model.detail import Detail
from ...model.transcript import Ending, Transcript, Usage
from ...text.cleaning import decode_text
from ..parsing.dialogue import Dialogue
from ..parsing.jsonl import Damage, intact_objects, parse_document, read_bytes
from ..parsing.repositories import repository_name
from ..parsing.titles import real_title
from ..parsing.values import as_dict, as_int, as_list, as_text, as_time
from .mutations import replay
from .response import read_response

_ENDINGS: dict[int | None, Ending] = {0: "pending", 2: "cancelled", 3: "failed", 4: "pending"}
_REQUESTS_OPENING = re.compile(r'"requests"\s*:\s*\[')
_STORED_TITLE = re.compile(r'"(?:custom|computed)Title"\s*:\s*("(?:[^"\\\n]|\\["\\/u]){1,500}+")')


def read_chat(path: str, detail: Detail) -> Transcript:
    damage = Damage(path)
    chat = replay(damage) if path.endswith(".jsonl") else _read_flat_file(damage)
    dialogue = Dialogue(detail)
    requests = [each for each in as_list(chat.get("requests")) if isinstance(each, dict)]
    damage.skipped += len(as_list(chat.get("requests"))) - len(requests)
    requests = [request for request in requests if not _is_hidden(request)]
    for request in requests:
        _read_request(request, dialogue, damage)
    times = [at for request in requests if (at := as_time(request.get("timestamp")))]
    models = [model for request in requests if (model := as_text(request.get("modelId")))]
    first_result = as_dict(requests[0].get("result")) if requests else {}
    repository = as_dict(chat.get("repoData"))
    created_at = as_time(chat.get("creationDate")) or min(times, default=None)
    transcript = dialogue.transcript(
        repository=repository_name(as_text(repository.get("remoteUrl"))),
        branch=as_text(repository.get("localBranch")) or None,
        model=models[-1].split("/", 1)[-1] if models else None,
        created_at=created_at,
        updated_at=max(times, default=None) or as_time(chat.get("lastMessageDate")) or created_at,
        origin=as_text(as_dict(first_result.get("metadata")).get("sessionId")) or None,
        problems=damage.problems(),
    )
    titles = [as_text(chat.get("customTitle")), as_text(chat.get("computedTitle"))]
    return replace(transcript, title=real_title(titles, transcript))


def _is_hidden(request: dict[str, Any]) -> bool:
    undone = request.get("shouldBeRemovedOnSend")
    if undone not in (None, False) and not as_dict(undone).get("afterUndoStop"):
        return True
    return bool(request.get("hiddenFromTranscript") or request.get("isHidden"))


def _read_request(request: dict[str, Any], dialogue: Dialogue, damage: Damage) -> None:
    at = as_time(request.get("timestamp"))
    message = request.get("message")
    prompt = message.get("text") if isinstance(message, dict) else message
    damage.skipped += not isinstance(prompt, str | None)
    typed = not (request.get("isSystemInitiated") or request.get("requestHiddenFromTranscript"))
    if typed and isinstance(prompt, str):
        dialogue.prompt(prompt, at)
    read_response(request.get("response"), dialogue, damage, at)
    tokens = as_int(request.get("promptTokens")), as_int(request.get("completionTokens"))
    dialogue.spend(Usage(*tokens, at=at))
    error = as_dict(as_dict(request.get("result")).get("errorDetails"))
    ending = _ENDINGS.get(as_int(as_dict(request.get("modelState")).get("value")))
    if ending == "cancelled" or request.get("isCanceled") or error.get("code") == "canceled":
        dialogue.end("cancelled")
    elif error or ending == "failed":
        dialogue.end("failed", as_text(error.get("message")))
    elif ending:
        dialogue.end(ending)


def _read_flat_file(damage: Damage) -> dict[str, Any]:
    content = read_bytes(damage.path)
    try:
        chat = parse_document(content, damage)
    except ValueError:
        chat = None
    if isinstance(chat, dict):
        return chat
    damage.skipped += bool(content.strip())
    return _salvage_flat_file(decode_text(content))


def _salvage_flat_file(text: str) -> dict[str, Any]:
    """The requests, and the title, that are whole in a file that is not."""
    opening = _REQUESTS_OPENING.search(text)
    requests: list[dict[str, Any]] = []
    for _, _, found in intact_objects(text, opening.end() if opening else 0):
        if "requests" in found:  # The chat is whole, and rubbish surrounds it.
            return found
        if "message" in found and not found.keys().isdisjoint(("response", "requestId")):
            requests.append(found)
    title = _STORED_TITLE.search(text)
    try:
        return {"requests": requests, "customTitle": title and parse_document(title[1].encode())}
    except ValueError:
        return {"requests": requests}
