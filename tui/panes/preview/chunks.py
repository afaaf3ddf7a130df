"""Cuts a long message into pieces that can be rendered one at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator

_FENCE = re.compile(r" {0,8}(`{3,}|~{3,})")
_COMFORTABLE = 1500
_MOST = 5000


def markdown_chunks(text: str) -> Iterator[tuple[str, bool]]:
    """Each piece, and whether a blank line belongs before it.

    Cuts fall between paragraphs where they can. A cut inside code reopens the fence.
    """
    lines: list[str] = []
    size, after_gap, fence, opening = 0, False, "", ""
    for line in _bounded_lines(text):
        at_gap = not fence and bool(lines) and not lines[-1].strip() and not line.startswith(" ")
        if size > _MOST or (size > _COMFORTABLE and at_gap):
            yield "\n".join(lines), after_gap
            lines, size, after_gap = [opening] if fence else [], 0, at_gap
        if marker := _FENCE.match(line):
            if not fence and "`" not in line[marker.end() :]:
                fence, opening = marker[1], line[:80].lstrip()
            elif fence and line.strip() == marker[1] and marker[1].startswith(fence):
                fence = ""
        lines.append(line)
        size += len(line) + 20  # A line costs more to draw than its few characters suggest.
    if lines:
        yield "\n".join(lines), after_gap


def _bounded_lines(text: str) -> Iterator[str]:
    for line in text.splitlines():
        for start in range(0, len(line) or 1, _MOST):
            yield line[start : start + _MOST]
