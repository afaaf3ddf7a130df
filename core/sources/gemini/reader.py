"""A Gemini CLI session as a transcript."""

from __future__ import annotations

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ...model.detail import Detail
from ...model.transcript import Checkpoint, Transcript, Usage
from ...text.cleaning import decode_text
from ..parsing.dialogue import Dialogue
from ..parsing.jsonl import Damage, parse_document, read_bytes
from ..parsing.titles import real_title
from ..parsing.values import as_dict, as_int, as_list, as_text
from .records import GeminiRecord
from .replay import Replay
from .tools import Tools

_REMARKS = ("info", "warning", "error")
"""Messages of the terminal interface, most of which are not about the conversation."""


def read_session(path: Path, detail: Detail, is_subagent: bool = False) -> Transcript:
    damage, dialogue = Damage(str(path)), Dialogue(detail)
    replay, tools = Replay(damage), Tools(dialogue)
    model = None
    for message, calls in replay.read():
        if message.type == "gemini":
            model = as_text(message.model) or model
            _add_reply(message, dialogue)
        elif message.type == "user":
            if prompt := message.prompt:
                dialogue.prompt(prompt, message.at, message.attachments)
        elif message.type in _REMARKS:
            _add_remark(message, dialogue)
        else:
            dialogue.skip_unknown(str(message.type))
        for call in map(as_dict, calls):
            tools.add(call)
            if not is_subagent:
                _add_subagent(path.parent, call, dialogue)
    for undone in replay.charged.values():
        if undone.id not in replay.messages:
            _spend(undone, dialogue)
    transcript = dialogue.transcript(
        folder=_folder(path.parents[1]),
        model=model,
        checkpoints=tuple(Checkpoint(summary=each) for each in replay.snapshots),
        plan=tools.plan,
        todos=tools.todos,
        problems=damage.problems(),
    )
    return replace(transcript, title=real_title([replay.summary], transcript))


def _add_reply(message: GeminiRecord, dialogue: Dialogue) -> None:
    for thought in map(as_dict, as_list(message.thoughts)):
        dialogue.think(as_text(thought.get("description")) or as_text(thought.get("subject")))
    dialogue.answer(message.text, message.at)
    _spend(message, dialogue)


def _add_remark(message: GeminiRecord, dialogue: Dialogue) -> None:
    if message.text.startswith("[API Error"):
        dialogue.end("failed", message.text)
    elif message.text == "Request cancelled.":
        dialogue.end("cancelled")


def _spend(message: GeminiRecord, dialogue: Dialogue) -> None:
    tokens = as_dict(message.tokens)
    read, written = as_int(tokens.get("input")), as_int(tokens.get("output"))
    if written is not None:
        written += as_int(tokens.get("thoughts")) or 0
    dialogue.spend(Usage(read, written, model=as_text(message.model) or None, at=message.at))


def _add_subagent(chats: Path, call: dict[str, Any], dialogue: Dialogue) -> None:
    if re.fullmatch(r"[\w-]+", agent_id := as_text(call.get("agentId"))):
        for log in chats.glob(f"*/{agent_id}.jsonl"):
            with suppress(OSError):  # The parent reads well enough without it.
                agent = read_session(log, dialogue.detail, is_subagent=True)
                dialogue.add_subagent(as_text(call.get("id")), agent)
                for usage in agent.usage:
                    dialogue.spend(usage)


def _folder(project: Path) -> str | None:
    with suppress(OSError):
        return decode_text(read_bytes(str(project / ".project_root"))).strip() or None
    with suppress(OSError, ValueError, IndexError):
        known = as_dict(parse_document(read_bytes(str(project.parents[1] / "projects.json"))))
        for folder, slug in as_dict(known.get("projects")).items():
            # Older releases named the project's folder by its path's hash.
            if project.name in (
                slug,
                hashlib.sha256(folder.encode("utf-8", "replace")).hexdigest(),
            ):
                return folder
    return None
