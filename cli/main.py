"""The entry point. A command's module is imported only when that command runs."""

from __future__ import annotations

import atexit
import errno
import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from ..core.errors import HangarError, cause_of
from .context import demo_option, no_refresh_option, open_hangar
from .output import warn

_COMMANDS = {
    "list": "sessions.list_sessions",
    "search": "searching.search",
    "recall": "searching.recall",
    "show": "sessions.show",
    "diff": "sessions.diff",
    "resume": "resuming.resume",
    "reopen": "resuming.reopen",
    "new": "starting.new",
    "fork": "starting.fork",
    "restore": "restoring.restore",
    "handoff": "resuming.hand_off",
    "label": "sessions.label",
    "pin": "marks.pin",
    "unpin": "marks.unpin",
    "archive": "marks.archive",
    "unarchive": "marks.unarchive",
    "workspace": "workspaces.workspace",
    "report": "reporting.report",
    "export": "exporting.export_sessions",
    "backup": "backups.backup",
    "prune": "upkeep.prune",
    "index": "upkeep.index",
    "doctor": "doctor.doctor",
    "install": "agents.install",
    "uninstall": "agents.uninstall",
    "mcp": "agents.mcp",
    "completion": "completion.completion",
    "hook": "agents.hook",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name].split(".")
        command: click.Command = getattr(import_module(f".{module}", __package__), name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:  # click suggests only commands that are loaded.
            raise click.NoSuchCommand(error.command_name, None, _COMMANDS, ctx) from None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except HangarError as error:
            warn([error])
            ctx.exit(1)
        except OSError as error:
            if error.errno == errno.EPIPE:  # click ends quietly when the reader has gone.
                raise
            if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
                raise BrokenPipeError(errno.EPIPE, "") from error  # So Windows reports that.
            warn([f"{error.filename or 'output'}: {cause_of(error)}"])
            with open(os.devnull, "w") as nowhere, suppress(OSError, ValueError):
                os.dup2(nowhere.fileno(), sys.stdout.fileno())  # Or the last flush would fail too.
            ctx.exit(1)


@click.group(
    "hangar",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--query", "-q", default="", metavar="TEXT", help="Open the app with this search.")
@demo_option
@no_refresh_option
@click.version_option(package_name="copilot-hangar", message="hangar %(version)s")
@click.pass_context
def hangar(context: click.Context, query: str) -> None:
    """Find, read and organise your GitHub Copilot history.

    With no command, opens the app.
    """
    if context.invoked_subcommand and query:
        raise click.UsageError("--query opens the app, and takes no command. Quote several words.")
    if context.invoked_subcommand:
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise HangarError("The app needs a terminal. In a script, use `hangar list --json`.")
    from ..tui.launch import run_app

    wants_demo = run_app(open_hangar(), query)
    if wants_demo:
        run_app(open_hangar(demo=True))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in a code page that lacks most scripts.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")
    gc.set_threshold(100_000)  # A history is many small objects with no cycles among them.
    atexit.register(gc.freeze)  # Nor is there any point in collecting them on the way out.
    # On Windows click would expand `*` and `~` itself, even in a quoted query or glob.
    hangar(prog_name="hangar", windows_expand_args=False)
