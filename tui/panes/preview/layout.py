"""A document at one width. Blocks are drawn as they are reached, and the rest is guessed."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from ....core.views.conversation import Position
from ...themes import Palette
from .blocks import Block, Document
from .lines import Line


class Place(NamedTuple):
    """A screen line of one layout."""

    section: int = 0
    block: int = 0
    line: int = 0


class Layout:
    def __init__(self, document: Document, width: int, palette: Palette) -> None:
        self.document, self.width, self.palette = document, max(width, 1), palette
        self._lines: dict[tuple[int, int], list[Line]] = {}
        self._section_heights = [document.guess_height()] * document.section_count
        self._block_heights: dict[int, list[int]] = {}

    @property
    def height(self) -> int:
        """Partly a guess, like `y_of` and `place_at`, which also serve only the scrollbar."""
        return sum(self._section_heights)

    def y_of(self, place: Place) -> int:
        above = sum(self._heights_in(place.section)[: place.block])
        return sum(self._section_heights[: place.section]) + above + place.line

    def place_at(self, y: int) -> Place:
        section, y = _containing(self._section_heights, y)
        block, y = _containing(self._heights_in(section), y)
        return Place(section, block, min(y, len(self._lines_of(section, block)) - 1))

    def block(self, place: Place) -> Block:
        return self.document.blocks(place.section)[place.block]

    def line(self, place: Place) -> Line:
        return self._lines_of(place.section, place.block)[place.line]

    @property
    def last_place(self) -> Place:
        section = self.document.section_count - 1
        block = len(self.document.blocks(section)) - 1
        return Place(section, block, len(self._lines_of(section, block)) - 1)

    def blocks_from(self, start: Place, step: int) -> Iterator[Place]:
        """The first line of the block at `start`, and of each block after it, or before it."""
        count = self.document.section_count
        for section in range(start.section, count if step > 0 else -1, step):
            numbers = range(len(self.document.blocks(section)))
            first = start.block if section == start.section else None
            for block in numbers[first::step]:
                yield Place(section, block)

    def lines_from(self, start: Place, step: int = 1) -> Iterator[Place]:
        """The line at `start`, and each line after it, or before it."""
        for section, block, _ in self.blocks_from(start, step):
            numbers = range(len(self._lines_of(section, block)))
            first = start.line if (section, block) == start[:2] else None
            for line in numbers[first::step]:
                yield Place(section, block, line)

    def moved(self, start: Place, distance: int) -> tuple[Place, int]:
        """The place so many lines away, or the nearest that there is, and how far away that is."""
        step = 1 if distance > 0 else -1
        passed = list(islice(self.lines_from(start, step), abs(distance) + 1))
        return passed[-1], step * (len(passed) - 1)

    def screen_from(self, top: Place, height: int) -> list[Place]:
        """The lines of a screen that starts at `top`, or higher if the document ends too soon."""
        places = list(islice(self.lines_from(top), max(height, 1)))
        above = islice(self.lines_from(top, -1), 1, max(1, 1 + height - len(places)))
        return [*reversed(list(above)), *places]

    def screen_with(self, position: Position, row: int, height: int) -> list[Place]:
        """The lines of a screen on which a position is at the given row, as far as it can be."""
        top, _ = self.moved(self.place_of(position), -max(0, min(row, height - 1)))
        return self.screen_from(top, height)

    def position_of(self, place: Place) -> Position:
        block, line = self.block(place), self.line(place)
        if (line.line, line.column) < block.position[-2:]:
            return block.position
        return block.position._replace(line=line.line, column=line.column)

    def place_of(self, position: Position) -> Place:
        """The line that shows a position, or the last line before it if it is folded away."""
        if position.section >= self.document.section_count:
            return self.last_place
        blocks = self.document.blocks(position.section)
        block = max(0, bisect_right(blocks, position, key=lambda each: each.position) - 1)
        lines = self._lines_of(position.section, block)
        places = [
            Place(position.section, block, n) for n, line in enumerate(lines) if line.line >= 0
        ]
        reached = [place for place in places if self.position_of(place) <= position]
        # A table's row takes several lines with one position, and `max` gives the first of them.
        return max(reached, key=self.position_of, default=places[0])

    def _lines_of(self, section: int, block: int) -> list[Line]:
        if (section, block) not in self._lines:
            lines = self.document.blocks(section)[block].render(self.width, self.palette)
            heights = self._heights_in(section)
            self._section_heights[section] += len(lines) - heights[block]
            self._lines[section, block], heights[block] = lines, len(lines)
        return self._lines[section, block]

    def _heights_in(self, section: int) -> list[int]:
        if section not in self._block_heights:
            heights = [block.height for block in self.document.blocks(section)]
            self._block_heights[section], self._section_heights[section] = heights, sum(heights)
        return self._block_heights[section]


def _containing(heights: list[int], y: int) -> tuple[int, int]:
    """Which of a stack of heights holds line `y`, and the line within it."""
    tops = [0, *accumulate(heights)]
    number = max(0, min(bisect_right(tops, y), len(heights)) - 1)
    return number, max(0, y - tops[number])
