"""A short brief of a session, to paste into any other agent."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from ..errors import HangarError
from ..model.session import Session
from ..model.transcript import Transcript
from ..text.cleaning import counted, one_line, shorten
from ..text.times import local_time
from .changes import from_folder
from .wording import OUTCOME_MARKS, call_summary, source_label, todo_summary

_FILES, _COMMANDS, _TODOS = 10, 5, 10
_CODE_PER_PROSE = 3
"""How much more room a message's code gets than its prose. Half a function is of little use."""
_CODE_BLOCK = re.compile(
    r"^(?P<opening>[ \t]*(?P<fence>`{3,}+(?=[^`\n]*\n)|~{3,}+).*\n)"
    r"(?P<code>(?:.*\n)*?)(?:[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)",
    re.MULTILINE,
)


def handoff(session: Session, transcript: Transcript) -> str:
    """The brief of a session, in Markdown. The transcript must be a redacted one."""
    prompts = transcript.prompts
    if not prompts:
        raise HangarError(
            f"{session.display_title} has nothing left to read, so nothing to hand over."
        )
    answers = [m.content for m in transcript.messages if m.role == "assistant" and m.content]
    calls = [call for message in transcript.messages for call in message.all_tool_calls()]
    place = (
        session.latest_folder,
        session.repository,
        session.branch and f"branch {session.branch}",
    )
    standing = {
        "Checkpoint": session.checkpoint,
        "Next steps": session.next_steps,
        "Last request": _abridged(prompts[-1], 300, one_line) if len(prompts) > 1 else "",
        "Last answer": _abridged(answers[-1], 700, one_line) if answers else "",
    }
    changed = [path for call in calls if call.did_edit for path in call.files]
    files = list(dict.fromkeys(from_folder(path, session.folder) for path in reversed(changed)))
    if len(files) > _FILES:
        rest = f"and {len(files) - _FILES} more of {len(files)}; `hangar diff {session.short_id}`"
        files[_FILES:] = [f"{rest} shows them all"]
    todos = [todo_summary(todo) for todo in transcript.todos if todo.status != "done"]
    if len(todos) > _TODOS:
        todos[_TODOS:] = [f"and {len(todos) - _TODOS} more"]
    commands = [call for call in calls if call.command][-_COMMANDS:]
    sections = {
        "Goal": _abridged(prompts[0], 700, _quoted),
        "Where it stands": _listed(f"{name}: {text}" for name, text in standing.items() if text),
        "Still to do": _listed(todos),
        "Files changed": _listed(files),
        "Last commands": _listed(f"{OUTCOME_MARKS[c.outcome]} {call_summary(c)}" for c in commands),
    }
    opening = (
        f"# Hand-off: {session.display_title}\n\nQuoted from a {source_label(session)} session of"
        f" {counted(len(prompts), 'turn')}, last active {local_time(session.updated_at)}"
        f" (id {session.id}).\n{', '.join(filter(None, place))}"
    )
    body = (f"## {heading}\n\n{text}" for heading, text in sections.items() if text)
    return "\n\n".join([opening.rstrip(), *body]) + "\n"


def _abridged(text: str, length: int, style_prose: Callable[[str], str]) -> str:
    """A message with its prose cut to a length, and its code blocks as they were written."""
    pieces: list[str] = []
    prose_left, code_left, position = length, _CODE_PER_PROSE * length, 0
    text = text.strip("\n") + "\n"
    for block in [*_CODE_BLOCK.finditer(text), None]:
        prose = text[position : block.start() if block else None].strip()
        if prose and prose_left > 1:
            pieces.append(style_prose(shorten(prose, prose_left)))
            prose_left -= len(prose)
        if block is None:
            break
        if code_left <= 0:
            pieces.append("(The rest is left out.)")
            break
        # A fence counts only at the start of a line, and a label may come before this text.
        pieces.append(
            _code_block(block, code_left) if pieces else f"\n{_code_block(block, code_left)}"
        )
        code_left -= len(block[0])
        position = block.end()
    return "\n\n".join(pieces)


def _code_block(block: re.Match[str], length: int) -> str:
    """A closed code block with as many whole lines as fit, and a word on any that do not."""
    opening, code = block["opening"], block["code"]
    kept = code[: code.rfind("\n", 0, length) + 1]
    closed = f"{opening}{kept}{opening.partition(block['fence'])[0]}{block['fence']}"
    left_out = code.count("\n", len(kept))
    return f"{closed}\n({counted(left_out, 'more line')} left out)" if left_out else closed


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _listed(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
