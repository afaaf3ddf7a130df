"""What each session is doing, as told by its agent's files."""

import json
import os
import time

import pytest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.builtin_views import BuiltinView
from support.presence import (
    dead_pid,
    finished,
    granted,
    list_as_open,
    lock,
    permission,
    process,
    waiting,
)
from support.world import SAMPLES, append, event, lines, put

SAMPLE = "copilot-1.0.102-states"
EXPECTED = json.loads((SAMPLES / SAMPLE / "expected.json").read_text("utf-8"))["sessions"]
PROMPT = lines(event("user.message", content="Go on"))
SHUTDOWN = lines(event("session.shutdown", shutdownType="routine"))


def standing(world, session_id):
    session = world.show(session_id)
    return session["live"], session.get("activity"), session.get("asks")


def sample_with_owners(world, is_alive):
    world.add_sample(SAMPLE)
    for each in EXPECTED:
        for stale in world.log(each["id"]).parent.glob("inuse.*.lock"):
            stale.unlink()
            lock(world, each["id"], os.getpid() if is_alive(each) else dead_pid())
    return {each["id"]: each for each in world.sessions()}


def test_each_real_state(world):
    found = sample_with_owners(world, lambda each: each["process_alive"])
    for each in EXPECTED:
        activity, session = each["state"].split()[0], found[each["id"]]
        assert session.get("activity", "closed") == activity, each["label"]
        assert session.get("asks") == each.get("asks")
        assert session["live"] == each.get("process_alive", False)
    for activity, count in {"waiting": 3, "working": 3, "idle": 1, "interrupted": 1}.items():
        assert [each["activity"] for each in world.sessions(f"is:{activity}")] == [activity] * count


def test_after_a_reboot_the_busy_ones_are_interrupted_and_none_is_open(world):
    found = sample_with_owners(world, lambda each: False)
    for each in EXPECTED:
        session, was_busy = found[each["id"]], each["state"] not in ("idle", "closed")
        assert (session["live"], "asks" in session) == (False, False)
        assert session.get("activity") == ("interrupted" if was_busy else None), each["label"]


def of_subagent(kind, **data):
    return lines(event(kind, **data) | {"agentId": "helper"})


ASKED = permission("make")
WRITE = {"kind": "write", "intention": "Create file", "fileName": "/a.txt"}
SUBAGENT_ASKS = of_subagent("permission.requested", requestId="s", permissionRequest=WRITE)


@pytest.mark.parametrize(
    ("ending", "activity", "asks"),
    [
        (b"", "idle", None),
        (PROMPT, "working", None),
        (ASKED, "waiting", "make"),
        (ASKED + lines(event("hook.start"), event("session.info"), event("x")), "waiting", "make"),
        (ASKED + b'{"type":"permission.comp', "waiting", "make"),
        (b"\x00\x00 torn\n" + ASKED.replace(b"\n", b"\r\n"), "waiting", "make"),
        (ASKED + granted(), "working", None),
        (ASKED + granted("another"), "waiting", "make"),
        (ASKED + granted() + finished(), "idle", None),
        (ASKED + lines(event("assistant.turn_end"), event("abort")), "idle", None),
        (ASKED + lines(event("session.resume")) + PROMPT, "working", None),
        (ASKED + SHUTDOWN, "idle", None),
        (ASKED.replace(b'"requestId"', b'"resolvedByHook": true, "requestId"'), "working", None),
        (lines(event("assistant.turn_start"), event("session.error")), "idle", None),
        (SUBAGENT_ASKS + finished(), "waiting", "Create file: /a.txt"),
        (SUBAGENT_ASKS + of_subagent("subagent.failed") + finished(), "idle", None),
        (ASKED + of_subagent("assistant.message", content="x" * 600_000), "waiting", "make"),
        (lines(event("permission.requested", requestId=[], permissionRequest=7)), "waiting", None),
    ],
    ids=lambda value: "log" if isinstance(value, bytes) else None,
)
def test_the_end_of_the_log_decides(world, ending, activity, asks):
    session_id = world.cli(more=ending)
    lock(world, session_id)
    assert standing(world, session_id) == (True, activity, asks)


def test_a_closed_terminal_interrupts_a_session_until_it_is_resumed_and_left(world):
    session_id = world.cli(more=ASKED + SHUTDOWN)
    list_as_open(world, session_id, working=True)
    assert standing(world, session_id) == (False, "interrupted", None)
    put(world.copilot / "open-sessions-state.json", "{}")
    assert standing(world, session_id) == (False, None, None)


def test_an_old_session_is_found_behind_many_newer_ones(world):
    crashed = waiting(world, "Crashed", pid=dead_pid(), at="2025-01-01T00:00:00Z")
    resumed = world.cli(at="2025-01-01T00:00:00Z")
    for _ in range(35):
        world.cli(at="2026-06-01T00:00:00Z")
    assert world.ids("is:interrupted") == [crashed]
    list_as_open(world, resumed)
    with process(f"--resume={resumed}"):
        assert world.ids("is:live") == [resumed]
    assert world.ids("is:live") == []


