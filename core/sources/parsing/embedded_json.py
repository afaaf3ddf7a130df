"""JSON that a record holds as text, such as a call's arguments or its result."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from .jsonl import parse_document
from .values import as_dict


def json_object(text: str) -> dict[str, Any]:
    """The object that this text spells out, or an empty one if it is anything else."""
    with suppress(ValueError):
        if text.lstrip().startswith("{"):
            return as_dict(parse_document(text.encode("utf-8", "replace")))
    return {}
