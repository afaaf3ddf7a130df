"""A view's overview, as blocks for the preview."""

from __future__ import annotations

from functools import partial

from rich.style import Style
from rich.table import Column, Table
from rich.text import Text

from ....core.views.activity import ACTIVITY_MARKS
from ....core.views.overview import Overview, OverviewItem
from ...themes import Palette
from ..activity import activity_style
from .blocks import Block, rich_block


def overview_blocks(overview: Overview) -> list[Block]:
    blocks = [
        rich_block(lambda palette: Text(" · ".join(overview.facts), palette.muted)),
        rich_block(partial(_chart, overview), 2, gap=True),
    ]
    for heading, rows in overview.sections.items():
        blocks.append(rich_block(partial(_section, heading, rows), len(rows) + 1, gap=True))
    if remarks := "\n".join(overview.remarks):
        blocks.append(rich_block(lambda palette: Text(remarks, palette.faint), gap=True))
    return blocks


def _chart(overview: Overview, palette: Palette) -> Text:
    weeks = zip(overview.chart, overview.columns, strict=True)
    bars = ((bar, palette.primary if count else palette.faint) for bar, count in weeks)
    return Text.assemble(*bars, (f"\n{overview.chart_caption}", palette.faint))


def _section(heading: str, rows: list[OverviewItem], palette: Palette) -> Table:
    table = Table.grid(
        Column(ratio=1), Column(justify="right", no_wrap=True), padding=(0, 2), expand=True
    )
    table.add_row(Text(heading, palette.secondary + Style(bold=True)))
    for row in rows:
        mark = f"{ACTIVITY_MARKS[row.activity]} " if row.activity else ""
        style = activity_style(row.activity, palette)
        text = Text.assemble((mark, style), row.text, no_wrap=True, overflow="ellipsis")
        table.add_row(text, Text(row.figure, palette.faint))
        for line in row.detail.splitlines():
            table.add_row(Text(f"  {line}", palette.muted, no_wrap=True, overflow="ellipsis"))
    return table
