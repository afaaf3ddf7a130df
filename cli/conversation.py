"""One session as plain text."""

from __future__ import annotations

import textwrap

import click

from ..core.model.session import Session
from ..core.model.transcript import Message, Transcript
from ..core.text.times import local_time
from ..core.views import wording


def print_conversation(session: Session, transcript: Transcript) -> None:
    click.secho(session.title, bold=True)
    facts = {
        "Id": session.id,
        "Source": wording.source_label(session) + (" (live)" if session.live else ""),
        "State": wording.state_explanation(session),
        "Folder": session.folder,
        "Repository": session.repository,
        "Branch": session.branch,
        "Model": session.model,
        "Created": local_time(session.created_at),
        "Updated": local_time(session.updated_at),
        "Turns": str(session.turns),
        "Workspaces": ", ".join(session.workspaces),
        "Note": session.note,
        "Checkpoint": session.checkpoint,
    }
    for name, value in facts.items():
        if value:
            click.echo(f"{click.style(f'{name:<11}', dim=True)} {value}")
    for message in transcript.messages:
        _print_message(message, wording.speaker(session))


def _print_message(message: Message, speaker: str) -> None:
    name, colour = ("You", "cyan") if message.role == "user" else (speaker, "magenta")
    click.secho(f"\n── {name} ──", fg=colour, bold=True)
    if message.thinking:
        click.secho(textwrap.indent(message.thinking, "│ ", lambda _: True), dim=True)
    for call in message.tool_calls:
        for indent, each in [("", call), *(("  ", step) for step in call.steps)]:
            mark = wording.OUTCOME_MARKS[each.outcome]
            click.secho(f"{indent}{mark} {wording.call_summary(each)}", dim=True)
    if message.content:
        click.echo(message.content)
    if ending := wording.ending_summary(message):
        click.secho(f"[{ending}]", fg="yellow")
