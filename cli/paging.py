"""Long results, which a terminal shows through the user's pager."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable

import click


def print_paged(lines: Iterable[str]) -> None:
    text = "\n".join(lines)
    if sys.stdout.isatty():
        # As git has it: show colours, and leave a short text on the screen without waiting.
        os.environ.setdefault("LESS", "FRX")
        click.echo_via_pager(text)
    else:
        click.echo(text)
