"""The files around Copilot CLI's log, and those in shapes that Hangar does not know."""

import json
import sqlite3
from contextlib import closing

import pytest

from copilot_hangar.core.model.transcript import Todo
from support.reading import calls, read, unread
from support.world import AT, SHOP, event, lines, put, sql

TODOS = "CREATE TABLE todos (id, title, status); INSERT INTO todos VALUES (1, 'Ship', 'blocked');"


def pasted(path):
    return f'See <pasted_content file="{path}" size="1 KB" lines="9" />'


@pytest.mark.parametrize(
    "path",
    [
        "/old/home/.copilot/session-state/s-1/files/a&amp;b.txt",
        "C:\\Users\\me\\.copilot\\session-state\\parent\\files\\a&amp;b.txt",
    ],
)
def test_a_paste_is_read_from_the_sessions_folder_wherever_that_is_now(world, path):
    put(world.log("s-1").parent / "files/a&b.txt", "pasted \\1 words")
    assert read(world, world.cli(prompt=pasted(path), id="s-1")).prompts == ["See pasted \\1 words"]


@pytest.mark.parametrize(
    "path",
    [
        "{other}/files/secret.txt",
        "{own}/files/../../s-2/files/secret.txt",
        "{own}/files/link.txt",
        "{own}/files/linked/secret.txt",
        "{own}/files/gone.txt",
        "{own}/files/\0",
    ],
)
def test_a_paste_is_never_read_from_elsewhere(world, path):
    own, other = world.log("s-1").parent, world.log("s-2").parent
    secret = put(other / "files/secret.txt", "hunter2")
    (own / "files").mkdir(parents=True)
    try:
        (own / "files/link.txt").symlink_to(secret)
        (own / "files/linked").symlink_to(secret.parent)
    except OSError:
        pytest.skip("this user cannot make links")
    prompt = pasted(path.format(own=own, other=other))
    assert read(world, world.cli(prompt=prompt, id="s-1")).prompts == [prompt]


def test_an_edited_plan_is_read_afresh(world):
    session_id = world.cli()
    for text in ("First", "Second"):
        put(world.log(session_id).with_name("plan.md"), text)
        assert read(world, session_id).plan == text


def test_todos_are_read_while_copilot_has_them_locked(world):
    session_id = world.cli()
    path = world.log(session_id).with_name("session.db")
    sql(path, TODOS)
    with closing(sqlite3.connect(path, isolation_level=None)) as copilot:
        copilot.execute("BEGIN EXCLUSIVE")
        assert read(world, session_id).todos == (Todo("Ship", "blocked"),)


def test_damaged_todos_are_named_and_the_log_is_still_read(world):
    session_id = world.cli()
    path = put(world.log(session_id).with_name("session.db"), "rubbish" * 100)
    transcript = read(world, session_id)
    assert transcript.prompts == ["Why?"]
    assert [problem.path for problem in transcript.problems] == [str(path)]


def test_checkpoints_that_the_log_lacks_come_from_their_files(world):
    summary = "<checkpoint_title>One</checkpoint_title><overview>First.</overview>"
    session_id = world.cli(more=lines(event("session.compaction_complete", summaryContent=summary)))
    folder = world.log(session_id).with_name("checkpoints")
    put(folder / "001-one.md", "<overview>\nFirst.\n</overview>")
    put(folder / "002-api-v2.md", "<overview>Second.</overview><next_steps>Ship.</next_steps>")
    put(folder / "index.md", "| # | Title | File |\n|---|---|---|\n| 2 | API v2 | 002-api-v2.md |")
    assert [(c.title, c.summary, c.next_steps) for c in read(world, session_id).checkpoints] == [
        ("One", "First.", ""),
        ("API v2", "Second.", "Ship."),
    ]


