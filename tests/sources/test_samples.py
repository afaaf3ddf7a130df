"""Histories that the real programs wrote read as their `expected.json` says."""

import json
import re
import shutil

import pytest

from support.world import SAMPLES, contents

COPILOT = ["copilot-1.0.102", "copilot-1.0.35"]
VSCODE = "vscode-1.139"


def expected(sample):
    return json.loads((SAMPLES / sample / "expected.json").read_text("utf-8"))["sessions"]


def turns_of(session):
    turns = []
    for message in session["messages"]:
        if message["role"] == "user":
            turns.append((message["content"], {"content": ""}))
        else:
            turns[-1] = (turns[-1][0], message)
    return turns


def squeezed(text):
    return "".join(text.split())


def assert_same_calls(calls, wanted):
    assert [call["name"] for call in calls] == [each["name"] for each in wanted]
    for call, each in zip(calls, wanted, strict=True):
        assert call.get("command") == each["arguments"].get("command")
        assert call.get("exitCode") == each.get("exit_code")
        assert call.get("files", [None]) == [each["arguments"].get("path")]
        assert (call["outcome"] == "ok") == (each["success"] and not each.get("exit_code"))


@pytest.mark.parametrize("with_store", [True, False], ids=["with-store", "logs-alone"])
@pytest.mark.parametrize("sample", COPILOT)
def test_copilot_sessions(world, sample, with_store):
    world.add_sample(sample)
    if not with_store:
        (world.copilot / "session-store.db").unlink()
    for wanted in (each for each in expected(sample) if with_store or not each["deleted"]):
        session = world.show(wanted["id"])
        assert session["title"] == (wanted["title"] or f"(unnamed {wanted['id'][:7]})")
        assert session["state"] == ("missing" if wanted["deleted"] else "ok")
        assert session["folder"] == wanted["cwd"]
        assert (session["repository"], session["branch"]) == (
            wanted["repository"],
            wanted["branch"],
        )
        assert session.get("checkpoint") == wanted.get("checkpoint", {}).get("checkpoint_title")
        assert session["turns"] == len(wanted["turns"])
        assert session["model"] == "demo-model" or wanted["deleted"] or not wanted["turns"]
        assert "BOILERPLATE" not in json.dumps(session)
        for (prompt, reply), turn in zip(turns_of(session), wanted["turns"], strict=True):
            assert prompt == turn["prompt"]
            assert reply["content"] == "\n\n".join([*turn["interim_text"], turn["answer"]])
            assert reply.get("thinking", "") == "\n\n".join(turn["reasoning"])
            assert_same_calls(reply.get("toolCalls", []), turn["tool_calls"])
        for turn in wanted.get("subagent_turns", []):
            assert_same_calls(session["messages"][1]["toolCalls"][0]["steps"], turn["tool_calls"])


@pytest.mark.parametrize("sample", COPILOT)
def test_empty_and_deleted_sessions_are_listed_only_on_request(world, sample):
    world.add_sample(sample)
    sessions = expected(sample)
    assert set(world.ids()) == {s["id"] for s in sessions if s["turns"] and not s["deleted"]}
    assert set(world.ids("--all")) == {s["id"] for s in sessions}


@pytest.mark.parametrize("sample", COPILOT)
def test_the_store_alone_is_enough(world, sample):
    world.add_sample(sample)
    shutil.rmtree(world.copilot / "session-state")
    wanted = {each["label"]: each for each in expected(sample) if each["turns"]}
    assert set(world.ids()) == {each["id"] for each in wanted.values()}
    assert world.show(wanted["renamed"]["id"])["title"] == "Bundle size audit"
    assert world.show(wanted["long-text"]["id"])["title"].startswith("(unnamed")
    compacted = world.show(wanted["compacted"]["id"])
    assert compacted["checkpoint"] == "Rate limiter design"
    assert [(prompt, reply["content"]) for prompt, reply in turns_of(compacted)] == [
        (turn["prompt"], turn["answer"]) for turn in wanted["compacted"]["turns"]
    ]


@pytest.mark.parametrize("wanted", expected(VSCODE), ids=lambda each: each["shows"][:40])
def test_vscode_chats(world, wanted):
    world.add_sample(VSCODE)
    session = world.show(wanted["session_id"])
    assert session["title"] == (wanted["title"] or f"(unnamed {wanted['session_id'][:7]})")
    assert (session["source"], session["state"]) == ("vscode", "ok")
    assert session["folder"] == wanted["folder"]
    for unwanted in ["BOILERPLATE", *wanted.get("in_bytes_but_not_in_chat", [])]:
        assert unwanted not in json.dumps(session)
    for (prompt, reply), turn in zip(turns_of(session), wanted["turns"], strict=True):
        answer = re.sub(r"\{ref:(.*?)\}", r"`\1`", turn["answer"])
        warning = f"> ⚠ {turn['warning']}" if "warning" in turn else ""
        assert prompt == turn["prompt"]
        assert squeezed(reply["content"].replace(warning, "")) == squeezed(answer)
        assert warning in reply["content"]
        assert reply.get("thinking", "") == "\n\n".join(turn["thinking"])
        assert reply.get("ending", "complete") == turn["state"]
        assert turn.get("error_contains", "") in reply.get("error", "")
        calls = reply.get("toolCalls", [])
        for call, each in zip(calls, turn["tool_calls"], strict=True):
            assert call["name"] == each["tool_id"]
            assert (call.get("command"), call.get("exitCode")) == (
                each.get("command"),
                each.get("exit_code"),
            )
            failed = each.get("is_error") or each.get("exit_code")
            assert call["outcome"] == (
                "skipped" if each.get("skipped") else "failed" if failed else "ok"
            )
        touched = {path for call in calls for path in call.get("files", [])}
        assert touched >= set(turn.get("edited_files", []))


def test_each_vscode_chat_is_listed_once(world):
    world.add_sample(VSCODE)
    assert sorted(world.ids()) == sorted(s["session_id"] for s in expected(VSCODE) if s["turns"])


@pytest.mark.parametrize("sample", sorted(path.name for path in SAMPLES.iterdir() if path.is_dir()))
def test_the_agents_files_are_unchanged(world, sample):
    world.add_sample(sample)
    before = contents(world.home)
    ids = world.ids("--all")
    world.file("Everything", *ids)
    for session_id in ids:
        world.run("show", session_id)
    world.run("prune", "--yes")
    world.run("index", "--rebuild")
    assert contents(world.home) == before
