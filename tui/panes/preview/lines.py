"""Wraps styled text into screen lines that remember where in the text they came from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from rich.style import Style

TAB_SIZE = 4
_CONTINUATION = "↪ "


class Line(Struct, frozen=True):
    segments: Sequence[Segment] = ()
    margin: Sequence[Segment] = ()
    """What is drawn before the text and never copied: rails, indentation and marks."""
    line: int = 0
    """The line of the text that it shows, or -1 for a gap."""
    column: int = 0
    """Above 0, it continues the screen line before it."""
    fill: Style | None = None
    """A background that reaches to the right edge."""
    written: str = ""
    """The whole line of the text, if it is code with tabs, which are drawn as spaces."""
    ending: Sequence[Segment] = ()
    """What is drawn after the text and never copied: a rule."""

    @property
    def text(self) -> str:
        return "".join(segment.text for segment in self.segments)

    def behind(self, margin: Sequence[Segment]) -> Line:
        return replace(self, margin=[*margin, *self.margin]) if margin else self


GAP = Line(line=-1)


def wrap_prose(
    segments: Sequence[Segment], width: int, line: int = 0, column: int = 0
) -> list[Line]:
    """One line of text, broken between words."""
    segments = _without_tabs(segments)
    text = "".join(segment.text for segment in segments)
    spans = pairwise(_breaks(text, width, width, shortest=0))
    return [Line(_between(segments, start, end), (), line, column + start) for start, end in spans]


def wrap_code(
    segments: Sequence[Segment], width: int, mark: Style, line: int = 0, column: int = 0
) -> list[Line]:
    """One line of code. What does not fit keeps the line's indentation, after an arrow."""
    written = "".join(segment.text for segment in segments)
    segments, text = _without_tabs(segments), written.expandtabs(TAB_SIZE)
    indent = min(len(text) - len(text.lstrip(" ")), width // 2)
    hanging = Segment(" " * indent + _CONTINUATION, mark)
    narrower = width - len(hanging.text)
    breaks = _breaks(text, narrower if column else width, narrower, shortest=width // 3)
    return [
        Line(
            _between(segments, start, end),
            [hanging] if column + start else (),
            line,
            column + start,
            written=written if written != text else "",
        )
        for start, end in pairwise(breaks)
    ]


def as_written(lines: Sequence[tuple[Line, str]]) -> str:
    """Joins the chosen text of each screen line, undoing the wrapping and restoring tabs."""
    joined: list[tuple[Line, str]] = []
    for line, text in lines:
        if line.column and joined:
            joined[-1] = (joined[-1][0], joined[-1][1] + text)
        else:
            joined.append((line, text))
    return "\n".join(
        line.written if text == line.written.expandtabs(TAB_SIZE) else text for line, text in joined
    )


def _breaks(text: str, first_width: int, width: int, shortest: int) -> Iterator[int]:
    """Where each screen line starts, and then where the last ends.

    A break falls after a space, unless that leaves no more than `shortest` characters.
    """
    start, room = 0, max(first_width, 2)
    yield start
    while (end := start + _fitting(text[start : start + 4 * room], room)) < len(text):
        words_start = end - len(text[start:end].lstrip(" "))
        space = text.rfind(" ", max(words_start, start + shortest), end)
        if text[end] != " " and space > start:
            end = space + 1
        elif text[end] == " " and not shortest:
            end += 1  # In prose, the space hangs over the edge.
        if end >= len(text):
            break
        start, room = end, max(width, 2)
        yield start
    yield len(text)


def _fitting(text: str, width: int) -> int:
    """How many of the text's characters fit in the width."""
    if text.isascii():
        return min(len(text), width)
    return max(1, len(chop_cells(text, width)[0]))


def _between(segments: Sequence[Segment], start: int, end: int) -> list[Segment]:
    cut, offset = [], 0
    for text, style, _ in segments:
        if offset >= end:
            break
        if offset + len(text) > start:
            cut.append(Segment(text[max(0, start - offset) : end - offset], style))
        offset += len(text)
    return cut


def _without_tabs(segments: Sequence[Segment]) -> Sequence[Segment]:
    if not any("\t" in segment.text for segment in segments):
        return segments
    expanded, offset = [], 0
    for text, style, _ in segments:
        lead = offset % TAB_SIZE
        spaced = (" " * lead + text).expandtabs(TAB_SIZE)[lead:]
        expanded.append(Segment(spaced, style))
        offset += len(spaced)
    return expanded


def width_of(segments: Sequence[Segment]) -> int:
    return sum(cell_len(segment.text) for segment in segments)
