"""The real Copilot CLI, offline, against a scripted model. `scripts/check --real` runs these."""

import json
import os
import subprocess
import threading
from pathlib import Path

import pytest

from support import real_copilot

COPILOT = os.environ.get("HANGAR_TEST_COPILOT")
pytestmark = pytest.mark.skipif(not COPILOT, reason="run scripts/check --real")


@pytest.fixture
def drive(world, tmp_path):
    world.copilot.mkdir()
    (world.home / real_copilot.MARKER).touch()

    def drive(script):
        log = tmp_path / "requests.jsonl"
        report = real_copilot.drive(Path(COPILOT), world.home, script, log)
        assert report["problems"] == [], report
        return report["session_id"], json.loads(log.read_text("utf-8").splitlines()[-1])["messages"]

    return drive


def tool(name, /, **arguments):
    return {"tools": [{"name": f"hangar-{name}", "arguments": arguments}]}


def test_it_files_its_own_session_and_recalls_a_vscode_chat(world, drive):
    world.add_sample("vscode-1.139")
    (world.home / "project").mkdir()
    world.cli("Earlier work here", cwd=str(world.home / "project"))
    world.run("install", "--auto-recall")
    world.run("index")
    steps = [
        tool("workspaces_create", name="Contoso"),
        tool("workspaces_assign", name="Contoso"),
        tool("recall", query="why was the crate total wrong?"),
        {"text": "Filed and recalled."},
    ]
    session_id, messages = drive(
        {"turns": [{"prompt": "Which stretchy grafting tape was it?", "steps": steps}]}
    )
    sent = json.dumps(messages)
    assert sent.count("it added where it should multiply") == 1, "recalled"
    assert sent.count("Use stretchy grafting tape.") == 1, "the prompt's hook"
    assert sent.count("Earlier work here") == 1, "the start's hook"
    assert sent.count("try its `recall` tool") == 1, "instructions"
    assert world.ids("-w", "Contoso") == [session_id]
    assert "hangar-history" not in json.dumps(world.show(session_id))
    assert session_id not in world.ids("multiply")


def test_resuming_brings_the_earlier_turns_back(world, drive, tmp_path, monkeypatch):
    session_id, _ = drive(
        {"turns": [{"prompt": "Remember quince.", "steps": [{"text": "Noted: quince."}]}]}
    )
    command = ["copilot", "--resume={id}", "--prompt=Which fruit?", "--allow-all-tools"]
    world.configure(f"[resume]\ncopilot = {json.dumps(command)}")
    log = tmp_path / "resumed.jsonl"
    with real_copilot.MockModel(
        [{"prompt": "Which fruit?", "steps": [{"text": "Quince."}]}], log
    ) as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        for name, value in real_copilot.offline_env(world.home, model.server_port).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("PATH", str(Path(COPILOT).parent), prepend=os.pathsep)
        process = world.spawn("resume", session_id[:8], stdin=subprocess.DEVNULL)
        output = process.communicate(timeout=120)
        model.shutdown()
    assert process.returncode == 0, output
    assert "Remember quince." in log.read_text("utf-8")
    assert "Noted: quince." in log.read_text("utf-8")
    assert world.show(session_id)["turns"] == 2
