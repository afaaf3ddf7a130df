"""Commands that pin and archive sessions, and the ways of naming many sessions at once."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence

import click

from ..core.errors import HangarError
from ..core.hangar import Hangar
from ..core.model.session import Session
from ..core.text.cleaning import decode_text
from .completion import complete_ids, complete_names, ids_argument
from .context import no_refresh_option, refreshed_hangar

_optional_ids = click.argument("ids", metavar="ID...", nargs=-1, shell_complete=complete_ids)
_whole_workspace = click.option(
    "--workspace", "-w", metavar="W", shell_complete=complete_names, help="A whole workspace."
)


@click.command()
@ids_argument
@no_refresh_option
def pin(ids: tuple[str, ...]) -> None:
    """Keep sessions at the top of the app's views."""
    hangar, sessions = named_sessions(ids)
    click.echo(hangar.workspaces.set_pinned(sessions, True).summary)


@click.command()
@ids_argument
@no_refresh_option
def unpin(ids: tuple[str, ...]) -> None:
    """Put pinned sessions back in their places."""
    hangar, sessions = named_sessions(ids)
    click.echo(hangar.workspaces.set_pinned(sessions, False).summary)


@click.command()
@_optional_ids
@_whole_workspace
@no_refresh_option
def archive(ids: tuple[str, ...], workspace: str | None) -> None:
    """Take sessions or a workspace out of the lists. Nothing is deleted."""
    _set_archived(ids, workspace, True)


@click.command()
@_optional_ids
@_whole_workspace
@no_refresh_option
def unarchive(ids: tuple[str, ...], workspace: str | None) -> None:
    """Bring archived sessions or a workspace back."""
    _set_archived(ids, workspace, False)


def _set_archived(ids: Sequence[str], workspace: str | None, archived: bool) -> None:
    if bool(ids) == (workspace is not None):
        raise click.UsageError("Give either ids or --workspace.")
    hangar, sessions = named_sessions(ids)
    if workspace is None:
        click.echo(hangar.workspaces.set_archived(sessions, archived).summary)
    else:
        click.echo(hangar.workspaces.set_workspace_archived(workspace, archived).summary)


def named_sessions(ids: Sequence[str]) -> tuple[Hangar, list[Session]]:
    """Hangar, and the sessions with these ids. A `-` stands for the ids on standard input."""
    # Read first, so that a `hangar list` at the other end of the pipe has done its refresh.
    piped = _ids_in(decode_text(sys.stdin.buffer.read())) if "-" in ids else []
    hangar = refreshed_hangar()
    found = map(hangar.library().find, [*(each for each in ids if each != "-"), *piped])
    return hangar, list({session.id: session for session in found}.values())


def _ids_in(text: str) -> list[str]:
    """The ids in a list of them, in the table of `hangar list`, or in its JSON."""
    if text.lstrip().startswith("{"):
        import json

        try:
            return [str(each["id"]) for each in json.loads(text)["sessions"]]
        except (ValueError, KeyError, TypeError) as error:
            raise HangarError("The input is not the JSON of `hangar list`.") from error
    lines = text.strip().splitlines()
    if lines and lines[0].split()[:2] == ["ID", "UPDATED"]:
        return [line.split()[0] for line in lines[1:] if line.strip()]
    return re.findall(r"""[^\s,;"'\[\]]+""", text)
