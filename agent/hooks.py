"""Automatic recall: what Copilot CLI and VS Code run at the start of a session, and on a prompt."""

from __future__ import annotations

import json
import os
import sys
import threading
from contextlib import suppress
from typing import Any

SESSION_START, PROMPT = "session-start", "prompt"
_VSCODE_EVENTS = {SESSION_START: "SessionStart", PROMPT: "UserPromptSubmit"}
_DEADLINE_SECONDS = 3


def run_hook(event: str) -> None:
    """Never fails, never indexes, and gives up rather than hold up the chat."""
    deadline = threading.Timer(_DEADLINE_SECONDS, os._exit, [0])
    deadline.daemon = True
    deadline.start()
    with suppress(Exception):
        if reply := respond(event, json.loads(sys.stdin.buffer.read())):
            deadline.cancel()
            sys.stdout.write(json.dumps(reply))
    deadline.cancel()


def respond(event: str, payload: dict[str, Any]) -> dict[str, Any] | None:
    # Imported here so that even a broken installation stays silent.
    from ..core.agent_access import reminders
    from ..core.agent_access.access import Caller
    from ..core.hangar import Hangar
    from . import answers

    is_vscode_form = "hook_event_name" in payload
    session_id = payload["session_id" if is_vscode_form else "sessionId"]
    hangar = Hangar(may_index=False)
    access = hangar.access_for(
        Caller(session_id, "vscode" if is_vscode_form else "copilot", payload.get("cwd"))
    )
    if event == SESSION_START and (recent := reminders.recent_work(access)):
        subject, text = "recent work", answers.recent_work(recent)
    elif event == PROMPT and (found := reminders.strong_match(access, payload["prompt"])):
        subject, text = f"{found.session.id} {found.exchanges[0].turn}", answers.reminder(found)
    else:
        return None
    if not reminders.is_first_mention(hangar.locations.cache_folder, session_id, subject):
        return None
    if is_vscode_form:
        return {
            "hookSpecificOutput": {
                "hookEventName": _VSCODE_EVENTS[event],
                "additionalContext": text,
            }
        }
    return {"additionalContext": text}
