"""OpenCode's databases, of version 1 and 2, and its older files."""

import json
import sqlite3
from contextlib import closing

import pytest

from support.reading import calls, questions, read, said, spent, todos, unread
from support.world import SHOP, put, sql

ID = "ses_3ab12cd34"
NOW = 1772618400000
FOLDER = ".local/share/opencode"
DIFF = "--- a.py\n+++ a.py\n@@ -9,1 +9,1 @@\n-a\n+b\n"


@pytest.fixture
def database(world):
    return world.home / FOLDER / "opencode.db"


def insert(path, table, **row):
    """Add a row, to a table that has just these columns if it is new."""
    sql(path, f"CREATE TABLE IF NOT EXISTS {table} ({', '.join(row)})")
    values = [json.dumps(each) if isinstance(each, dict) else each for each in row.values()]
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", values)


def header(path, table, id, **columns):
    usual = {"parent_id": None, "directory": SHOP, "time_created": NOW, "time_updated": NOW}
    insert(path, table, id=id, **usual | columns)


def write_1(path, *parts, id=ID, prompt="Go", **columns):
    header(path, "session", id, **columns)
    for role, own_parts in (("user", [text(prompt)]), ("assistant", parts)):
        message, at = f"{id}_{role}", NOW if role == "user" else NOW + 1
        insert(path, "message", id=message, session_id=id, time_created=at, data={"role": role})
        for number, part in enumerate(own_parts):
            keys = {"id": f"{message}_{number}", "message_id": message, "session_id": id}
            insert(path, "part", **keys, time_updated=NOW, data=part)


def write_2(path, *messages, id=ID, **columns):
    header(path, "session_v2", id, **columns)
    for seq, (kind, fields) in reversed(list(enumerate(messages))):
        keys = {"id": f"{id}_{seq}", "session_id": id, "type": kind, "seq": seq}
        insert(path, "session_message", **keys, data={"time": {"created": NOW + seq}, **fields})


def text(content):
    return {"type": "text", "text": content}


def user(content="Go", **fields):
    return "user", {"text": content, **fields}


def reply(*parts, **fields):
    return "assistant", {"model": {"id": "small"}, "content": parts, **fields}


def tool_1(name, arguments, status="completed", **state):
    state = {"status": status, "input": arguments, **state}
    return {"type": "tool", "tool": name, "callID": name, "state": state}


def tool_2(name, arguments, output="ok", status="completed", **state):
    state = {"status": status, "input": arguments, "content": [text(output)], **state}
    return {"type": "tool", "name": name, "id": name, "state": state}


def test_every_channels_database_is_read(world):
    write_1(world.home / FOLDER / "opencode-stable.db", text("Done."))
    write_2(world.home / FOLDER / "opencode-beta.db", user(), id="ses_other")
    assert sorted(world.ids()) == [ID, "ses_other"]


@pytest.mark.parametrize(("updated", "prompts"), [(NOW, ["Go", "More"]), (NOW + 9, ["Old"])])
def test_a_migrated_session_is_read_where_it_was_last_used(world, database, updated, prompts):
    write_1(database, text("Done."), prompt="Old", time_updated=updated)
    write_1(database, text("Done."), id="ses_unmigrated")
    write_2(database, user(), reply(text("Done.")), user("More"))
    assert sorted(world.ids()) == [ID, "ses_unmigrated"]
    assert read(world, ID).prompts == prompts


def test_version_2_messages_of_every_type(world, database):
    attached = [{"source": {"type": "uri", "uri": "file:///src/a%20b.py"}}, {"name": "shot.png"}]
    moved = {"location": {"directory": SHOP}, "previous": {"location": {"directory": "/old"}}}
    write_2(
        database,
        user(files=attached),
        *((kind, {"text": "NOISE"}) for kind in ("system", "synthetic", "skill", "shell", "new")),
        reply(
            {"type": "reasoning", "text": "Hm."}, text("First."), tool_2("read", {}), text("Last.")
        ),
        ("compaction", {"status": "completed", "summary": "So far."}),
        ("location-switched", moved),
        ("idle", {"outcome": "interrupted"}),
        user("Undone"),
        revert={"messageID": f"{ID}_10"},
    )
    transcript = read(world, ID)
    prompt, answer = transcript.messages
    assert prompt.attachments == ("/src/a b.py", "shot.png")
    kinds = [type(part).__name__ for part in answer.parts]
    assert (kinds, answer.ending) == (["Thinking", "Speech", "ToolCall", "Speech"], "cancelled")
    assert [each.summary for each in transcript.checkpoints] == ["So far."]
    assert (transcript.folder, transcript.later_folders) == ("/old", (SHOP,))
    assert transcript.unread_records == (("new", 1),)


def test_a_reply_in_progress_has_its_parts_in_rows(world, database):
    write_2(database, user(), reply())
    keys = {"message_id": f"{ID}_1", "session_id": ID}
    insert(database, "session_part", **keys, ordinal=1, data=text("Two."))
    insert(database, "session_part", **keys, ordinal=0, data=text("One."))
    assert read(world, ID).messages[1].content == "One.\n\nTwo."


def test_a_version_2_fork_names_its_parent_and_counts_its_own_usage(world, database):
    tokens = {"input": 10, "output": 1, "reasoning": 2, "cache": {"read": 5}}
    turn = [user(), reply(text("Done."), tokens=tokens)]
    write_2(database, *turn, *turn, time_created=NOW + 2, fork_session_id="ses_old")
    transcript = read(world, ID)
    assert (transcript.origin, spent(transcript)) == ("ses_old", (15, 3))


def test_an_unknown_part_is_counted(world, database):
    write_1(database, {"type": "hologram"}, {"type": "step-start"})
    assert read(world, ID).unread_records == (("part/hologram", 1),)


