"""The JSON that scripts rely on. Fields may be added, but never changed or removed."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import Any

from ..library.library import Library
from ..model.session import Session
from ..model.transcript import (
    Message,
    Notice,
    Question,
    Speech,
    Thinking,
    ToolCall,
    Transcript,
    Usage,
)
from ..text.times import iso_utc
from ..workspaces.snapshot import Workspace

Json = dict[str, Any]

VERSION = 1

_PART_TYPES = {Speech: "text", Thinking: "thinking", Notice: "notice"}


def sessions_document(
    sessions: Sequence[Json], total: int | None = None, archived: int = 0
) -> Json:
    return {
        "version": VERSION,
        "sessionCount": len(sessions),
        "total": len(sessions) if total is None else total,
        **_known(archivedMatches=archived or None),
        "sessions": sessions,
    }


def workspaces_document(library: Library, shown: Sequence[Workspace]) -> Json:
    workspaces = [
        {
            "name": workspace.name,
            "sessionCount": len(library.listed(workspace)),
            "updatedAt": iso_utc(library.last_activity(workspace)),
            **dict.fromkeys(workspace.options, True),
            **_known(activity=library.activity_counts(workspace)),
        }
        for workspace in shown
    ]
    return {"version": VERSION, "workspaces": workspaces}


def session_json(
    session: Session, transcript: Transcript | None = None, full: bool = False
) -> Json:
    """A session's facts and, given its transcript, its messages.

    `full` adds the tools' output and diffs, and each message's parts in order.
    """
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
        **_known(
            topic=None if session.name else session.topic,
            activity=session.activity,
            asks=session.asks,
            checkpoint=session.checkpoint,
            note=session.note,
            lost=session.lost,
            restoredFrom=session.restored_from,
            restoredAs=list(session.restored_as),
            sourceMarks=list(session.agents_marks),
            pinned=session.pinned or None,
            archived=session.archived or None,
            usage=usage_json(session.usage) if session.usage else None,
            commits=list(session.commits),
            pullRequests=list(session.pull_requests),
        ),
    }
    if transcript is not None:
        todos = [{"title": todo.title, "status": todo.status} for todo in transcript.todos]
        fields |= _known(plan=transcript.plan, todos=todos)
        fields["messages"] = [_message_json(message, full) for message in transcript.messages]
    return fields


def usage_json(usage: Usage) -> Json:
    return _known(
        inputTokens=usage.input_tokens, outputTokens=usage.output_tokens, credits=usage.credits
    )


def _message_json(message: Message, full: bool) -> Json:
    return {
        "role": message.role,
        "content": message.content,
        **_known(
            thinking=message.thinking,
            toolCalls=[_tool_call_json(call, full) for call in message.tool_calls],
            parts=_parts_json(message) if full else None,
            attachments=list(message.attachments),
            ending=None if message.ending == "complete" else message.ending,
            error=message.error,
        ),
    }


def _parts_json(message: Message) -> list[Json]:
    """A message's parts in order. A call is given by its index in `toolCalls`."""
    parts: list[Json] = []
    call_indexes = count()
    for part in message.parts:
        if isinstance(part, ToolCall):
            parts.append({"type": "toolCall", "index": next(call_indexes)})
        elif isinstance(part, Question):
            parts.append({"type": "question", "text": part.asked, **_known(reply=part.reply)})
        else:
            parts.append({"type": _PART_TYPES[type(part)], "text": part.text})
    return parts


def _tool_call_json(call: ToolCall, full: bool) -> Json:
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
            result=call.answer,
            steps=[_tool_call_json(step, full) for step in call.steps],
            output=call.output if full else None,
            diff=call.diff if full else None,
        ),
    }


def _known(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value not in (None, "", [], {})}
