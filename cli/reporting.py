"""`hangar report`."""

from __future__ import annotations

from datetime import datetime

import click

from ..core.hangar import Hangar
from ..core.report.json import report_json
from ..core.report.markdown import report_markdown
from ..core.report.report import Report, period_between
from ..core.search.dates import parse_period
from .context import (
    json_option,
    no_refresh_option,
    refreshed_hangar,
    warn_about_workspaces,
    workspace_option,
)
from .output import print_json, progress_line


@click.command()
@workspace_option
@click.option("--since", metavar="DATE", help="From the start of this date, such as monday or 7d.")
@click.option("--before", metavar="DATE", help="Up to the start of this date.")
@click.option("--on", metavar="PERIOD", help="Such as last-week, 2026-03 or mon..wed.")
@json_option
@no_refresh_option
def report(
    workspace: str | None, since: str | None, before: str | None, on: str | None, as_json: bool
) -> None:
    """Say what was done in a period, day by day, and what it cost."""
    if on is not None and (since, before) != (None, None):
        raise click.UsageError("Give either --on, or --since and --before.")
    hangar = refreshed_hangar()
    made = read_report(hangar, workspace, on, since, before)
    warn_about_workspaces(hangar)
    if as_json:
        print_json(report_json(made))
    else:
        click.echo(report_markdown(made).encode(), nl=False)  # UTF-8, also into a Windows pipe.


def read_report(
    hangar: Hangar,
    workspace: str | None,
    on: str | None,
    since: str | None = None,
    before: str | None = None,
) -> Report:
    period = period_between(since, before) if on is None else parse_period(on, datetime.now())
    library = hangar.library()
    view = None if workspace is None else library.with_workspaces().workspace(workspace)
    with progress_line("Reading") as progress:
        return hangar.reporter.report(library, view, period, progress)