def test_a_resumed_session_does_not_wait_for_what_its_last_run_asked(world):
    session_id = world.cli(more=ASKED)
    list_as_open(world, session_id)
    with process("--resume", session_id):
        assert standing(world, session_id) == (True, "idle", None)
        assert "already open" in world.run("resume", session_id, "--print").stderr


def test_a_process_log_names_a_session_that_was_resumed_from_inside(world):
    session_id = world.cli()
    list_as_open(world, session_id)
    with process() as copilot:
        line = f"2026-12-31T12:03:57.173Z [INFO] Registering foreground session: {session_id}\n"
        log = put(world.copilot / f"logs/process-1000000000000-{copilot.pid}.log", line)
        assert world.ids("is:live") == [], "an earlier process had that pid"
        log.rename(log.with_name(f"process-{time.time() * 1000:.0f}-{copilot.pid}.log"))
        assert world.ids("is:live") == [session_id]
    assert world.ids("is:live") == []


def test_a_left_entry_is_not_revived_by_a_process_that_only_mentions_it(world):
    session_id = world.cli()
    list_as_open(world, session_id)
    with process(session_id), process("new-session", "copilot", f"--resume={session_id}"):
        assert standing(world, session_id) == (False, None, None)


@pytest.mark.parametrize("content", ["", "[1]", '{"a": ', '{"../x": {}, "b": 3, "c\\u0000": {}}'])
def test_a_broken_list_of_open_sessions_costs_nothing_else(world, content):
    session_id = waiting(world, "Asks")
    put(world.copilot / "open-sessions-state.json", content)
    assert world.ids("is:waiting") == [session_id]


def test_what_it_asks_is_redacted_and_never_exported(world, tmp_path):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"
    session_id = waiting(world, "Deploy", f"deploy {token} \x1b]0;x\x07")
    asks = standing(world, session_id)[2]
    assert (asks.startswith("deploy "), token in asks, "\x1b" in asks) == (True, False, False)
    assert "deploy " in world.run("list").stdout
    world.run("export", "--to", tmp_path / "out")
    (exported,) = (tmp_path / "out").glob("chat_history*.json")
    assert not {"activity", "asks"} & json.loads(exported.read_text("utf-8"))["sessions"][0].keys()


def test_active_puts_the_longest_waiting_first_and_workspaces_count(world):
    idle, busy, _ = world.cli(at="2026-05-01T00:00:00Z"), world.cli(more=PROMPT), world.cli()
    lock(world, idle), lock(world, busy)
    later = waiting(world, "Later", since="2026-03-04T12:00:00Z", at="2026-04-01T00:00:00Z")
    longest = waiting(world, "Longest", since="2026-03-04T11:00:00Z")
    world.file("W", idle, later, longest)
    assert world.json("workspace", "list")["workspaces"][0]["activity"] == {"waiting": 2, "idle": 1}
    world.run("archive", longest)
    assert set(world.ids("is:waiting")) == {longest, later}
    active = Hangar().library().listed(BuiltinView.ACTIVE)
    assert [each.id for each in active] == [longest, later, busy, idle]


def test_one_hangar_follows_a_turn_without_a_refresh(world):
    session_id, hangar = waiting(world, "Asks"), Hangar()
    hangar.refresh()
    assert hangar.library() is hangar.library()
    seen = []
    for more in (b"", granted(), finished()):
        append(world.log(session_id), more)
        seen.append(hangar.library().by_id[session_id].activity)
    assert seen == ["waiting", "working", "idle"]


@pytest.mark.parametrize(
    ("status", "is_alive", "expected"),
    [
        ("waiting", True, (True, "waiting", "rm -rf build")),
        ("busy", True, (True, "working", None)),
        ("idle", True, (True, "idle", None)),
        ("busy", False, (False, "interrupted", None)),
        ("idle", False, (False, None, None)),
        ("some-later-status", True, (False, None, None)),
    ],
)
def test_claude_code_says_what_it_is_doing(world, status, is_alive, expected):
    call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "rm -rf build"}}
    log = lines(
        {"type": "user", "uuid": "1", "message": {"content": "Clean it"}},
        {"type": "assistant", "uuid": "2", "parentUuid": "1", "message": {"content": [call]}},
    )
    put(world.home / ".claude/projects/-src/abcd-1.jsonl", log)
    assert standing(world, "abcd-1") == (False, None, None), "the log alone proves nothing"
    pid = os.getpid() if is_alive else dead_pid()
    said = {"pid": pid, "sessionId": "abcd-1", "status": status, "waitingFor": "permission prompt"}
    put(world.home / f".claude/sessions/{pid}.json", json.dumps(said))
    assert standing(world, "abcd-1") == expected
