"""`hangar restore`. What the real programs make of the result is tested in `tests/real`."""

import errno
import json
import os
import shutil

import pytest

from copilot_hangar.core.resume import links
from support.agent import connected
from support.lost import (
    LISTED,
    REFUSED,
    TORN,
    UNLISTED,
    cli_session,
    log_of,
    opened,
    run_vscode,
    sample_window,
)
from support.screen import running
from support.world import HANGAR, append, contents, exchange, lines, put, ran, snapshot

SECRET = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def project(tmp_path):
    return tmp_path / "src/shop"


@pytest.fixture
def storage(world, project):
    run_vscode(world)
    return sample_window(world, project)


@pytest.fixture(autouse=True)
def sent(stand_in, monkeypatch):
    """Gives the links that were opened. The stand-in for Copilot is too old to import."""
    stand_in.does("sys.exit('import' in sys.argv)")
    for name in ("START_SECONDS", "WINDOW_SECONDS", "SECONDS_BETWEEN_LINKS"):
        monkeypatch.setattr(links, name, 0)
    return lambda: [run["arguments"][0] for run in stand_in.runs() if "://" in run["arguments"][0]]


def restore(world, *arguments):
    """The result, after checking that all it did to the history was to add the files it names."""
    before = contents(world.home)
    result = world.json("restore", *arguments, "--yes")
    after = contents(world.home)
    assert before.items() <= after.items()
    assert sorted(map(str, after.keys() - before.keys())) == sorted(result["written"])
    assert not list(world.home.rglob(".hangar-*"))
    return result


def said(world, session_id):
    return [each["content"] for each in world.show(session_id, "--no-redact")["messages"]]


def link_of(world, session_id):
    return world.run("resume", session_id, "--print").stdout.split()[-1].strip("'")


def written_chat(result):
    (path,) = result["written"]
    assert path.endswith(f"{result['id']}.json")
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def move(project, name="store"):
    return project.rename(project.with_name(name))


def test_an_unlisted_chat_is_only_opened_and_nothing_is_asked(world, storage, sent):
    before = contents(world.home)
    result = world.json("restore", UNLISTED)
    assert result == {"version": 1, "id": UNLISTED, "source": "vscode", "written": []}
    assert sent() == [link_of(world, UNLISTED)]
    assert contents(world.home) == before


def test_a_moved_chat_is_copied_and_stays_in_the_workspace_of_its_old_rule(
    world, storage, project, sent
):
    world.file("Shop")
    world.run("workspace", "rule", "Shop", "--folder", project)
    new_storage = opened(world, move(project))
    assert restore(world, LISTED)["id"] == LISTED
    assert log_of(new_storage, LISTED).read_bytes() == log_of(storage, LISTED).read_bytes()
    shown = world.show(LISTED)
    assert (shown["workspaces"], shown.get("lost")) == (["Shop"], None)
    assert restore(world, LISTED)["written"] == []
    assert sent() == [link_of(world, LISTED)] * 2 and "/src/store?session=" in sent()[0]


def test_it_says_what_it_needs_to_know_about_a_folder(world, storage, project, tmp_path):
    clone = tmp_path / "elsewhere/shop"
    clone.mkdir(parents=True)
    move(project)
    assert "is gone. Name a folder" in world.run("restore", LISTED, "--yes", code=1).stderr
    assert "no folder" in world.run("restore", LISTED, "--folder", "nowhere", code=1).stderr
    assert "in VS Code once" in world.run("restore", LISTED, "--folder", clone, code=1).stderr
    new_storage = opened(world, clone)
    assert f"Is it now {clone}?" in world.run("restore", LISTED, "--yes", code=1).stderr
    written = restore(world, LISTED, "--folder", "elsewhere/shop")["written"]
    assert written == [str(log_of(new_storage, LISTED))]


def test_another_file_of_that_name_is_left_alone(world, storage, project):
    new_storage = opened(world, move(project))
    put(log_of(new_storage, LISTED), "Something else")
    result = restore(world, LISTED)
    assert result["id"] != LISTED and said(world, result["id"]) == said(world, LISTED)


