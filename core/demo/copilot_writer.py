"""Writes a scripted chat as Copilot CLI would have."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from ..text.times import iso_utc
from .script import ScriptedChat, Step

Json = dict[str, Any]


def write_session(home: Path, chat: ScriptedChat, now: float) -> None:
    if chat.deleted:
        _write_store_rows(home / ".copilot/session-store.db", chat, now)
        return
    folder = home / ".copilot/session-state" / chat.id
    folder.mkdir(parents=True)
    (folder / "events.jsonl").write_text("\n".join(map(json.dumps, _events(chat, now))) + "\n")
    name = json.dumps(chat.title or chat.turns[0].ask, ensure_ascii=False)
    (folder / "workspace.yaml").write_text(f"id: {chat.id}\nname: {name}\n", "utf-8")
    if chat.activity:  # The demo's own process stands in for the agent. No process has pid 0.
        (folder / f"inuse.{0 if chat.activity == 'interrupted' else os.getpid()}.lock").touch()
    if chat.plan:
        (folder / "plan.md").write_text(f"{chat.plan}\n", "utf-8")
    if chat.todos:
        with closing(sqlite3.connect(folder / "session.db")) as database, database:
            database.execute("CREATE TABLE todos (title, status)")
            database.executemany("INSERT INTO todos VALUES (?, ?)", chat.todos.items())


def _event(kind: str, at: float, **data: object) -> Json:
    return {"type": kind, "data": data, "timestamp": iso_utc(at)}


def _events(chat: ScriptedChat, now: float) -> Iterator[Json]:
    turns = chat.timed_turns(now)
    context = {"cwd": chat.folder, "repository": chat.repository, "branch": chat.branch}
    yield _event("session.start", turns[0][0], sessionId=chat.id, context=context)
    for at, turn in turns:
        yield _event("user.message", at, content=turn.ask)
        if turn.think:
            yield _event("assistant.message", at, content="", reasoningText=turn.think)
        for number, step in enumerate(turn.steps):
            if step.say:
                yield _event("assistant.message", at, content=step.say)
            call_id = f"call_{at:.0f}_{number}"
            name, arguments, ending = _call(chat, step)
            yield _event(
                "tool.execution_start", at, toolCallId=call_id, toolName=name, arguments=arguments
            )
            is_last = turn is chat.turns[-1] and number == len(turn.steps) - 1
            if is_last and chat.activity == "waiting":
                request = {"kind": "shell", "fullCommandText": step.run}
                yield _event("permission.requested", at, requestId="1", permissionRequest=request)
            if is_last and chat.activity not in (None, "idle"):
                return
            yield _event("tool.execution_complete", at, toolCallId=call_id, success=True, **ending)
        usage = {
            "model": chat.model,
            "inputTokens": turn.input_tokens,
            "outputTokens": turn.output_tokens,
            "copilotUsage": {"totalNanoAiu": round(turn.credits * 1e9)},
        }
        yield _event("session.usage_record", at, usage=usage)
        yield _event("assistant.message", at, content=turn.answer, model=chat.model)
    if chat.checkpoint:
        summary = (
            f"<next_steps>{chat.next_steps}</next_steps>"
            f"<checkpoint_title>{chat.checkpoint}</checkpoint_title>"
        )
        yield _event(
            "session.compaction_complete", turns[-1][0], success=True, summaryContent=summary
        )


def _call(chat: ScriptedChat, step: Step) -> tuple[str, Json, Json]:
    """A step's tool, its arguments, and the fields of the event that ends it."""
    path = chat.path_of(step)
    if step.run:
        ending = {"shellExecution": {"exitCode": step.exit}, "result": {"content": step.output}}
        return "bash", {"command": step.run}, ending
    if step.question:
        result = {"content": f"User responded: {step.reply}"}
        return "ask_user", {"message": step.question}, {"result": result}
    if step.read:
        return "view", {"path": path}, {"result": {"content": step.output}}
    name = "edit" if step.line else "create"
    result = {"content": "", "detailedContent": step.unified_diff(path)}
    return name, {"path": path}, {"result": result, "fileEdits": [{"path": path, "kind": name}]}


def _write_store_rows(path: Path, chat: ScriptedChat, now: float) -> None:
    """Write the rows that `/session delete` leaves behind."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as store, store:
        store.execute("CREATE TABLE IF NOT EXISTS sessions (id, cwd, repository, branch, summary)")
        store.execute(
            "CREATE TABLE IF NOT EXISTS turns"
            " (session_id, user_message, assistant_response, timestamp)"
        )
        session = (chat.id, chat.folder, chat.repository, chat.branch, chat.title)
        store.execute("INSERT INTO sessions VALUES (?, ?, ?, ?, ?)", session)
        for at, turn in chat.timed_turns(now):
            row = (chat.id, turn.ask, turn.answer, iso_utc(at))
            store.execute("INSERT INTO turns VALUES (?, ?, ?, ?)", row)
