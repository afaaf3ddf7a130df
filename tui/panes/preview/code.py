"""Draws code, commands' output and diffs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from msgspec.structs import replace
from rich.segment import Segment
from rich.style import Style

from ....core.text.cleaning import counted
from ....core.views.conversation import Field, Position
from ...themes import Palette
from .blocks import LONGEST_ROW, Block, Row, line_block, row_blocks, rows_of
from .lines import Line, wrap_code

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_OUTPUT_HEAD, _OUTPUT_TAIL = 8, 6
_DIFF_HEAD = 60
_FEWEST_FOLDED = 6


def code_blocks(code: str, language: str, like: Block) -> Iterator[Block]:
    return row_blocks(rows_of(code, like.position.line), partial(_draw_code, language), like)


def output_blocks(output: str, is_unfolded: bool, like: Block) -> Iterator[Block]:
    """Long output shows its first and last lines, until it is unfolded."""
    rows = rows_of(output.rstrip())
    like, hidden = _with_fold(like, len(rows) - _OUTPUT_HEAD - _OUTPUT_TAIL, is_unfolded)
    if not hidden:
        yield from row_blocks(rows, _draw_output, like)
        return
    yield from row_blocks(rows[:_OUTPUT_HEAD], _draw_output, like)
    yield _fold_block(rows[_OUTPUT_HEAD], hidden, like)
    yield from row_blocks(rows[-_OUTPUT_TAIL:], _draw_output, like)


def diff_blocks(diff: str, is_unfolded: bool, like: Block) -> Iterator[Block]:
    """A long diff shows its first lines, until it is unfolded."""
    lines = diff.rstrip("\n").split("\n")
    headers = _header_lines(lines)
    rows = rows_of(diff.rstrip("\n"))
    if len(headers) == 2 < len(lines):  # The line above a diff of one file already names it.
        rows = [row for row in rows if row.line not in headers]
    like, hidden = _with_fold(like, len(rows) - _DIFF_HEAD, is_unfolded)
    draw = partial(_draw_diff, lines, headers)
    yield from row_blocks(rows[:_DIFF_HEAD] if hidden else rows, draw, like)
    if hidden:
        yield _fold_block(rows[_DIFF_HEAD], hidden, like)


def may_be_folded(position: Position) -> bool:
    """Whether a position lies past the lines that long output, or a long diff, always shows."""
    head = {Field.OUTPUT: _OUTPUT_HEAD, Field.DIFF: _DIFF_HEAD}.get(position.field)
    return head is not None and (position.line >= head or position.column >= LONGEST_ROW)


def _with_fold(like: Block, surplus: int, is_unfolded: bool) -> tuple[Block, int]:
    """The template with an item that folds, if the text is long, and how many rows it hides."""
    if surplus < _FEWEST_FOLDED or like.item is None:
        return like, 0
    item = replace(like.item, fold=like.item.position, is_open=is_unfolded)
    return replace(like, item=item), 0 if is_unfolded else surplus


def _fold_block(first_hidden: Row, hidden: int, like: Block) -> Block:
    position = like.position._replace(line=first_hidden.line, column=first_hidden.column)
    return line_block(
        lambda palette: [Segment(f" ▸ {counted(hidden, 'more line')}", palette.primary)],
        replace(like, position=position, gap=False, is_handle=True),
    )


def _header_lines(lines: Sequence[str]) -> set[int]:
    """The numbers of the lines that name files, rather than change a line that begins with `--`."""
    starts = [
        number
        for number, line in enumerate(lines[:-1])
        if line.startswith("--- ")
        and lines[number + 1].startswith("+++ ")
        and "".join(lines[number + 2 : number + 3]).startswith(("@@ ", "--- "))
    ]
    return {each for number in (0, *starts) for each in (number, number + 1)}


def _panel(row: Row, segments: Sequence[Segment], width: int, palette: Palette) -> list[Line]:
    """A row on the background of code, with a space at each side."""
    return [
        replace(line, margin=[Segment(" ", palette.block), *line.margin], fill=palette.block)
        for line in wrap_code(segments, width - 2, palette.block + palette.faint, *row[:2])
    ]


def _draw_output(rows: Sequence[Row], width: int, palette: Palette) -> list[Line]:
    return [
        line
        for row in rows
        for line in _panel(row, [Segment(row.text, palette.muted)], width, palette)
    ]


def _draw_diff(
    diff: Sequence[str], headers: set[int], rows: Sequence[Row], width: int, palette: Palette
) -> list[Line]:
    colours = {
        "+": palette.block + palette.good,
        "-": palette.block + palette.bad,
        " ": palette.block + palette.muted,
    }
    lines = []
    for row in rows:
        sign = diff[row.line][:1]
        if row.line in headers or sign not in colours:
            style = Style(bold=True) if row.line in headers else palette.faint
            lines += _panel(row, [Segment(row.text, style)], width, palette)
            continue
        style = colours[sign]
        text = row.text if row.column else row.text[1:]
        wrapped = wrap_code([Segment(text)], width - 4, style + palette.faint, *row[:2])
        for line in wrapped:
            margin = [Segment(f" {sign} ", style), *line.margin]
            lines.append(replace(line, margin=margin, fill=style))
    return lines


def _draw_code(language: str, rows: Sequence[Row], width: int, palette: Palette) -> list[Line]:
    coloured = _coloured([row.text for row in rows], language, palette)
    return [
        line
        for row, segments in zip(rows, coloured, strict=True)
        for line in _panel(row, segments, width, palette)
    ]


def _coloured(texts: list[str], language: str, palette: Palette) -> list[list[Segment]]:
    """The segments of each line. They hold the same text, whatever the lexer makes of it."""
    plain = [[Segment(text)] for text in texts]
    lexer = _lexer(language.lower())
    if lexer is None:
        return plain
    lines: list[list[Segment]] = [[]]
    for kind, text in lexer.get_tokens("\n".join(texts) + "\n"):
        style = _token_style(tuple(kind), palette)
        first, *rest = text.split("\n")
        lines[-1].append(Segment(first, style))
        lines += [[Segment(piece, style)] for piece in rest]
    is_intact = ["".join(each.text for each in line) for line in lines[:-1]] == texts
    return lines[:-1] if is_intact else plain


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer | None:
    if not language:
        return None
    from pygments.lexers import get_lexer_by_name  # Slow to import.
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@lru_cache(maxsize=512)
def _token_style(kind: tuple[str, ...], palette: Palette) -> Style | None:
    styles = {
        ("Comment",): palette.faint + Style(italic=True),
        ("Keyword",): palette.secondary,
        ("Operator", "Word"): palette.secondary,
        ("Literal", "String"): palette.good,
        ("Literal", "Number"): palette.accent,
        ("Name", "Function"): palette.primary,
        ("Name", "Builtin"): palette.primary,
        ("Name", "Tag"): palette.primary,
        ("Name", "Class"): palette.accent,
        ("Name", "Decorator"): palette.accent,
        ("Generic", "Inserted"): palette.good,
        ("Generic", "Deleted"): palette.bad,
    }
    return styles.get(kind[:2]) or styles.get(kind[:1])
