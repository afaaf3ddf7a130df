import shutil

import pytest
from msgspec.structs import replace

from copilot_hangar.core.catalog.best_copy import read_best
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.library import kept_sync
from support.screen import running
from support.world import HANGAR, append, event, exchange, lines, put, request, snapshot

LATER = "2026-03-05T10:00:00Z"


@pytest.fixture
def kept(world):
    session_id = world.cli("Precious", "One", more=exchange("Two"))
    world.file("W", session_id)
    world.run("workspace", "set", "W", "--keep")
    return session_id


def prompts(world, session_id):
    session = world.show(session_id)
    return session["state"], [m["content"] for m in session["messages"] if m["role"] == "user"]


def test_it_is_off_by_default(world):
    session_id = world.cli()
    world.file("W", session_id)
    world.delete(session_id)
    assert prompts(world, session_id) == ("missing", [])


@pytest.mark.parametrize("with_cache", [True, False])
def test_a_copy_stays_current_and_outlives_its_original(world, kept, with_cache):
    append(world.log(kept), exchange("Three", at=LATER))
    world.run("index")
    world.delete(kept)
    if not with_cache:
        shutil.rmtree(world.own.cache_folder)
    assert world.run("prune", "--yes").stdout == "Nothing to prune.\n"
    assert prompts(world, kept) == ("kept", ["One", "Two", "Three"])
    assert [(s["title"], s["state"]) for s in world.sessions()] == [("Precious", "kept")]


def test_assigning_copies_at_once(world, kept):
    added = world.cli(prompt="Added")
    world.run("workspace", "assign", "W", added)
    world.delete(added)
    assert prompts(world, added) == ("kept", ["Added"])


def test_a_copy_can_be_read_with_no_home_at_all(world, kept):
    shutil.rmtree(world.copilot)
    assert prompts(world, kept) == ("unreachable", ["One", "Two"])
    shutil.rmtree(world.own.cache_folder)
    assert prompts(world, kept) == ("kept", ["One", "Two"])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda log: b"",
        lambda log: bytes(len(log)),
        lambda log: b"".join(log.splitlines(keepends=True)[:3]),
        lambda log: log.replace(b'"Two"', b'"Two'),
    ],
)
def test_a_damaged_original_never_replaces_a_good_copy(world, kept, spoil):
    put(world.log(kept), spoil(world.log(kept).read_bytes()))
    world.run("index")
    world.delete(kept)
    assert prompts(world, kept) == ("kept", ["One", "Two"])


@pytest.mark.parametrize("lines_left", [0, 1, 3])
def test_a_damaged_session_that_goes_on_adds_to_its_copy(world, kept, lines_left):
    log = world.log(kept)
    put(log, b"".join(log.read_bytes().splitlines(keepends=True)[:lines_left]))
    for prompt, at in (("Three", LATER), ("Four", "2026-03-06T10:00:00Z")):
        append(log, exchange(prompt, at=at))
        world.run("index")
    assert prompts(world, kept) == ("kept", ["One", "Two", "Three", "Four"])
    assert "only copy" in world.run("workspace", "set", "W", "--no-keep", code=1).stderr
    world.delete(kept)
    assert prompts(world, kept) == ("kept", ["One", "Two", "Three", "Four"])


def test_the_copy_is_shown_in_place_of_an_emptied_original(world, kept):
    put(world.log(kept), b"")
    assert prompts(world, kept) == ("kept", ["One", "Two"])


def test_a_turn_that_the_user_replaced_is_replaced_in_the_copy(world, kept):
    log = snapshot(request("One"), request("Undone"))
    world.run("workspace", "assign", "W", world.chat(log, id="chat-1"))
    retry = {"kind": 2, "k": ["requests"], "i": 1, "v": [request("Instead", at=LATER)]}
    world.chat(log + lines(retry), id="chat-1")
    world.run("index")
    (world.user / "workspaceStorage/a1/chatSessions/chat-1.jsonl").unlink()
    assert prompts(world, "chat-1") == ("kept", ["One", "Instead"])


