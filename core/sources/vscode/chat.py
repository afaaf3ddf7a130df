"""A VS Code chat, from its mutation log or its flat file."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from msgspec.json import Decoder
from msgspec.structs import replace

from ...model.detail import Detail
from ...model.transcript import Ending, Message, Speech, Transcript
from ...text.cleaning import decode_text, last_segment, replace_surrogates
from ..parsing.dialogue import Dialogue
from ..parsing.jsonl import Damage, intact_objects, parse_document, read_bytes
from ..parsing.repositories import repository_name
from ..parsing.titles import real_title
from ..parsing.values import as_dict, as_int, as_list, as_text, as_time
from .mutations import replay, slim_requests
from .response import Responses
from .results import result_of
from .shapes import ANYTHING, CHAT, parse_as
from .uris import path_of
from .usage import inherited_turns, model_of, usage_of

_ENDINGS: dict[int | None, Ending] = {0: "pending", 2: "cancelled", 3: "failed", 4: "pending"}
_NOT_ATTACHMENTS = ("implicit", "promptText", "workspace", "tool", "toolset")
_REQUESTS_OPENING = re.compile(r'"requests"\s*:\s*\[')
_STORED_TITLE = re.compile(r'"(?:custom|computed)Title"\s*:\s*("(?:[^"\\\n]|\\["\\/u]){1,500}+")')


def read_chat(path: str, detail: Detail, listed_title: str = "") -> Transcript:
    """Read a chat, given the title that its window's index has for it, if any."""
    damage = Damage(path)
    if path.endswith(".jsonl"):
        chat = replay(damage, detail)
    else:
        chat = _read_flat_file(damage, CHAT)
        slim_requests(chat.get("requests"), detail)
    dialogue = Dialogue(detail)
    if "requests" not in chat:
        dialogue.skip_unknown("chat without requests")
    requests = [each for each in as_list(chat.get("requests")) if isinstance(each, dict)]
    damage.skipped += len(as_list(chat.get("requests"))) - len(requests)
    own_ids = (last_segment(path).rpartition(".")[0], as_text(chat.get("sessionId")))
    inherited = inherited_turns(requests, chat.get("creationDate"), own_ids)
    responses = Responses(dialogue, damage)
    times, model, origin = [], None, None
    for place, request in enumerate(requests):
        at, result = as_time(request.get("timestamp")), result_of(request)
        if not _is_hidden(request):
            _read_prompt(request, at, dialogue, responses, damage)
            _read_response(request, at, dialogue, responses)
            model, origin = model_of(request) or model, origin or result.session_id
            if at:
                times.append(at)
        if place >= inherited:
            for usage in usage_of(request, result, at):
                dialogue.spend(usage)
    repository = as_dict(chat.get("repoData"))
    created_at = as_time(chat.get("creationDate")) or min(times, default=None)
    transcript = dialogue.transcript(
        title=_title(chat, requests, listed_title),
        repository=repository_name(as_text(repository.get("remoteUrl"))),
        branch=as_text(repository.get("localBranch")) or None,
        model=model,
        created_at=created_at,
        updated_at=max(times, default=None) or as_time(chat.get("lastMessageDate")) or created_at,
        plan=responses.work.plan,
        todos=responses.work.todos,
        origin=origin or None,
        problems=damage.problems(),
    )
    pull_requests = dict.fromkeys((*transcript.pull_requests, *responses.pull_requests))
    return replace(transcript, pull_requests=tuple(pull_requests))


def whole_requests(path: str) -> list[Any]:
    """The requests that can be salvaged from a chat, with every field that VS Code wrote."""
    damage = Damage(path)
    chat = replay(damage, None) if path.endswith(".jsonl") else _read_flat_file(damage, ANYTHING)
    return as_list(chat.get("requests"))


