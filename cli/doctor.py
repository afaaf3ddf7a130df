"""`hangar doctor`."""

from __future__ import annotations

import click
import msgspec

from ..agent.install.installer import Installer
from ..core.doctor import Checkup, RootReport
from ..core.model.progress import RefreshReport
from ..core.model.session import SHORT_ID_LENGTH
from ..core.text.cleaning import counted, sanitise
from ..core.views.wording import HOW_TO_RESTORE
from .context import json_option, no_refresh_option, open_hangar, wants_refresh
from .output import print_json, progress_line, say

_MARKS = {True: ("✓", "green"), False: ("✗", "red"), None: ("–", "bright_black")}


@click.command()
@json_option
@no_refresh_option
def doctor(as_json: bool) -> None:
    """Report where history was found, and what is wrong."""
    hangar = open_hangar()
    refresh = RefreshReport()
    if wants_refresh():
        with progress_line("Reading") as progress:
            refresh = hangar.refresh(progress)
        for notice in refresh.notices:
            say(notice)
    checkup = hangar.checkup(refresh)
    wiring = Installer(hangar.agent_clients(), hangar.locations).wiring()
    if as_json:
        print_json({**msgspec.to_builtins(checkup), "agents": wiring})
        return
    _print(checkup)
    click.secho("\nAgents", bold=True)
    for each in wiring:
        status = each.detail or ("installed" if each.installed else "not installed")
        _line(
            False if each.detail else each.installed or None, f"{each.what}: {status} ({each.path})"
        )
    if not wiring:
        _line(None, "None was found.")


def _print(checkup: Checkup) -> None:
    click.secho("History", bold=True)
    for root in checkup.roots:
        verdict = (
            None
            if root.status == "absent" and not root.unread
            else root.status == "complete" and not root.unread
        )
        _line(verdict, f"{root.source:<8}  {root.path}: {_describe(root)}")
    click.secho("\nSkipped or salvaged", bold=True)
    for file in checkup.files:
        _line(False, f"{file.path}: {file.cause}")
    if not checkup.files:
        _line(True, "Every file was read whole.")
    if checkup.lost:
        click.secho("\nLost by their own programs", bold=True)
        for each in checkup.lost:
            _line(False, f"{each.id[:SHORT_ID_LENGTH]}  {each.title}: {each.reason}")
        _line(None, HOW_TO_RESTORE)
    click.secho("\nHangar's own files", bold=True)
    for database in checkup.databases:
        _line(database.healthy, f"{database.path}: {database.detail}")
    click.secho("\nClipboard", bold=True)
    for route in checkup.clipboard:
        _line(None, route)


def _describe(root: RootReport) -> str:
    odd = [f"{count:,} {state}" for state, count in root.states.items() if state != "ok"]
    sessions = counted(root.session_count, "session") + (f" ({', '.join(odd)})" if odd else "")
    if root.unread:
        sessions += ", and some history that Hangar does not understand (see below)"
    if root.status == "absent":
        return f"not there; {sessions}" if root.session_count else "not there"
    return sessions if root.status == "complete" else f"only partly readable; {sessions}"


def _line(verdict: bool | None, text: str) -> None:
    mark, colour = _MARKS[verdict]
    click.echo(f"  {click.style(mark, fg=colour)} {sanitise(text)}")
