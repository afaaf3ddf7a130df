"""`hangar restore`."""

from __future__ import annotations

from collections.abc import Sequence

import click

from ..core.errors import HangarError
from ..core.model.session import Session
from ..core.restore.restorer import TARGETS, NeedsFolderError, Restored, RestorePlan
from ..core.text.cleaning import sanitise
from ..core.views.json import VERSION
from .completion import ids_argument
from .context import json_option, no_refresh_option, refreshed_hangar
from .output import can_ask, print_json, warn


@click.command()
@ids_argument
@click.option("--to", type=click.Choice(list(TARGETS)), help="The program, if not its own.")
@click.option("--folder", metavar="DIR", help="The folder or .code-workspace to put it in.")
@click.option("--file", metavar="FILE", help='Only write a file for "Chat: Import Chat…".')
@click.option("--dry-run", is_flag=True, help="Only say what would be done.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@json_option
@no_refresh_option
def restore(
    ids: Sequence[str],
    to: str | None,
    folder: str | None,
    file: str | None,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Give lost chats back to VS Code or Copilot CLI.

    It only adds new files, and asks first. `hangar list is:lost` shows what is lost.
    """
    if len(ids) > 1 and (as_json or file):
        raise click.UsageError("--json and --file take one ID.")
    if file and (folder or to == "copilot"):
        raise click.UsageError("--file is for VS Code, and takes no --folder.")
    hangar = refreshed_hangar()
    restorer, library = hangar.restorer, hangar.library()
    sessions = list({each.id: each for each in map(library.find, ids)}.values())
    has_failed = False
    if file:
        plans = [restorer.plan_import_file(sessions[0], file)]
    else:
        plans, failures = restorer.plan_all(sessions, to, folder)
        warn([_explained(*each) for each in failures])
        has_failed = bool(failures)
    for plan in plans:
        lines = [_name(plan.original), *plan.description]
        _tell("\n  ".join(lines), is_result=dry_run and not as_json)
    if dry_run:
        if as_json and plans:
            print_json(_dry_run_json(plans[0]))
    else:
        if not yes and any(plan.writes for plan in plans):
            _confirm()
        for plan in plans:
            try:
                _print(restorer.restore(plan), as_json)
            except HangarError as error:
                warn([_explained(plan.original, error)])
                has_failed = True
    if has_failed:
        click.get_current_context().exit(1)


def _explained(session: Session, error: HangarError) -> str:
    if not isinstance(error, NeedsFolderError):
        return f"{_name(session)}: {error}"
    hint = f" Is it now {error.guess}?" if error.guess else ""
    ways = "Name a folder with --folder, or get a file to import with --file."
    return f"{_name(session)}: {error}{hint} {ways}"


def _confirm() -> None:
    if not can_ask():
        raise HangarError("Nothing was written. Add --yes to go ahead.")
    click.confirm("Go ahead?", abort=True, err=True)


def _print(restored: Restored, as_json: bool) -> None:
    session = restored.session
    _tell(restored.next_step, is_result=not as_json)
    if restored.unopened_link:
        _tell(restored.unopened_link, is_result=not as_json)
    if as_json:
        facts = {"id": session.id, "source": session.source, "written": restored.written}
        print_json({"version": VERSION, **facts})


def _dry_run_json(plan: RestorePlan) -> dict[str, object]:
    return {
        "version": VERSION,
        "id": None if plan.route == "import" else plan.restored.id,
        "source": plan.restored.source,
        "written": [],
        "planned": [plan.path] if plan.writes else [],
    }


def _name(session: Session) -> str:
    return f"{session.short_id} {session.display_title}"


def _tell(text: str, is_result: bool) -> None:
    click.echo(sanitise(text), err=not is_result)
