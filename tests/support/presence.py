"""Makes sessions look open, as Copilot CLI would."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime

from .world import AT, append, event, lines, put


def lock(world, session_id, pid=None):
    pid = pid or os.getpid()
    return put(world.log(session_id).with_name(f"inuse.{pid}.lock"), str(pid))


def list_as_open(world, session_id, working=False):
    path = world.copilot / "open-sessions-state.json"
    entries = json.loads(path.read_text("utf-8")) if path.exists() else {}
    opened_at = entries.get(session_id, {}).get("openedAt") or datetime.now(UTC).isoformat()
    put(path, json.dumps(entries | {session_id: {"openedAt": opened_at, "working": working}}))


def permission(command, at=AT, request_id="r1"):
    """A turn that stops at a request to run a command."""
    call = {"toolCallId": request_id, "toolName": "bash", "arguments": {"command": command}}
    request = {"kind": "shell", "fullCommandText": command}
    return lines(
        event("assistant.turn_start", at),
        event("assistant.message", at, content="", toolRequests=[call]),
        event("tool.execution_start", at, **call),
        event("permission.requested", at, requestId=request_id, permissionRequest=request),
    )


def granted(request_id="r1"):
    return lines(event("permission.completed", requestId=request_id, result={"kind": "approved"}))


def finished(request_id="r1"):
    return lines(
        event("tool.execution_complete", toolCallId=request_id, success=True),
        event("assistant.turn_end"),
        event("assistant.turn_start"),
        event("assistant.message", content="All done."),
        event("assistant.turn_end"),
    )


def waiting(world, title, command="rm -rf build", since=AT, pid=None, **context):
    """Write a session that waits for a permission, and return its id."""
    session_id = world.cli(title, **context)
    append(world.log(session_id), permission(command, since))
    lock(world, session_id, pid)
    return session_id


@contextmanager
def process(*arguments):
    """A process that only waits, with these on its command line."""
    command = [sys.executable, "-c", "input()", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as running:
        try:
            yield running
        finally:
            running.kill()


def dead_pid():
    with process() as running:
        return running.pid
