"""A VS Code chat's title: from its log or its window's index, and never from a prompt."""

import json
import sqlite3
from contextlib import closing

import pytest

from copilot_hangar.core.hangar import Hangar
from support.world import contents, lines, put, request, snapshot, sql

SECRET = "my key is hunter2"
UNNAMED = "(unnamed chat-1)"


@pytest.fixture
def state(world):
    return world.user / "workspaceStorage/a1/state.vscdb"


def open_state(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path, isolation_level=None)
    database.execute("CREATE TABLE IF NOT EXISTS ItemTable (key UNIQUE ON CONFLICT REPLACE, value)")
    return closing(database)


def store_index(database, title, **fields):
    entries = {"chat-1": {"sessionId": "chat-1", "title": title, **fields}}
    value = json.dumps({"version": 1, "entries": entries})
    database.execute("INSERT INTO ItemTable VALUES ('chat.ChatSessionStore.index', ?)", (value,))


def index(path, title, **fields):
    with open_state(path) as database:
        store_index(database, title, **fields)


def title_of(world):
    (session,) = world.sessions("--all")
    return session["title"]


def test_of_a_real_index_only_the_rename_is_a_title(world):
    world.add_sample("vscode-1.139-lost")
    titles = {each["id"][:8]: each["title"] for each in world.sessions("--all")}
    assert {chat: title for chat, title in titles.items() if "(unnamed" not in title} == {
        "6101b874": "Zones by postcode"
    }


def test_a_rename_in_the_index_beats_the_title_in_the_log(world, state):
    world.chat(snapshot(request("Why?"), customTitle="Slow cart"), id="chat-1")
    index(state, "Cart tuning")
    assert title_of(world) == "Cart tuning"


def test_a_window_with_no_folder_has_its_index_in_global_storage(world):
    put(world.user / "globalStorage/emptyWindowChatSessions/chat-1.jsonl", snapshot(request("Hi")))
    index(world.user / "globalStorage/state.vscdb", "Cart tuning")
    assert title_of(world) == "Cart tuning"


def test_only_a_renamed_chat_is_read_again(world, state):
    world.chat(snapshot(request("Why?")), id="chat-1")
    world.chat(snapshot(request("How?")), id="chat-2")
    index(state, "Why?", lastMessageDate=1)
    hangar = Hangar()
    assert hangar.refresh().read == 2
    index(state, "Why?", lastMessageDate=2)
    assert hangar.refresh().read == 0
    index(state, "Cart", lastMessageDate=2)
    assert hangar.refresh().read == 1
    assert hangar.library().find("chat-1").title == "Cart"


@pytest.mark.parametrize(
    "log",
    [
        snapshot(request(f"{SECRET}\nWhy?")),
        snapshot(request(SECRET, hiddenFromTranscript=True), request("Why?")),
        snapshot(request(SECRET, requestHiddenFromTranscript=True), request("Why?")),
        snapshot(request(SECRET))
        + lines({"kind": 2, "k": ["requests"], "v": [request("A")], "i": 0}),
        snapshot() + b'{"kind":2,"k\n' + lines({"kind": 2, "k": ["requests"], "v": [request("A")]}),
        snapshot(),
    ],
    ids=["first line", "hidden turn", "hidden prompt", "replaced", "torn", "not yet saved"],
)
def test_a_prompt_in_the_index_is_no_title(world, state, log):
    world.chat(log, id="chat-1")
    index(state, SECRET)
    assert title_of(world) == UNNAMED


def test_a_prompt_that_was_cut_inside_an_emoji_is_no_title(world, state):
    opening = SECRET.ljust(199, "x")
    world.chat(snapshot(request(f"{opening}🔑")), id="chat-1")
    index(state, f"{opening}\ud83d")
    assert title_of(world) == UNNAMED


@pytest.mark.parametrize(("title", "is_empty"), [("New Chat", False), ("Neuer Chat", True)])
def test_the_name_of_an_empty_chat_is_no_title(world, state, title, is_empty):
    world.chat(snapshot(request("Why?")), id="chat-1")
    index(state, title, isEmpty=is_empty)
    assert title_of(world) == UNNAMED


@pytest.mark.parametrize("journal_mode", ["delete", "wal"])
def test_the_index_is_read_while_vs_code_holds_it_and_is_left_alone(world, state, journal_mode):
    world.chat(snapshot(request("Why?")), id="chat-1")
    with open_state(state) as database:
        database.execute(f"PRAGMA journal_mode = {journal_mode}")
        store_index(database, "Cart tuning")
        before = set(state.parent.iterdir())
        database.execute("BEGIN EXCLUSIVE")
        assert title_of(world) == "Cart tuning"
        assert set(state.parent.iterdir()) == before
    closed = contents(state.parent)
    world.run("index", "--rebuild")
    assert (title_of(world), contents(state.parent)) == ("Cart tuning", closed)


@pytest.mark.parametrize("content", [b"", b"SQLite format 3\0" + b"\xff" * 200])
def test_a_damaged_index_costs_nothing_else(world, state, content):
    world.chat(snapshot(request("Why?"), customTitle="Slow cart"), id="chat-1")
    put(state, content)
    assert (title_of(world), world.run("list").stderr) == ("Slow cart", "")


@pytest.mark.parametrize("turns_in_log", [6, 5, 0])
def test_the_latest_prompt_in_the_extensions_store_is_no_title(world, turns_in_log):
    prompts = ["One", "Two", "Three", "Four", "Five", SECRET]
    world.chat(snapshot(*map(request, prompts[:turns_in_log])), id="chat-1")
    sql(
        world.user / "globalStorage/github.copilot-chat/session-store.db",
        f"""CREATE TABLE sessions (id, summary);
        CREATE TABLE turns (session_id, turn_index, user_message);
        INSERT INTO sessions VALUES ('chat-1', '{SECRET}');
        INSERT INTO turns VALUES ('chat-1', 0, 'One');""",
    )
    assert title_of(world) == UNNAMED
