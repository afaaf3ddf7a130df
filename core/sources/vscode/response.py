"""The parts of one VS Code response: text, thinking, tool calls and edits."""

from __future__ import annotations

import re
from typing import Any

from msgspec.structs import replace

from ...model.transcript import Outcome, ToolCall
from ...text.cleaning import last_segment
from ..parsing.dialogue import Dialogue
from ..parsing.jsonl import Damage
from ..parsing.tool_calls import shell_call
from ..parsing.values import as_dict, as_int, as_list, as_text
from .uris import path_of

_BARE_LINK = re.compile(r"\[\]\(([^()\s]{1,2000})\)")
_BARE_FENCE = re.compile(r"\s*`{3,}\w*\s*")
_EDITING_TOOL = re.compile(r"replace|edit|create_?file|patch", re.IGNORECASE)
_EDIT_KINDS = ("textEditGroup", "notebookEditGroup")
_DENIED, _SKIPPED = 0, 5


def read_response(response: Any, dialogue: Dialogue, damage: Damage, at: float | None) -> None:
    items = response if isinstance(response, list) else [response] if response else []
    parts = [{"value": item} if isinstance(item, str) else item for item in items]
    damage.skipped += sum(not isinstance(part, dict) for part in parts)
    text: list[str] = []
    last_call_id = ""

    def end_paragraph() -> None:
        dialogue.answer("".join(text).strip("\n"), at)
        text.clear()

    for part in _without_edit_fences([part for part in parts if isinstance(part, dict)]):
        kind = part.get("kind")
        if kind is None:
            text.append(as_text(part.get("value")))
        elif kind in ("markdownContent", "markdownVuln"):
            text.append(_markdown(part.get("content")))
        elif kind == "inlineReference":
            text.append(_reference(part))
        elif kind == "thinking":
            value = part.get("value")
            dialogue.think(as_text(value) or "".join(map(as_text, as_list(value))))
        elif kind == "warning":
            text.append(f"\n\n> ⚠ {_markdown(part.get('content'))}\n\n")
        elif kind == "toolInvocationSerialized":
            if "".join(text).count("```") % 2 == 0:
                end_paragraph()
            last_call_id = as_text(part.get("toolCallId")) or "unnamed"
            dialogue.start_call(last_call_id, _tool_call(part))
        elif kind in _EDIT_KINDS and (path := path_of(part.get("uri"))):
            last_call_id = _record_edit(dialogue, last_call_id, path)
    end_paragraph()


def _without_edit_fences(parts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """An edit is wrapped in two bare code fences, which would show as an empty block."""
    kept: list[dict[str, Any]] = []
    opening, holds_edit = None, False
    for part in parts:
        is_text = part.get("kind") is None
        is_fence = is_text and _BARE_FENCE.fullmatch(as_text(part.get("value")))
        if is_fence and opening is not None and holds_edit:
            kept[opening] = {"value": "\n\n"}
            opening = None
            continue
        if is_text:
            opening, holds_edit = len(kept) if is_fence else None, False
        holds_edit |= part.get("kind") in _EDIT_KINDS
        kept.append(part)
    return kept


def _record_edit(dialogue: Dialogue, call_id: str, path: str) -> str:
    """Credit an edit to the call that made it. Edit mode makes them with no call at all."""
    call = dialogue.call(call_id) if call_id else None
    if call is None or not call.edits:
        call_id, call = "edit", ToolCall("edit", "", "", "ok", edits=True)
        dialogue.start_call(call_id, call)
    if not call.files:
        dialogue.update_call(call_id, doing=f"Editing {path}", done=f"Edited {path}")
    if path not in call.files:
        dialogue.update_call(call_id, files=(*call.files, path))
    return call_id


def _tool_call(part: dict[str, Any]) -> ToolCall:
    name = as_text(part.get("toolId")) or "tool"
    specific = as_dict(part.get("toolSpecificData"))
    details = as_dict(part.get("resultDetails"))
    exit_code = as_int(as_dict(specific.get("terminalCommandState")).get("exitCode"))
    outcome = _outcome(part, failed=bool(exit_code or details.get("isError")))
    if outcome == "failed":
        printed = as_text(as_dict(specific.get("terminalCommandOutput")).get("text"))
        returned = (as_text(as_dict(item).get("value")) for item in as_list(details.get("output")))
        output = printed or "\n".join(returned)
    else:
        output = ""
    answer = as_text(specific.get("result")) if specific.get("kind") == "subagent" else ""
    if command := _command(specific):
        call = shell_call(name, command)
        return replace(call, outcome=outcome, exit_code=exit_code, output=output)
    doing = _markdown(part.get("invocationMessage")) or f"Using {name}"
    done = _markdown(part.get("pastTenseMessage")) or doing
    files = filter(None, map(path_of, _BARE_LINK.findall(f"{doing} {done}")))
    return ToolCall(
        name,
        _with_paths(doing),
        _with_paths(done),
        outcome,
        files=tuple(dict.fromkeys(files)),
        edits=not name.startswith("mcp_") and bool(_EDITING_TOOL.search(name)),
        output=output,
        answer=answer,
    )


def _outcome(part: dict[str, Any], failed: bool) -> Outcome:
    # `isComplete` is always true, and the message says "Ran" even of a call that was skipped.
    confirmed = part.get("isConfirmed")
    if confirmed is False or as_dict(confirmed).get("type") in (_DENIED, _SKIPPED):
        return "skipped"
    return "failed" if failed else "ok"


def _command(specific: dict[str, Any]) -> str:
    if specific.get("kind") != "terminal":
        return ""
    line = as_dict(specific.get("commandLine"))
    edited = line.get("userEdited") or line.get("toolEdited")
    return as_text(edited or line.get("original") or specific.get("command")).strip()


def _reference(part: dict[str, Any]) -> str:
    target = part.get("inlineReference")
    fields = as_dict(target)
    if fields.get("location") and (symbol := as_text(fields.get("name"))):
        return f"`{symbol}`"
    name = last_segment(path_of(fields.get("uri") or target) or "") or as_text(part.get("name"))
    return f"`{name}`" if name else ""


def _markdown(value: Any) -> str:
    return as_text(value) or as_text(as_dict(value).get("value"))


def _with_paths(message: str) -> str:
    """VS Code draws a link with no label as the file's name."""
    return _BARE_LINK.sub(lambda link: path_of(link[1]) or link[1], message).strip()
