"""Text from the Markdown values, links and references in VS Code's response parts."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from ...text.cleaning import last_segment
from ..parsing.values import as_dict, as_text
from .uris import path_of

_BARE_LINK = re.compile(r"\[\]\(([^()\s]{1,2000})\)")
_linked_path = lru_cache(maxsize=256)(path_of)
"""A call names its file in both tenses, and a chat comes back to the same few."""


def markdown_text(value: Any) -> str:
    """The text of a field that is either a string or an object with a `value`."""
    return as_text(value.get("value") if isinstance(value, dict) else value)


def paragraphs(*values: Any) -> str:
    """The distinct texts of several Markdown fields, one after another."""
    texts = (markdown_text(value).strip() for value in values)
    return "\n\n".join(dict.fromkeys(filter(None, texts)))


def with_paths(message: str) -> tuple[str, list[str]]:
    """A message with a path for each link that has no label, as VS Code draws it, and the paths."""
    pieces = _BARE_LINK.split(message)
    paths = []
    for place in range(1, len(pieces), 2):
        if path := _linked_path(pieces[place]):
            pieces[place] = path
            paths.append(path)
    return "".join(pieces).strip(), paths


def reference_text(part: dict[str, Any]) -> str:
    """The name of the file or symbol that an `inlineReference` puts in a sentence."""
    target = part.get("inlineReference")
    fields = as_dict(target)
    if fields.get("location") and (symbol := as_text(fields.get("name"))):
        return f"`{symbol}`"
    name = last_segment(path_of(fields.get("uri") or target) or "") or as_text(part.get("name"))
    return f"`{name}`" if name else ""
