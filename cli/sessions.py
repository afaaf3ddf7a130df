"""Commands that list and show sessions."""

from __future__ import annotations

from collections.abc import Sequence

import click

from ..core.library.ordering import ORDERS, Order, in_order
from ..core.model.session import Session
from ..core.views.json import session_json, sessions_document
from .completion import id_argument
from .context import (
    QueryCommand,
    json_option,
    no_redact_option,
    no_refresh_option,
    refreshed_hangar,
    warn_about_workspaces,
    workspace_option,
)
from .conversation import print_conversation
from .output import print_json, say, warn


@click.command("list", cls=QueryCommand)
@click.argument("query", nargs=-1)
@workspace_option
@click.option("--all", "everything", is_flag=True, help="Add missing and empty sessions.")
@click.option("--limit", type=click.IntRange(min=0), metavar="N", help="At most N sessions.")
@click.option("--sort", type=click.Choice(ORDERS), default="recent", help="[default: recent]")
@json_option
@no_refresh_option
def list_sessions(
    query: tuple[str, ...],
    workspace: str | None,
    everything: bool,
    limit: int | None,
    sort: Order,
    as_json: bool,
) -> None:
    """List sessions, newest first."""
    hangar = refreshed_hangar()
    sessions = hangar.search.select(" ".join(query), workspace, everything)
    warn_about_workspaces(hangar)
    if not as_json and not hangar.library().sessions:
        places = "".join(f"\n  {label}: {path}" for label, path in hangar.usual_places())
        say(f"No history found. Hangar looked in:{places}\nTo look around, run: hangar --demo")
    else:
        print_listing(in_order(sessions, sort), as_json, limit)


@click.command()
@id_argument
@json_option
@no_redact_option
@no_refresh_option
def show(session_id: str, as_json: bool, no_redact: bool) -> None:
    """Print a session's conversation."""
    hangar = refreshed_hangar()
    session, transcript = hangar.read(hangar.library().find(session_id), redacted=not no_redact)
    warn_about_workspaces(hangar)
    warn(transcript.problems)
    if as_json:
        print_json(sessions_document([session_json(session, transcript)]))
    else:
        print_conversation(session, transcript)


@click.command()
@id_argument
@click.option("--title", metavar="TEXT", help="Empty for the agent's own.")
@click.option("--note", metavar="TEXT", help="Empty for none.")
@no_refresh_option
def label(session_id: str, title: str | None, note: str | None) -> None:
    """Give a session your own title, or a note."""
    if title is None and note is None:
        raise click.UsageError("Give --title or --note.")
    hangar = refreshed_hangar()
    click.echo(hangar.workspaces.label(hangar.library().find(session_id), title, note).summary)


def print_listing(sessions: Sequence[Session], as_json: bool, limit: int | None = None) -> None:
    shown = sessions[:limit]
    if as_json:
        print_json(sessions_document([session_json(each) for each in shown], len(sessions)))
        return
    if shown:
        from .tables import print_sessions  # Measuring wide characters needs Rich, which is slow.

        print_sessions(shown)
    if not sessions:
        say("No sessions match.")
    elif len(shown) < len(sessions):
        say(f"{len(shown):,} of {len(sessions):,} shown.")
