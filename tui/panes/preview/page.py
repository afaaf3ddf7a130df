"""Blocks laid out at one width, with guessed heights for those not rendered yet."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ....core.text.highlight import Highlighter
from ...themes import Palette
from .blocks import Block, Line


class Place(NamedTuple):
    """A line, named so that it stays the same when guesses above it are corrected."""

    block: int = 0
    line: int = 0


class Layout:
    def __init__(self, blocks: Sequence[Block], width: int, palette: Palette) -> None:
        self.blocks, self.width, self.palette = blocks, max(width, 1), palette
        self._lines: dict[int, list[Line]] = {}
        self._heights = [block.guess_height(self.width) for block in blocks]
        self._tops = [0, *accumulate(self._heights)]

    @property
    def height(self) -> int:
        return self._tops[-1]

    def place_of(self, y: int) -> Place:
        block = max(0, min(bisect_right(self._tops, y), len(self.blocks)) - 1)
        return Place(block, y - self._tops[block])

    def y_of(self, place: Place) -> int:
        if place.block >= len(self.blocks):
            return self.height
        return self._tops[place.block] + min(place.line, max(0, self._heights[place.block] - 1))

    def line(self, y: int) -> Line:
        block, line = self.place_of(y)
        lines = self._lines.get(block, ())
        return lines[line] if line < len(lines) else []

    def lines_of(self, block: int) -> list[Line]:
        """Slow, unless it is rendered already. Changes nothing, so a thread may call it."""
        if block in self._lines:
            return self._lines[block]
        return self.blocks[block].render(self.width, self.palette)

    def render_around(self, place: Place, above: int, below: int) -> dict[int, list[Line]]:
        """Render so many lines each way, and return what was not rendered before."""
        rendered: dict[int, list[Line]] = {}
        downwards = range(place.block, len(self.blocks))
        upwards = reversed(range(min(place.block, len(self.blocks))))
        for blocks, wanted in ((downwards, place.line + below), (upwards, above)):
            for block in blocks:
                if wanted <= 0:
                    break
                lines = self.lines_of(block)
                wanted -= len(lines)
                if block not in self._lines:
                    rendered[block] = lines
        return rendered

    def best_match(self, marks: Highlighter) -> Place | None:
        """The first line with the most words of the search, in the first block with the most."""
        holding = [n for n, block in enumerate(self.blocks) if marks.is_in(block.text)]
        if not holding:
            return None
        block = max(holding, key=lambda n: marks.variety(self.blocks[n].text))
        counts = [marks.variety(_text_of(line)) for line in self.lines_of(block)]
        return Place(block, counts.index(max(counts)) if counts else 0)

    def next_match(self, marks: Highlighter, start: Place, step: int) -> Place | None:
        """The nearest matching line after a place, or before it, going round the end."""
        count = len(self.blocks)
        for distance in range(count + 1 if count else 0):
            block = (start.block + step * distance) % count
            if marks.is_in(self.blocks[block].text):
                for line, segments in list(enumerate(self.lines_of(block)))[::step]:
                    is_beyond = distance or (line - start.line) * step > 0
                    if is_beyond and marks.is_in(_text_of(segments)):
                        return Place(block, line)
        return None

    def accept(self, rendered: dict[int, list[Line]]) -> None:
        self._lines.update(rendered)
        for block, lines in rendered.items():
            self._heights[block] = len(lines)
        self._tops = [0, *accumulate(self._heights)]


def _text_of(line: Line) -> str:
    return "".join(segment.text for segment in line)