def _title(chat: dict[str, Any], requests: list[dict[str, Any]], listed_title: str) -> str | None:
    titles = [as_text(chat.get("customTitle")), as_text(chat.get("computedTitle"))]
    # The index calls an untitled chat by its first prompt. If damage took that prompt, there is
    # no telling it from a rename.
    if listed_title and listed_title not in titles and _has_first_prompt(chat, requests):
        titles.insert(0, listed_title)
    if not any(titles):
        return None
    # VS Code can cut a prompt in the middle of an emoji, which would hide that it is one.
    titles = [replace_surrogates(title).removesuffix("\ufffd") for title in titles]
    # Prompts that are hidden, or were replaced, can hold a secret like any other.
    sent = [*requests, *map(as_dict, as_list(chat.get("replacedOpenings")))]
    prompts = [Message("user", (Speech(as_text(_prompt_of(each))),)) for each in sent]
    return real_title(titles, Transcript(tuple(prompts)))


def _has_first_prompt(chat: dict[str, Any], requests: list[dict[str, Any]]) -> bool:
    return bool(requests and as_text(_prompt_of(requests[0])) and not chat.get("openingInDoubt"))


def _is_hidden(request: dict[str, Any]) -> bool:
    undone = request.get("shouldBeRemovedOnSend")
    if undone not in (None, False) and not as_dict(undone).get("afterUndoStop"):
        return True
    return bool(request.get("hiddenFromTranscript") or request.get("isHidden"))


def _prompt_of(request: dict[str, Any]) -> Any:
    message = request.get("message")
    return message.get("text") if isinstance(message, dict) else message


def _read_prompt(
    request: dict[str, Any],
    at: float | None,
    dialogue: Dialogue,
    responses: Responses,
    damage: Damage,
) -> None:
    """Read what began a turn: something that the user typed, a button, or VS Code itself."""
    prompt = _prompt_of(request)
    if button := as_text(request.get("confirmation")):
        responses.press_button(button)
    elif request.get("isSystemInitiated"):
        responses.work.read_notification(as_text(prompt))
        dialogue.notice(as_text(request.get("systemInitiatedLabel")))
    elif not isinstance(prompt, str):
        if prompt is not None:
            damage.skipped += 1
    elif not request.get("requestHiddenFromTranscript"):
        dialogue.prompt(prompt, at, _attachments(request))


def _attachments(request: dict[str, Any]) -> list[str]:
    """The path or name of each thing that the user chose to attach."""
    names = []
    for variable in map(as_dict, as_list(as_dict(request.get("variableData")).get("variables"))):
        if variable.get("automaticallyAdded") or variable.get("kind") in _NOT_ATTACHMENTS:
            continue
        if as_text(variable.get("id")).startswith("vscode.implicit"):  # Whatever file was open.
            continue
        value = variable.get("value")
        path = path_of(value.get("uri") or value) if isinstance(value, dict) else None
        if name := path or as_text(variable.get("name")):
            names.append(name)
    return list(dict.fromkeys(names))


def _read_response(
    request: dict[str, Any], at: float | None, dialogue: Dialogue, responses: Responses
) -> None:
    result = result_of(request)
    ending = _ENDINGS.get(as_int(as_dict(request.get("modelState")).get("value")), "complete")
    if request.get("isCanceled") or result.error.get("code") == "canceled":
        ending = "cancelled"
    elif result.error and ending != "cancelled":
        ending = "failed"
    responses.read(request, result.calls, at, ending)
    if ending != "complete":
        dialogue.end(ending, as_text(result.error.get("message")) if ending == "failed" else "")


def _read_flat_file(damage: Damage, shape: Decoder[Any]) -> dict[str, Any]:
    content = read_bytes(damage.path)
    try:
        chat = parse_as(shape, content, damage)
    except ValueError:
        chat = None
    if isinstance(chat, dict):
        return chat
    if content.strip():
        damage.skipped += 1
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
    chat = {"requests": requests, "openingInDoubt": True}
    if title := _STORED_TITLE.search(text):
        with suppress(ValueError):
            chat["customTitle"] = parse_document(title[1].encode())
    return chat
