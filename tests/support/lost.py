"""Windows and logs as the two Copilots really write them, down to what Hangar never reads."""

import json
import os
import shutil
import uuid
from pathlib import Path

from copilot_hangar.core.sources.vscode.storages import storage_ids

from .world import AT, SAMPLES, lines, put, sql

SAMPLE = "vscode-1.139-lost"
SAMPLE_STORAGE = ".config/Code/User/workspaceStorage/52139ad5a5ded5ea2b64fd867eee927a"
UNLISTED = "0e6417a2-b81c-4bb4-b865-0bb5d1714713"
LISTED = "55860166-950a-4337-9bdb-0ebeacffe97c"
TORN = "aece851d-18d8-455b-a7b1-772cfcf2cbf6"


def opened(world, folder):
    """Make a folder and its storage folder, as opening it in VS Code does."""
    folder.mkdir(parents=True, exist_ok=True)
    storage = world.user / "workspaceStorage" / min(storage_ids(str(folder), os.stat(folder)))
    put(storage / "workspace.json", json.dumps({"folder": folder.as_uri()}))
    return storage


def sample_window(world, folder):
    """The sample's window, for a folder that exists. Returns its storage folder."""
    storage = opened(world, folder)
    ignore = shutil.ignore_patterns("workspace.json")
    shutil.copytree(SAMPLES / SAMPLE / SAMPLE_STORAGE, storage, ignore=ignore, dirs_exist_ok=True)
    return storage


def log_of(storage, session_id):
    return storage / "chatSessions" / f"{session_id}.jsonl"


def entry(session_id, **fields):
    facts = {"title": "New Chat", "lastMessageDate": 1, "initialLocation": "panel"}
    return {"sessionId": session_id, **facts, **fields}


def write_index(storage, *entries, version=1):
    index = {"version": version, "entries": {each["sessionId"]: each for each in entries}}
    (storage / "state.vscdb").unlink(missing_ok=True)
    script = (
        "CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB);"
        f"INSERT INTO ItemTable VALUES ('chat.ChatSessionStore.index', '{json.dumps(index)}')"
    )
    sql(storage / "state.vscdb", script)


def run_vscode(world):
    """Make it look as if VS Code were running."""
    put(world.user.with_name("code.lock"), str(os.getpid()))


def whole_events(session_id, folder, prompt="Remember quince.", answer="Noted: quince."):
    start = {"sessionId": session_id, "version": 1, "producer": "copilot-agent"}
    start |= {"copilotVersion": "1.0.102", "startTime": AT, "context": {"cwd": str(folder)}}
    events = {
        "session.start": start,
        "user.message": {"content": prompt},
        "assistant.message": {"messageId": "m", "content": answer},
    }
    return [
        {"type": kind, "data": data, "id": str(uuid.uuid4()), "parentId": None, "timestamp": AT}
        for kind, data in events.items()
    ]


def _changed(place, change):
    def spoil(events):
        change(events[place])
        return lines(*events)

    return spoil


REFUSED = {
    "first line torn": lambda events: lines(*events)[40:],
    "first line gone": lambda events: lines(*events[1:]),
    "first line glued": lambda events: lines(*events).replace(b"\n", b"", 1),
    "UTF-16": lambda events: lines(*events).decode().encode("utf-16"),
    "no producer": _changed(0, lambda event: event["data"].pop("producer")),
    "bad id": _changed(1, lambda event: event.update(id="7")),
    "no parent": _changed(1, lambda event: event.pop("parentId")),
    "bad time": _changed(2, lambda event: event.update(timestamp="noon")),
    "no message id": _changed(2, lambda event: event["data"].pop("messageId")),
}
RESUMED = {
    "whole": lambda events: lines(*events),
    "last line torn": lambda events: lines(*events) + b'{"type":"user.mess',
    "later lines glued": lambda events: lines(*events[:2])[:-1] + lines(events[2]),
    "padded": lambda events: lines(*events) + bytes(500),
    "saved on Windows": lambda events: b"\xef\xbb\xbf" + lines(*events).replace(b"\n", b"\r\n"),
    "unknown event": lambda events: lines(*events, {"type": "brand.new", "id": "7"}),
    "half an emoji": _changed(1, lambda event: event["data"].update(content="quince \ud83d")),
}
"""Ways to write a log's events, by what the real Copilot CLI then does."""


def cli_session(world, folder, spoil=RESUMED["whole"], title="Fruit", **words):
    session_id = world.cli(title, cwd=str(folder))
    Path(folder).mkdir(parents=True, exist_ok=True)
    put(world.log(session_id), spoil(whole_events(session_id, folder, **words)))
    return session_id
