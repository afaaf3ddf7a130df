"""Commands that rank sessions by what was said in them."""

from __future__ import annotations

from collections.abc import Sequence

import click

from ..core.model.session import Session
from ..core.search.service import Results
from ..core.text.cleaning import counted, last_segment
from ..core.text.highlight import Highlighter
from ..core.text.times import local_time
from ..core.views.json import session_json, sessions_document
from .context import (
    QueryCommand,
    fresh_answer,
    json_option,
    no_refresh_option,
    open_hangar,
    refreshed_hangar,
    warn_about_workspaces,
    with_model,
    workspace_option,
)
from .output import print_json, say, say_archived

# Long enough for another process to add a few sessions. After that, search what is there.
_WAIT_SECONDS = 3
_CLOSEST_NAMED = 3


@click.command(cls=QueryCommand)
@click.argument("query", nargs=-1, required=True)
@workspace_option
@click.option("--limit", type=click.IntRange(min=0), default=20, metavar="N", help="[default: 20]")
@json_option
@no_refresh_option
def search(query: tuple[str, ...], workspace: str | None, limit: int, as_json: bool) -> None:
    """Search what was said, run and changed, best first.

    \b
    All words must match. Also: "a phrase", -word, a OR b, and the filters
    in: source: repo: dir: branch: model: file: on: since: before: is:
    """
    hangar, text = open_hangar(), " ".join(query)
    results = fresh_answer(
        hangar, lambda: hangar.search.search(text, workspace, limit), _WAIT_SECONDS
    )
    warn_about_workspaces(hangar)
    _print(results, as_json)
    if not (results.total or as_json):
        _point_to_closest(hangar.search.closest(text, workspace, _CLOSEST_NAMED))


@click.command(cls=QueryCommand)
@click.argument("question", nargs=-1, required=True)
@workspace_option
@click.option("--limit", type=click.IntRange(min=0), default=5, metavar="N", help="[default: 5]")
@click.option("--rerank/--no-rerank", default=None, help="Match by meaning too, with a model.")
@json_option
@no_refresh_option
def recall(
    question: tuple[str, ...], workspace: str | None, limit: int, rerank: bool | None, as_json: bool
) -> None:
    """Find the sessions that answer a question in plain words."""
    hangar = refreshed_hangar(_WAIT_SECONDS)
    rerank = hangar.config.rerank if rerank is None else rerank
    if rerank and (left := with_model(hangar).catch_up_briefly()):
        say(
            f"{counted(left, 'session')} can be found only by words so far."
            " They are being embedded in the background; `hangar index --rerank` waits for that."
        )
    results = hangar.search.recall(" ".join(question), workspace, limit, rerank)
    warn_about_workspaces(hangar)
    _print(results, as_json)


def _print(results: Results, as_json: bool) -> None:
    if as_json:
        sessions = [session_json(s) | {"snippet": results.snippets[s.id]} for s in results.sessions]
        print_json(sessions_document(sessions, results.total, results.archived))
        return
    for session in results.sessions:
        click.echo(_heading(session))
        if snippet := results.snippets[session.id]:
            click.echo(f"    {_marked(snippet, results.highlighter)}")
    if not results.total:
        say("No sessions match.")
    elif len(results.sessions) < results.total:
        say(f"{len(results.sessions):,} of {results.total:,} shown; --limit shows more.")
    say_archived(results.archived)


def _point_to_closest(closest: Sequence[Session]) -> None:
    if closest:
        say("These come closest:")
        for session in closest:
            say(f"  {_heading(session)}")
        say("`hangar recall` or `hangar -q` with the same words shows more.")


def _heading(session: Session) -> str:
    facts = [
        local_time(session.updated_at),
        last_segment(session.folder or ""),
        *session.workspaces,
    ]
    return (
        f"{click.style(session.short_id, fg='cyan')}"
        f"  {click.style(session.display_title, bold=True)}"
        f"  {click.style(' · '.join(filter(None, facts)), dim=True)}"
    )


def _marked(text: str, highlighter: Highlighter) -> str:
    for start, end in reversed(highlighter.spans(text)):
        text = text[:start] + click.style(text[start:end], fg="yellow", bold=True) + text[end:]
    return text
