"""An OpenCode session as a transcript."""

from __future__ import annotations

import re
from contextlib import suppress

from msgspec.structs import replace

from ...model.detail import Detail
from ...model.transcript import Transcript, Usage
from ..parsing.dialogue import Dialogue
from ..parsing.titles import real_title
from ..parsing.tool_calls import describe_call
from ..parsing.values import as_dict, as_int, as_text, as_time
from .storage import Json, Storage

_NO_TITLE = re.compile(r"New session - \d{4}-")
# `opencode run "two words"` stores the quotes too.
_SHELL_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"', re.DOTALL)
_USERS_COMMAND = "The following tool was executed by the user"


def read_session(
    storage: Storage, session_id: str, detail: Detail, is_subagent: bool = False
) -> Transcript:
    session, dialogue = storage.session(session_id), Dialogue(detail)
    undone_from = as_dict(session.get("revert")).get("messageID")
    model, answers_the_user = "", True
    for message_id, message, parts in storage.messages(session_id):
        if message_id == undone_from:
            break
        at = as_time(as_dict(message.get("time")).get("created"))
        if message.get("role") == "user":
            answers_the_user = not any(part.get("text") == _USERS_COMMAND for part in parts)
            if prompt := _typed(parts):
                dialogue.prompt(prompt, at)
            continue
        if answers_the_user and message.get("summary") is not True:
            _add_reply(message, parts, dialogue, at)
            _add_subagents(storage, [] if is_subagent else parts, dialogue)
        model = as_text(message.get("modelID")) or model
        tokens = as_dict(message.get("tokens"))
        read = _total(tokens, "input") + _total(as_dict(tokens.get("cache")), "read", "write")
        if tokens:
            dialogue.spend(Usage(read, _total(tokens, "output", "reasoning"), model=model, at=at))
    transcript = dialogue.transcript(
        folder=as_text(session.get("directory")) or None,
        model=model or None,
        is_subagent=bool(session.get("parentID")),
        problems=storage.damage.problems(),
    )
    title = as_text(session.get("title"))
    return replace(
        transcript, title=None if _NO_TITLE.match(title) else real_title([title], transcript)
    )


def _typed(parts: list[Json]) -> str:
    own = (part for part in parts if part.get("type") == "text" and not part.get("synthetic"))
    text = "\n\n".join(as_text(part.get("text")) for part in own).strip()
    quoted = _SHELL_QUOTED.fullmatch(text)
    return quoted[1].replace('\\"', '"') if quoted and " " in text else text


def _add_reply(message: Json, parts: list[Json], dialogue: Dialogue, at: float | None) -> None:
    for part in parts:
        if part.get("type") == "text" and not part.get("synthetic"):
            dialogue.answer(as_text(part.get("text")), at)
        elif part.get("type") == "reasoning":
            dialogue.think(as_text(part.get("text")))
        elif part.get("type") == "tool":
            call_id, state = as_text(part.get("callID")), as_dict(part.get("state"))
            dialogue.start_call(
                call_id, describe_call(as_text(part.get("tool")) or "tool", state.get("input"))
            )
            if state.get("status") in ("completed", "error"):
                output = as_text(state.get("error") or state.get("output"))
                exit_code = as_int(as_dict(state.get("metadata")).get("exit"))
                dialogue.finish_call(call_id, output, exit_code, state["status"] == "error")
    if error := as_dict(message.get("error")):
        if error.get("name") == "MessageAbortedError":
            dialogue.end("cancelled")
        else:
            dialogue.end("failed", as_text(as_dict(error.get("data")).get("message")))


def _add_subagents(storage: Storage, parts: list[Json], dialogue: Dialogue) -> None:
    for part in parts:
        child = as_text(as_dict(as_dict(part.get("state")).get("metadata")).get("sessionId"))
        if part.get("tool") == "task" and re.fullmatch(r"\w+", child):
            with suppress(OSError):  # The parent reads well enough without it.
                dialogue.add_subagent(
                    as_text(part.get("callID")), read_session(storage, child, dialogue.detail, True)
                )


def _total(counts: Json, *names: str) -> int:
    return sum(as_int(counts.get(name)) or 0 for name in names)
