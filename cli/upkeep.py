"""Commands that look after the cache and the workspaces."""

from __future__ import annotations

from collections import Counter

import click

from ..core.model.builtin_views import BuiltinView
from ..core.text.cleaning import counted
from ..core.views.json import VERSION
from ..core.views.wording import source_label
from .context import (
    json_option,
    no_refresh_option,
    open_hangar,
    refreshed_hangar,
    report_refresh,
    warn_about_workspaces,
    with_model,
    workspace_option,
)
from .output import can_ask, print_json, progress_line, say, warn


@click.command()
@click.option("--rebuild", is_flag=True, help="Throw the cache away and read everything.")
@click.option("--rerank/--no-rerank", default=None, help="Embed too, for matching by meaning.")
@json_option
def index(rebuild: bool, rerank: bool | None, as_json: bool) -> None:
    """Bring the cache up to date."""
    hangar = open_hangar()
    warn(hangar.upkeep.setup_problems())
    with progress_line("Reading") as progress:
        refresh = hangar.upkeep.rebuild(progress) if rebuild else hangar.refresh(progress)
    report_refresh(refresh)
    if rerank or (rerank is None and hangar.config.rerank and not hangar.meaning.problems()):
        with progress_line("Embedding") as progress:
            with_model(hangar).catch_up(progress)
    sessions = hangar.library().listed(BuiltinView.ALL)
    warn_about_workspaces(hangar)
    if as_json:
        sources = Counter(session.source for session in sessions)
        counts = {"sessionCount": len(sessions), "read": refresh.read, "sources": sources}
        print_json({"version": VERSION, **counts})
        return
    labels = Counter(map(source_label, sessions))
    shares = ", ".join(f"{count:,} from {label}" for label, count in labels.most_common())
    total = counted(len(sessions), "session") + (f": {shares}" if shares else "")
    click.echo(f"{total}. Read {refresh.read:,} new or changed.")


@click.command()
@workspace_option
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@no_refresh_option
def prune(workspace: str | None, yes: bool) -> None:
    """Forget sessions whose logs are gone.

    Only Hangar's own database changes. Without a terminal or --yes, this only reports.
    """
    from .tables import print_sessions

    hangar = refreshed_hangar()
    missing = hangar.upkeep.prunable(workspace)
    if not missing:
        click.echo("Nothing to prune.")
        return
    print_sessions(missing)
    what = counted(len(missing), "missing session")
    if yes or (can_ask() and click.confirm(f"Prune {what}?", err=True)):
        click.echo(hangar.upkeep.prune(missing, workspace).summary)
    else:
        say(f"Nothing was changed. Add --yes to prune {what}.")
