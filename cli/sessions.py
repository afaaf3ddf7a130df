"""Commands that list and show sessions."""

from __future__ import annotations

import os
from collections.abc import Sequence

import click

from ..core.library.ordering import ORDERS, Order, in_order
from ..core.model.detail import BRIEF, FULL, Detail
from ..core.model.session import Session
from ..core.model.transcript import Transcript
from ..core.text.cleaning import counted
from ..core.views.changes import DIFFS, changes_of, changes_under
from ..core.views.json import session_json, sessions_document
from ..core.views.turns import TurnRange
from ..core.views.wording import HOW_TO_RESTORE, lost_reason, state_explanation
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
from .conversation import conversation_lines, diff_lines
from .output import print_json, say, say_archived, warn
from .paging import print_paged


@click.command("list", cls=QueryCommand)
@click.argument("query", nargs=-1)
@workspace_option
@click.option("--all", "everything", is_flag=True, help="Add archived, missing and empty sessions.")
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
        archived = 0 if everything else hangar.search.count_archived(" ".join(query), workspace)
        print_listing(in_order(sessions, sort), as_json, limit, archived)


def _turns(context: click.Context, option: click.Parameter, text: str | None) -> TurnRange | None:
    try:
        return None if text is None else TurnRange.parse(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error


@click.command()
@id_argument
@click.option("--full", is_flag=True, help="Add the tools' output and diffs.")
@click.option("--turns", callback=_turns, metavar="3-7", help="Only these turns, from 1.")
@json_option
@no_redact_option
@no_refresh_option
def show(
    session_id: str, full: bool, turns: TurnRange | None, as_json: bool, no_redact: bool
) -> None:
    """Print a session's conversation."""
    session, transcript = _read(session_id, not no_redact, FULL if full else BRIEF)
    if as_json:
        shown = turns.of(transcript) if turns else transcript
        print_json(sessions_document([session_json(session, shown, full)]))
    else:
        print_paged(conversation_lines(session, transcript, full, turns))


@click.command()
@id_argument
@click.argument("path", required=False)
@no_redact_option
@no_refresh_option
def diff(session_id: str, path: str | None, no_redact: bool) -> None:
    """Print what a session changed, as unified diffs.

    PATH is a file or a folder, named from the session's folder, or the end of a file's path.
    """
    session, transcript = _read(session_id, not no_redact, DIFFS)
    changes = changes_of(session, transcript)
    if path:
        from_here = changes_under(changes, os.path.abspath(os.path.expanduser(path)), None)
        changes = changes_under(changes, path, session.folder) or from_here
    diffs = [edit.diff for change in changes for edit in change.edits if edit.diff.text]
    if diffs:
        print_paged(line for each in diffs for line in diff_lines(each))
    for change in changes:
        if unrecorded := len(change.edits) - len(change.diffs):
            say(f"{change.path}: no diff was recorded for {counted(unrecorded, 'edit')}.")
    if not transcript.messages and (explanation := state_explanation(session)):
        say(explanation)
    elif not changes:
        say(f"This session did not change {path}." if path else "This session changed no files.")


def _read(session_id: str, redacted: bool, detail: Detail) -> tuple[Session, Transcript]:
    hangar = refreshed_hangar()
    session, transcript = hangar.read(hangar.library().find(session_id), redacted, detail)
    warn_about_workspaces(hangar)
    warn(transcript.problems)
    return session, transcript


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


def print_listing(
    sessions: Sequence[Session], as_json: bool, limit: int | None = None, archived: int = 0
) -> None:
    shown = sessions[:limit]
    if as_json:
        print_json(
            sessions_document([session_json(each) for each in shown], len(sessions), archived)
        )
        return
    if shown:
        from .tables import print_sessions  # Measuring wide characters needs Rich, which is slow.

        print_sessions(shown)
        _explain_losses(shown)
    if not sessions:
        say("No sessions match.")
    elif len(shown) < len(sessions):
        say(f"{len(shown):,} of {len(sessions):,} shown.")
    say_archived(archived)


def _explain_losses(sessions: Sequence[Session]) -> None:
    """Say what the states mean, below a list that is about lost sessions."""
    if all(session.lost for session in sessions):
        for lost, reason in dict.fromkeys((each.lost, lost_reason(each)) for each in sessions):
            say(f"{lost}: {reason}.")
        say(HOW_TO_RESTORE)
