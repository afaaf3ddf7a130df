"""A session's page: the conversation to read, with the work folded inside it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from ...model.session import Session
from ...model.transcript import Message, Notice, Part, Question, Thinking, ToolCall, Transcript
from ...text.cleaning import counted, last_segment, one_line, shorten
from ...text.diffs import FileDiff
from ...views.changes import file_diffs
from ...views.turns import with_turns
from ...views.wording import (
    OUTCOME_MARKS,
    call_summary,
    ending_summary,
    own_output,
    source_label,
    speaker,
    todo_summary,
    unabridged_command,
    usage_summary,
)
from .document import document, utc_time
from .text import code, coloured_lines, plain, prose

_CALLS_SHOWN_UNFOLDED = 3
_TURNS_WORTH_AN_OUTLINE = 4
_OUTLINE_LENGTH = 100
_LINE_CLASSES = {"+": "added", "-": "removed", " ": "same"}


def session_page(session: Session, transcript: Transcript, contents_name: str) -> bytes:
    body = [
        f'<nav><a href="../{escape(contents_name)}">← Contents</a></nav>',
        f'<h1 dir="auto">{escape(session.display_title)}</h1>',
        _facts(session),
        *_overview(transcript),
        "<main>",
        *(_message(message, turn, session) for turn, message in with_turns(transcript)),
        "</main>",
    ]
    return document(session.display_title, body)


def _facts(session: Session) -> str:
    facts = {
        "Created": utc_time(session.created_at),
        "Agent": source_label(session),
        "Model": session.model,
        "Hangar workspace": ", ".join(session.workspaces),
        "Folder": last_segment(session.folder or ""),
        "Repository": session.repository,
        "Branch": session.branch,
        "Commits": ", ".join(session.commits),
        "Pull requests": ", ".join(f"#{number}" for number in session.pull_requests),
        "Usage": usage_summary(session.usage),
    }
    rows = (f"<div><dt>{k}</dt><dd>{escape(v)}</dd></div>" for k, v in facts.items() if v)
    return f"<dl>{''.join(rows)}</dl>"


def _overview(transcript: Transcript) -> Iterator[str]:
    prompts = transcript.prompts
    if len(prompts) >= _TURNS_WORTH_AN_OUTLINE:
        texts = (escape(shorten(one_line(each), _OUTLINE_LENGTH)) for each in prompts)
        links = (f'<li><a href="#turn-{n}">{text}</a></li>' for n, text in enumerate(texts, 1))
        yield _folded(counted(len(prompts), "prompt"), ["<ol>", *links, "</ol>"])
    if transcript.plan.strip():
        yield _folded("Plan", [prose(transcript.plan)])
    if transcript.todos:
        yield _folded("Todos", [plain("\n".join(map(todo_summary, transcript.todos)))])


def _message(message: Message, turn: int, session: Session) -> str:
    if message.role == "user":
        when = f" <time>{utc_time(message.at)}</time>" if message.at else ""
        heading = f'<h2>You <a href="#turn-{turn}">turn {turn}</a>{when}</h2>'
        # A prompt is often pasted output, which Markdown would garble.
        text = prose(message.content) if "```" in message.content else plain(message.content)
        blocks = [f'<section class="prompt" id="turn-{turn}">', heading, text]
    else:
        blocks = ['<section class="reply">', f"<h2>{escape(speaker(session))}</h2>"]
        for _, parts in groupby(message.parts, key=type):
            blocks += _parts(list(parts), session)
    blocks += (f'<p class="aside">Attached: {escape(name)}</p>' for name in message.attachments)
    if ending := ending_summary(message):
        blocks.append(f'<p class="aside failed">{escape(ending)}</p>')
    return "\n".join([*blocks, "</section>"])


def _parts(parts: Sequence[Part], session: Session) -> Iterator[str]:
    """The HTML of a run of parts that are all of one kind."""
    if thoughts := [part.text for part in parts if isinstance(part, Thinking)]:
        yield _folded("Thinking", map(prose, thoughts))
    elif calls := [part for part in parts if isinstance(part, ToolCall)]:
        yield from _calls(calls, session)
    for part in parts:
        if isinstance(part, Question):
            reply = f"<h3>You replied</h3>{plain(part.reply)}" if part.reply else ""
            yield f'<div class="question"><h3>Asked</h3>{prose(part.asked)}{reply}</div>'
        elif isinstance(part, Notice):
            yield f'<div class="aside">{prose(part.text)}</div>'
        elif not isinstance(part, Thinking | ToolCall):
            yield prose(part.text)


def _calls(calls: Sequence[ToolCall], session: Session) -> list[str]:
    shown = [_call(call, session) for call in calls]
    if len(calls) <= _CALLS_SHOWN_UNFOLDED:
        return shown
    edits = sum(call.did_edit for call in calls)
    failed = sum(call.outcome == "failed" for call in calls)
    counts = [counted(len(calls), "call")]
    counts += [counted(edits, "edit")] if edits else []
    counts += [f"{failed:,} failed"] if failed else []
    return [_folded(" · ".join(counts), shown)]


def _call(call: ToolCall, session: Session) -> str:
    diffs = [each for each in file_diffs(call, session.folder) if each.hunks] if call.diff else []
    action = escape(call_summary(call, session.folder).replace("`", ""))
    summary = f'<span class="{call.outcome}">{OUTCOME_MARKS[call.outcome]}</span> {action}'
    if diffs:
        added, removed = sum(each.added for each in diffs), sum(each.removed for each in diffs)
        summary += f' <span class="ok">+{added:,}</span> <span class="failed">−{removed:,}</span>'
    command, output = unabridged_command(call), own_output(call)
    inside = [code(command, "sh")] if command else []
    inside += map(_diff, diffs)
    inside += [code(output)] if output.strip() else []
    inside += _calls(call.steps, session)
    inside += [prose(call.answer)] if call.answer else []
    return _folded(summary, inside) if inside else f'<p class="call">{summary}</p>'


def _diff(diff: FileDiff) -> str:
    language = last_segment(diff.path).rpartition(".")[2]
    rows = [f'<span class="path">{escape(diff.path)}</span>']
    for number, hunk in enumerate(diff.hunks):
        rows += ['<span class="gap">⋯</span>'] if number else []
        coloured = coloured_lines("\n".join(line[1:] for line in hunk.lines), language)
        for line, text in zip(hunk.lines, coloured, strict=False):
            sign = line[:1] if line[:1] in _LINE_CLASSES else " "
            rows.append(f'<span class="{_LINE_CLASSES[sign]}">{sign}{text}\n</span>')
    return f'<pre class="diff"><code>{"".join(rows)}</code></pre>'


def _folded(summary_html: str, inside: Iterable[str]) -> str:
    return "\n".join([f"<details><summary>{summary_html}</summary>", *inside, "</details>"])
