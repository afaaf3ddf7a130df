"""Commands that start new work."""

from __future__ import annotations

import os

import click

from ..core.resume.starter import DEFAULT_SOURCE, NewSession, Start, Starter
from ..core.system.paths import is_inside
from .completion import complete_names, id_argument
from .context import no_refresh_option, refreshed_hangar
from .output import can_ask, say, warn
from .resuming import hand_over, print_option, report_launch, window_option

name_option = click.option("--name", metavar="N", default="", help="A name for the session.")


@click.command()
@click.argument("prompt", nargs=-1)
@click.option(
    "--workspace", "-w", metavar="W", shell_complete=complete_names, help="File it in this one."
)
@name_option
@click.option("--folder", metavar="DIR", help="Start it in this folder.")
@click.option("--source", metavar="S", default=DEFAULT_SOURCE, help="The agent. [default: copilot]")
@print_option
@window_option
@no_refresh_option
def new(
    prompt: tuple[str, ...],
    workspace: str | None,
    name: str,
    folder: str | None,
    source: str,
    only_print: bool,
    window: bool,
) -> None:
    """Start a session, filed in a workspace from its first prompt.

    Without --folder, it starts here. If the workspace has worked only elsewhere, it starts in one
    of the workspace's recent folders.
    """
    _refuse_both(only_print, window)
    starter = refreshed_hangar().starter
    if folder is None:
        folder = _choose_folder(starter.recent_folders(workspace) if workspace else [])
    wanted = NewSession(folder, workspace, name, " ".join(prompt), source)
    _start(starter, starter.plan_new(wanted), only_print, window)


@click.command()
@id_argument
@name_option
@print_option
@window_option
@no_refresh_option
def fork(session_id: str, name: str, only_print: bool, window: bool) -> None:
    """Go on from a copy of a session, in the same workspaces."""
    _refuse_both(only_print, window)
    hangar = refreshed_hangar()
    start = hangar.starter.plan_fork(hangar.library().find(session_id), name)
    _start(hangar.starter, start, only_print, window)


def _refuse_both(only_print: bool, window: bool) -> None:
    if only_print and window:
        raise click.UsageError("Give --print or --window, not both.")


def _choose_folder(recent: list[str]) -> str:
    here = os.getcwd()
    if not recent or any(is_inside(here, folder) for folder in recent):
        return here
    if not can_ask():
        return recent[0]
    folders = [*recent, here]
    for number, folder in enumerate(folders, 1):
        say(f"{number:>2}  {folder}")
    chosen: int = click.prompt("Folder", 1, type=click.IntRange(1, len(folders)), err=True)
    return folders[chosen - 1]


def _start(starter: Starter, start: Start, only_print: bool, window: bool) -> None:
    if only_print:
        starter.file(start)
        warn(start.command.warnings)
        click.echo(start.command.line)
        return
    launched = starter.start(start, None if window else hand_over)
    warn(launched.command.warnings)
    report_launch(launched)
