"""The JSON that scripts rely on. Fields may be added, but never changed or removed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..library.library import Library
from ..model.session import Session
from ..model.transcript import Message, ToolCall, Transcript
from ..text.times import iso_utc

Json = dict[str, Any]

VERSION = 1


def sessions_document(sessions: Sequence[Json], total: int | None = None) -> Json:
    return {
        "version": VERSION,
        "sessionCount": len(sessions),
        "total": len(sessions) if total is None else total,
        "sessions": sessions,
    }


def workspaces_document(library: Library) -> Json:
    workspaces = [
        {
            "name": workspace.name,
            "sessionCount": len(library.listed(workspace)),
            "updatedAt": iso_utc(library.last_activity(workspace)),
            **dict.fromkeys(workspace.options, True),
        }
        for workspace in library.workspaces
    ]
    return {"version": VERSION, "workspaces": workspaces}


def session_json(session: Session, transcript: Transcript | None = None) -> Json:
    fields: Json = {
        "id": session.id,
        "source": session.source,
        "title": session.title,
        "state": session.state,
        "live": session.live,
        "folder": session.folder,
        "repository": session.repository,
        "branch": session.branch,
        "model": session.model,
        "createdAt": iso_utc(session.created_at),
        "updatedAt": iso_utc(session.updated_at),
        "turns": session.turns,
        "workspaces": list(session.workspaces),
        **_known(checkpoint=session.checkpoint, note=session.note),
    }
    if transcript is not None:
        fields["messages"] = [_message_json(message) for message in transcript.messages]
    return fields


def _message_json(message: Message) -> Json:
    return {
        "role": message.role,
        "content": message.content,
        **_known(
            thinking=message.thinking,
            toolCalls=[_tool_call_json(call) for call in message.tool_calls],
            ending=None if message.ending == "complete" else message.ending,
            error=message.error,
        ),
    }


def _tool_call_json(call: ToolCall) -> Json:
    return {
        "name": call.name,
        "invocationMessage": call.doing,
        "pastTenseMessage": call.done,
        "isComplete": call.outcome in ("ok", "failed"),
        "outcome": call.outcome,
        **_known(
            command=call.command,
            exitCode=call.exit_code,
            files=list(call.files),
            result=call.answer if call.outcome == "ok" else None,
            steps=[_tool_call_json(step) for step in call.steps],
        ),
    }


def _known(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value not in (None, "", [])}
