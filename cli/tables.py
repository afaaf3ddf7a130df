"""Aligned text tables. They are cut to fit a terminal, and left whole for a pipe."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence

import click
from rich.cells import cell_len, set_cell_size

from ..core.model.session import Session
from ..core.text.cleaning import joined_lines, last_segment, shorten
from ..core.text.times import local_time

_GAP = "  "
_NARROWEST_COLUMN = 8
_ASKS_LENGTH = 120


def print_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], flexible: Sequence[str] = ()
) -> None:
    """Print a table without its empty columns. `flexible` ones give way when space is short."""
    widths = {
        column: max(cell_len(name), *(cell_len(row[column]) for row in rows))
        for column, name in enumerate(header)
        if any(row[column] for row in rows)
    }
    if sys.stdout.isatty():
        room = shutil.get_terminal_size().columns - len(_GAP) * (len(widths) - 1)
        yielding = [column for column in widths if header[column] in flexible]
        while yielding and sum(widths.values()) > room:
            # The first flexible column is the one that people read, so it keeps a larger share.
            widest = max(
                yielding, key=lambda each: widths[each] / (3 if each == yielding[0] else 1)
            )
            widths[widest] -= 1
            if widths[widest] <= _NARROWEST_COLUMN:
                yielding.remove(widest)

    def line(cells: Sequence[str]) -> str:
        return _GAP.join(_fit(cells[column], width) for column, width in widths.items()).rstrip()

    click.secho(line(header), bold=True)
    click.echo("\n".join(map(line, rows)))


def print_sessions(sessions: Sequence[Session]) -> None:
    rows = [
        (
            session.short_id,
            local_time(session.updated_at),
            session.source,
            _state(session),
            session.display_title,
            last_segment(session.folder or ""),
            ", ".join(session.workspaces),
            shorten(joined_lines(session.asks), _ASKS_LENGTH),
        )
        for session in sessions
    ]
    header = ("ID", "UPDATED", "SOURCE", "STATE", "TITLE", "FOLDER", "WORKSPACES", "ASKS")
    print_table(header, rows, flexible=header[4:])


def _state(session: Session) -> str:
    if session.activity:
        return session.activity
    if session.state != "ok":
        return session.state
    if session.lost:
        return f"lost ({session.lost})"
    return "archived" if session.archived else "pinned" if session.pinned else ""


def _fit(text: str, width: int) -> str:
    return (
        set_cell_size(text, width)
        if cell_len(text) <= width
        else set_cell_size(text, width - 1) + "…"
    )
