"""Replays VS Code's mutation log into the chat object that a flat file would hold."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from ..parsing.jsonl import Damage, LineReader
from ..parsing.values import as_dict, as_list

_SNAPSHOT, _SET, _PUSH, _DELETE = range(4)
_MAX_LOST_REQUESTS = 1000


class _Mutation(Struct, gc=False):
    kind: int
    k: list[str | int] | None = None
    v: Any = None
    i: int | None = None


_READER = LineReader(_Mutation)


def replay(damage: Damage) -> dict[str, Any]:
    chat: dict[str, Any] = {"requests": []}
    has_snapshot = False
    for mutation in _READER.read(damage):
        if mutation.kind == _SNAPSHOT and isinstance(mutation.v, dict) and mutation.v:
            chat, has_snapshot = mutation.v, True
            continue
        try:
            if damage.skipped or not has_snapshot:
                _stand_in_for_lost_requests(chat, mutation.k or [])
            _apply(chat, mutation)
        except (LookupError, TypeError, ValueError, AttributeError):
            damage.skipped += 1
    return chat


def _apply(chat: dict[str, Any], mutation: _Mutation) -> None:
    if mutation.kind not in (_SET, _PUSH, _DELETE) or mutation.k is None:
        raise ValueError("not a mutation")
    if not mutation.k or mutation.k[0] == "inputState":  # The unsent draft.
        return
    if any(isinstance(step, int) and step < 0 for step in mutation.k):
        raise IndexError("Python would count from the end")
    *route, last = mutation.k
    parent: Any = chat
    for step in route:
        parent = parent[step]
    if mutation.kind == _PUSH:
        _push(parent, last, mutation)
    elif mutation.kind == _DELETE:
        parent[last] = None
    elif last == "requests" and not isinstance(mutation.v, list):
        raise TypeError("this would wipe the whole conversation")
    else:
        parent[last] = _without_bulk(mutation.v) if last == "result" else mutation.v


def _push(parent: Any, name: Any, mutation: _Mutation) -> None:
    if not isinstance(mutation.v, list | None) or (mutation.i or 0) < 0:
        raise TypeError("not a push")
    items = as_list(parent[name] if isinstance(parent, list) else parent.get(name))
    if mutation.i is not None:
        del items[mutation.i :]
    items.extend(mutation.v or ())
    parent[name] = items


def _without_bulk(result: Any) -> dict[str, Any]:
    """A result repeats the whole turn, with injected context, and is most of a log's bytes."""
    origin = as_dict(as_dict(result).get("metadata")).get("sessionId")
    return {"errorDetails": as_dict(result).get("errorDetails"), "metadata": {"sessionId": origin}}


def _stand_in_for_lost_requests(chat: dict[str, Any], path: list[str | int]) -> None:
    """Keep later indexes right, and the answer readable, when a request's own line was lost."""
    if len(path) > 2 and path[0] == "requests" and isinstance(index := path[1], int):
        requests = chat.setdefault("requests", [])
        lost = index + 1 - len(requests)
        if lost <= _MAX_LOST_REQUESTS:
            requests.extend({} for _ in range(lost))
