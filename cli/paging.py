"""Long results, which a terminal shows through the user's pager."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Iterable

import click

from ..core.system.programs import find_program


def print_paged(lines: Iterable[str]) -> None:
    text = "\n".join(lines)
    if sys.stdout.isatty() and os.environ.get("TERM") != "dumb" and (pager := _pager()):
        os.environ["PAGER"] = pager
        # As git has it: show colours, and leave a short text on the screen without waiting.
        os.environ.setdefault("LESS", "FRX")
        click.echo_via_pager(text)
    else:
        click.echo(text)


def _pager() -> str | None:
    """With its full path, or Windows would look in the current folder. Its `more` garbles UTF-8."""
    name, *options = shlex.split(os.environ.get("PAGER", "")) or ["less"]
    program = find_program(name, os.environ)
    return program and shlex.join([program, *options])
