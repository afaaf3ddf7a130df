"""Replays VS Code's mutation log into the chat object that a flat file would hold."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from ...model.detail import Detail
from ..parsing.jsonl import Damage, LineReader
from ..parsing.values import as_dict, as_list
from .results import read_result

_SNAPSHOT, _SET, _PUSH, _DELETE = range(4)
_MAX_LOST_REQUESTS = 1000
_UNUSED_FIELDS = frozenset(
    ("agent", "contentReferences", "usedContext", "promptTokenDetails", "modeInfo", "followups")
)


class _Mutation(Struct, gc=False):
    kind: int
    k: list[str | int] | None = None
    v: Any = None
    i: int | None = None


_READER = LineReader(_Mutation)


def replay(damage: Damage, detail: Detail) -> dict[str, Any]:
    """The chat with its requests slimmed, and two more fields that keep prompts out of titles.

    `replacedOpenings` has the requests that once were its first, and `openingInDoubt` is set if
    damage may have taken the one that is.
    """
    chat: dict[str, Any] = {"requests": []}
    has_snapshot = False
    for mutation in _READER.read(damage):
        if mutation.kind == _SNAPSHOT and isinstance(mutation.v, dict) and mutation.v:
            chat, has_snapshot = mutation.v, True
            slim_requests(chat.get("requests"), detail)
            continue
        try:
            if damage.skipped or not has_snapshot:
                if not chat.get("requests"):
                    chat["openingInDoubt"] = True
                _stand_in_for_lost_requests(chat, mutation.k or [])
            _apply(chat, mutation, detail)
        except (LookupError, TypeError, ValueError, AttributeError):
            damage.skipped += 1
    return chat


def slim_requests(requests: Any, detail: Detail) -> None:
    """Turn each request's `result` into a `Result`, and drop its bulky fields that nobody reads."""
    for request in map(as_dict, as_list(requests)):
        if "result" in request:
            request["result"] = read_result(request["result"], detail)
        for name in _UNUSED_FIELDS.intersection(request):
            del request[name]


def _apply(chat: dict[str, Any], mutation: _Mutation, detail: Detail) -> None:
    path, value = mutation.k, mutation.v
    if mutation.kind not in (_SET, _PUSH, _DELETE) or path is None:
        raise ValueError("not a mutation")
    if not path or path[0] == "inputState":  # The unsent draft.
        return
    for step in path:
        if isinstance(step, int) and step < 0:
            raise IndexError("Python would count from the end")
    if path[0] == "requests":
        if len(path) == 1:
            _before_changing_requests(chat, mutation, detail)
        elif len(path) == 2:
            slim_requests([value], detail)
        elif path[2] in _UNUSED_FIELDS:
            return
        elif path[2] == "result":
            value = read_result(value, detail)
    parent: Any = chat
    for step in path[:-1]:
        parent = parent[step]
    if mutation.kind == _PUSH:
        _push(parent, path[-1], mutation)
    else:
        parent[path[-1]] = value if mutation.kind == _SET else None


def _before_changing_requests(chat: dict[str, Any], mutation: _Mutation, detail: Detail) -> None:
    if mutation.kind == _SET and not isinstance(mutation.v, list):
        raise TypeError("this would wipe the whole conversation")
    slim_requests(mutation.v, detail)
    if mutation.kind == _SET or mutation.i == 0:
        chat.setdefault("replacedOpenings", []).extend(as_list(chat.get("requests"))[:1])


def _push(parent: Any, name: Any, mutation: _Mutation) -> None:
    if not (mutation.v is None or isinstance(mutation.v, list)) or (mutation.i or 0) < 0:
        raise TypeError("not a push")
    items = as_list(parent[name] if isinstance(parent, list) else parent.get(name))
    if mutation.i is not None:
        del items[mutation.i :]
    items.extend(mutation.v or ())
    parent[name] = items


def _stand_in_for_lost_requests(chat: dict[str, Any], path: list[str | int]) -> None:
    """Keep later indexes right, and the answer readable, when a request's own line was lost."""
    if len(path) > 2 and path[0] == "requests" and isinstance(index := path[1], int):
        requests = chat.setdefault("requests", [])
        lost = index + 1 - len(requests)
        if lost <= _MAX_LOST_REQUESTS:
            requests.extend({} for _ in range(lost))
