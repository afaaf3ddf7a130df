"""What each turn of a VS Code chat cost, and which turns a fork did not pay for."""

from __future__ import annotations

import re
from typing import Any

from ...model.transcript import Usage
from ..parsing.values import as_dict, as_int, as_list, as_text
from .results import Result, result_of

_CREDITS_SHOWN = re.compile(r"• (\d{1,9}(?:\.\d{1,9})?) credits?$")
_MAX_CREDITS = 1e9


def usage_of(request: dict[str, Any], result: Result, at: float | None) -> list[Usage]:
    """A turn's usage by model. Except in `modelTotals`, input is that of its last call only."""
    credits = _credits(request, result)
    usages = []
    for total in map(as_dict, as_list(request.get("modelTotals"))):
        read, written = as_int(total.get("inputTokens")), as_int(total.get("outputTokens"))
        usages.append(Usage(read, written, credits, as_text(total.get("model")) or None, at))
        credits = None  # They are the whole turn's, and must count once.
    if usages:
        return usages
    read, written = as_int(request.get("promptTokens")), as_int(request.get("completionTokens"))
    if read is None and written is None:
        read, written = result.input_tokens, result.output_tokens
    if not read and not written:  # VS Code writes zeros when the model reported nothing.
        if credits is None:
            return []
        read = written = None
    picked = model_of(request)
    model = result.model if picked in (None, "auto") and result.model else picked
    return [Usage(read, written, credits, model, at)]


def model_of(request: dict[str, Any]) -> str | None:
    """The model that the user picked, without its vendor."""
    return as_text(request.get("modelId")).split("/", 1)[-1] or None


def inherited_turns(requests: list[dict[str, Any]], created: Any, own_ids: tuple[str, ...]) -> int:
    """How many of the first requests were copied from the chat that this one is a fork of."""
    foreign = [
        place
        for place, request in enumerate(requests, 1)
        if (origin := result_of(request).session_id) and origin not in own_ids
    ]
    if not foreign:
        return 0
    # A fork's own turns name the parent too. But forking dates the copied ones anew, a
    # millisecond apart, from the moment of the fork.
    copied = 0
    if isinstance(created, int):
        while copied < len(requests) and requests[copied].get("timestamp") == created + copied:
            copied += 1
    return copied or foreign[-1]


def _credits(request: dict[str, Any], result: Result) -> float | None:
    credits = request.get("copilotCredits")
    if isinstance(credits, int | float) and 0 <= credits < _MAX_CREDITS:
        return float(credits)
    shown = _CREDITS_SHOWN.search(result.details) if result.details else None
    return float(shown[1]) if shown else None
