"""What the preview shows: sections of blocks, each drawn only when it nears the screen."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace
from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style

from ....core.views.conversation import Position
from ....core.views.matches import Matcher
from ...themes import Palette
from .lines import GAP, Line, width_of, wrap_prose

Colour = Callable[[Palette], Style]
Draw = Callable[[int, Palette], list[Line]]
Margin = tuple[tuple[str, Colour], ...]

LONGEST_ROW = 2000
_BATCH_SIZE = 3000
_COST_OF_A_ROW = 40


def faint(palette: Palette) -> Style:
    return palette.faint


class Item(Struct, frozen=True):
    """Something that the reader's cursor can rest on."""

    position: Position
    noun: str
    """What it is called in the footer and once it is copied."""
    text: str = ""
    """What copying it gives."""
    fold: Position | None = None
    """The fold that opening or closing it changes."""
    is_open: bool = False


class Block(Struct, frozen=True, eq=False):
    draw: Draw
    position: Position = Position()
    height: int = 1
    """A guess at its number of lines, for the scrollbar."""
    gap: bool = False
    """Whether a blank line comes first."""
    margin: Margin = ()
    item: Item | None = None
    is_handle: bool = False
    """Whether a click on it opens or closes its item."""

    def render(self, width: int, palette: Palette) -> list[Line]:
        margin = [Segment(text, colour(palette)) for text, colour in self.margin]
        drawn = self.draw(max(1, width - width_of(margin)), palette) or [Line()]
        lines = [line.behind(margin) for line in drawn]
        if not self.gap:
            return lines
        starts_item = self.item is None or self.item.position == self.position
        is_inside_text = self.position.line > 0 or not starts_item
        return [GAP.behind(margin) if is_inside_text else GAP, *lines]


class Document:
    """A fixed list of blocks. Subclasses have many sections, and build each when it is needed."""

    section_count = 1

    def __init__(self, blocks: Sequence[Block] = ()) -> None:
        self._fixed = [replace(block, position=Position(0, n)) for n, block in enumerate(blocks)]
        self._sections: dict[int, list[Block]] = {}

    def blocks(self, section: int) -> list[Block]:
        """A section's blocks, in the order of their positions. There is always at least one."""
        if section not in self._sections:
            self._sections[section] = list(self.build(section)) or [line_block(lambda _: [])]
        return self._sections[section]

    def build(self, section: int) -> Iterable[Block]:
        return self._fixed

    def guess_height(self) -> int:
        """The number of lines to count for a section that is not built yet."""
        return 1

    def matches(self, section: int, matcher: Matcher) -> list[Position]:
        """Every matching line of a section, also those that are folded away."""
        return []

    def folds_over(self, position: Position) -> list[Position]:
        """The folds that must be open for a position to be seen."""
        return []


class Row(NamedTuple):
    """A line of a text, or a piece of a very long line."""

    line: int
    column: int
    text: str


def rows_of(text: str, first_line: int = 0) -> list[Row]:
    return [
        Row(number, column, line[column : column + LONGEST_ROW])
        for number, line in enumerate(text.split("\n"), first_line)
        for column in range(0, len(line) or 1, LONGEST_ROW)
    ]


def row_blocks(
    rows: Sequence[Row], draw: Callable[[Sequence[Row], int, Palette], list[Line]], like: Block
) -> Iterator[Block]:
    """The rows in blocks that are each quick to draw, with the margin and item of `like`."""
    for number, batch in enumerate(_batches(rows)):
        yield replace(
            like,
            draw=lambda width, palette, batch=batch: draw(batch, width, palette),
            position=like.position._replace(line=batch[0].line, column=batch[0].column),
            height=len(batch),
            gap=like.gap and number == 0,
        )


def plain_blocks(text: str, colour: Colour, like: Block) -> Iterator[Block]:
    """Text with no formatting, in one colour."""

    def draw(rows: Sequence[Row], width: int, palette: Palette) -> list[Line]:
        return [
            line
            for row in rows
            for line in wrap_prose(
                [Segment(row.text, colour(palette))], width, row.line, row.column
            )
        ]

    return row_blocks(rows_of(text.rstrip()), draw, like)


def template(
    position: Position, margin: Margin = (), item: Item | None = None, gap: bool = False
) -> Block:
    """A block with nothing to draw, whose other fields are copied to the blocks of a text."""
    return Block(lambda width, palette: [], position, gap=gap, margin=margin, item=item)


def line_block(segments: Callable[[Palette], list[Segment]], like: Block | None = None) -> Block:
    """One line of styled text, which wraps."""
    like = like or template(Position())
    return replace(like, draw=lambda width, palette: wrap_prose(segments(palette), width))


def notice_block(text: str, position: Position = Position()) -> Block:  # noqa: B008
    like = template(position, (("▎ ", lambda palette: palette.accent),), gap=True)
    return line_block(lambda palette: [Segment(" ".join(text.split()), palette.accent)], like)


def rich_block(
    draw: Callable[[Palette], RenderableType], height: int = 1, gap: bool = False
) -> Block:
    """A block that Rich lays out."""
    return Block(lambda width, palette: rich_lines(draw(palette), width), height=height, gap=gap)


def rich_lines(content: RenderableType, width: int) -> list[Line]:
    console = Console(file=io.StringIO(), width=width, height=25, legacy_windows=False)
    rendered = console.render_lines(content, pad=False)
    return [Line(segments, line=number) for number, segments in enumerate(rendered)]


def _batches(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    start = size = 0
    for end, row in enumerate(rows, 1):
        size += len(row.text) + _COST_OF_A_ROW
        if size > _BATCH_SIZE or end == len(rows):
            yield rows[start:end]
            start, size = end, 0
