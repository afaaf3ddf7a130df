"""Replays VS Code's mutation log into the chat object that a flat file would hold."""

from __future__ import annotations

from typing import Any

from msgspec import Raw, Struct

from ...model.detail import Detail
from ..parsing.jsonl import Damage, LineReader
from ..parsing.values import as_dict, as_list
from .results import read_result
from .shapes import ANYTHING, CHAT, REQUEST_FIELDS, REQUESTS, RESULT, parse_as

_SNAPSHOT, _SET, _PUSH, _DELETE = range(4)
_MAX_LOST_REQUESTS = 1000
_NULL = Raw(b"null")


class _Mutation(Struct, gc=False):
    kind: int
    k: list[str | int] | None = None
    v: Raw = _NULL
    i: int | None = None


_READER = LineReader(_Mutation)


def replay(damage: Damage, detail: Detail | None) -> dict[str, Any]:
    """The chat with its requests slimmed, and two more fields that keep prompts out of titles.

    `replacedOpenings` has the requests that once were its first, and `openingInDoubt` is set if
    damage may have taken the one that is. With no `detail`, the requests are left whole.
    """
    chat: dict[str, Any] = {"requests": []}
    has_snapshot = False
    for mutation in _READER.read(damage):
        try:
            if mutation.kind == _SNAPSHOT:
                chat, has_snapshot = _snapshot(mutation, detail, damage), True
                continue
            if damage.skipped or not has_snapshot:
                if not chat.get("requests"):
                    chat["openingInDoubt"] = True
                _stand_in_for_lost_requests(chat, mutation.k or [])
            _apply(chat, mutation, detail, damage)
        except (LookupError, TypeError, ValueError, AttributeError):
            damage.skipped += 1
    return chat


def slim_requests(requests: Any, detail: Detail | None) -> None:
    """Turn each request's `result` into a `Result`."""
    if detail is None:
        return
    for request in map(as_dict, as_list(requests)):
        if "result" in request:
            request["result"] = read_result(request["result"], detail)


def _snapshot(mutation: _Mutation, detail: Detail | None, damage: Damage) -> dict[str, Any]:
    chat = parse_as(CHAT if detail else ANYTHING, mutation.v, damage)
    if not chat or not isinstance(chat, dict):
        raise ValueError("this would wipe the whole conversation")
    slim_requests(chat.get("requests"), detail)
    return chat


def _apply(
    chat: dict[str, Any], mutation: _Mutation, detail: Detail | None, damage: Damage
) -> None:
    path = mutation.k
    if mutation.kind not in (_SET, _PUSH, _DELETE) or path is None:
        raise ValueError("not a mutation")
    if not path or path[0] == "inputState":  # The unsent draft.
        return
    for step in path:
        if isinstance(step, int) and step < 0:
            raise IndexError("Python would count from the end")
    if path == ["requests"]:
        value = _new_requests(chat, mutation, detail, damage)
    elif path[0] != "requests" or detail is None:
        value = parse_as(ANYTHING, mutation.v, damage)
    elif len(path) == 2:
        value = parse_as(ANYTHING, mutation.v, damage)
        slim_requests([value], detail)
    elif path[2] == "result":
        value = read_result(parse_as(RESULT, mutation.v, damage), detail)
    elif path[2] in REQUEST_FIELDS:
        value = parse_as(ANYTHING, mutation.v, damage)
    else:
        return
    parent: Any = chat
    for step in path[:-1]:
        parent = parent[step]
    if mutation.kind == _PUSH:
        _push(parent, path[-1], value, mutation.i)
    else:
        parent[path[-1]] = value if mutation.kind == _SET else None


def _new_requests(
    chat: dict[str, Any], mutation: _Mutation, detail: Detail | None, damage: Damage
) -> Any:
    requests = parse_as(REQUESTS if detail else ANYTHING, mutation.v, damage)
    if mutation.kind == _SET and not isinstance(requests, list):
        raise TypeError("this would wipe the whole conversation")
    slim_requests(requests, detail)
    if mutation.kind == _SET or mutation.i == 0:
        chat.setdefault("replacedOpenings", []).extend(as_list(chat.get("requests"))[:1])
    return requests


def _push(parent: Any, name: Any, added: Any, kept: int | None) -> None:
    """Cut an array to the length `kept`, if there is one, and then add to it."""
    if not (added is None or isinstance(added, list)) or (kept or 0) < 0:
        raise TypeError("not a push")
    items = as_list(parent[name] if isinstance(parent, list) else parent.get(name))
    if kept is not None:
        del items[kept:]
    items.extend(added or ())
    parent[name] = items


def _stand_in_for_lost_requests(chat: dict[str, Any], path: list[str | int]) -> None:
    """Keep later indexes right, and the answer readable, when a request's own line was lost."""
    if len(path) > 2 and path[0] == "requests" and isinstance(index := path[1], int):
        requests = chat.setdefault("requests", [])
        lost = index + 1 - len(requests)
        if lost <= _MAX_LOST_REQUESTS:
            requests.extend({} for _ in range(lost))
