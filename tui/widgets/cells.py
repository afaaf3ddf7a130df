"""Building lines of exactly the right width, whatever scripts and emoji they hold."""

from __future__ import annotations

from collections.abc import Iterable

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from ...core.text.highlight import Highlighter, Span


def clip(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


def clip_start(text: str, width: int) -> str:
    """For names that differ at their ends, such as one customer's folders."""
    if cell_len(text) <= width:
        return text
    tail = text[-width:] if width > 0 else ""
    while tail and cell_len(tail) >= width:
        tail = tail[1:]
    return f"…{tail}"


def column(segments: Iterable[Segment], width: int) -> list[Segment]:
    """Cut with an ellipsis, or padded, to the width."""
    fitted = []
    for text, style, _ in segments:
        if width <= 0:
            break
        clipped = clip(text, width)
        fitted.append(Segment(clipped, style))
        width -= cell_len(clipped)
        if clipped != text:
            break
    return [*fitted, Segment(" " * width)]


def highlighted(segments: list[Segment], highlighter: Highlighter, style: Style) -> list[Segment]:
    if not highlighter:
        return segments
    return restyled(segments, highlighter.spans("".join(each.text for each in segments)), style)


def restyled(segments: list[Segment], spans: list[Span], style: Style) -> list[Segment]:
    """Add a style to ranges of characters, which may cross segments."""
    pieces, offset = [], 0
    for text, own, _ in segments:
        done = 0
        for start, end in spans:
            start, end = max(start - offset, done), min(end - offset, len(text))
            if start < end:
                emphasis = own + style if own else style
                pieces += [Segment(text[done:start], own), Segment(text[start:end], emphasis)]
                done = end
        pieces.append(Segment(text[done:], own))
        offset += len(text)
    return pieces
