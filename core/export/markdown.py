"""A session, and the table of contents, as Markdown. Times are UTC."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterator, Sequence
from itertools import groupby

from ..model.session import Session
from ..model.transcript import Message, Notice, Part, Question, Thinking, Todo, ToolCall, Transcript
from ..text.cleaning import counted, last_segment, shorten
from ..text.markdown import code_block, code_span, contain, inline
from ..views.changes import file_diffs
from ..views.wording import (
    call_summary,
    ending_summary,
    own_output,
    speaker,
    unabridged_command,
    usage_summary,
)

_MARKS = {"ok": "✅", "failed": "❌", "skipped": "⏭️", "unfinished": "⏳"}
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_COMMAND_LENGTH = 2000


def session_markdown(
    session: Session, transcript: Transcript, full: bool = False, names_workspace: bool = False
) -> str:
    """A session in Scribe's form. `full` adds its usage, commits, output, diffs, plan and todos."""
    facts = {
        "Created": time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(session.created_at)),
        "Model": session.model,
        "Workspace": last_segment(session.folder or ""),
    }
    if full:
        work = {
            "Usage": usage_summary(session.usage),
            "Commits": ", ".join(session.commits),
            "Pull requests": ", ".join(session.pull_requests),
        }
        facts |= {name: value for name, value in work.items() if value}
    line = " | ".join(f"*{name}: {inline(value or 'unknown')}*" for name, value in facts.items())
    blocks = [f"## {inline(session.display_title)}", line]
    if names_workspace and session.workspaces:  # In Scribe's form, "Workspace" is the folder.
        blocks.append(f"*Hangar workspace: {inline(', '.join(session.workspaces))}*")
    for message in transcript.messages:
        blocks += _message_blocks(message, session, full)
    if full and transcript.plan.strip():
        blocks += _folded("📋 Plan", contain(transcript.plan))
    if full and transcript.todos:
        blocks += _folded("📋 Todos", "\n".join(map(_checklist_item, transcript.todos)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def contents(heading: str, groups: Sequence[tuple[str, Sequence[tuple[Session, int]]]]) -> str:
    """The top of the combined file, from each group's sessions and their numbers of messages."""
    lines = [f"# Copilot Chat History ({inline(heading)})", "", "## Table of Contents"]
    for name, members in groups:
        lines += ["", f"### {inline(name)}", ""]
        for number, (session, messages) in enumerate(members, 1):
            created = time.gmtime(session.created_at)
            model = f" [{inline(session.model)}]" if session.model else ""
            lines.append(
                f"{number}. [{inline(session.display_title)}](#{_anchor(session)})"
                f" — {_MONTHS[created.tm_mon - 1]} {created.tm_mday}{model}"
                f" ({counted(messages, 'message').replace(',', '')})"
            )
    return "\n".join(lines) + "\n"


def separator(session: Session) -> str:
    # Renderers disagree on the anchors that they make from headings, and titles repeat.
    return f'\n<a id="{_anchor(session)}"></a>\n\n---\n\n'


def _anchor(session: Session) -> str:
    return f"session-{hashlib.sha256(session.id.encode()).hexdigest()[:12]}"


def _message_blocks(message: Message, session: Session, full: bool) -> Iterator[str]:
    yield "### 🧑 You" if message.role == "user" else f"### 🤖 {speaker(session)}"
    for kind, parts in groupby(message.parts, key=type):
        if kind is Thinking:
            thoughts = (part.text for part in parts if isinstance(part, Thinking))
            yield from _folded("💭 Thinking", contain("\n\n".join(thoughts)))
        else:
            for part in parts:
                yield from _part_blocks(part, session, full)
    for name in message.attachments:
        yield f"> 📎 {inline(name)}"
    if ending := ending_summary(message):
        yield f"*{inline(ending)}*"


def _part_blocks(part: Part, session: Session, full: bool) -> Iterator[str]:
    if isinstance(part, ToolCall):
        yield from _call_blocks(part, session, full)
    elif isinstance(part, Question):
        yield from ("> ❓ Asked:", contain(part.asked))
        if part.reply:
            yield from ("> 💬 You replied:", contain(part.reply))
    elif isinstance(part, Notice):
        yield from ("> 🔔 Notice:", contain(part.text))
    else:
        yield contain(part.text)


def _call_blocks(call: ToolCall, session: Session, full: bool) -> Iterator[str]:
    yield f"> {_MARKS[call.outcome]} {_what_ran(call, session)}"
    if full:
        if command := unabridged_command(call):
            yield from _folded("Command", code_block(command, "sh"))
        if output := own_output(call):
            yield from _folded("Output", code_block(output, "text"))
        if call.diff:
            diffs = file_diffs(call, session.folder)
            yield code_block("".join(each.text for each in diffs), "diff")
    for step in call.steps:
        yield from _call_blocks(step, session, full)
    if call.answer:
        yield from _folded("Sub-agent's answer", contain(call.answer))


def _folded(summary: str, body: str) -> list[str]:
    return [f"<details>\n<summary>{summary}</summary>", body, "</details>"]


def _checklist_item(todo: Todo) -> str:
    if todo.status == "done":
        return f"- [x] {inline(todo.title)}"
    return f"- [ ] {inline(todo.title)} ({todo.status.replace('_', ' ')})"


def _what_ran(call: ToolCall, session: Session) -> str:
    if not call.command:
        return inline(call_summary(call, session.folder).replace("`", ""))
    command = code_span(shorten(call.command, _COMMAND_LENGTH))
    if call.outcome in ("ok", "failed"):
        return f"Ran {command}" + (f" (exit {call.exit_code})" if call.exit_code else "")
    return f"{call.outcome.capitalize()}: {command}"
