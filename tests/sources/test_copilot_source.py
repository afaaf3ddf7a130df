import sqlite3
from contextlib import closing

import pytest

from support.world import SHOP, append, event, exchange, lines, put, sql

STORE = """
    CREATE TABLE sessions (id, cwd, summary);
    CREATE TABLE turns (session_id, turn_index, user_message, assistant_response, timestamp);
    INSERT INTO sessions VALUES ('stored-1', '/src/a', 'Slow cart');
    INSERT INTO turns VALUES ('stored-1', 0, 'Why so slow?', 'No index.', '2026-03-04 10:00:00');
"""


def test_copilot_home_moves_it(world, monkeypatch, tmp_path):
    world.cli("At the default place")
    world.copilot = tmp_path / "elsewhere"
    moved = world.cli("Moved")
    monkeypatch.setenv("COPILOT_HOME", str(world.copilot))
    assert world.ids() == [moved]


@pytest.mark.parametrize(
    ("name", "is_title"),
    [
        ("Deploy with key hunter2 to the staging cluster today", False),
        ("Deploy with key hunter2 to...", False),
        ("Deploy with key hunter2 to the staging cluster today (fork) (fork)", False),
        ("Deploy with key hunter2 to the staging cluster", False),
        ("Staging deployment", True),
        ("Deploy", True),
    ],
)
def test_an_echo_of_the_first_prompt_is_not_a_title(world, name, is_title):
    session_id = world.cli(prompt="Deploy with key hunter2 to the staging cluster today\nThanks")
    put(world.log(session_id).with_name("workspace.yaml"), f"name: {name}\nuser_named: false\n")
    assert world.show(session_id)["title"] == (name if is_title else "(unnamed 0001abc)")


def test_a_name_is_not_trusted_when_the_prompt_that_it_may_echo_is_gone(world):
    put(world.log("lost-1").with_name("workspace.yaml"), "name: my key is hunter2\n")
    assert world.show("lost-1")["title"] == "(unnamed lost-1)"


def test_injected_messages_are_not_prompts(world):
    injected = lines(
        event("user.message", content="From a hook", source="system"),
        event("user.message", content='<skill-context name="x">Skill</skill-context>'),
        event("user.message", content="<system_reminder>Hm</system_reminder>\nTyped"),
        event("user.message", content="<div>Also typed</div>"),
    )
    messages = world.show(world.cli(more=injected))["messages"]
    prompts = [message["content"] for message in messages if message["role"] == "user"]
    assert prompts == ["Why?", "Typed", "<div>Also typed</div>"]


def test_times_come_from_messages(world):
    later = exchange("More", at="2026-03-05T08:00:00.900+02:00")
    closed = lines(event("session.shutdown", "2026-09-09T00:00:00Z"))
    session = world.show(world.cli(more=later + closed))
    assert session["createdAt"] == "2026-03-04T10:00:00Z"
    assert session["updatedAt"] == "2026-03-05T06:00:00Z"


def test_a_session_stays_in_the_folder_that_it_started_in(world):
    moved = lines(
        event("session.context_changed", cwd="/tmp"), event("session.resume", context={"cwd": "/x"})
    )
    assert world.show(world.cli(more=moved))["folder"] == SHOP


def test_an_error_and_an_abort_end_their_turns(world):
    session_id = world.cli(more=lines(event("session.error", message="Quota exceeded")))
    append(world.log(session_id), exchange("Again") + lines(event("abort")))
    first, second = world.show(session_id)["messages"][1::2]
    assert (first["ending"], first["error"]) == ("failed", "Quota exceeded")
    assert second["ending"] == "cancelled"


def test_a_store_with_few_columns_and_a_strange_version_is_read(world):
    version = "CREATE TABLE schema_version (version); INSERT INTO schema_version VALUES (99);"
    sql(world.copilot / "session-store.db", STORE + version)
    session = world.show("stored-1")
    assert (session["title"], session["state"], session["turns"]) == ("Slow cart", "ok", 1)
    assert session["updatedAt"] == "2026-03-04T10:00:00Z"


def test_a_new_turn_in_the_store_is_noticed_while_it_is_still_in_the_wal(world):
    path = world.copilot / "session-store.db"
    sql(path, "PRAGMA journal_mode = WAL;" + STORE)
    assert world.sessions()[0]["turns"] == 1
    with closing(sqlite3.connect(path, isolation_level=None)) as copilot:
        copilot.execute("INSERT INTO turns VALUES ('stored-1', 1, 'And?', 'More.', NULL)")
        assert world.sessions()[0]["turns"] == 2


def test_a_locked_store_is_named_and_its_sessions_are_not_taken_for_missing(world):
    logged = world.cli("Has a log")
    path = world.copilot / "session-store.db"
    sql(path, STORE)
    world.file("W", "stored-1")
    with closing(sqlite3.connect(path, isolation_level=None)) as copilot:
        copilot.execute("BEGIN EXCLUSIVE")
        listed = world.run("list")
        assert listed.stderr == f"hangar: {path}: database is locked\n"
        assert logged[:7] in listed.stdout
        assert world.sessions("-w", "W")[0]["state"] == "unreachable"
        assert world.run("prune", "--yes").stdout == "Nothing to prune.\n"
    assert world.sessions("-w", "W")[0]["state"] == "missing"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("session-store.db", "not a database"), ("workspace.yaml", "not valid YAML")],
)
def test_a_damaged_side_file_is_named_and_the_log_is_still_read(world, name, cause):
    session_id = world.cli()
    folder = world.copilot if name.endswith(".db") else world.log(session_id).parent
    put(folder / name, b"name: [unclosed\n" * 100)
    listed = world.run("list")
    warning = listed.stderr.splitlines()[0]
    assert name in warning
    assert cause in warning
    assert session_id[:7] in listed.stdout


def test_a_name_is_not_trusted_when_the_first_prompts_line_is_damaged(world):
    session_id = world.cli(prompt="my key is hunter2", more=exchange("Second"))
    log = world.log(session_id)
    put(log, log.read_bytes().replace(b'hunter2"', b""))
    put(log.with_name("workspace.yaml"), "name: my key is hunter2\n")
    assert world.show(session_id)["title"] == "(unnamed 0001abc)"
