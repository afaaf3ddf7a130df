"""A workspace's overview as text."""

from __future__ import annotations

import click

from ..core.views.activity import marked
from ..core.views.overview import Overview


def print_overview(name: str, overview: Overview) -> None:
    click.echo(f"{click.style(name, bold=True)}  {' · '.join(overview.facts)}")
    click.echo(f"{click.style(overview.chart, fg='cyan')}  {overview.chart_caption}")
    for heading, rows in overview.sections.items():
        click.secho(f"\n{heading}", bold=True)
        width = max(len(row.figure) for row in rows)
        for row in rows:
            figure = click.style(f"{row.figure:>{width}}  ", dim=True) if width else ""
            activity = click.style(f" {marked(row.activity)}", bold=True) if row.activity else ""
            click.echo(f"  {figure}{row.text}{activity}")
            for line in row.detail.splitlines():
                click.secho(f"  {'':{width}}  {line}", dim=True)
    if overview.remarks:
        click.secho("\n" + "\n".join(overview.remarks), dim=True)
    click.echo()
