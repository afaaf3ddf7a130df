"""Once there has been a private workspace, a database that is lost gives agents nothing."""

import re
from pathlib import Path

import pytest

from copilot_hangar.agent.hooks import respond
from copilot_hangar.core.errors import StorageError
from support.agent import connected
from support.world import edited, put, ran, sql

PROMPT = "quince medlar sloe"
LOSSES = {
    "empty": lambda path: put(path, b""),
    "one byte": lambda path: put(path, path.read_bytes()[:1]),
    "whole pages cut": lambda path: put(path, path.read_bytes()[:8192]),
    "last page cut": lambda path: put(path, path.read_bytes()[:-100]),
    "gone": Path.unlink,
    "without tables": lambda path: path.unlink() or sql(path, "PRAGMA journal_mode = WAL"),
}


@pytest.fixture
def database(world):
    more = ran("deploy HUSH") + edited("/src/deal.py")
    world.file("Fabrikam", world.cli("HUSH", PROMPT, "HUSH", more=more, id="abcd-secret"))
    world.run("workspace", "set", "Fabrikam", "--private")
    return world.own.workspaces_file


@pytest.mark.parametrize("loss", LOSSES)
def test_the_hooks_are_silent_and_the_user_is_told_what_to_do(world, database, loss):
    LOSSES[loss](database)
    with pytest.raises(StorageError):
        respond("prompt", {"sessionId": "other", "cwd": "/", "prompt": PROMPT})
    report = world.json("doctor")["databases"][0]
    assert not report["healthy"]
    assert "backup" in report["detail"] and "afresh" in report["detail"]
    listed = world.run("list")
    assert "HUSH" in listed.stdout and "agents are given nothing" in listed.stderr


@pytest.mark.parametrize("loss", LOSSES)
def test_no_change_starts_a_new_database_unasked(world, database, loss):
    LOSSES[loss](database)
    world.run("workspace", "create", "New", code=1)
    assert not world.json("doctor")["databases"][0]["healthy"]


async def test_a_running_server_refuses_every_tool_until_the_file_is_restored(world, database):
    backup = database.read_bytes()
    calls = {
        "recall": {"query": PROMPT},
        "read_session": {"sessionId": "abcd-secret"},
        "file_history": {"path": "deal.py"},
        "find_command": {"query": "deploy"},
        "workspaces_create": {"name": "New"},
    }
    async with connected() as agent:
        assert "HUSH" not in await agent.call("recall", query=PROMPT)
        put(database, b"")
        for tool, arguments in calls.items():
            assert "agents are given nothing" in await agent.refused(tool, **arguments)
        put(database, backup)
        assert "Nothing in the history" in await agent.call("recall", query=PROMPT)


def test_doing_as_the_message_says_starts_afresh(world, database):
    put(database, b"")
    message = world.run("workspace", "list", code=1).stderr
    Path(re.search(r"delete (.+)", message)[1]).unlink()
    world.file("New")
    assert world.workspaces() == {"New": 0}


def test_a_private_workspace_from_an_earlier_release_counts_once_it_has_been_read(world, database):
    database.with_name("private-workspaces-exist").unlink()
    world.run("list")
    database.unlink()
    assert "gone" in world.run("workspace", "list", code=1).stderr


def test_with_nothing_ever_private_an_empty_database_is_a_new_one(world):
    world.file("Open")
    put(world.own.workspaces_file, b"")
    assert world.workspaces() == {}