def test_a_torn_log_becomes_a_new_chat_that_takes_its_place(world, storage, sent):
    world.file("W", TORN)
    world.run("label", TORN, "--title", "Mine", "--note", "Ask first")
    world.run("pin", TORN)
    result = restore(world, TORN)
    chat, shown = written_chat(result), world.show(result["id"])
    assert (chat["sessionId"], chat["initialLocation"]) == (result["id"], "panel")
    assert chat["responderUsername"] and chat["customTitle"] == "Mine"
    assert all(each["message"]["parts"] and each["agent"] for each in chat["requests"])
    assert said(world, result["id"]) == said(world, TORN)
    assert (shown["title"], shown["note"], shown["pinned"]) == ("Mine", "Ask first", True)
    assert (shown["restoredFrom"], world.show(TORN)["restoredAs"]) == (TORN, [result["id"]])
    assert world.ids("-w", "W") == [result["id"]] and TORN not in world.ids()
    assert TORN not in [each["id"] for each in world.json("doctor")["lost"]]
    assert restore(world, TORN) == result | {"written": []}
    assert sent() == [link_of(world, result["id"])] * 2


def test_a_chat_that_an_empty_log_hides_is_restored_from_the_file_behind_it(world, storage):
    first = restore(world, TORN)["id"]
    put(log_of(storage, first), snapshot(responderUsername="GitHub Copilot"))
    second = restore(world, TORN)["id"]
    assert second != first and said(world, second) == said(world, TORN)


def test_no_request_that_would_empty_the_chat_is_written(world, storage):
    def added(**request):
        return lines({"kind": 2, "k": ["requests"], "v": [request]})

    append(
        log_of(storage, LISTED),
        added(message={"text": "No parts"}, response=[None, {"value": "Fine"}])
        + added(response=[{"value": "No prompt"}])
        + added(message={"text": "Odd", "parts": [{"kind": "new", "range": {}}]}, agent="x"),
    )
    assert "Left out: 1 answer" in world.run("restore", LISTED, "--dry-run").stdout
    *_, first, second = written_chat(restore(world, LISTED))["requests"]
    assert (first["message"], first["response"]) == ("No parts", [{"value": "Fine"}])
    assert second["message"] == "Odd" and "agent" not in second


def test_a_kept_copy_goes_back_to_its_window_again_if_vscode_deletes_it(world, storage):
    world.file("W", LISTED)
    world.run("workspace", "set", "W", "--keep")
    whole = said(world, LISTED)
    log_of(storage, LISTED).unlink()
    for _ in range(2):
        result = restore(world, LISTED)
        assert said(world, result["id"]) == said(world, LISTED) == whole
        assert result["written"][0].startswith(str(storage))
        os.remove(result["written"][0])


def test_a_cli_session_reaches_vscode_unredacted_with_its_calls(world, storage, project):
    session_id = cli_session(world, project, title=None, prompt=f"Is {SECRET} valid?")
    append(world.log(session_id), ran("pytest -q", 1))
    result = restore(world, session_id, "--to", "vscode")
    chat = written_chat(result)
    (request,) = chat["requests"]
    assert request["message"] == f"Is {SECRET} valid?" and "customTitle" not in chat
    assert "pytest -q" in request["response"][0]["value"]
    assert {session_id, result["id"]} <= set(world.ids())
    assert SECRET not in world.run("show", result["id"]).stdout


@pytest.mark.parametrize("how", REFUSED)
def test_a_refused_cli_session_becomes_one_that_is_not(world, project, how):
    session_id = cli_session(world, project, REFUSED[how], title="Fruit: #1")
    result = restore(world, session_id, "--folder", project)
    (listed,) = world.sessions()
    assert (listed["id"], listed["title"], listed.get("lost")) == (result["id"], "Fruit: #1", None)
    assert listed["folder"] == str(project)
    assert said(world, result["id"]) == ["Remember quince.", "Noted: quince."]
    assert restore(world, session_id) == result | {"written": []}


def test_what_a_deleted_cli_session_left_behind_is_restored(world):
    world.add_sample("copilot-1.0.102")
    gone = world.ids()[0]
    world.delete(gone)
    assert world.show(gone)["state"] == "missing"
    restored = restore(world, gone)["id"]
    assert world.show(restored)["state"] == "ok" and said(world, restored) == said(world, gone)


