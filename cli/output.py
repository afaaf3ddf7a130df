"""All printing. Results go to stdout; progress, warnings and errors go to stderr."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
import msgspec

from ..core.model.progress import Progress
from ..core.text.cleaning import sanitise

_WARNINGS_SHOWN = 5
_WORTH_A_PROGRESS_LINE = 200


def print_json(document: object) -> None:
    text = msgspec.json.format(msgspec.json.encode(document), indent=2).decode()
    # PowerShell reads a pipe in the console's code page, which only ASCII is sure to survive.
    if not (text.isascii() or sys.stdout.isatty()):
        text = re.sub(r"[^\x00-\x7f]+", lambda run: json.dumps(run[0])[1:-1], text)
    click.echo(text.encode())


def say(message: object) -> None:
    """Tell the user something that is not a result."""
    click.echo(sanitise(str(message)), err=True)


def warn(problems: Sequence[object]) -> None:
    """Say each thing once per command."""
    said = click.get_current_context().meta.setdefault("hangar.warnings", set())
    problems = [text for text in map(str, problems) if text not in said]
    said.update(problems)
    for problem in problems[:_WARNINGS_SHOWN]:
        say(f"hangar: {problem}")
    if len(problems) > _WARNINGS_SHOWN:
        say(f"hangar: and {len(problems) - _WARNINGS_SHOWN:,} more; `hangar doctor` lists them")


def say_archived(count: int) -> None:
    if count:
        say(f"{count:,} more {'is' if count == 1 else 'are'} archived; is:archived finds those.")


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


@contextmanager
def progress_line(verb: str) -> Iterator[Progress]:
    """One line that counts up on a terminal, and is gone afterwards."""
    shown = False

    def show(done: int, total: int) -> None:
        nonlocal shown
        if total >= _WORTH_A_PROGRESS_LINE and sys.stderr.isatty():
            shown = True
            click.echo(f"\r{verb} {done:,} of {total:,} sessions…", err=True, nl=False)

    try:
        yield show
    finally:
        if shown:
            click.echo("\r\x1b[K", err=True, nl=False)
