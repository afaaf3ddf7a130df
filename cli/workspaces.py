"""`hangar workspace` and its subcommands."""

from __future__ import annotations

import shlex
from collections.abc import Callable

import click

from ..core.errors import HangarError
from ..core.hangar import Hangar
from ..core.library.kept_sync import OnlyCopyError
from ..core.library.suggestions import suggest
from ..core.resume.resumer import REOPENED
from ..core.search.query import Query, parse_query
from ..core.system.globs import anchored
from ..core.text.cleaning import counted
from ..core.text.times import local_time
from ..core.views.activity import counts_summary
from ..core.views.json import workspaces_document
from ..core.workspaces.changes import Change
from ..core.workspaces.lookup import NameTakenError
from ..core.workspaces.rules import RULE_KINDS, Rule
from ..core.workspaces.workspaces import Workspaces
from .completion import complete_ids, complete_names, ids_argument, name_argument
from .context import json_option, no_refresh_option, refreshed_hangar
from .marks import named_sessions
from .output import can_ask, print_json, say, say_archived
from .resuming import report_reopened
from .sessions import print_listing

yes_option = click.option(
    "--yes", "-y", is_flag=True, help="Do not ask before dropping an only copy."
)


@click.group()
def workspace() -> None:
    """Create workspaces and file sessions in them."""


@workspace.command("list")
@click.option("--all", "everything", is_flag=True, help="Add the archived ones.")
@json_option
@no_refresh_option
def list_workspaces(everything: bool, as_json: bool) -> None:
    """List the workspaces."""
    hangar = refreshed_hangar()
    library = hangar.library().with_workspaces()
    shown = library.workspaces if everything else library.active_workspaces
    if as_json:
        print_json(workspaces_document(library, shown))
    elif not library.workspaces:
        say("No workspaces yet. Create one with: hangar workspace create NAME")
    elif shown:
        from .tables import print_table

        rows = [
            (
                each.name,
                f"{len(library.listed(each)):,}",
                local_time(library.last_activity(each)),
                ", ".join(each.options),
                counts_summary(library.activity_counts(each)),
            )
            for each in shown
        ]
        print_table(("NAME", "SESSIONS", "UPDATED", "OPTIONS", "NOW"), rows, flexible=["NAME"])
    if hidden := len(library.workspaces) - len(shown):
        say(f"{counted(hidden, 'archived workspace')} not shown; --all adds those.")


@workspace.command()
@name_argument
@no_refresh_option
def create(name: str) -> None:
    """Create an empty workspace."""
    click.echo(refreshed_hangar().workspaces.create(name).summary)


@workspace.command()
@name_argument
@click.argument("new_name", metavar="NEW")
@no_refresh_option
def rename(name: str, new_name: str) -> None:
    """Rename a workspace."""
    hangar = refreshed_hangar()
    try:
        click.echo(hangar.workspaces.rename(name, new_name).summary)
    except NameTakenError as error:
        if not can_ask():
            command = shlex.join(["hangar", "workspace", "merge", name, error.name])
            raise HangarError(f"{error} To merge the two, run: {command}") from error
        click.confirm(f'{error} Merge "{name}" into it?', err=True, abort=True)
        _merge(hangar, name, error.name)


@workspace.command()
@name_argument
@click.argument("into", shell_complete=complete_names)
@no_refresh_option
def merge(name: str, into: str) -> None:
    """Move a workspace's sessions, rules and kept copies to another, and delete it."""
    _merge(refreshed_hangar(), name, into)


def _merge(hangar: Hangar, name: str, into: str) -> None:
    click.echo(hangar.workspaces.merge(name, into, hangar.library().by_id).summary)


@workspace.command()
@name_argument
@yes_option
@no_refresh_option
def delete(name: str, yes: bool) -> None:
    """Delete a workspace, but not its sessions."""
    change_with_consent(refreshed_hangar(), lambda workspaces: workspaces.delete(name), yes)


@workspace.command("set")
@name_argument
@click.option("--keep/--no-keep", default=None, help="Keep copies of its conversations.")
@click.option("--private/--no-private", default=None, help="Hide it from other sessions' agents.")
@yes_option
@no_refresh_option
def set_options(name: str, keep: bool | None, private: bool | None, yes: bool) -> None:
    """Change a workspace's options."""
    if keep is None and private is None:
        raise click.UsageError("Give --keep, --no-keep, --private or --no-private.")
    change_with_consent(refreshed_hangar(), lambda each: each.set_options(name, keep, private), yes)