def test_what_a_deleted_chat_left_behind_goes_back_to_its_window(world, sent):
    world.add_sample("vscode-1.139")
    (log,) = world.user.glob("workspaceStorage/*/chatSessions/ed65541d*")
    log.unlink()
    assert world.show(log.stem)["state"] == "missing"
    result = restore(world, log.stem)
    assert result["written"] == [str(log.with_name(f"{result['id']}.json"))]
    opening, *rest = said(world, result["id"])  # This leftover begins with an answer.
    assert (opening, len(rest)) == ("(No prompt was recorded.)", len(said(world, log.stem)))
    assert all(left in now for left, now in zip(said(world, log.stem), rest, strict=True))
    assert sent()[-1] == link_of(world, result["id"])


@pytest.mark.parametrize("kind", ["remote", "workspace"])
def test_windows_that_are_no_local_folder(world, storage, tmp_path, sent, kind):
    file = put(tmp_path / "all.code-workspace", "{}")
    places = {
        "remote": {"folder": "vscode-remote://ssh-remote%2Bbox/srv/shop"},
        "workspace": {"workspace": file.as_uri()},
    }
    put(storage / "workspace.json", json.dumps(places[kind]))
    world.user.with_name("code.lock").unlink()
    link = link_of(world, restore(world, TORN)["id"])
    assert sent() == [link.partition("?")[0], link]


def test_a_copy_in_an_excluded_folder_is_not_made_twice(world, project, tmp_path):
    session_id = cli_session(world, project, REFUSED["bad id"])
    (tmp_path / "hidden").mkdir()
    world.configure("exclude = ['hidden']")
    restore(world, session_id, "--folder", "hidden")
    assert "that you exclude" in world.run("restore", session_id, "--yes", code=1).stderr


def test_a_whole_cli_session_needs_nothing(world, project):
    session_id = cli_session(world, project)
    assert restore(world, session_id)["id"] == session_id


def test_every_other_agents_session_can_go_to_copilot(world, project):
    for sample in ("claude-code-2.1.358", "codex-0.177.3", "gemini-0.72.0", "opencode-2.2.5"):
        world.add_sample(sample)
    sessions = world.sessions()
    assert "--to copilot" in world.run("restore", sessions[0]["id"], code=1).stderr
    world.run("restore", *(each["id"] for each in sessions), "--to", "copilot", "--yes")
    restored = {each["restoredFrom"]: each for each in world.sessions("source:copilot")}
    assert len(restored) == len(sessions)
    for original, twin in restored.items():
        everything = "\n".join(said(world, twin["id"]))
        assert all(
            line in everything for text in said(world, original) for line in text.split("\n")
        )
    assert world.ids("is:lost") == []


def test_there_is_no_second_copy_even_without_hangars_own_files(world, storage, tmp_path):
    first = restore(world, TORN)
    shutil.rmtree(tmp_path / "hangar")
    assert restore(world, TORN) == first | {"written": []}


@pytest.mark.parametrize("options", [["--dry-run"], ["--dry-run", "--yes"], []])
def test_without_consent_it_only_says_what_it_would_write(world, storage, sent, options):
    world.file("W", TORN)
    before = contents(world.home)
    output = world.run("restore", TORN, *options, code=0 if options else 1).output
    assert str(storage / "chatSessions") in output and ("--yes" in output) == (not options)
    assert (contents(world.home), sent(), world.ids("-w", "W", "--all")) == (before, [], [TORN])


@pytest.mark.parametrize("variable", ["COPILOT_AGENT_SESSION_ID", "COPILOT_AGENT"])
def test_an_agents_shell_is_refused(world, storage, monkeypatch, variable):
    monkeypatch.setenv(variable, "1")
    before = contents(world.home)
    assert "An agent may not" in world.run("restore", TORN, "--yes", code=1).stderr
    assert contents(world.home) == before


def test_a_terminal_is_asked(world, project, terminal):
    session_id = cli_session(world, project, REFUSED["bad id"])
    terminal.start([*HANGAR, "restore", session_id])
    terminal.sees("Go ahead? [y/N]")
    terminal.press("Enter")
    terminal.sees("exited 1")
    assert world.ids() == [session_id]


