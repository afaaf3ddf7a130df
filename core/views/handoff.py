"""A short brief of a session, to paste into any other agent."""

from __future__ import annotations

from collections.abc import Iterable

from ..errors import HangarError
from ..model.session import Session
from ..model.transcript import Transcript
from ..system.paths import comparable, located
from ..text.cleaning import counted, one_line, shorten
from ..text.times import local_time
from .wording import OUTCOME_MARKS, call_summary, source_label

_FILES, _COMMANDS = 10, 5


def handoff(session: Session, transcript: Transcript) -> str:
    """The transcript must be a redacted one."""
    prompts = transcript.prompts
    if not prompts:
        raise HangarError(f"{session.title} has nothing left to read, so nothing to hand over.")
    answers = [m.content for m in transcript.messages if m.role == "assistant" and m.content]
    calls = [call for message in transcript.messages for call in message.all_tool_calls()]
    place = (session.folder, session.repository, session.branch and f"branch {session.branch}")
    standing = {
        "Checkpoint": session.checkpoint,
        "Next steps": session.next_steps,
        "Last request": shorten(one_line(prompts[-1]), 300) if len(prompts) > 1 else "",
        "Last answer": shorten(one_line(answers[-1]), 700) if answers else "",
    }
    changed = [path for call in calls if call.did_edit for path in call.files]
    files = dict.fromkeys(_from_folder(path, session.folder) for path in reversed(changed))
    commands = [call for call in calls if call.command][-_COMMANDS:]
    sections = {
        "Goal": _quoted(shorten(prompts[0].strip(), 700)),
        "Where it stands": _listed(f"{name}: {text}" for name, text in standing.items() if text),
        "Files changed": _listed(list(files)[:_FILES]),
        "Last commands": _listed(f"{OUTCOME_MARKS[c.outcome]} {call_summary(c)}" for c in commands),
    }
    opening = (
        f"# Hand-off: {session.title}\n\nQuoted from a {source_label(session)} session of"
        f" {counted(len(prompts), 'turn')}, last active {local_time(session.updated_at)}"
        f" (id {session.id}).\n{', '.join(filter(None, place))}"
    )
    body = (f"## {heading}\n\n{text}" for heading, text in sections.items() if text)
    return "\n\n".join([opening.rstrip(), *body]) + "\n"


def _from_folder(path: str, folder: str | None) -> str:
    return located(path, folder).removeprefix(f"{comparable(folder)}/") if folder else path


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def _listed(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
