"""Codex CLI's rollout files."""

import json

import pytest
import zstandard

from support.reading import calls, questions, read, said, spent, todos, unread
from support.world import AT, SHOP, append, lines, put

ID = "01a2ac84-0000-7000-8000-000000000001"
OTHER = "01a2ac80-0000-7000-8000-000000000002"
PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-a\n+b\n*** End Patch"


def record(kind, **payload):
    return {"timestamp": AT, "type": kind, "payload": payload}


def event(kind, **fields):
    return record("event_msg", type=kind, **fields)


def item(kind, **fields):
    return event("item_completed", item={"type": kind, **fields})


def prompt(text="Go", **fields):
    return event("user_message", message=text, **fields)


def function(name, output, id=None, during=(), **arguments):
    common = {"call_id": id or name}
    asked = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    done = record("response_item", type="function_call_output", output=output, **common)
    return [record("response_item", **asked, **common), *during, done]


def total(read_tokens, written):
    usage = {"input_tokens": read_tokens, "output_tokens": written}
    return event("token_count", info={"total_token_usage": usage, "last_token_usage": usage})


def write(world, *records, id=ID, numbered=False, **meta):
    log = [record("session_meta", id=id, cwd=SHOP, **meta), *records]
    if numbered:
        log = [{**each, "ordinal": number} for number, each in enumerate(log)]
    name = f"rollout-2026-03-04T10-00-00-{id}.jsonl"
    return put(world.home / ".codex/sessions/2026/03/04" / name, lines(*log))


@pytest.fixture
def session(world):
    def write_and_read(*records, **options):
        write(world, *records, **options)
        return read(world, ID)

    return write_and_read


@pytest.mark.parametrize("numbered", [False, True])
def test_an_editors_context_is_not_part_of_the_prompt(session, numbered):
    text = (
        "# Context from my IDE setup:\n\n## Open tabs:\n- x.md: x.md\n\n"
        "# Files mentioned by the user:\n\n## cart.py: /src/cart.py\n\n"
        "## My request for Codex:\nWhy is it slow?\n"
    )
    parts = [{"type": "text", "text": text}, {"type": "local_image", "path": "/a.png"}]
    typed = (
        item("UserMessage", content=parts) if numbered else prompt(text, local_images=["/a.png"])
    )
    (message,) = session(typed, numbered=numbered).messages
    assert (message.content, message.attachments) == ("Why is it slow?", ("/src/cart.py", "/a.png"))


def test_each_web_search_is_one_call(session):
    actions = [
        {"type": "search", "query": "partial index", "queries": ["partial index", "gin"]},
        {"type": "open_page", "url": "https://x.test/a"},
        {"type": "find_in_page", "url": "https://x.test/a", "pattern": "WHERE"},
    ]
    searches = [record("response_item", type="web_search_call", action=each) for each in actions]
    transcript = session(prompt(), item("WebSearch", action=actions[0]), *searches)
    assert [(call.done, call.outcome) for call in calls(transcript)] == [
        ("Searched for partial index, gin", "ok"),
        ("Fetched https://x.test/a", "ok"),
        ("Searched for WHERE in https://x.test/a", "ok"),
    ]


def test_an_older_sub_agent_is_inside_its_parent_and_refreshes_it(world, session):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": ID}}}
    log = write(world, prompt(), event("agent_message", message="A scan."), id=OTHER, source=source)
    spawned = function("spawn_agent", json.dumps({"agent_id": OTHER}), message="Look")
    assert calls(session(prompt(), *spawned))[0].answer == "A scan."
    assert (world.ids(), world.ids("zeppelin")) == ([ID], [])
    append(log, lines(event("agent_message", message="A zeppelin.")))
    assert world.ids("zeppelin") == [ID]


RUNNING = "Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\none\n"
EXITED = "Wall time: 1 seconds\nProcess exited with code 2\nOutput:\ntwo\n"
ENDED = {"id": "exec_command", "exit_code": 2, "aggregated_output": "one\ntwo\n"}


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([], ("unfinished", None, "one\n")),
        (function("write_stdin", EXITED, session_id=7), ("failed", 2, "one\ntwo\n")),
        ([item("CommandExecution", **ENDED)], ("failed", 2, "one\ntwo\n")),
    ],
)
def test_a_command_that_outlives_its_call_gets_its_real_outcome(session, later, expected):
    call = calls(session(prompt(), *function("exec_command", RUNNING, cmd="make"), *later))[0]
    assert (call.outcome, call.exit_code, call.output) == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ('{"output": "no\\n", "metadata": {"exit_code": 1}}', ("failed", 1, "no\n")),
        ("Exit code: 0\nOutput:\nExit code: 9", ("ok", 0, "Exit code: 9")),
        ("exec command rejected by user", ("skipped", None, "")),
        ("aborted by user after 3.1s", ("unfinished", None, "")),
    ],
)
def test_a_commands_outcome_is_read_from_each_form_of_output(session, output, expected):
    (call,) = calls(session(prompt(), *function("shell", output, command=["bash", "-lc", "x"])))
    assert (call.outcome, call.exit_code, call.output) == expected


