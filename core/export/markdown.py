"""A session, and the table of contents, as Markdown. Times are UTC."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterator, Sequence

from ..model.session import Session
from ..model.transcript import Message, ToolCall, Transcript
from ..text.cleaning import counted, last_segment, shorten
from ..text.markdown import code_span, contain, inline
from ..views.wording import call_summary, ending_summary, speaker

_MARKS = {"ok": "✅", "failed": "❌", "skipped": "⏭️", "unfinished": "⏳"}
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_COMMAND_LENGTH = 2000


def session_markdown(session: Session, transcript: Transcript) -> str:
    facts = {
        "Created": time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(session.created_at)),
        "Model": session.model,
        "Workspace": last_segment(session.folder or ""),
    }
    line = " | ".join(f"*{name}: {inline(value or 'unknown')}*" for name, value in facts.items())
    blocks = [f"## {inline(session.title)}", line]
    for message in transcript.messages:
        blocks += _message_blocks(message, session)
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
                f"{number}. [{inline(session.title)}](#{_anchor(session)})"
                f" — {_MONTHS[created.tm_mon - 1]} {created.tm_mday}{model}"
                f" ({counted(messages, 'message').replace(',', '')})"
            )
    return "\n".join(lines) + "\n"


def separator(session: Session) -> str:
    # Renderers disagree on the anchors that they make from headings, and titles repeat.
    return f'\n<a id="{_anchor(session)}"></a>\n\n---\n\n'


def _anchor(session: Session) -> str:
    return f"session-{hashlib.sha256(session.id.encode()).hexdigest()[:12]}"


def _message_blocks(message: Message, session: Session) -> Iterator[str]:
    yield "### 🧑 You" if message.role == "user" else f"### 🤖 {speaker(session)}"
    if message.thinking:
        yield from (
            "<details>\n<summary>💭 Thinking</summary>",
            contain(message.thinking),
            "</details>",
        )
    for call in message.all_tool_calls():
        yield f"> {_MARKS[call.outcome]} {_what_ran(call, session)}"
    yield contain(message.content)
    if ending := ending_summary(message):
        yield f"*{inline(ending)}*"


def _what_ran(call: ToolCall, session: Session) -> str:
    if not call.command:
        return inline(call_summary(call, session.folder).replace("`", ""))
    command = code_span(shorten(call.command, _COMMAND_LENGTH))
    if call.outcome in ("ok", "failed"):
        return f"Ran {command}" + (f" (exit {call.exit_code})" if call.exit_code else "")
    return f"{call.outcome.capitalize()}: {command}"
