"""Has a release store what users store, as fixtures for `test_stored.py`.

`tests/data/formats/0.1.0` was written by commit 72a0a26, installed in a virtual environment of its
own, for a made-up user. The folders and the program's path end up in the files, so use a container:

    PYTHONPATH=tests python -m released.stored /home/ada/venv/bin/hangar /home/ada NEW_FOLDER

Give each later release a new folder. Never write an old one again.
"""

import json
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

from support.world import World, put, sql

from .history import CHAT, TOKENS, write_chat, write_cli_session

BY_FOLDER, BY_REPO, BY_BRANCH, TAKEN_OUT, PRIVATE, MISSING, PRUNED = (
    f"{digit * 8}-0000-4000-8000-000000000000" for digit in "1234567"
)
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3
USERS_SETTINGS = {
    ".copilot/mcp-config.json": '{\n  "mcpServers": {\n    "other": {"command": "other"}\n  }\n}\n',
    ".claude.json": '{\n  "theme": "dark"\n}\n',
    ".codex/config.toml": '# My own comment\nmodel = "gpt-5"\n',
    ".gemini/settings.json": '{\n  // My own comment\n  "theme": "dark"\n}\n',
}
AGENTS_FOLDERS = (".claude", ".config/Code/User", ".config/opencode", ".local/share/opencode")
KEPT_SAMPLES = (
    "claude-code-2.1.358",
    "codex-0.120.0",
    "codex-0.177.3",
    "copilot-1.0.102-states",
    "gemini-0.72.0",
    "opencode-1.19.5",
    "vscode-1.139",
    "vscode-1.139-lost",
)


def write_surviving_history(world):
    """The logs that are still there when the fixtures are opened, and a pruned leftover."""
    world.cli("By folder", id=BY_FOLDER, cwd="/srv/contoso-web/api")
    world.cli("By repository", id=BY_REPO, cwd="/srv/billing", repository="Contoso/Billing")
    world.cli("By branch", id=BY_BRANCH, cwd="/srv/tools", branch="release/2.0")
    world.cli("Taken out", id=TAKEN_OUT, cwd="/srv/contoso-old")
    world.cli("Salaries", "What is the payroll total?", id=PRIVATE, cwd="/srv/hr")
    leftover = f"""
        CREATE TABLE sessions (id, cwd, summary);
        CREATE TABLE turns (session_id, turn_index, user_message, assistant_response, timestamp);
        INSERT INTO sessions VALUES ('{PRUNED}', '/srv/gone', 'Pruned');
        INSERT INTO turns VALUES ('{PRUNED}', 0, 'Why?', 'Done.', '2026-03-04 10:00:00');
    """
    sql(world.copilot / "session-store.db", leftover)


def write_agents_settings(home):
    for name in AGENTS_FOLDERS:
        (home / name).mkdir(parents=True, exist_ok=True)
    for name, text in USERS_SETTINGS.items():
        put(home / name, text)


def run(program, home, *arguments):
    variables = {"HOME": str(home), "LANG": "C.UTF-8"}
    return subprocess.check_output([program, *arguments], env=variables)


def keep_samples(program, home, fixtures):
    hangar = partial(run, program, home)
    for sample in KEPT_SAMPLES:
        World(home).add_sample(sample)
    ids = [each["id"] for each in json.loads(hangar("list", "--json"))["sessions"]]
    hangar("workspace", "create", "Samples")
    hangar("workspace", "set", "Samples", "--keep")
    hangar("workspace", "assign", "Samples", *ids)
    shutil.copy(home / ".local/share/hangar/workspaces.db", fixtures / "kept-samples.db")


def store(program, home, fixtures):
    hangar = partial(run, program, home)
    world = World(home)
    write_surviving_history(world)
    write_cli_session(world)
    write_chat(world)
    world.cli("Gone for good", id=MISSING, cwd="/srv/gone")
    world.cli("Pruned", id=PRUNED, cwd="/srv/gone")
    world.cli("Has a secret", f"Is {SECRET} valid?", id="5ec2e700", cwd="/srv/keys")
    for name in ("Contoso", "Café 日本", "Personnel", "Empty"):
        hangar("workspace", "create", name)
    hangar("workspace", "rule", "Contoso", "--folder", "/srv/contoso-*", "--repo", "contoso/bill*")
    hangar("workspace", "rule", "Contoso", "--branch", "release/*")
    hangar("workspace", "unassign", "Contoso", TAKEN_OUT)
    hangar("workspace", "assign", "Contoso", TOKENS, PRUNED)
    hangar("workspace", "assign", "Café 日本", TOKENS, CHAT, "5ec2e700")
    hangar("workspace", "assign", "Personnel", PRIVATE)
    hangar("workspace", "set", "Café 日本", "--keep")
    hangar("workspace", "set", "Personnel", "--private")
    hangar("label", BY_FOLDER, "--title", "My own title", "--note", "Ask Zoë first")
    world.delete(PRUNED)
    hangar("prune", "--yes")
    hangar("workspace", "assign", "Contoso", MISSING)
    hangar("export", "--to", fixtures / "export")
    hangar("export", "--to", fixtures / "export-of-workspace", "--workspace", "Contoso")
    for session_id in (TOKENS, MISSING, "5ec2e700"):
        world.delete(session_id)
    shutil.rmtree(world.user / "workspaceStorage/a1")
    hangar("index")
    shutil.copy(home / ".local/share/hangar/workspaces.db", fixtures)

    shutil.rmtree(world.copilot)
    write_agents_settings(home)
    hangar("install", "--auto-recall")
    for folder in (".copilot", ".config", ".codex", ".gemini"):
        shutil.copytree(home / folder, fixtures / "installation" / folder)
    shutil.copy(home / ".claude.json", fixtures / "installation")
    shutil.copy(home / ".local/share/hangar/installed.json", fixtures)


if __name__ == "__main__":
    program, home, fixtures = map(Path, sys.argv[1:])
    store(program, home, fixtures)
    keep_samples(program, home / "samples", fixtures)
