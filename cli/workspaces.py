"""`hangar workspace` and its subcommands."""

from __future__ import annotations

import click

from ..core.json_output import workspaces_document
from ..core.times import local_time
from .context import json_option, no_refresh_option, refreshed_hangar
from .output import print_json, say
from .sessions import print_listing

name_argument = click.argument("name", metavar="W")
ids_argument = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@click.group()
def workspace() -> None:
    """Create workspaces and file sessions in them."""


@workspace.command("list")
@json_option
@no_refresh_option
def list_workspaces(as_json: bool) -> None:
    """List the workspaces."""
    hangar = refreshed_hangar()
    library = hangar.library_with_workspaces()
    if as_json:
        print_json(workspaces_document(library))
    elif not library.workspaces:
        say("No workspaces yet. Create one with: hangar workspace create NAME")
    else:
        from .tables import print_table

        rows = [
            (each.name, f"{len(library.listed(each)):,}", local_time(library.last_activity(each)))
            for each in library.workspaces
        ]
        print_table(("NAME", "SESSIONS", "UPDATED"), rows, flexible=["NAME"])


@workspace.command()
@name_argument
@no_refresh_option
def create(name: str) -> None:
    """Create an empty workspace."""
    click.echo(refreshed_hangar().workspaces.create(name).summary)


@workspace.command()
@name_argument
@click.argument("new_name", metavar="NEW")
@no_refresh_option
def rename(name: str, new_name: str) -> None:
    """Rename a workspace."""
    click.echo(refreshed_hangar().workspaces.rename(name, new_name).summary)


@workspace.command()
@name_argument
@no_refresh_option
def delete(name: str) -> None:
    """Delete a workspace, but not its sessions."""
    click.echo(refreshed_hangar().workspaces.delete(name).summary)


@workspace.command()
@name_argument
@json_option
@no_refresh_option
def show(name: str, as_json: bool) -> None:
    """List a workspace's sessions."""
    print_listing(refreshed_hangar().select(workspace=name), as_json)


@workspace.command()
@name_argument
@ids_argument
@no_refresh_option
def assign(name: str, ids: tuple[str, ...]) -> None:
    """Put sessions in a workspace."""
    hangar = refreshed_hangar()
    sessions = list(map(hangar.library().find, ids))
    click.echo(hangar.workspaces.assign(name, sessions).summary)


@workspace.command()
@name_argument
@ids_argument
@no_refresh_option
def unassign(name: str, ids: tuple[str, ...]) -> None:
    """Take sessions out of a workspace."""
    hangar = refreshed_hangar()
    sessions = list(map(hangar.library().find, ids))
    click.echo(hangar.workspaces.unassign(name, sessions).summary)