def test_zeros_for_tokens_mean_unknown(world, database):
    write_2(database, user(), reply(text("Done."), tokens={"input": 0, "output": 0}))
    assert spent(read(world, ID)) is None


def test_a_background_command_gets_its_real_outcome(world, database):
    started = tool_2("shell", {"command": "make"}, metadata={"status": "running", "shellID": "s"})
    facts = {"source": "shell", "shellID": "s", "state": "completed", "exit": 2}
    ended = ("synthetic", {"text": '<shell id="s">\nboom\n</shell>', "metadata": facts})
    write_2(database, user(), reply(started), id="ses_running")
    write_2(database, user(), reply(started), ended)
    assert calls(read(world, "ses_running"))[0].outcome == "unfinished"
    (call,) = calls(read(world, ID))
    assert (call.outcome, call.exit_code, call.output) == ("failed", 2, "boom")


def test_version_1_questions_refusals_todos_plans_and_diffs(world, database):
    refusal = "The user rejected permission to use this with the following feedback: not now"
    write_1(
        database,
        tool_1(
            "question", {"questions": [{"question": "Which?"}]}, metadata={"answers": [["A", "B"]]}
        ),
        tool_1("bash", {"command": "rm x"}, "error", error=refusal),
        tool_1("edit", {"filePath": "a.py"}, metadata={"diff": DIFF}),
        tool_1("todowrite", {"todos": [{"content": "Index", "status": "completed"}]}),
        tool_1("write", {"filePath": f"{SHOP}/.opencode/plans/a.md", "content": "# Plan"}),
    )
    transcript = read(world, ID)
    assert [reply for _, reply in questions(transcript)] == ["A, B", "not now"]
    refused, edit, *_ = calls(transcript)
    assert (refused.outcome, edit.diff) == ("skipped", DIFF)
    assert (transcript.plan, todos(transcript)) == ("# Plan", [("Index", "done")])


def test_version_2_refusals_and_diffs(world, database):
    change = {"path": "a.py", "oldString": "a", "newString": "b"}
    refusal = {"type": "permission.rejected", "message": "not now"}
    parts = [
        tool_2("edit", change, metadata={"files": [{"file": "a.py", "patch": DIFF}]}),
        tool_2("edit", change, status="error", error={"message": "No match"}),
        tool_2("edit", change, status="error", error=refusal),
    ]
    write_2(database, user(), reply(*parts))
    transcript = read(world, ID)
    outcomes = [(call.outcome, call.diff) for call in calls(transcript)]
    assert outcomes == [("ok", DIFF), ("failed", ""), ("skipped", "")]
    assert [reply for _, reply in questions(transcript)] == ["not now"]


def test_a_version_2_sub_agent_is_inside_its_parent(world, database):
    started = tool_2("subagent", {"description": "Look"}, metadata={"sessionID": "ses_child"})
    write_2(database, user(), reply(started))
    write_2(database, user(), reply(text("A scan.")), id="ses_child", parent_id=ID)
    assert (world.ids(), calls(read(world, ID))[0].answer) == ([ID], "A scan.")


@pytest.mark.parametrize("edited", [ID, "ses_child"])
def test_a_part_edited_in_place_refreshes_its_session_or_its_parent(world, database, edited):
    write_1(
        database, text("Well"), tool_1("task", {}, "running", metadata={"sessionId": "ses_child"})
    )
    write_1(database, text("Well"), id="ses_child", parent_id=ID)
    assert world.ids("zeppelin") == []
    changes = "data = replace(data, 'Well', 'Zeppelin'), time_updated = time_updated + 1"
    sql(database, f"UPDATE part SET {changes} WHERE id = '{edited}_assistant_0'")
    assert world.ids("zeppelin") == [ID]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("session_v3", "table session_v3 has 1 row of an unknown kind"),
        ("threads", "it has 1 table, but no known table of sessions"),
    ],
)
def test_tables_that_yield_no_sessions_are_reported(world, database, table, cause):
    insert(database, table, id=ID)
    assert unread(world) == [cause]


def test_the_older_files_are_read(world):
    storage = world.home / ".local/share/opencode/storage"
    session = {"directory": "/src/x", "title": "New session - 2026-01-01T00:00:00Z"}
    put(storage / "session/p/ses_1234567.json", json.dumps(session))
    put(storage / "session/p/ses_child.json", json.dumps({"parentID": "ses_1234567"}))
    for number, role in enumerate(["user", "assistant"]):
        put(storage / f"message/ses_1234567/msg_{number}.json", json.dumps({"role": role}))
        put(storage / f"part/msg_{number}/prt_1.json", json.dumps({"type": "text", "text": role}))
    assert [(each["title"], each["folder"]) for each in world.sessions("--all")] == [
        ("(unnamed 1234567)", "/src/x")
    ]
    assert said(world.show("1234567"), "assistant") == ["assistant"]


def test_only_conversation_tables_are_read_and_a_deleted_session_is_missing(world, monkeypatch):
    world.add_sample("opencode-1.19.5")
    tables, connect = set(), sqlite3.connect

    def note(action, table, *rest):
        if action == sqlite3.SQLITE_READ:
            tables.add(table)
        return sqlite3.SQLITE_OK

    def watched(path, **options):
        database = connect(path, **options)
        database.set_authorizer(note if "opencode.db" in str(path) else None)
        return database

    monkeypatch.setattr(sqlite3, "connect", watched)
    world.file("W", newest := world.ids()[0])
    conversation = {"session", "message", "part", "session_message"}
    assert tables - {"sqlite_master", "pragma_table_info"} == conversation
    sql(next(world.home.rglob("opencode.db")), f"DELETE FROM session WHERE id = '{newest}'")
    assert world.sessions("-w", "W")[0]["state"] == "missing"