def test_a_full_disk_leaves_nothing_behind(world, storage, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    world.file("W", TORN)
    before = contents(world.home)
    monkeypatch.setattr("copilot_hangar.core.restore.new_files.os.fsync", fail)
    assert "No space left" in world.run("restore", TORN, "--yes", code=1).stderr
    assert contents(world.home) == before and not list(world.home.rglob(".hangar-*"))
    assert world.ids("-w", "W", "--all") == [TORN]


def test_one_that_cannot_be_restored_does_not_stop_the_others(world, storage):
    gone = world.cli()
    world.file("W", gone)
    world.delete(gone)
    errors = world.run("restore", gone, TORN, "--yes", code=1).stderr
    assert "Nothing is left" in errors and world.show(TORN)["restoredAs"]


def test_a_chat_with_no_folder_gets_a_file_to_import(world, tmp_path, sent):
    world.add_sample("vscode-1.139")
    assert "--file" in world.run("restore", "828ff22c", code=1).stderr
    assert "/fork" in world.run("restore", "828ff22c", "--file", "chat.json", "--yes").stdout
    chat = json.loads((tmp_path / "chat.json").read_bytes())
    assert chat["requests"] and not chat["sessionId"].startswith("828ff22c") and sent() == []
    assert "exists" in world.run("restore", "828ff22c", "--file", "chat.json", code=1).stderr


@pytest.mark.parametrize("private", ["original", "parent", "restored"])
async def test_twins_share_their_privacy(world, storage, project, private):
    parent, original = (cli_session(world, project) for _ in range(2))
    append(world.log(original), exchange("And the payroll?"))
    restored = restore(world, original, "--to", "vscode")["id"]
    async with connected() as agent:
        assert "payroll" in await agent.call("read_session", sessionId=restored)
        world.file("W", {"original": original, "parent": parent, "restored": restored}[private])
        world.run("workspace", "set", "W", "--private")
        for each in (original, restored):
            await agent.refused("read_session", sessionId=each)


def test_a_link_that_would_open_an_empty_view_is_not_offered(world, storage, project, sent):
    assert "hangar restore aece851" in world.run("resume", TORN, "--print", code=1).stderr
    move(project)
    assert "was moved" in world.run("resume", LISTED, code=1).stderr
    assert sent() == []


def test_vscode_is_started_once_before_it_is_sent_links(world, storage, sent):
    put(world.user.with_name("code.lock"), "999999999")  # As a crash leaves it.
    world.run("restore", UNLISTED, LISTED)
    first = link_of(world, UNLISTED)
    assert sent() == [first.partition("?")[0], first, link_of(world, LISTED)]


def test_with_no_opener_the_link_is_printed(world, storage, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert world.run("restore", UNLISTED).stdout.split()[-1] == link_of(world, UNLISTED)


async def test_the_app_explains_a_loss_and_restores_after_asking(world, storage, sent, clipboard):
    async with running() as app:
        await app.open_view("Lost")
        await app.until(lambda: len(app.titles) == 2)
        await app.press("g" if app.main.sessions.rows[0].id == TORN else "G")
        await app.sees("VS Code cannot load it")
        await app.sees("L restore")
        await app.press("c")
        await app.until(lambda: clipboard == [TORN])
        await app.press("L")
        await app.sees("Only new files are written")
        assert sent() == []
        await app.press("y")
        await app.is_told("Asked VS Code to open it")
        await app.until(lambda: TORN not in [each.id for each in app.main.sessions.rows])
    assert sent() == [link_of(world, *world.show(TORN)["restoredAs"])]


async def test_the_app_asks_once_where_marked_chats_went(world, storage, project, tmp_path, sent):
    new_storage = opened(world, tmp_path / "elsewhere/shop")
    move(project)
    async with running() as app:
        await app.open_view("Lost")
        count = len(app.titles)
        await app.press(*["space"] * count, "L")
        await app.sees("Restore into which folder?")
        await app.press("enter")
        await app.sees(f"Restore {count} sessions?")
        await app.press("y")
        await app.is_told(f"Restored {count} sessions")
    assert len(list(new_storage.glob("chatSessions/*"))) == len(sent()) == count == 6
