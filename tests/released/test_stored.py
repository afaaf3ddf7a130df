"""What 0.1.0 stored opens whole. `stored.py` says how the fixtures were made."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from support.agent import connected
from support.world import DATA, contents, exchange, sql

from .comparing import assert_holds
from .history import (
    CHAT,
    CHAT_MESSAGES,
    CHAT_SESSION,
    CLI_MESSAGES,
    CLI_SESSION,
    TOKENS,
    write_chat,
    write_cli_session,
)
from .stored import (
    BY_BRANCH,
    BY_FOLDER,
    BY_REPO,
    MISSING,
    PRIVATE,
    PRUNED,
    SECRET,
    USERS_SETTINGS,
    write_agents_settings,
    write_surviving_history,
)

STORED = DATA / "formats/0.1.0"
THEIR_HOME = "/home/ada"


def copy_to_data_folder(name):
    folder = Path(os.environ["HANGAR_HOME"])
    folder.mkdir(exist_ok=True)
    return Path(shutil.copyfile(STORED / name, folder / name))


@pytest.fixture(params=["as written", "migrated", "migrated, with a new cache"])
def database(request, world):
    """The stored database, on a new machine that has some of the logs."""
    write_surviving_history(world)
    path = copy_to_data_folder("workspaces.db")
    if request.param != "as written":
        world.run("workspace", "create", "Forces the migration")
        world.run("workspace", "delete", "Forces the migration")
    if request.param == "migrated, with a new cache":
        world.run("index", "--rebuild")
    return path


def test_workspaces_rules_removals_and_labels(world, database):
    listed = {each["name"]: each for each in world.json("workspace", "list")["workspaces"]}
    assert {name: (each.get("keep"), each.get("private")) for name, each in listed.items()} == {
        "Café 日本": (True, None),
        "Contoso": (None, None),
        "Empty": (None, None),
        "Personnel": (None, True),
    }
    assert {name: set(world.ids("--all", "-w", name)) for name in listed} == {
        "Café 日本": {TOKENS, CHAT, "5ec2e700"},
        "Contoso": {TOKENS, BY_FOLDER, BY_REPO, BY_BRANCH, MISSING},
        "Empty": set(),
        "Personnel": {PRIVATE},
    }
    assert_holds(world.show(BY_FOLDER), {"title": "My own title", "note": "Ask Zoë first"})
    assert world.show(MISSING)["title"] == "Gone for good"
    assert PRUNED not in world.ids("is:missing")
    assert world.show(world.cli(cwd="/srv/contoso-new"))["workspaces"] == ["Contoso"]
    assert all(each["healthy"] for each in world.json("doctor")["databases"])


def test_kept_copies_are_read_searched_and_exported(world, database, tmp_path):
    kept = [
        CHAT_SESSION | {"state": "kept", "messages": CHAT_MESSAGES},
        CLI_SESSION | {"state": "kept", "messages": CLI_MESSAGES},
    ]
    assert_holds([world.show(CHAT), world.show(TOKENS)], kept)
    for query in ("leeway negative", "skew", "file:auth.py", "login view", "sign wrong"):
        assert world.ids(query) == [TOKENS], query
    overview = world.run("workspace", "show", "Café 日本").stdout
    assert "Deploy to staging." in overview
    assert re.search(r"\b700\b.*\b55\b", overview, re.DOTALL)  # The tokens, in and out.
    assert SECRET not in world.run("show", "5ec2e700").stdout
    assert SECRET in world.run("show", "5ec2e700", "--no-redact").stdout
    world.run("export", "-secret", "-w", "Café 日本", "--to", tmp_path / "out")
    (combined,) = (tmp_path / "out").glob("chat_history_*.json")
    assert_holds(json.loads(combined.read_bytes())["sessions"], kept)


async def test_agents_get_kept_copies_but_nothing_private(database):
    async with connected() as agent:
        assert "exit 0" in await agent.call("find_command", query="ExpiredSignatureError")
        assert "Edited" in await agent.call("file_history", path="auth.py")
        assert PRIVATE not in await agent.call("recall", query="payroll")
        await agent.refused("read_session", sessionId=PRIVATE)
        assert "payroll" in await agent.call("read_session", sessionId=PRIVATE, chat=PRIVATE)


def test_on_the_same_machine_a_deleted_session_is_missing_and_a_pruned_one_is_not(world):
    write_surviving_history(world)
    path = copy_to_data_folder("workspaces.db")
    sql(path, f"UPDATE assignments SET root = '{world.copilot}' WHERE source = 'copilot'")
    assert world.ids("is:missing") == [MISSING]
    assert world.show(PRUNED)["state"] == "missing"


def test_a_kept_copy_follows_an_original_that_comes_back_and_grows(world, database):
    write_cli_session(world)
    world.log(TOKENS).write_bytes(world.log(TOKENS).read_bytes() + exchange("Later?", "Yes."))
    world.run("index")
    world.delete(TOKENS)
    later = [{"content": "Later?"}, {"content": "Yes."}]
    assert_holds(world.show(TOKENS), {"state": "kept", "messages": CLI_MESSAGES + later})


def slugs(folder):
    return sorted(path.name.split("_")[1] for path in folder.glob("2026-*.md"))


def exported_ids(folder):
    combined = folder.glob("chat_history_*.json")
    return {each["id"] for path in combined for each in json.loads(path.read_bytes())["sessions"]}


def test_an_export_is_continued_with_nothing_lost_or_doubled(world, tmp_path):
    out = shutil.copytree(STORED / "export", tmp_path / "out")
    write_surviving_history(world)
    write_cli_session(world)
    write_chat(world)
    copy_to_data_folder("workspaces.db")
    world.run("label", BY_REPO, "--title", "Renamed since")
    (edited,) = out.glob("*_by-branch_*.md")
    edited.write_text("My own edit")
    world.run("label", BY_BRANCH, "--title", "Also renamed")
    world.run("export", "--to", out)
    before = set(slugs(STORED / "export"))
    assert slugs(out) == sorted(before - {"by-repository"} | {"renamed-since", "also-renamed"})
    assert edited.read_text("utf-8") == "My own edit"
    (vanished,) = (STORED / "export").glob("*_gone-for-good_*.md")
    assert (out / vanished.name).read_bytes() == vanished.read_bytes()
    assert exported_ids(out) >= exported_ids(STORED / "export") - {MISSING}


def test_a_workspaces_export_still_follows_its_workspace(world, database, tmp_path):
    out = shutil.copytree(STORED / "export-of-workspace", tmp_path / "out")
    world.run("workspace", "unassign", "Contoso", BY_REPO)
    assert world.run("export", "--to", out, "-w", "Contoso").stderr == ""
    assert slugs(out) == ["by-branch", "fix-token-expiry", "gone-for-good", "my-own-title"]
    assert [path for path in out.iterdir() if BY_REPO.encode() in path.read_bytes()] == []


@pytest.fixture
def installation(world):
    """The stored installation, with its receipt pointed at this home."""
    write_agents_settings(world.home)
    shutil.copytree(STORED / "installation", world.home, dirs_exist_ok=True)
    receipt = copy_to_data_folder("installed.json")

    def moved(path):
        return json.dumps(str(world.home / path[1]))

    receipt.write_text(re.sub(f'"{THEIR_HOME}/([^"]+)"', moved, receipt.read_text("utf-8")))
    return list(contents(world.home))


@pytest.mark.parametrize("upgraded", [False, True])
def test_uninstalling_leaves_only_the_users_own_settings(world, installation, upgraded):
    if upgraded:
        world.run("install")
    assert world.run("uninstall").stderr == ""
    left = {
        path.relative_to(world.home).as_posix(): path.read_text("utf-8")
        for path in contents(world.home)
    }
    assert left == USERS_SETTINGS
    assert list(world.copilot.iterdir()) == [world.copilot / "mcp-config.json"]


def test_an_installation_is_recognised_and_renewed(world, installation):
    def wired():
        agents = world.json("doctor")["agents"]
        return {Path(each["path"]): each["detail"] for each in agents if each["installed"]}

    assert wired().keys() >= set(installation)
    assert "left alone" not in world.run("install").stderr
    second_hooks = world.copilot / "hooks/hangar-vscode.json"  # hangar.json now serves both.
    assert not second_hooks.exists()
    assert wired().items() >= dict.fromkeys(set(installation) - {second_hooks}, "").items()
    left = set(installation) - {second_hooks}
    assert [path for path in left if THEIR_HOME in path.read_text("utf-8")] == []
