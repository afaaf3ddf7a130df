"""Writes a scripted chat as Copilot CLI or VS Code would have."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from ..text.times import HOUR, MINUTE, iso_utc
from .script import Chat, Step

Json = dict[str, Any]

_TURN_SECONDS = 4 * MINUTE


def write_chat(home: Path, chat: Chat, now: float) -> None:
    last = now - chat.hours_ago * HOUR
    times = [last - _TURN_SECONDS * turns_left for turns_left in reversed(range(len(chat.turn)))]
    if chat.editor:
        storage = home / ".config/Code/User/workspaceStorage" / chat.repository.replace("/", "-")
        _write_lines(storage / "workspace.json", [{"folder": f"file://{chat.folder}"}])
        _write_lines(storage / "chatSessions" / f"{chat.id}.jsonl", _mutations(chat, times))
    elif chat.deleted:
        _write_store_rows(home / ".copilot/session-store.db", chat, times)
    else:
        folder = home / ".copilot/session-state" / chat.id
        _write_lines(folder / "events.jsonl", _events(chat, times))
        name = json.dumps(chat.title or chat.turn[0].ask, ensure_ascii=False)
        (folder / "workspace.yaml").write_text(f"id: {chat.id}\nname: {name}\n", "utf-8")


def _write_lines(path: Path, records: Iterable[Json]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")


def _events(chat: Chat, times: list[float]) -> Iterator[Json]:
    def event(kind: str, at: float, **data: object) -> Json:
        return {"type": kind, "data": data, "timestamp": iso_utc(at)}

    context = {"cwd": chat.folder, "repository": chat.repository, "branch": chat.branch}
    yield event("session.start", times[0], sessionId=chat.id, context=context)
    for at, turn in zip(times, chat.turn, strict=True):
        yield event("user.message", at, content=turn.ask)
        for number, step in enumerate(turn.steps):
            call = {"toolCallId": f"call_{at:.0f}_{number}"}
            name = "bash" if step.run else "view" if step.read else "edit"
            arguments = {"command": step.run} if step.run else {"path": _path(chat, step)}
            yield event("tool.execution_start", at, **call, toolName=name, arguments=arguments)
            shell = {"shellExecution": {"exitCode": step.exit}} if step.run else {}
            result = {"content": step.output}
            yield event("tool.execution_complete", at, **call, **shell, success=True, result=result)
        usage = {"inputTokens": 9000 + 4100 * len(turn.steps), "outputTokens": len(turn.answer)}
        yield event("session.usage_record", at, usage=usage)
        yield event(
            "assistant.message", at, content=turn.answer, reasoningText=turn.think, model=chat.model
        )
    if chat.checkpoint:
        summary = (
            f"<next_steps>{chat.next_steps}</next_steps>"
            f"<checkpoint_title>{chat.checkpoint}</checkpoint_title>"
        )
        yield event("session.compaction_complete", times[-1], success=True, summaryContent=summary)


def _mutations(chat: Chat, times: list[float]) -> Iterator[Json]:
    remote = {"remoteUrl": f"https://github.com/{chat.repository}.git", "localBranch": chat.branch}
    state = {"version": 3, "creationDate": int(times[0] * 1000), "repoData": remote}
    yield {"kind": 0, "v": {**state, "sessionId": chat.id, "requests": []}}
    yield {"kind": 1, "k": ["customTitle"], "v": chat.title}
    for at, turn in zip(times, chat.turn, strict=True):
        tools = [_editor_tool(chat, step) for step in turn.steps]
        request = {
            "timestamp": int(at * 1000),
            "modelId": f"copilot/{chat.model}",
            "message": {"text": turn.ask},
            "response": [{"kind": "thinking", "value": turn.think}, *tools, {"value": turn.answer}],
        }
        yield {"kind": 2, "k": ["requests"], "v": [request]}


def _editor_tool(chat: Chat, step: Step) -> Json:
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
    return {**part, "toolId": tool, "invocationMessage": f"{verb} [](file://{_path(chat, step)})"}


def _path(chat: Chat, step: Step) -> str:
    return f"{chat.folder}/{step.read or step.edit}"


def _write_store_rows(path: Path, chat: Chat, times: list[float]) -> None:
    """What `/session delete` leaves behind."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as store, store:
        store.execute("CREATE TABLE IF NOT EXISTS sessions (id, cwd, repository, branch, summary)")
        store.execute(
            "CREATE TABLE IF NOT EXISTS turns"
            " (session_id, user_message, assistant_response, timestamp)"
        )
        session = (chat.id, chat.folder, chat.repository, chat.branch, chat.title)
        store.execute("INSERT INTO sessions VALUES (?, ?, ?, ?, ?)", session)
        for at, turn in zip(times, chat.turn, strict=True):
            row = (chat.id, turn.ask, turn.answer, iso_utc(at))
            store.execute("INSERT INTO turns VALUES (?, ?, ?, ?)", row)
