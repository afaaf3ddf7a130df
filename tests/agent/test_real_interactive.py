"""The real Copilot CLI in tmux, offline, beside the app. `scripts/check --real` runs these."""

import json
import os
import threading
from pathlib import Path

import psutil
import pytest

from copilot_hangar.core.hangar import Hangar
from support import real_copilot
from support.world import HANGAR, put

COPILOT = os.environ.get("HANGAR_TEST_COPILOT")
pytestmark = pytest.mark.skipif(not COPILOT, reason="run scripts/check --real")
REMOVAL = {"name": "bash", "arguments": {"command": "rm -rf build", "description": "Delete it"}}
TURNS = [{"prompt": "Clean up", "steps": [{"tools": [REMOVAL]}, {"text": "It is clean now."}]}]
NEW = [*HANGAR, "new", "-w", "Shop", "--name", "Tidy", "Clean up"]


@pytest.fixture
def project(world, tmp_path, monkeypatch, terminal):
    """A trusted folder, in an environment that leads Copilot to the scripted model."""
    project = put(tmp_path / "shop #[1]/build/old.o", "").parents[1]
    put(world.copilot / "config.json", json.dumps({"trustedFolders": [str(project)]}))
    world.file("Shop")
    terminal.patience_seconds = 120
    with real_copilot.MockModel(TURNS, tmp_path / "requests.jsonl") as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        for name, value in real_copilot.offline_env(world.home, model.server_port).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("PATH", str(Path(COPILOT).parent), prepend=os.pathsep)
        yield project
        model.shutdown()


def activities(world):
    return {each["title"]: each.get("activity") for each in world.sessions("-w", "Shop")}


def test_start_wait_go_there_answer_and_fork(world, project, terminal):
    world.run("install", "--auto-recall")
    terminal.start(HANGAR, size=(150, 40))
    terminal.tmux("new-window", "-d", *NEW, "--folder", str(project))
    terminal.sees("Asks rm -rf build")
    terminal.sees("In Shop")
    (session,) = world.sessions("is:waiting")
    assert (session["workspaces"], session["folder"]) == (["Shop"], str(project))

    terminal.press("Enter")
    terminal.sees("Do you want to run this command?")
    assert (project / "build").exists(), "Hangar did not answer"
    terminal.press("Enter")
    terminal.sees("It is clean now.")
    terminal.tmux("select-window", "-t", "0")
    terminal.sees("○ idle")
    terminal.sees("It is clean now.")
    assert not (project / "build").exists()
    events = list(map(json.loads, world.log(session["id"]).read_text("utf-8").splitlines()))
    hooks = [each["data"]["hookType"] for each in events if each["type"] == "hook.start"]
    assert sorted(hooks) == ["sessionStart", "userPromptSubmitted"]

    terminal.tmux("kill-window", "-t", "1")
    terminal.until(lambda: activities(world) == {"Tidy": None})
    terminal.tmux("new-window", *HANGAR, "fork", session["id"], "--name", "Again")
    terminal.until(lambda: activities(world).get("Again") == "idle")


def test_a_killed_session_is_interrupted_and_is_open_again_before_any_prompt(
    world, project, terminal
):
    terminal.start([*NEW, "--folder", str(project)])
    terminal.until(lambda: activities(world) == {"Tidy": "waiting"})
    (session,) = Hangar().library().live()
    psutil.Process(session.pid).kill()
    terminal.until(lambda: activities(world) == {"Tidy": "interrupted"})
    terminal.tmux("new-window", "-d", *HANGAR, "reopen")
    terminal.until(lambda: activities(world) == {"Tidy": "idle"})
    assert not list(world.log(session.id).parent.glob("inuse.*.lock"))
