"""Commands for agents, and for connecting Hangar to them."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ..core.errors import HangarError
from .context import is_demo, open_hangar
from .output import say, warn

if TYPE_CHECKING:
    from ..agent.install.installer import Installer, InstallReport

dry_run_option = click.option("--dry-run", is_flag=True, help="Only say what would change.")


@click.command()
def mcp() -> None:
    """Serve workspaces and history over MCP. Agents start this."""
    from ..agent.server import serve

    hangar = open_hangar()
    warn(hangar.upkeep.setup_problems())
    serve(hangar)


@click.command(hidden=True)
@click.argument("event")
def hook(event: str) -> None:
    """Answer an agent's hook, which is described on stdin."""
    from ..agent.hooks import run_hook

    run_hook(event)


@click.command()
@click.option("--auto-recall", is_flag=True, help="Add hooks that bring up earlier work unasked.")
@dry_run_option
def install(auto_recall: bool, dry_run: bool) -> None:
    """Register Hangar with your agents."""
    installer = _installer(dry_run)
    if not installer.finds_agents:
        raise HangarError("No agent was found. Run Copilot CLI or VS Code once, then try again.")
    outcome = installer.install(auto_recall)
    _report(outcome, dry_run)
    if outcome.changes and not dry_run:
        say("Restart your agents to pick this up.")


@click.command()
@dry_run_option
def uninstall(dry_run: bool) -> None:
    """Take Hangar out of your agents' settings. Your workspaces stay."""
    _report(_installer(dry_run).uninstall(), dry_run)


def _installer(dry_run: bool) -> Installer:
    from ..agent.install.installer import Installer

    if is_demo():
        raise click.UsageError("The demo cannot be installed.")
    hangar = open_hangar()
    return Installer(hangar.agent_clients(), hangar.locations, dry_run)


def _report(outcome: InstallReport, dry_run: bool) -> None:
    for change in outcome.changes:
        click.echo(f"Would {change}" if dry_run else f"✓ {change[0].upper()}{change[1:]}")
    if not outcome.changes and not outcome.failures:
        click.echo("Nothing to change.")
    for message in (*outcome.warnings, *outcome.failures):
        warn([message])
    if outcome.failures:
        click.get_current_context().exit(1)
