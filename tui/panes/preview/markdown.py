"""Draws a message's Markdown compactly, without losing or acting on any of its text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest

from msgspec.structs import replace
from rich.segment import Segment
from rich.style import Style

from ....core.views.paragraphs import Paragraph, chat_parser, paragraphs_of
from ...themes import Palette
from .blocks import Block, Item, Row, faint, plain_blocks, row_blocks, rows_of
from .code import code_blocks
from .lines import Line, width_of, wrap_prose

_TABLE_ROWS_PER_BLOCK = 40
_CELL_GAP = 2
_NARROWEST_COLUMN = 4


def markdown_blocks(text: str, like: Block) -> Iterator[Block]:
    """The blocks of a text. Each code block is an item of its own."""
    for number, paragraph in enumerate(paragraphs_of(text)):
        position = like.position._replace(line=paragraph.line)
        own = replace(like, position=position, gap=paragraph.follows_gap if number else like.gap)
        if paragraph.kind == "code":
            item = Item(position, "code", paragraph.text)
            bullet = _bullet_block(paragraph, own)
            margin = (*like.margin, (paragraph.margin, faint))
            own = replace(own, item=item, margin=margin, gap=own.gap and not bullet)
            yield from bullet
            yield from code_blocks(paragraph.text, paragraph.language, own)
        elif paragraph.kind == "plain":
            yield from plain_blocks(paragraph.text, lambda _: Style(), own)
        elif paragraph.kind == "table":
            yield from _table_blocks(paragraph, own)
        elif paragraph.kind == "rule":
            yield replace(
                own, draw=lambda width, palette: [Line([], [Segment("─" * width, palette.faint)])]
            )
        else:
            rows = rows_of(paragraph.text, paragraph.line)
            yield from row_blocks(rows, partial(_draw_prose, paragraph), own)


def _bullet_block(code: Paragraph, like: Block) -> list[Block]:
    """A line for the bullet or number of a list item that begins with code."""
    if code.first_margin == code.margin:
        return []
    line = max(0, code.line - 1)
    empty = Paragraph("text", "", line, first_margin=code.first_margin, margin=code.margin)
    return list(row_blocks(rows_of("", line), partial(_draw_prose, empty), like))


def _draw_prose(
    paragraph: Paragraph, rows: Sequence[Row], width: int, palette: Palette
) -> list[Line]:
    style = palette.primary + Style(bold=True) if paragraph.kind == "heading" else Style()
    styled = _inline("\n".join(row.text for row in rows), style, palette)
    if len(styled) != len(rows):  # A code span or a link ran over the end of a line.
        styled = [_inline(row.text, style, palette)[0] for row in rows]
    lines = []
    for row, segments in zip(rows, styled, strict=True):
        # Markdown drops a line's indentation, but pasted code and logs need it.
        indent = row.text[: len(row.text) - len(row.text.lstrip())]
        if segments:
            segments = [
                Segment(indent + segments[0].text.lstrip(), segments[0].style),
                *segments[1:],
            ]
        lines += wrap_prose(segments, width - len(paragraph.margin), row.line, row.column)
    return [_with_list_margin(paragraph, line, palette) for line in lines]


def _with_list_margin(paragraph: Paragraph, line: Line, palette: Palette) -> Line:
    if not paragraph.margin:
        return line
    if (line.line, line.column) == (paragraph.line, 0):
        return replace(
            line, segments=[Segment(paragraph.first_margin, palette.primary), *line.segments]
        )
    return line.behind([Segment(paragraph.margin, palette.primary)])


def _inline(text: str, base: Style, palette: Palette) -> list[list[Segment]]:
    """The segments of each line. In a chat, a new line is meant."""
    emphases = {
        "strong": Style(bold=True),
        "em": Style(italic=True),
        "s": Style(strike=True),
        "a": palette.primary,
    }
    lines: list[list[Segment]] = [[]]
    styles, address = [base], ""
    for token in chat_parser().parseInline(text)[0].children or ():
        if token.type in ("softbreak", "hardbreak"):
            lines.append([])
        elif token.nesting > 0:
            styles.append(styles[-1] + emphases[token.tag])
            if token.type == "link_open" and token.markup != "autolink":
                address = str(token.attrs["href"])
        elif token.nesting < 0:
            styles.pop()
            if token.type == "link_close" and address:
                lines[-1].append(Segment(f" ({address})", palette.faint))
                address = ""
        elif token.type == "code_inline":
            lines[-1].append(Segment(token.content, styles[-1] + palette.accent))
        elif token.content:
            lines[-1].append(Segment(token.content, styles[-1]))
    return lines


def _table_blocks(table: Paragraph, like: Block) -> Iterator[Block]:
    margin = (*like.margin, (table.margin, faint))
    for start in range(0, len(table.rows), _TABLE_ROWS_PER_BLOCK):
        numbers = range(start, min(start + _TABLE_ROWS_PER_BLOCK, len(table.rows)))
        yield replace(
            like,
            draw=partial(_draw_table, table, numbers),
            position=like.position._replace(line=_line_of_row(table, start)),
            height=len(numbers),
            gap=like.gap and start == 0,
            margin=margin,
        )


def _line_of_row(table: Paragraph, number: int) -> int:
    """A line of dashes comes between the headings and the first row."""
    return table.line + number + 1 if number else table.line


def _draw_table(table: Paragraph, numbers: range, width: int, palette: Palette) -> list[Line]:
    rows = [
        [_inline(cell, Style(bold=number == 0), palette)[0] for cell in table.rows[number]]
        for number in numbers
    ]
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    room = width - _CELL_GAP * (len(widths) - 1)
    widest = max(room, _NARROWEST_COLUMN)
    while widest > _NARROWEST_COLUMN and sum(min(each, widest) for each in widths) > room:
        widest -= 1
    widths = [min(each, widest) for each in widths]
    lines = []
    for number, cells in zip(numbers, rows, strict=True):
        source = _line_of_row(table, number)
        if sum(widths) > room:  # Too many columns to stand side by side.
            bar = Segment(" │ ", palette.faint)
            lines += wrap_prose([each for cell in cells for each in (*cell, bar)], width, source)
            continue
        wrapped = [wrap_prose(cell, each) for cell, each in zip(cells, widths, strict=True)]
        for pieces in zip_longest(*wrapped, fillvalue=Line()):
            padded = (
                Segment.adjust_line_length(list(piece.segments), each + _CELL_GAP)
                for piece, each in zip(pieces, widths, strict=True)
            )
            lines.append(Line([segment for cell in padded for segment in cell], line=source))
        if number == 0:
            rule = (" " * _CELL_GAP).join("─" * each for each in widths)
            lines.append(Line([], [Segment(rule, palette.faint)], source + 1))
    return lines
