"""A Gemini CLI session as a transcript."""

from __future__ import annotations

import hashlib
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ...model.detail import Detail
from ...model.transcript import Transcript, Usage
from ...text.cleaning import decode_text
from ..parsing.dialogue import Dialogue
from ..parsing.jsonl import Damage, parse_document, read_bytes
from ..parsing.titles import real_title
from ..parsing.tool_calls import describe_call
from ..parsing.values import as_dict, as_int, as_list, as_text
from .replay import READER, GeminiRecord, Replay

_NOT_TYPED = ("<session_context>", "<state_snapshot>", "I ran the following shell command:")
_HOOK_CONTEXT = re.compile(r"<hook_context>.*?(?:</hook_context>|\Z)", re.DOTALL)
_EXIT_CODE = re.compile(r"^Exit Code: (-?\d{1,9})$", re.MULTILINE)
_ATTACHED_FILES = "\n--- Content from referenced files ---"


def read_session(path: Path, detail: Detail, is_subagent: bool = False) -> Transcript:
    # The line reader also takes the older file, as one record or, if it is torn, as its messages.
    damage, dialogue = Damage(str(path)), Dialogue(detail)
    replay = Replay(damage)
    for entry in READER.read(damage):
        replay.apply(entry)
    replies = [each for each in replay.messages.values() if each.type == "gemini"]
    for message in replay.messages.values():
        if message.type == "gemini":
            _add_reply(message, dialogue)
        elif message.type == "user" and not message.text.lstrip().startswith(_NOT_TYPED):
            typed = _HOOK_CONTEXT.sub("", message.text).partition(_ATTACHED_FILES)[0].strip()
            if typed:
                dialogue.prompt(typed, message.at)
        for call in map(as_dict, [] if is_subagent else as_list(message.tool_calls)):
            _add_subagent(path.parent, call, dialogue)
    models = [as_text(each.model) for each in replies if as_text(each.model)]
    for tokens in filter(None, (as_dict(each.tokens) for each in replies)):
        written = sum(as_int(tokens.get(name)) or 0 for name in ("output", "thoughts"))
        dialogue.spend(Usage(as_int(tokens.get("input")), written))
    transcript = dialogue.transcript(
        folder=_folder(path.parents[1]),
        model=models[-1] if models else None,
        problems=damage.problems(),
    )
    return replace(transcript, title=real_title([replay.summary], transcript))


def _add_reply(message: GeminiRecord, dialogue: Dialogue) -> None:
    for thought in map(as_dict, as_list(message.thoughts)):
        dialogue.think(as_text(thought.get("description")) or as_text(thought.get("subject")))
    dialogue.answer(message.text, message.at)
    for fields in map(as_dict, as_list(message.tool_calls)):
        call_id, status = as_text(fields.get("id")), fields.get("status")
        call = describe_call(as_text(fields.get("name")) or "tool", fields.get("args"))
        if path := as_text(as_dict(fields.get("resultDisplay")).get("filePath")):
            call = replace(call, files=(path,))
        dialogue.start_call(call_id, call)
        if status == "cancelled":
            dialogue.update_call(call_id, outcome="skipped")
        elif status in ("success", "error"):
            output = _output(fields)
            stated = _EXIT_CODE.findall(output)  # There is no such line for 0.
            exit_code = (
                int(stated[-1] if stated else 0) if call.command and status == "success" else None
            )
            printed = as_text(fields.get("resultDisplay")) or output
            dialogue.finish_call(call_id, printed, exit_code, status == "error")


def _output(call: dict[str, Any]) -> str:
    results = (
        as_dict(as_dict(each).get("functionResponse")) for each in as_list(call.get("result"))
    )
    responses = (as_dict(each.get("response")) for each in results)
    return "\n".join(as_text(each.get("output") or each.get("error")) for each in responses)


def _add_subagent(chats: Path, call: dict[str, Any], dialogue: Dialogue) -> None:
    if re.fullmatch(r"[\w-]+", agent_id := as_text(call.get("agentId"))):
        for log in chats.glob(f"*/{agent_id}.jsonl"):
            with suppress(OSError):  # The parent reads well enough without it.
                dialogue.add_subagent(
                    as_text(call.get("id")), read_session(log, dialogue.detail, is_subagent=True)
                )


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