@pytest.mark.parametrize("seen_in_between", [True, False])
@pytest.mark.parametrize("goes_on", [True, False])
def test_a_rewound_turn_leaves_the_copy_and_is_no_damage(world, goes_on, seen_in_between):
    session_id = world.cli("Precious", "One")
    log = world.log(session_id)
    before = log.read_bytes()
    append(log, exchange("Undone", at="2026-03-04T11:00:00Z"))
    world.file("W", session_id)
    world.run("workspace", "set", "W", "--keep")
    put(log, before + lines(event("session.info", "2026-03-04T12:00:00Z", infoType="rewind")))
    if seen_in_between:
        world.run("index")
    if goes_on:
        append(log, exchange("Instead", at=LATER))
    wanted = ["One", "Instead"] if goes_on else ["One"]
    assert prompts(world, session_id) == ("ok", wanted)
    world.delete(session_id)
    assert prompts(world, session_id) == ("kept", wanted)


@pytest.mark.parametrize("action", ["delete W", "set W --no-keep", "unassign W 0001"])
def test_dropping_the_only_copy_is_refused_where_it_cannot_ask(world, kept, action):
    world.delete(kept)
    for stale in (["--no-refresh"], []):
        refused = world.run("workspace", *action.split(), *stale, code=1)
        assert "only copy of 1 session" in refused.stderr
    assert prompts(world, kept) == ("kept", ["One", "Two"])
    world.run("workspace", *action.split(), "--yes")
    assert prompts(world, kept) == ("missing", [])


def test_nothing_is_asked_while_another_copy_remains(world, kept):
    world.file("Also", kept)
    world.run("workspace", "set", "Also", "--keep")
    world.delete(kept)
    world.run("workspace", "delete", "W")
    assert prompts(world, kept)[0] == "kept"


def test_turning_it_off_drops_copies_whose_originals_remain(world, kept):
    world.run("workspace", "set", "W", "--no-keep")
    world.delete(kept)
    assert prompts(world, kept) == ("missing", [])


def test_a_terminal_is_asked(world, kept, terminal):
    world.delete(kept)
    terminal.start([*HANGAR, "workspace", "delete", "W"])
    terminal.sees("Go ahead? [y/N]")
    terminal.press("Enter")
    terminal.sees("exited 1")
    assert world.workspaces() == {"W": 1}


async def test_in_the_app_it_asks_and_undo_brings_the_copy_back(world):
    session_id = world.cli("Precious", "One")
    world.file("W", session_id)
    async with running() as app:
        await app.open_view("W")
        await app.press("K")
        await app.is_told("keeps copies")
        world.delete(session_id)
        await app.sees("Kept: the original is gone")
        await app.press("x")
        await app.sees("only copy of 1 session")
        await app.press("enter")
        assert world.workspaces() == {"W": 1}
        await app.press("y")
        await app.lists()
        await app.press("u")
        await app.is_told("Undone")
    assert prompts(world, session_id) == ("kept", ["One"])


@pytest.mark.parametrize("setting", ["exclude = ['shop']", "sources.copilot = false"])
def test_the_copy_of_a_hidden_session_goes_with_its_workspace_but_only_if_agreed(
    world, kept, setting
):
    world.delete(kept)
    world.configure(setting)
    world.run("workspace", "create", "Unrelated")
    assert "only copy" in world.run("workspace", "delete", "W", code=1).stderr
    world.run("workspace", "delete", "W", "--yes")
    assert Hangar().library().snapshot.kept == set()


def test_a_log_that_is_held_by_another_program_is_copied_once_it_is_free(world, monkeypatch):
    world.file("W", session_id := world.cli("Precious", "One", more=exchange("Two")))
    with monkeypatch.context() as patch:
        patch.setattr(kept_sync, "read_best", only_the_first_turn_and_blocked)
        world.run("workspace", "set", "W", "--keep")
    world.run("index")
    world.delete(session_id)
    assert prompts(world, session_id) == ("kept", ["One", "Two"])


def only_the_first_turn_and_blocked(*arguments):
    """What is left to read when a log cannot be opened, and the agent's store lags behind."""
    best = read_best(*arguments)
    poorer = replace(best.transcript, messages=best.transcript.messages[:2])
    return replace(best, transcript=poorer, blocked=True)