@workspace.command()
@name_argument
@click.option("--on", metavar="PERIOD", help="Only this period, such as last-week.")
@json_option
@no_refresh_option
def show(name: str, on: str | None, as_json: bool) -> None:
    """Show where a workspace stands, and list its sessions."""
    hangar = refreshed_hangar()
    query = "" if on is None else f'on:"{on}"'
    sessions = hangar.search.select(query, name)
    if not as_json:
        from ..core.report.overview import report_overview
        from .overview import print_overview
        from .reporting import read_report

        view = hangar.library().workspace(name)
        if on is None:
            print_overview(view.name, hangar.overview(hangar.library(), view))
        else:
            print_overview(view.name, report_overview(read_report(hangar, name, on)))
    print_listing(sessions, as_json, archived=hangar.search.count_archived(query, name))


@workspace.command("open")
@name_argument
@click.option(
    "--limit", type=click.IntRange(min=1), default=REOPENED, metavar="N", help="How many."
)
@no_refresh_option
def reopen_sessions(name: str, limit: int) -> None:
    """Reopen the latest sessions in tmux or Windows Terminal, or print the commands."""
    hangar = refreshed_hangar()
    sessions = hangar.search.select(workspace=name, with_missing=False)
    report_reopened(hangar.resumer.reopen(sessions, limit))


@workspace.command()
@name_argument
@click.option("--folder", metavar="GLOB", multiple=True, help="Covers subfolders.")
@click.option("--repo", metavar="GLOB", multiple=True, help="Such as contoso/*.")
@click.option("--branch", metavar="GLOB", multiple=True, help="Such as release/*.")
@click.option("--remove", is_flag=True, help="Remove the rule instead.")
@yes_option
@no_refresh_option
def rule(name: str, remove: bool, yes: bool, **globs: tuple[str, ...]) -> None:
    """Have matching sessions, past and future, belong to a workspace."""
    globs["folder"] = tuple(map(anchored, globs["folder"]))
    rules = [Rule(kind, glob.strip()) for kind in RULE_KINDS for glob in globs[kind]]
    if not rules:
        raise click.UsageError("Give --folder, --repo or --branch.")
    hangar = refreshed_hangar()
    added, removed = ([], rules) if remove else (rules, [])
    change_with_consent(hangar, lambda each: each.change_rules(name, added, removed), yes)
    click.echo(f"It holds {counted(len(hangar.search.select(workspace=name)), 'session')}.")


@workspace.command("suggest")
@click.option("--accept", is_flag=True, help="Create them all, with their rules.")
@no_refresh_option
def suggest_workspaces(accept: bool) -> None:
    """Propose workspaces for the unassigned sessions."""
    hangar = refreshed_hangar()
    suggestions = suggest(hangar.library().with_workspaces(), hangar.home.path)
    for each in suggestions:
        click.echo(f"{each.name}: {each.summary} ({', '.join(map(str, each.rules))})")
    if not suggestions:
        say("Nothing to suggest.")
    elif accept:
        wanted = [(each.name, each.rules) for each in suggestions]
        click.echo(hangar.workspaces.create_with_rules(wanted).summary)


@workspace.command()
@name_argument
@click.argument("ids", metavar="[ID... | -]", nargs=-1, shell_complete=complete_ids)
@click.option("--query", "-q", metavar="Q", help="Every session that `hangar list Q` gives.")
@click.option("--create", is_flag=True, help="Create the workspace if there is none.")
@no_refresh_option
def assign(name: str, ids: tuple[str, ...], query: str | None, create: bool) -> None:
    """Put sessions in a workspace. With -, their ids are read from standard input."""
    if bool(ids) == (query is not None):
        raise click.UsageError("Give either ids, - or --query.")
    if query is not None and parse_query(query) == Query():  # Most likely an unset variable.
        raise click.UsageError("The query is empty, and would match every session.")
    hangar, sessions = named_sessions(ids)
    if query is not None:
        sessions = list(hangar.search.select(query))
        say_archived(hangar.search.count_archived(query, None))
    click.echo(hangar.workspaces.assign(name, sessions, create).summary)


@workspace.command()
@name_argument
@ids_argument
@yes_option
@no_refresh_option
def unassign(name: str, ids: tuple[str, ...], yes: bool) -> None:
    """Take sessions out of a workspace."""
    hangar, sessions = named_sessions(ids)
    change_with_consent(hangar, lambda workspaces: workspaces.unassign(name, sessions), yes)


def change_with_consent(hangar: Hangar, edit: Callable[[Workspaces], Change], yes: bool) -> None:
    """Make a change, asking first if it would drop the only copy of a conversation."""
    try:
        change = edit(hangar.workspaces)
    except OnlyCopyError as error:
        if not yes and not can_ask():
            raise HangarError(f"{error} Nothing was changed; add --yes to go ahead.") from error
        if not yes:
            say("\n".join(f"  {each.short_id}  {each.display_title}" for each in error.sessions))
            click.confirm(f"{error} Go ahead?", err=True, abort=True)
        change = edit(hangar.workspaces.allowing_loss_of(error.sessions))
    click.echo(change.summary)
