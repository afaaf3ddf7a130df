"""Commands that lead back into sessions."""

from __future__ import annotations

import base64
import sys
from collections.abc import Callable

import click

from ..core.errors import HangarError
from ..core.resume.resumer import ResumeCommand
from ..core.system.clipboard import copy_text
from ..core.views.handoff import handoff
from .completion import id_argument
from .context import no_refresh_option, refreshed_hangar
from .output import say, warn


@click.command()
@id_argument
@click.option("--print", "only_print", is_flag=True, help="Print the command for your shell.")
@click.option("--copy", "only_copy", is_flag=True, help="Copy that command.")
@no_refresh_option
def resume(session_id: str, only_print: bool, only_copy: bool) -> None:
    """Resume a session in its agent, in its folder."""
    if only_print and only_copy:
        raise click.UsageError("Give --print or --copy, not both.")
    hangar = refreshed_hangar()
    session = hangar.library().find(session_id)
    if only_print or only_copy:
        command = hangar.resumer.command(session)
        warn(command.warnings)
        if only_copy:
            _copy(command.line)
        else:
            click.echo(command.line)
        return
    resumed = hangar.resumer.resume(session, _hand_over)
    warn(resumed.command.warnings)
    if resumed.outcome == "not_started":
        _copy(resumed.command.line)
        raise HangarError(resumed.reason)
    if resumed.outcome == "opened":
        say("Asked the editor to open the chat.")
    elif resumed.exit_code:
        click.get_current_context().exit(1)


def _hand_over(command: ResumeCommand, run: Callable[[], int]) -> int:
    warn(command.warnings)
    return run()


@click.command("handoff")
@id_argument
@no_refresh_option
def hand_off(session_id: str) -> None:
    """Print a short brief of a session, for another agent."""
    hangar = refreshed_hangar()
    click.echo(handoff(*hangar.read(hangar.library().find(session_id))), nl=False)


def _copy(line: str) -> None:
    click.echo(line)
    if sys.stderr.isatty():
        osc52 = f"\x1b]52;c;{base64.b64encode(line.encode()).decode()}\a"
        click.echo(osc52, err=True, nl=False, color=True)
    say(copy_text(line, asked_terminal=sys.stderr.isatty()).report("the command"))
