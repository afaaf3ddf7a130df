"""Completes the filter name or value that is being typed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from ..library.library import Library
from ..text.cleaning import last_segment
from .filters import FIELDS, STATES
from .query import FILTER_NAMES

_LAST_FILTER = re.compile(rf'(?:^|\s)-?({"|".join(FILTER_NAMES)}):("[^"]*|[^\s"]*)$')
_LAST_WORD = re.compile(r"(?:^|\s)-?([a-z]{2,})$")
_PLAIN_WORDS = ("in", "is", "on", "work")  # A sentence has these, and means no filter by them.
_DATES = ("yesterday", "today", "7d", "30d", "last-week", "last-month", "this-week", "this-month")


def complete(text: str, library: Library) -> str | None:
    """The whole text with its end completed, if it can be."""
    if typing := _LAST_FILTER.search(text):
        begun = typing[2].removeprefix('"').lower()
        for value in _values(typing[1], library):
            if value.lower().startswith(begun) and '"' not in value:
                needs_quotes = " " in value or typing[2].startswith('"')
                return text[: typing.start(2)] + (f'"{value}"' if needs_quotes else value)
    elif typing := _LAST_WORD.search(text):
        for name in FILTER_NAMES:
            if name.startswith(typing[1]) and typing[1] not in _PLAIN_WORDS:
                return f"{text[: typing.start(1)]}{name}:"
    return None


def _values(name: str, library: Library) -> Iterable[str]:
    """The values that a filter can take, most common first."""
    if name in FIELDS or name == "source":
        counts = Counter(getattr(each, FIELDS.get(name, name)) for each in library.sessions)
        values = [value for value, _ in counts.most_common() if value]
        return [*map(last_segment, values), *values] if name == "dir" else values
    if name in ("in", "workspace"):
        return [workspace.name for workspace in library.workspaces]
    return STATES if name == "is" else _DATES if name in ("since", "before", "on") else ()
