"""Released JSON fields, and the Python names that give the same, keep their meaning."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path

import pytest

from copilot_hangar import core
from support.world import SHOP, append, event, lines, put, request, snapshot

from .comparing import assert_holds
from .history import (
    CHAT_MESSAGES,
    CHAT_SESSION,
    CLI_MESSAGES,
    CLI_SESSION,
    TOKENS,
    write_chat,
    write_cli_session,
)

FILED = CLI_SESSION | {"workspaces": ["Contoso"]}
UNFILED = CHAT_SESSION | {"workspaces": []}


@pytest.fixture(autouse=True)
def history(world):
    write_cli_session(world)
    write_chat(world)
    world.file("Contoso", TOKENS)


def document(*sessions, total=None):
    count = len(sessions)
    return {"version": 1, "sessionCount": count, "total": total or count, "sessions": [*sessions]}


def test_list(world):
    assert_holds(world.json("list"), document(UNFILED, FILED))
    assert_holds(world.json("list", "--limit", 1), document(UNFILED, total=2))
    assert_holds(world.json("list", "nothing-like-it"), document())
    assert_holds(world.json("workspace", "show", "Contoso"), document(FILED))


@pytest.mark.parametrize("command", ["search", "recall"])
def test_search_and_recall(world, command):
    printed = world.json(command, "negative")
    assert_holds(printed, document(FILED))
    assert "leeway was negative" in printed["sessions"][0]["snippet"]


def test_the_total_of_a_search_counts_past_the_limit(world):
    world.cli(prompt="A negative balance")
    assert_holds(world.json("search", "negative", "--limit", 1), document({}, total=2))


@pytest.mark.parametrize(("session", "messages"), [(FILED, CLI_MESSAGES), (UNFILED, CHAT_MESSAGES)])
def test_show(world, session, messages):
    assert_holds(world.json("show", session["id"]), document(session | {"messages": messages}))


def test_fields_with_nothing_to_say_are_left_out(world):
    chat = world.show(UNFILED["id"])
    assert chat.keys().isdisjoint({"checkpoint", "note", "snippet"})
    assert chat["messages"][1].keys().isdisjoint({"thinking", "toolCalls", "ending", "error"})


def test_a_call_that_never_ended(world):
    start = event("tool.execution_start", toolCallId="1", toolName="bash", arguments={})
    (call,) = world.show(world.cli(more=lines(start)))["messages"][1]["toolCalls"]
    assert_holds(call, {"isComplete": False, "outcome": "unfinished"})


def test_a_skipped_call_in_a_reply_that_is_pending(world):
    call = {"kind": "toolInvocationSerialized", "toolId": "copilot_readFile", "isConfirmed": False}
    chat = world.chat(snapshot(request("Why?", response=[call], modelState={"value": 0})))
    pinned = {"ending": "pending", "toolCalls": [{"isComplete": False, "outcome": "skipped"}]}
    assert_holds(world.show(chat)["messages"][1], pinned)


def test_an_unnamed_session_that_is_open_in_its_agent(world):
    session_id = world.cli()
    put(world.log(session_id).with_name(f"inuse.{os.getpid()}.lock"), "")
    assert_holds(world.show(session_id), {"title": "(unnamed 0001abc)", "live": True})


def test_the_states(world):
    kept, missing = world.cli(), world.cli()
    world.file("Keeps", kept)
    world.run("workspace", "set", "Keeps", "--keep")
    world.run("workspace", "assign", "Contoso", missing, UNFILED["id"])
    world.delete(kept)
    world.delete(missing)
    world.user.rename(world.home / "unmounted")
    states = {each["id"]: each["state"] for each in world.sessions("--all")}
    assert states == {TOKENS: "ok", kept: "kept", missing: "missing", UNFILED["id"]: "unreachable"}


def test_workspace_list(world):
    world.run("workspace", "set", "Contoso", "--keep", "--private")
    listed = {"name": "Contoso", "sessionCount": 1, "updatedAt": "2026-03-04T10:05:00Z"}
    pinned = {"version": 1, "workspaces": [listed | {"keep": True, "private": True}]}
    assert_holds(world.json("workspace", "list"), pinned)
    world.run("workspace", "set", "Contoso", "--no-keep", "--no-private")
    assert world.json("workspace", "list")["workspaces"][0].keys().isdisjoint({"keep", "private"})


def test_index(world):
    world.cli()
    counts = {"version": 1, "sessionCount": 3, "sources": {"copilot": 2, "vscode": 1}}
    assert_holds(world.json("index"), counts | {"read": 1})
    assert_holds(world.json("index"), counts | {"read": 0})
    assert_holds(world.json("index", "--rebuild"), counts | {"read": 3})


def test_doctor(world):
    append(world.log(TOKENS), b"not JSON\n" + lines(event("user.message", content="Still there?")))
    world.configure("roots.copilot = ['~/gone']")
    world.run("install")
    report = world.json("doctor")

    def entry(section, path):
        return next(each for each in report[section] if Path(each["path"]) == path)

    assert report["version"] == 1
    complete = {"source": "copilot", "status": "complete", "sessionCount": 1, "states": {"ok": 1}}
    assert_holds(entry("roots", world.copilot), complete)
    assert_holds(entry("roots", world.home / "gone"), {"status": "absent", "sessionCount": 0})
    assert "damaged" in entry("files", world.log(TOKENS))["cause"]
    database = entry("databases", Path(os.environ["HANGAR_HOME"], "workspaces.db"))
    assert_holds(database, {"name": "workspaces", "healthy": True})
    assert "1 workspace" in database["detail"]
    assert "catalog" in [each["name"] for each in report["databases"]]
    assert any("OSC 52" in route for route in report["clipboard"])
    server = entry("agents", world.copilot / "mcp-config.json")
    assert_holds(server, {"what": "Copilot CLI's MCP server", "installed": True, "detail": ""})
    assert entry("agents", world.copilot / "hooks/hangar.json")["installed"] is False


def test_the_export(world, tmp_path):
    world.run("label", TOKENS, "--note", "For my eyes")
    began = datetime.now(UTC).replace(microsecond=0)
    world.run("export", "--to", tmp_path / "out")
    (combined,) = (tmp_path / "out").glob("chat_history_*.json")
    exported = json.loads(combined.read_bytes())
    chat = UNFILED | {"workspace": SHOP, "messages": CHAT_MESSAGES}
    assert_holds(exported, document(chat, FILED | {"workspace": SHOP, "messages": CLI_MESSAGES}))
    assert "note" not in exported["sessions"][1]
    assert exported["exportedAt"].endswith("Z")
    assert datetime.fromisoformat(exported["exportedAt"]) >= began


def test_the_python_interface():
    assert {"HangarError", "list_sessions", "read_session"} <= set(core.__all__)
    assert_holds(core.list_sessions(), [UNFILED, FILED])
    assert_holds(core.list_sessions("leeway", "Contoso"), [FILED])
    assert_holds(core.list_sessions(query="pg_upgrade"), [UNFILED])
    assert_holds(core.list_sessions(workspace="Contoso"), [FILED])
    assert_holds(core.read_session(id_or_prefix=TOKENS[:4]), FILED | {"messages": CLI_MESSAGES})
    with pytest.raises(core.HangarError, match="ffff"):
        core.read_session("ffff")
    with pytest.raises(core.HangarError, match="Nowhere"):
        core.list_sessions(workspace="Nowhere")
