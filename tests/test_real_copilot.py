"""The real Copilot CLI, offline, against a scripted model. `scripts/check --real` runs these."""

import json
import os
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
        return report["session_id"], json.loads(log.read_text().splitlines()[-1])["messages"]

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
