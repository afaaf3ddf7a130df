"""A real VS Code, offline, against a scripted model. `scripts/check_vscode` runs these."""

import json
import os
from functools import partial

import pytest

from support.lost import cli_session, log_of
from support.real_vscode import running_vscode
from support.world import append, put, ran

TOOLS, CHROMIUM = map(os.environ.get, ("HANGAR_TEST_VSCODE", "HANGAR_TEST_CHROMIUM"))
pytestmark = pytest.mark.skipif(not TOOLS, reason="run scripts/check_vscode")


@pytest.fixture
def start(world, tmp_path, monkeypatch):
    monkeypatch.delenv("HANGAR_HOME")  # VS Code's hooks get no variable but HOME.
    monkeypatch.setenv("HANGAR_TEST_CHROMIUM", CHROMIUM)
    put(world.home / ".local/share/code-server/code.lock", str(os.getpid()))
    return partial(running_vscode, TOOLS, tmp_path)


def test_restored_chats_open_are_continued_and_survive_a_restart(world, start, stand_in):
    def restore(*arguments):
        session_id = world.json("restore", *arguments, "--yes")["id"]
        return session_id, stand_in.runs()[-1]["arguments"][0]

    old, new = world.home / "orchard", world.home / "grove"
    with start() as code:
        old_storage = code.open(old)
        code.ask("Which pear keeps best?")
        code.ask(f"CALL list_dir {json.dumps({'path': str(old)})}")
        code.call("command", "workbench.action.chat.newChat")
        code.ask("When are medlars ripe?")
        code.call("closeWindow")
        (torn,), (moved,) = world.ids("pear"), world.ids("medlars")
        append(log_of(old_storage, torn), b'{"kind":2,"k":["requests"],"v":[{"mess')
        from_cli = cli_session(world, old)
        append(world.log(from_cli), ran("ls quinces", 2))
        old.rename(new)
        storage = code.open(new)
        assert {each["id"]: each["lost"] for each in world.sessions("is:lost source:vscode")} == {
            torn: "damaged",
            moved: "moved",
        }
        chats = {
            "You said: Which pear keeps best?": restore(torn, "--folder", new),
            "You said: When are medlars ripe?": restore(moved, "--folder", new),
            "Noted: quince.": restore(from_cli, "--to", "vscode", "--folder", new),
        }
        for _, link in chats.values():
            code.follow(link)
        assert code.listed(storage) == {session_id for session_id, _ in chats.values()}

        code.open(new)
        for number, (earlier, (_, link)) in enumerate(chats.items()):
            code.follow(link)
            code.sees(earlier)
            assert earlier in code.ask(f"Go on, number {number}")

    with start() as code:
        code.open(new)
        for number, (earlier, (session_id, link)) in enumerate(chats.items()):
            code.follow(link)
            code.sees(f"You said: Go on, number {number}")
            said = [each["content"] for each in world.show(session_id)["messages"]]
            assert earlier in said[1] and said[-1] == f"You said: Go on, number {number}"
        assert code.listed(storage) == {session_id for session_id, _ in chats.values()}
    assert world.ids("is:lost source:vscode") == []


def test_the_installed_server_and_hooks_work(world, start):
    project = world.home / "orchard"
    world.add_sample("vscode-1.139")
    world.cli("Earlier work here", cwd=str(project))
    (world.home / ".local/share/code-server/User").mkdir(parents=True)
    world.run("install", "--auto-recall")
    world.run("index")
    with start() as code:
        code.open(project)
        sent = code.ask("Which stretchy grafting tape was it?")
        assert sent.count("Use stretchy grafting tape.") == 1, "the prompt's hook"
        assert sent.count("Earlier work here") == 1, "the start's hook"
        sent = code.ask('CALL recall {"query": "why was the crate total wrong?"}')
        assert "it added where it should multiply" in sent
