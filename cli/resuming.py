"""Commands that lead back into sessions."""

from __future__ import annotations

import base64
import sys
from collections.abc import Callable

import click

from ..core.errors import HangarError
from ..core.resume.resumer import Reopened, ResumeCommand, Resumed
from ..core.system.clipboard import copy_text
from ..core.views.handoff import handoff
from .completion import id_argument
from .context import no_refresh_option, refreshed_hangar, workspace_option
from .output import say, warn

print_option = click.option(
    "--print", "only_print", is_flag=True, help="Print the command for your shell."
)
window_option = click.option(
    "--window", is_flag=True, help="Use a new tmux window or Windows Terminal tab."
)


@click.command()
@id_argument
@print_option
@click.option("--copy", "only_copy", is_flag=True, help="Copy that command.")
@window_option
@click.option("--again", is_flag=True, help="Start a second copy of a session that is in tmux.")
@no_refresh_option
def resume(session_id: str, only_print: bool, only_copy: bool, window: bool, again: bool) -> None:
    """Resume a session in its agent, in its folder.

    If it is open in tmux already, go to its pane.
    """
    if only_print + only_copy + window > 1:
        raise click.UsageError("Give only one of --print, --copy and --window.")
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
    if session.live and not again:
        place = hangar.resumer.whereabouts(session)
        may_attach = sys.stdin.isatty() and not window
        if hangar.resumer.go_to(place, hand_over if may_attach else None):
            say(f"It is open {place}.")
            return
        say(f"It is running {place}.")
    resumed = hangar.resumer.resume(session, None if window else hand_over)
    warn(resumed.command.warnings)
    if resumed.outcome == "not_started":
        _copy(resumed.command.line)
        raise HangarError(resumed.reason)
    report_launch(resumed)


@click.command()
@workspace_option
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the latest N.")
@no_refresh_option
def reopen(workspace: str | None, limit: int | None) -> None:
    """Reopen the sessions that a crash or a reboot interrupted.

    Outside tmux and Windows Terminal, print the commands.
    """
    hangar = refreshed_hangar()
    sessions = hangar.search.select("is:interrupted", workspace)
    report_reopened(hangar.resumer.reopen(sessions, limit or len(sessions)))


def report_reopened(result: Reopened) -> None:
    warn(result.warnings)
    for line in (*(f"Opened {session.display_title}" for session in result.opened), *result.lines):
        click.echo(line)
    if not (result.opened or result.lines):
        say("There is nothing to reopen.")


def report_launch(launched: Resumed) -> None:
    if launched.outcome == "opened":
        say("Asked the editor to open the chat.")
    elif launched.outcome == "in_window":
        say("Opened it in a new window.")
    elif launched.exit_code:
        click.get_current_context().exit(1)


def hand_over(command: ResumeCommand, run: Callable[[], int]) -> int:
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
