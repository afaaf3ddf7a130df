"""One session, or its changes, as styled lines of text."""

from __future__ import annotations

from collections.abc import Iterator

import click

from ..core.model.session import Session
from ..core.model.transcript import (
    Message,
    Notice,
    Part,
    Question,
    Speech,
    Thinking,
    ToolCall,
    Transcript,
)
from ..core.text.cleaning import joined_lines
from ..core.text.diffs import FileDiff, lines_of
from ..core.text.times import local_time
from ..core.views import wording
from ..core.views.activity import activity_summary
from ..core.views.changes import file_diffs
from ..core.views.turns import TurnRange, with_turns

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def conversation_lines(
    session: Session, transcript: Transcript, full: bool, turns: TurnRange | None
) -> list[str]:
    """The session's facts and turns. The plan and todos follow, unless a range was asked for."""
    lines = list(_fact_lines(session))
    shown = turns.of(transcript) if turns else transcript
    skipped, count = turns.first - 1 if turns else 0, len(transcript.prompts)
    for turn, message in with_turns(shown):
        if message.role == "user":
            place = [f"Turn {skipped + turn} of {count}", message.at and local_time(message.at)]
            caption = click.style(" · ".join(map(str, filter(None, place))), dim=True)
            lines += ["", caption, _heading("You", "cyan")]
        else:
            lines += ["", _heading(wording.speaker(session), "magenta")]
        lines += _message_lines(message, session.folder, full)
    if transcript.plan.strip() and not turns:
        lines += ["", _heading("Plan", "blue"), transcript.plan.strip("\n")]
    if transcript.todos and not turns:
        lines += ["", _heading("Todos", "blue"), *map(wording.todo_summary, transcript.todos)]
    return lines


def diff_lines(diff: FileDiff) -> Iterator[str]:
    for number, line in enumerate(lines_of(diff.text)):
        if number < 2:
            yield click.style(line, bold=True)
        else:
            yield click.style(line, fg=_DIFF_COLOURS.get(line[0]))


def _heading(name: str, colour: str) -> str:
    return click.style(f"── {name} ──", fg=colour, bold=True)


def _fact_lines(session: Session) -> Iterator[str]:
    yield click.style(session.display_title, bold=True)
    facts = {
        "Id": session.id,
        "Source": wording.source_label(session) + (" (live)" if session.live else ""),
        "Activity": activity_summary(session),
        "Asks": joined_lines(session.asks),
        "State": wording.state_explanation(session),
        "Lost": wording.lost_reason(session),
        "Restored": wording.restoration_summary(session),
        "Folder": session.folder,
        "Moved to": session.latest_folder if session.latest_folder != session.folder else None,
        "Repository": session.repository,
        "Branch": session.branch,
        "Model": session.model,
        "Created": local_time(session.created_at),
        "Updated": local_time(session.updated_at),
        "Turns": str(session.turns),
        "Usage": wording.usage_summary(session.usage),
        "Commits": ", ".join(session.commits),
        "PRs": ", ".join(f"#{number}" for number in session.pull_requests),
        "Workspaces": ", ".join(session.workspaces),
        "Marked": wording.marks_summary(session),
        "Note": session.note,
        "Checkpoint": session.checkpoint,
    }
    for name, value in facts.items():
        if value:
            yield f"{click.style(f'{name:<11}', dim=True)} {value}"


def _message_lines(message: Message, folder: str | None, full: bool) -> Iterator[str]:
    previous: Part | None = None
    for part in message.parts:
        if isinstance(part, ToolCall):
            yield from _call_lines(part, folder, full)
        elif isinstance(part, Thinking):
            yield from (click.style(f"│ {line}", dim=True) for line in lines_of(part.text))
        elif part.text:
            if previous and not isinstance(previous, ToolCall | Thinking):
                yield ""
            yield from _said_lines(part)
        previous = part
    for name in message.attachments:
        yield click.style(f"Attached: {name}", dim=True)
    if ending := wording.ending_summary(message):
        yield click.style(f"[{ending}]", fg="yellow")


def _said_lines(part: Speech | Question | Notice) -> Iterator[str]:
    if isinstance(part, Question):
        yield f"{click.style('?', fg='yellow', bold=True)} {part.asked}"
        yield f"{click.style('You:', fg='cyan', bold=True)} {part.reply or '(no reply)'}"
    elif isinstance(part, Notice):
        yield click.style(f"[{part.text}]", fg="yellow")
    else:
        yield part.text


def _call_lines(call: ToolCall, folder: str | None, full: bool) -> Iterator[str]:
    summary = f"{wording.OUTCOME_MARKS[call.outcome]} {wording.call_summary(call, folder)}"
    yield click.style(summary, dim=True)
    if full:
        yield from (f"    $ {line}" for line in lines_of(wording.unabridged_command(call)))
        yield from (f"    {line}" for line in lines_of(wording.own_output(call)))
        for diff in file_diffs(call, folder) if call.diff else ():
            yield from (f"    {line}" for line in diff_lines(diff))
    for step in call.steps:
        yield from (f"  {line}" for line in _call_lines(step, folder, full))
    yield from (f"  > {line}" for line in lines_of(call.answer))
