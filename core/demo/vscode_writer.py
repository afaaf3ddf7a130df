"""Writes a scripted chat as VS Code would have."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .script import ScriptedChat, ScriptedTurn, Step

Json = dict[str, Any]


def write_chat(home: Path, chat: ScriptedChat, now: float) -> None:
    storage = home / ".config/Code/User/workspaceStorage" / chat.repository.replace("/", "-")
    (storage / "chatSessions").mkdir(parents=True, exist_ok=True)
    (storage / "workspace.json").write_text(json.dumps({"folder": f"file://{chat.folder}"}))
    log = "\n".join(map(json.dumps, _mutations(chat, now))) + "\n"
    (storage / "chatSessions" / f"{chat.id}.jsonl").write_text(log)


def _mutations(chat: ScriptedChat, now: float) -> Iterator[Json]:
    turns = chat.timed_turns(now)
    remote = {"remoteUrl": f"https://github.com/{chat.repository}.git", "localBranch": chat.branch}
    state = {"version": 3, "creationDate": int(turns[0][0] * 1000), "repoData": remote}
    yield {"kind": 0, "v": {**state, "sessionId": chat.id, "requests": []}}
    yield {"kind": 1, "k": ["customTitle"], "v": chat.title}
    for at, turn in turns:
        yield {"kind": 2, "k": ["requests"], "v": [_request(chat, turn, at)]}


def _request(chat: ScriptedChat, turn: ScriptedTurn, at: float) -> Json:
    steps = {f"call_{number}": step for number, step in enumerate(turn.steps)}
    tools = [_tool_part(chat, step) | {"toolCallId": call_id} for call_id, step in steps.items()]
    edits = [
        _edit_record(chat, step) | {"id": call_id} for call_id, step in steps.items() if step.edit
    ]
    edited = {"content": [{"value": "The following files were successfully edited."}]}
    metadata = {
        "toolCallRounds": [{"toolCalls": edits}],
        "toolCallResults": {edit["id"]: edited for edit in edits},
    }
    return {
        "timestamp": int(at * 1000),
        "modelId": f"copilot/{chat.model}",
        "message": {"text": turn.ask},
        "response": [{"kind": "thinking", "value": turn.think}, *tools, {"value": turn.answer}],
        "result": {"metadata": metadata},
        "promptTokens": turn.input_tokens,
        "completionTokens": turn.output_tokens,
        "copilotCredits": turn.credits,
    }


def _tool_part(chat: ScriptedChat, step: Step) -> Json:
    part = {"kind": "toolInvocationSerialized", "isConfirmed": {"type": 1}}
    if step.run:
        terminal = {
            "kind": "terminal",
            "commandLine": {"original": step.run},
            "terminalCommandState": {"exitCode": step.exit},
            "terminalCommandOutput": {"text": step.output},
        }
        return {**part, "toolId": "run_in_terminal", "toolSpecificData": terminal}
    tool, verb = ("copilot_readFile", "Read") if step.read else ("copilot_replaceString", "Edited")
    return {**part, "toolId": tool, "invocationMessage": f"{verb} [](file://{chat.path_of(step)})"}


def _edit_record(chat: ScriptedChat, step: Step) -> Json:
    fields = {
        "filePath": chat.path_of(step),
        "oldString": step.old_text,
        "newString": step.new_text,
    }
    return {"name": "replace_string_in_file", "arguments": json.dumps(fields)}
