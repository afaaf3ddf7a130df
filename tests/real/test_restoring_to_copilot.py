"""The real Copilot CLI resumes what `restore` gives it. `scripts/check --real` runs these."""

import json
import os
import threading
from pathlib import Path

import pytest

from support import real_copilot
from support.lost import REFUSED, RESUMED, cli_session
from support.world import append, exchange, ran

COPILOT = os.environ.get("HANGAR_TEST_COPILOT")
pytestmark = pytest.mark.skipif(not COPILOT, reason="run scripts/check --real")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """Copilot unpacks itself into its cache, which takes seconds, so the tests share one."""
    return tmp_path_factory.mktemp("copilot-cache")


@pytest.fixture
def resume(world, tmp_path, monkeypatch, unpacked):
    """Gives what the model is sent on resuming a session, or None if Copilot refuses it."""
    log = tmp_path / "requests.jsonl"

    def resume(session_id):
        log.write_text("")
        command = [COPILOT, f"--resume={session_id}", "--prompt=Go on", "--silent"]
        if real_copilot.run(command, world.home, dict(os.environ), 120)["exit_code"]:
            return None
        return json.dumps(json.loads(log.read_text("utf-8").splitlines()[-1])["messages"])

    with real_copilot.MockModel([], log) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        for name, value in real_copilot.offline_env(world.home, model.server_port).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("XDG_CACHE_HOME", str(unpacked))
        monkeypatch.setenv("PATH", str(Path(COPILOT).parent), prepend=os.pathsep)
        yield resume
        model.shutdown()


def producer(world, session_id):
    return json.loads(world.log(session_id).read_bytes().splitlines()[0])["data"]["producer"]


@pytest.mark.parametrize(
    ("title", "options", "writer"),
    [
        ("Fruit & nuts", [], "copilot-agent"),
        ("Fruit & nuts", ["--private"], "copilot-hangar"),
        ('The import refuses "quotes"', [], "copilot-hangar"),
    ],
)
def test_a_kept_copy_resumes_with_its_turns(world, resume, tmp_path, title, options, writer):
    kept = cli_session(world, tmp_path / "orchard", title=title)
    append(world.log(kept), ran("ls quinces", 2) + exchange("And medlars?", "In November."))
    world.file("W", kept)
    world.run("workspace", "set", "W", "--keep", *options)
    world.delete(kept)
    result = world.json("restore", kept, "--yes")
    assert producer(world, result["id"]) == writer
    assert str(world.log(result["id"])) in result["written"]
    sent = resume(result["id"])
    for words in ("Remember quince.", "Noted: quince.", "ls quinces", "medlars", "In November."):
        assert words in sent
    (listed,) = world.sessions("-w", "W")
    facts = (listed["id"], listed["title"], listed["folder"], listed["turns"])
    assert facts == (result["id"], title, str(tmp_path / "orchard"), 3)
    assert world.json("restore", kept, "--yes") == result | {"written": []}


@pytest.mark.parametrize("has_folder", [True, False])
def test_a_vscode_chat_resumes_with_its_turns(world, resume, has_folder):
    world.add_sample("vscode-1.139-lost")
    folder = ["--folder", world.home] if has_folder else []
    restored = world.json("restore", "e04950f1", "--to", "copilot", *folder, "--yes")["id"]
    sent = resume(restored)
    for message in world.show("e04950f1")["messages"]:
        assert all(json.dumps(line)[1:-1] in sent for line in message["content"].splitlines())


def test_its_agent_cannot_restore(world, tmp_path):
    refused = cli_session(world, tmp_path / "orchard", REFUSED["bad id"])
    (world.home / real_copilot.MARKER).touch()
    command = f"hangar restore {refused} --yes"
    call = {"name": "bash", "arguments": {"command": command, "description": "Restore"}}
    turn = {"prompt": "Get it back.", "steps": [{"tools": [call]}, {"text": "I may not."}]}
    log = tmp_path / "requests.jsonl"
    assert real_copilot.drive(Path(COPILOT), world.home, {"turns": [turn]}, log)["problems"] == []
    assert "An agent may not restore" in log.read_text("utf-8")


@pytest.mark.parametrize("how", [*REFUSED, *RESUMED])
def test_exactly_the_logs_that_it_refuses_are_lost_and_then_restored(world, resume, tmp_path, how):
    session_id = cli_session(world, tmp_path / "orchard", (REFUSED | RESUMED)[how])
    is_lost = "lost" in world.show(session_id)
    assert is_lost == (resume(session_id) is None)
    if is_lost:
        assert "Noted: quince." in resume(world.json("restore", session_id, "--yes")["id"])
