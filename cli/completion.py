"""Shell completion, and the arguments that have it. It never refreshes, so it is quick."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ..core.errors import HangarError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from ..core.library.library import Library

_IDS_OFFERED = 30


def _library() -> Library:
    from ..core.hangar import Hangar
    from ..core.library.library import Library

    try:
        return Hangar().library()
    except HangarError:
        return Library()


def complete_names(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    names = (workspace.name for workspace in _library().workspaces)
    return [name for name in names if name.casefold().startswith(typed.casefold())]


def complete_ids(
    context: click.Context, parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    from click.shell_completion import CompletionItem

    found = [each for each in _library().sessions if each.turns and each.id.startswith(typed)]
    return [CompletionItem(each.id, help=each.display_title) for each in found[:_IDS_OFFERED]]


name_argument = click.argument("name", metavar="W", shell_complete=complete_names)
id_argument = click.argument("session_id", metavar="ID", shell_complete=complete_ids)
ids_argument = click.argument(
    "ids", metavar="ID...", nargs=-1, required=True, shell_complete=complete_ids
)


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, workspaces and ids."""
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(context.find_root().command, {}, "hangar", "_HANGAR_COMPLETE").source())