CALL = {"id": "c", "function": {"name": "bash", "arguments": '{"command": "make"}'}}
SENT = [
    {"role": "system", "content": "BOILERPLATE"},
    {"role": "user", "content": "Why?\n\n<reminder>\nBOILERPLATE\n</reminder>"},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "c", "content": "no\n<exited with exit code 2>"},
    {"role": "assistant", "content": "It fails."},
]
SHOWN = [
    {"type": "info", "text": "BOILERPLATE"},
    {"type": "user", "text": "Why?", "timestamp": AT},
    {
        "type": "tool_call_completed",
        "callId": "c",
        "name": "bash",
        "arguments": {"command": "make"},
        "result": {"type": "success", "log": "no\n<exited with exit code 2>"},
    },
    {"type": "copilot", "text": "It fails.", "timestamp": AT},
]


@pytest.mark.parametrize(
    ("saved", "torn"),
    [
        ({"chatMessages": SENT, "timeline": []}, False),
        ({"chatMessages": SENT[-1:], "timeline": SHOWN}, False),
        ({"chatMessages": SENT, "timeline": SHOWN}, False),
        ({"chatMessages": SENT, "timeline": SHOWN}, True),
    ],
)
def test_a_file_of_the_first_releases(world, saved, torn):
    text = json.dumps({"sessionId": "s-1", "startTime": AT, **saved}, indent=2)
    path = world.copilot / "history-session-state/session_s-1_1772618400000.json"
    put(path, text[:-60] if torn else text)
    transcript = read(world, "s-1")
    assert [message.content for message in transcript.messages] == ["Why?", "It fails."]
    assert [(call.command, call.exit_code) for call in calls(transcript)] == [("make", 2)]
    assert bool(transcript.problems) == torn


def test_a_log_that_was_converted_from_such_a_file(world):
    converted = event("session.import_legacy", legacySession={"chatMessages": SENT})
    put(world.log("s-1"), lines(converted))
    assert read(world, "s-1").prompts == ["Why?"]


def test_a_session_moves_with_cwd_but_only_visits_where_it_is_resumed(world):
    log = lines(
        event("session.resume", context={"cwd": SHOP}),
        event("session.context_changed", cwd="/new"),
        event("session.context_changed", cwd="/new"),
        event("session.resume", context={"cwd": "/visited"}),
    )
    assert read(world, world.cli(more=log)).later_folders == ("/new", "/visited", "/new")


def test_visual_studios_home_is_read(world):
    world.copilot = world.home / "AppData/Local/Microsoft/VisualStudio/CopilotCli"
    assert [world.cli()] == world.ids()


def test_only_unknown_types_of_event_are_counted(world):
    kinds = ["hook.start", "model.response", "session.idle", "session.new", "session.new"]
    transcript = read(world, world.cli(more=lines(*map(event, kinds))))
    assert transcript.unread_records == (("session.new", 2),)


@pytest.mark.parametrize(
    ("script", "causes"),
    [
        (
            "CREATE TABLE sessions_v2 (id); INSERT INTO sessions_v2 VALUES (1), (2);",
            ["no conversation could be read from 2 rows of sessions_v2"],
        ),
        (
            "CREATE TABLE sessions (uuid); INSERT INTO sessions VALUES ('a');",
            ["no session id in 1 row of sessions"],
        ),
        (
            "CREATE TABLE sessions (id); INSERT INTO sessions VALUES ('a');"
            "CREATE TABLE turns (session_id, body); INSERT INTO turns VALUES ('a', 'Why?');",
            ["no conversation could be read from 1 row of turns"],
        ),
        (
            "CREATE TABLE sessions (id); CREATE TABLE turns (session_id, user_message);"
            "CREATE TABLE schema_version (v); INSERT INTO schema_version VALUES (8);",
            [],
        ),
    ],
)
def test_a_store_of_an_unknown_shape_is_reported(world, script, causes):
    sql(world.copilot / "session-store.db", script)
    assert unread(world) == causes


def test_logs_under_unknown_names_are_reported(world):
    put(world.log("s-1").with_name("events.v2.bin"), "")
    put(world.log("s-2").with_name("workspace.yaml"), "id: s-2")
    put(world.copilot / "session-state/s-3.json", "{}")
    assert unread(world) == ["2 files of an unknown kind"]
