"""The part of a passage that shows why it matched."""

from __future__ import annotations

import re
from bisect import bisect_right

from .cleaning import one_line
from .highlight import Highlighter

_SPANS_EXAMINED = 200
_FENCE = re.compile(r"```[\w+#-]{0,20}$|```", re.MULTILINE)


def excerpt(text: str, highlighter: Highlighter, length: int, lead: int = 30) -> str:
    """One line, starting a little before the place where most of the words are close together."""
    text = one_line(_FENCE.sub(" ", text))
    if len(text) <= lead + 20:
        return text
    spans = highlighter.spans(text)[:_SPANS_EXAMINED]
    ends, found = [end for _, end in spans], [text[start:end].lower() for start, end in spans]

    def variety(first: int) -> int:
        return len(set(found[first : bisect_right(ends, spans[first][0] + length - lead)]))

    focus = spans[max(range(len(spans)), key=variety)][0] if spans else 0
    start = max(0, focus - lead)
    if start:
        start = text.find(" ", start - 1, focus) + 1 or start
    end = start + length
    if end < len(text):
        end = max(text.rfind(" ", start, end), end - 20)
    before, after = "…" if start else "", "…" if end < len(text) else ""
    return before + text[start:end] + after
