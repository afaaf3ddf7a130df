"""Whether VS Code can load a chat's file. It is far stricter than Hangar's own reader."""

from __future__ import annotations

from typing import Any

from msgspec import Raw, Struct
from msgspec.json import Decoder

from ..parsing.jsonl import decode_strictly, open_history, read_bytes
from ..parsing.values import as_dict

_SNAPSHOT, _SET, _PUSH, _DELETE = range(4)


class _Mutation(Struct, gc=False):
    kind: int
    k: list[str | int] | None = None
    v: Raw = Raw(b"null")
    i: int | None = None


class _Request(Struct, gc=False):
    message: Any = None


class _Chat(Struct, rename="camel", gc=False):
    requests: list[_Request]
    responder_username: Any = None


_MUTATION, _CHAT = Decoder(_Mutation), Decoder(_Chat)
_REQUESTS: Decoder[list[_Request] | None] = Decoder(list[_Request] | None)


def is_refused(path: str) -> bool:
    """Whether VS Code would show the chat as empty, with no message. May raise OSError."""
    try:
        chat = (
            _replay(path) if path.endswith(".jsonl") else decode_strictly(_CHAT, read_bytes(path))
        )
    except ValueError:
        return True
    # One bad request empties the chat. What VS Code asks of one is known only for its own files.
    is_its_own = chat.responder_username is not None
    return is_its_own and not all(_can_load(request.message) for request in chat.requests)


def _can_load(message: Any) -> bool:
    """Whether a request's `message` is text, or has the parts that VS Code splits it into."""
    return isinstance(message, str) or isinstance(as_dict(message).get("parts"), list)


def _replay(path: str) -> _Chat:
    """Follow only the list of requests, and raise wherever VS Code would."""
    chat = None
    with open_history(path) as file:
        for line in file:
            if line == b"\n":
                continue
            mutation = decode_strictly(_MUTATION, line)
            if mutation.kind == _SNAPSHOT:
                chat = decode_strictly(_CHAT, mutation.v)
            elif chat is None or mutation.k is None or mutation.kind not in (_SET, _PUSH, _DELETE):
                raise ValueError("not a mutation of a chat")
            elif mutation.k == ["requests"]:
                kept = chat.requests[: mutation.i] if mutation.kind == _PUSH else []
                added = decode_strictly(_REQUESTS, mutation.v)
                chat.requests = kept + (added or [])
            elif _is_for_a_lost_request(mutation.k, len(chat.requests)):
                raise ValueError("the request's own line is gone")
    if chat is None:
        raise ValueError("empty")
    return chat


def _is_for_a_lost_request(path: list[str | int], request_count: int) -> bool:
    return len(path) > 2 and path[0] == "requests" and path[1] not in range(request_count)