def test_a_diff_is_the_recorded_one_or_is_made_from_the_patch(session):
    changes = {
        "/a.py": {"type": "update", "unified_diff": "@@ -9 +9 @@\n-a\n+b\n", "move_path": "/b.py"},
        "/c.py": {"type": "delete", "content": "c\n"},
    }
    recorded = event("patch_apply_end", call_id="first", success=True, changes=changes)
    transcript = session(
        prompt(),
        *function("apply_patch", "Done", "first", [recorded], input=PATCH),
        *function("shell", "Exit code: 0\nOutput:\nDone", command=["apply_patch", PATCH]),
        *function("apply_patch", "apply_patch verification failed: no such line", input=PATCH),
    )
    assert [(call.outcome, call.diff) for call in calls(transcript)] == [
        (
            "ok",
            "--- /a.py\n+++ /b.py\n@@ -9,1 +9,1 @@\n-a\n+b\n"
            "--- /c.py\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-c\n",
        ),
        ("ok", "--- a.py\n+++ a.py\n@@ -1,1 +1,1 @@\n-a\n+b\n"),
        ("failed", ""),
    ]


def test_a_failed_mcp_call_is_a_failure(session):
    failure = event("mcp_tool_call_end", call_id="notes", result={"Err": "no server"})
    (call,) = calls(session(prompt(), *function("notes", "err", during=[failure])))
    assert (call.outcome, call.output) == ("failed", "no server")


def test_questions_plans_and_todos(session):
    answers = {"answers": {"db": {"answers": ["Replica", "user_note: in Lisbon"]}}}
    asked = [{"id": "db", "question": "Which?"}]
    transcript = session(
        prompt(),
        *function("request_user_input", json.dumps(answers), questions=asked),
        *function("update_plan", "Plan updated", plan=[{"step": "Index", "status": "completed"}]),
        *function("update_plan", "unsupported call: update_plan", plan=[{"step": "Refused"}]),
        item("Plan", text="# Add an index"),
    )
    assert questions(transcript) == [("Which?", "Replica, in Lisbon")]
    assert (transcript.plan, todos(transcript)) == ("# Add an index", [("Index", "done")])


def test_usage_is_by_turn_and_model_and_spans_releases(session):
    newer = {"thread_id": ID, "usage": {"input_tokens": 5, "output_tokens": 1}}
    transcript = session(
        *(record("turn_context", model="a"), prompt(), total(10, 1), total(10, 1), total(30, 3)),
        *(record("turn_context", model="b"), prompt(), total(7, 2)),
        *(prompt(), record("token_usage_record", **newer), total(12, 3)),
    )
    usage = [(each.model, each.input_tokens, each.output_tokens) for each in transcript.usage]
    assert usage == [("a", 30, 3), ("b", 7, 2), ("b", 5, 1)]


@pytest.mark.parametrize("has_parent", [True, False])
def test_a_legacy_fork_counts_only_its_own_usage(world, session, has_parent):
    copied, own = [prompt(), total(10, 1)], [prompt(), total(25, 3)]
    if has_parent:
        write(world, *copied, id=OTHER)
    else:
        copied.insert(0, event("task_started", turn_id=OTHER))
        own.insert(0, event("task_started", turn_id=ID.replace("ac84", "ac85")))
    transcript = session(*copied, *own, forked_from_id=OTHER)
    assert (transcript.origin, spent(transcript)) == (OTHER, (15, 2))


def test_resuming_elsewhere_moves_the_session(session):
    folders = (record("turn_context", cwd=each) for each in (SHOP, "/new", "/new"))
    transcript = session(prompt(), *folders)
    assert (transcript.folder, transcript.later_folders) == (SHOP, ("/new",))


def test_a_turn_that_ends_in_an_error_has_failed(session):
    reply = session(prompt(), event("task_complete", error={"message": "Over quota"})).messages[1]
    assert (reply.ending, reply.error) == ("failed", "Over quota")


def test_unknown_records_and_files_are_counted(world, session):
    transcript = session(prompt(), record("hologram"), item("Hologram"))
    assert dict(transcript.unread_records) == {"hologram": 1, "event_msg/Hologram": 1}
    put(world.home / f".codex/sessions/rollout-2025-04-01-{OTHER}.json", "{}")
    assert [cause.split(" of ")[0] for cause in unread(world)] == ["1 session file"]


@pytest.mark.parametrize("how", ["dangling", "cycle"])
def test_a_fork_whose_base_is_lost_keeps_its_own_turns(world, how):
    world.add_sample("codex-0.177.3")
    fork = next(world.home.rglob("*f43f4c214e12.jsonl"))
    base = b"01a2ac86-0807-7073-9825-f43f4c214e12" if how == "cycle" else b"nowhere"
    put(fork, fork.read_bytes().replace(b"01a2ac81-f95d-7742-b4fa-0c027c127823", base))
    assert "earlier turns cannot be read" in world.run("index").stderr
    assert said(world.show("c214e12"), "user") == ["Try a one-page variant in this fork."]


def test_compressed_files_renames_and_the_archive(world):
    world.add_sample("codex-0.177.3")
    before = [world.show(each) for each in world.ids()]
    for path in list(world.home.rglob("rollout-*.jsonl")):
        put(path.with_name(f"{path.name}.zst"), zstandard.compress(path.read_bytes()))
        path.unlink()
    assert [world.show(each) for each in world.ids()] == before
    put(
        world.home / ".codex/session_index.jsonl",
        lines({"id": before[0]["id"], "thread_name": "Renamed"}),
    )
    assert world.sessions()[0]["title"] == "Renamed"
    assert "codex unarchive" in world.run("resume", "392c6cc", "--print").stderr
