"""The fields of a chat that Hangar reads. Parsing only these skips most of a log's bytes."""

from __future__ import annotations

from typing import Any, TypedDict

import msgspec

from ..parsing.jsonl import Damage, parse_document


class _Tree(TypedDict, total=False):
    node: msgspec.Raw
    """Left unparsed, since a file that was read has several objects for each of its lines."""


class _Content(TypedDict, total=False):
    value: str | _Tree


class _ToolResult(TypedDict, total=False):
    content: list[_Content]


class _Round(TypedDict, total=False):
    response: Any
    toolCalls: Any


class _Metadata(TypedDict, total=False):
    sessionId: Any
    resolvedModel: Any
    promptTokens: Any
    outputTokens: Any
    toolCallRounds: list[_Round]
    toolCallResults: dict[str, _ToolResult]


class _Result(TypedDict, total=False):
    errorDetails: Any
    details: Any
    usage: Any
    metadata: _Metadata


class _Request(TypedDict, total=False):
    timestamp: Any
    message: Any
    variableData: Any
    confirmation: Any
    isSystemInitiated: Any
    systemInitiatedLabel: Any
    shouldBeRemovedOnSend: Any
    isHidden: Any
    hiddenFromTranscript: Any
    requestHiddenFromTranscript: Any
    response: Any
    result: _Result
    isCanceled: Any
    modelState: Any
    modelId: Any
    promptTokens: Any
    completionTokens: Any
    modelTotals: Any
    copilotCredits: Any


class _Chat(TypedDict, total=False):
    version: Any
    sessionId: Any
    creationDate: Any
    lastMessageDate: Any
    customTitle: Any
    computedTitle: Any
    repoData: Any
    requests: list[_Request]


REQUEST_FIELDS = _Request.__optional_keys__
CHAT = msgspec.json.Decoder(_Chat)
REQUESTS = msgspec.json.Decoder(list[_Request])
RESULT = msgspec.json.Decoder(_Result)
ANYTHING = msgspec.json.Decoder()


def parse_as(
    shape: msgspec.json.Decoder[Any], content: bytes | msgspec.Raw, damage: Damage | None = None
) -> Any:
    """Parse the fields in a shape, or everything if it is of another. May raise ValueError."""
    try:
        return shape.decode(content)
    except (ValueError, RecursionError):
        return parse_document(bytes(content), damage)
