"""`hangar backup` and its subcommands."""

from __future__ import annotations

import os
from pathlib import Path

import click

from ..core.errors import HangarError
from ..core.text.times import local_time
from .context import no_refresh_option, open_hangar, refreshed_hangar
from .output import can_ask, say, warn


def _expanded(context: click.Context, parameter: click.Parameter, text: str | None) -> Path | None:
    if text == "":
        raise click.BadParameter("the name is empty")
    return None if text is None else Path(os.path.expanduser(text)).absolute()


_file_argument = click.argument("file", type=click.Path(), callback=_expanded)


@click.group()
def backup() -> None:
    """Back up the workspaces, or bring them to another machine."""


@backup.command()
@_file_argument
@no_refresh_option
def create(file: Path) -> None:
    """Write the workspaces, rules, labels, pins, views and kept copies to one file."""
    summary, warnings = refreshed_hangar().backups.create(file)
    warn(warnings)
    click.echo(summary)


@backup.command()
@_file_argument
@no_refresh_option
def merge(file: Path) -> None:
    """Add a backup to what is here. Nothing here is lost."""
    click.echo(refreshed_hangar().backups.merge(file).summary)


@backup.command("list")
def list_backups() -> None:
    """List the automatic backups, newest first."""
    from .tables import print_table

    found = open_hangar().backups.automatic()
    if not found:
        say("There are no automatic backups yet.")
        return
    rows = [(local_time(each.made_at), each.contents, str(each.path)) for each in found]
    print_table(("MADE", "HOLDS", "FILE"), rows, flexible=["HOLDS"])


@backup.command()
@click.argument("file", type=click.Path(), callback=_expanded, required=False)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def restore(file: Path | None, yes: bool) -> None:
    """Replace the workspaces with a backup: by default, the latest automatic one."""
    backups = open_hangar().backups
    chosen = backups.examine(file) if file else backups.latest()
    if not yes and not can_ask():
        raise HangarError(f"Nothing was changed. Add --yes to restore {chosen}.")
    if yes or click.confirm(f"Replace your workspaces with {chosen}?", err=True, abort=True):
        click.echo(backups.restore(chosen))
