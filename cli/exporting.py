"""`hangar export`."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from ..core.config import FORMATS, Format
from ..core.errors import HangarError
from ..core.export.content import ExportTarget
from ..core.export.run import ExportReport
from ..core.export.schedule import Schedule
from ..core.hangar import Hangar
from ..core.model.progress import no_progress
from .context import (
    QueryCommand,
    no_redact_option,
    no_refresh_option,
    refreshed_hangar,
    report_refresh,
    warn_about_workspaces,
    workspace_option,
)
from .output import progress_line, say, warn


def _formats(context: click.Context, option: click.Parameter, text: str | None) -> list[Format]:
    named = set() if text is None else {each.strip().lower() for each in text.split(",")}
    if not named.issubset(FORMATS):
        raise click.BadParameter("give md, json or html, or several with commas between")
    return [each for each in FORMATS if each in named]


def _folder(context: click.Context, option: click.Parameter, text: str | None) -> Path | None:
    if text == "":  # Most likely an unset variable, and not a wish to fill the current folder.
        raise click.BadParameter("the name is empty; for the current folder, give .")
    return None if text is None else Path(os.path.expanduser(text))


@click.command("export", cls=QueryCommand)
@click.argument("query", nargs=-1)
@click.option(
    "--to",
    "folder",
    type=click.Path(),
    callback=_folder,
    metavar="DIR",
    help="Default: from config.toml.",
)
@workspace_option
@click.option(
    "--format", "formats", callback=_formats, metavar="md,json,html", help="Default: md,json."
)
@click.option("--full", is_flag=True, help="Add the tools' output and diffs.")
@click.option("--no-thinking", is_flag=True, help="Leave the agents' thinking out.")
@click.option("--relative-paths", is_flag=True, help="Leave your own folders out of paths.")
@click.option("--watch", is_flag=True, help="Go on exporting as history changes.")
@no_redact_option
@no_refresh_option
def export_sessions(
    query: tuple[str, ...],
    folder: Path | None,
    workspace: str | None,
    formats: list[Format],
    full: bool,
    no_thinking: bool,
    relative_paths: bool,
    watch: bool,
    no_redact: bool,
) -> None:
    """Write history to Markdown, JSON or HTML files."""
    hangar = refreshed_hangar()
    settings = hangar.config.export
    if folder is None and not settings.folder:
        raise click.UsageError("Give --to DIR, or set `folder` under [export] in config.toml.")
    folder = folder or hangar.home.expand(settings.folder)
    target = ExportTarget(
        folder, formats or settings.formats, not no_redact, full, not no_thinking, relative_paths
    )
    exporter = hangar.exporter
    scope = exporter.scope(" ".join(query), workspace)

    def run() -> ExportReport:
        with progress_line("Exporting") as progress:
            report = exporter.export(exporter.select(scope), target, progress)
        warn_about_workspaces(hangar)
        warn(report.warnings)
        return report

    schedule = Schedule()
    with schedule.running():
        click.echo(first := run())
    if first.contents:
        say(f"Open {first.contents} in a browser.")
    if watch:
        say("Watching for changes. Press Ctrl+C to stop.")
        with suppress(KeyboardInterrupt):
            _watch(hangar, schedule, run)


def _watch(hangar: Hangar, schedule: Schedule, run: Callable[[], ExportReport]) -> None:
    with hangar.watcher() as watcher:
        while True:
            time.sleep(schedule.seconds_to_wait(hangar.config.export.interval))
            try:
                report_refresh(watcher.refresh(no_progress))
                with schedule.running():
                    report = run()
            except HangarError as error:  # The disk may have room, or be back, by the next run.
                warn([error])
            else:
                if report.written or report.removed:
                    click.echo(report)
            watcher.wait()
