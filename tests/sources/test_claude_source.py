"""Claude Code's logs."""

import json
import tracemalloc

import pytest

from copilot_hangar.core.model.detail import BRIEF
from support.reading import calls, questions, read, spent, todos, unread
from support.world import AT, SHOP, append, lines, put

ID = "ab12cd34-0000-4000-8000-000000000001"
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, "


def user(content, **fields):
    return {"type": "user", "message": {"content": content}, **fields}


def reply(block, message=(), **fields):
    block = {"type": "text", "text": block} if isinstance(block, str) else block
    return {"type": "assistant", "message": {"content": [block], **dict(message)}, **fields}


def used(name, output="ok", result=None, error=False, id=None, **arguments):
    told = {"type": "tool_result", "tool_use_id": id or name, "content": output, "is_error": error}
    use = {"type": "tool_use", "id": id or name, "name": name, "input": arguments}
    return [reply(use), user([told], toolUseResult=result)]


def attached(kind, **fields):
    return {"type": "attachment", "attachment": {"type": kind, **fields}}


def queue(operation, content=None):
    return {"type": "queue-operation", "operation": operation, "content": content, "uuid": None}


def command(name, arguments=""):
    return user(f"<command-name>{name}</command-name>\n<command-args>{arguments}</command-args>")


def notification(task, status, more):
    tags = f"<task-id>{task}</task-id>\n<status>{status}</status>\n{more}"
    return f"<task-notification>\n{tags}\n</task-notification>"


def costing(read_tokens, written, id, **fields):
    usage = {"input_tokens": read_tokens, "output_tokens": written}
    return reply("Done.", {"id": id, "model": "opus", "usage": usage}, **fields)


def chained(*records):
    """A log in which each record, unless it says otherwise, is the child of the one before."""
    log, parent = [], None
    for number, record in enumerate(records):
        common = {"uuid": f"n{number}", "parentUuid": parent, "cwd": SHOP, "timestamp": AT}
        log.append({**common, "sessionId": ID, **record})
        parent = log[-1]["uuid"] or parent
    return lines(*log)


@pytest.fixture
def project(world):
    return world.home / ".claude/projects/shop"


@pytest.fixture
def session(world, project):
    def write_and_read(*records):
        put(project / f"{ID}.jsonl", chained(*records))
        return read(world, ID)

    return write_and_read


def test_a_slash_command_is_a_prompt_if_it_goes_to_the_model(session):
    transcript = session(
        command("/model", "opus"),
        user("<local-command-stdout>Set model</local-command-stdout>"),
        command("/tune", "the <b> tag"),
        user("EXPANSION", isMeta=True),
        reply("Tuned."),
        command("/cost"),
        command("/review"),
        reply("Reviewed."),
        command("/init"),
        user("EXPANSION", isMeta=True),
        command("/exit"),
        user("<local-command-stdout>Bye</local-command-stdout>"),
        reply("No response requested.", {"model": "<synthetic>"}),
    )
    said = [message.content for message in transcript.messages]
    assert said == ["/tune the <b> tag", "Tuned.", "/review", "Reviewed.", "/init"]


def test_a_prompt_typed_in_mid_turn_is_kept_and_a_notification_is_not(session):
    blocks = [{"type": "text", "text": "Like this"}, {"type": "image", "source": {}}]
    transcript = session(
        user("Go"),
        queue("enqueue", "Not orders"),
        queue("remove"),
        attached("queued_command", commandMode="prompt", prompt="Not orders"),
        attached("queued_command", commandMode="task-notification", prompt="A task ended"),
        attached("queued_command", commandMode="prompt", prompt=blocks),
        reply("Understood."),
    )
    assert transcript.prompts == ["Go", "Not orders", "Like this"]
    assert transcript.messages[2].attachments == ("image",)


def test_an_older_log_has_a_mid_turn_prompt_only_in_its_queue(session):
    transcript = session(
        user("Go"),
        *(queue("enqueue", "A draft"), queue("popAll", "A draft")),
        *(queue("enqueue", "<agent-notification>Done</agent-notification>"), queue("remove")),
        *(queue("enqueue", "/ide"), queue("remove")),
        *(queue("enqueue", "Not orders"), queue("remove")),
        reply("Understood."),
        *(queue("enqueue", "Next"), queue("dequeue"), user("Next")),
    )
    assert transcript.prompts == ["Go", "Not orders", "Next"]


def test_a_mentioned_file_is_attached_to_its_prompt(session):
    transcript = session(user("See @a.py"), attached("file", filename="/src/a.py"), reply("Seen."))
    assert transcript.messages[0].attachments == ("/src/a.py",)


@pytest.mark.parametrize(
    "late",
    [
        {"type": "progress", "data": {"type": "agent_progress"}},
        {"type": "system", "subtype": "stop_hook_summary"},
        attached("hook_success"),
        user([{"type": "tool_result", "tool_use_id": "x"}]),
    ],
)
def test_a_late_record_on_an_early_branch_hides_no_turn(session, late):
    turns = [user("One?"), reply("1"), user("Two?"), reply("2")]
    assert session(*turns, {**late, "parentUuid": "n1"}).prompts == ["One?", "Two?"]


def test_a_prompt_after_late_progress_is_no_rewind(session):
    late = {"type": "progress", "parentUuid": "n1"}
    transcript = session(user("One?"), reply("1"), user("Two?"), reply("2"), late, user("Three?"))
    assert transcript.prompts == ["One?", "Two?", "Three?"]


def test_a_rewound_turn_is_hidden_but_was_paid_for(session):
    transcript = session(
        *(user("One?"), costing(10, 1, "a"), costing(10, 5, "a")),
        *(user("Undone?"), costing(20, 2, "b")),
        *(user("Two?", parentUuid="n2"), reply("2")),
    )
    assert (transcript.prompts, spent(transcript)) == (["One?", "Two?"], (30, 7))


def test_usage_that_was_not_recorded_is_unknown(session):
    assert spent(session(user("One?"), reply("1"))) is None
    assert spent(session(user("One?"), costing("n/a", "n/a", "a"))) is None


@pytest.mark.parametrize("mark", [{"forkedFrom": {"sessionId": "old"}}, {"sessionId": "old"}])
def test_a_fork_names_its_parent_and_counts_its_own_usage(session, mark):
    copied = [user("One?", **mark), costing(10, 1, "a", **mark)]
    transcript = session(*copied, user("Two?"), costing(20, 2, "b"))
    assert (transcript.origin, spent(transcript)) == ("old", (20, 2))


def test_an_older_summary_is_the_title_only_of_its_own_session(session):
    own = {"type": "summary", "summary": "Cart tuning", "leafUuid": "turn", "uuid": None}
    other = {**own, "summary": "Another session", "leafUuid": "elsewhere"}
    turn = [user("Why?"), reply("So.", uuid="turn")]
    assert session(own, other, *turn).title == "Cart tuning"
    assert session(other, *turn).title is None


@pytest.mark.parametrize("result", [{"answers": {"Lock it?": "at night", "Which?": "A, B"}}, None])
def test_questions_have_their_answers(session, result):
    asked = [{"question": "Lock it?", "options": [{"label": "Yes"}]}, {"question": "Which?"}]
    told = 'User has answered your questions: "Lock it?"="at night", "Which?"="A, B". Go on.'
    transcript = session(user("Go"), *used("AskUserQuestion", told, result, questions=asked))
    assert questions(transcript) == [("Lock it?\n\n- Yes", "at night"), ("Which?", "A, B")]


def test_words_typed_with_a_refusal_are_kept(session):
    refusal = f"{REFUSED}the user said:\nuse the replica"
    transcript = session(
        user("Go"),
        *used("Edit", refusal, error=True, file_path="a.py", old_string="a", new_string="b"),
        *used("ExitPlanMode", refusal, error=True, plan="# First"),
        *used("ExitPlanMode", result={"plan": "# Edited"}, id="again", plan="# Second"),
    )
    replies = [reply for _, reply in questions(transcript)]
    assert replies == ["use the replica", "use the replica", "Approved"]
    assert [(call.outcome, call.diff) for call in calls(transcript)] == [("skipped", "")]
    assert transcript.plan == "# Edited"


def test_todos_follow_both_kinds_of_tool(session):
    listed = used("TodoWrite", todos=[{"content": "Index", "status": "in_progress"}])
    assert todos(session(user("Go"), *listed)) == [("Index", "in_progress")]
    transcript = session(
        user("Go"),
        *used("TaskCreate", result={"task": {"id": "7"}}, subject="Index"),
        *used("TaskCreate", result={"task": {"id": "8"}}, subject="Drop"),
        *used("TaskUpdate", taskId="7", status="completed"),
        *used("TaskUpdate", taskId="8", status="deleted"),
    )
    assert todos(transcript) == [("Index", "done")]


def test_a_diff_is_the_recorded_one_or_is_made_from_the_arguments(session):
    hunk = {"oldStart": 40, "newStart": 40, "lines": [" x", "-a", "+b"]}
    change = {"file_path": "a.py", "old_string": "a", "new_string": "b"}
    transcript = session(
        user("Go"),
        *used("Edit", result={"filePath": "a.py", "structuredPatch": [hunk]}, **change),
        *used("Write", result={"type": "create"}, file_path="b.py", content="new\n"),
        *used("Edit", "<tool_use_error>Not found</tool_use_error>", error=True, **change),
        *used("Read", file_path="a.py"),
    )
    assert [call.diff for call in calls(transcript)] == [
        "--- a.py\n+++ a.py\n@@ -40,2 +40,2 @@\n x\n-a\n+b\n",
        "--- /dev/null\n+++ b.py\n@@ -0,0 +1,1 @@\n+new\n",
        "",
        "",
    ]


FAILURE = notification("b1", "failed", "<summary>It failed with exit code 2</summary>")
LOOK = {"task": {"status": "failed", "exitCode": 2, "output": "boom"}}
OLD_LOOK = "<status>failed</status>\n<exit_code>2</exit_code>\n<stdout>boom</stdout>"


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ([], ("unfinished", None, "")),
        (
            used("BashOutput", "<stdout>so far</stdout>", bash_id="b1"),
            ("unfinished", None, "so far"),
        ),
        ([user(FAILURE)], ("failed", 2, "")),
        ([attached("queued_command", prompt=FAILURE)], ("failed", 2, "")),
        ([*used("TaskOutput", result=LOOK, task_id="b1"), user(FAILURE)], ("failed", 2, "boom")),
        (used("BashOutput", OLD_LOOK, bash_id="b1"), ("failed", 2, "boom")),
    ],
)
def test_a_background_command_gets_its_real_outcome(session, later, expected):
    started = used("Bash", "Command running in background with ID: b1", command="make")
    transcript = session(user("Go"), *started, *later)
    call = calls(transcript)[0]
    assert (call.outcome, call.exit_code, call.output) == expected
    assert transcript.prompts == ["Go"]


def test_a_background_agents_answer_arrives_later(session):
    launched = used("Agent", result={"isAsync": True, "agentId": "a1"}, description="Look")
    done = user(notification("a1", "completed", "<result>A full scan.</result>"))
    (call,) = calls(session(user("Go"), *launched, done))
    assert (call.outcome, call.answer) == ("ok", "A full scan.")


def test_a_growing_sub_agent_refreshes_its_parent(world, project, session):
    folder = project / ID / "subagents"
    put(folder / "agent-a1.meta.json", json.dumps({"toolUseId": "Agent"}))
    log = put(folder / "agent-a1.jsonl", chained(user("Look"), costing(7, 3, "a")))
    assert spent(session(user("Go"), used("Agent", description="Look")[0])) == (7, 3)
    assert world.ids("zeppelin") == []
    append(log, lines(reply("A zeppelin.", uuid="late")))
    assert world.ids("zeppelin") == [ID]


def test_commits_and_pull_requests_include_a_sub_agents(world, project, session):
    committed = used("Bash", "[main 1a2b3c4] Add an index", command="git commit -m x")
    put(project / ID / "subagents/agent-a1.jsonl", chained(user("Commit"), *committed))
    opened = used("Bash", "https://github.com/a/b/pull/7", command="gh pr create")
    session(user("Go"), *used("Agent", result={"agentId": "a1"}, description="Commit"), *opened)
    transcript = read(world, ID, BRIEF)
    assert (transcript.commits, transcript.pull_requests) == (("1a2b3c4",), ("7",))


def test_a_move_and_a_linked_pull_request_are_noted_but_a_cd_is_not(session):
    moved = {"type": "relocated", "relocatedCwd": "/src/new", "uuid": None}
    linked = {"type": "pr-link", "prNumber": 186, "uuid": None}
    transcript = session(user("Go"), reply("In there.", cwd=f"{SHOP}/sub"), moved, moved, linked)
    assert (transcript.folder, transcript.later_folders) == (SHOP, ("/src/new",))
    assert transcript.pull_requests == ("186",)


def test_unknown_records_and_files_are_counted(world, project, session):
    assert session(user("Go"), {"type": "hologram"}).unread_records == (("hologram", 1),)
    put(project / f"{ID[:-1]}2.jsonl.zst", b"")
    assert [cause.split(" of ")[0] for cause in unread(world)] == ["1 session file"]


def test_a_brief_reading_does_not_hold_the_output(world, project):
    work = (
        each for n in range(400) for each in used("Bash", "x" * 100_000, id=str(n), command="ls")
    )
    log = put(project / f"{ID}.jsonl", chained(user("Go"), *work))
    tracemalloc.start()
    transcript = read(world, ID, BRIEF)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(calls(transcript)) == 400
    assert peak < log.stat().st_size / 2


def node(uuid, parent, kind, content):
    return {"type": kind, "uuid": uuid, "parentUuid": parent, "message": {"content": content}}


@pytest.mark.parametrize(
    "parents", [("d", "a", "b", "c"), (None, "a", "lost", "c"), ("a", "b", "c", "d")]
)
def test_a_cycle_or_a_dangling_parent_is_salvaged(world, parents):
    records = map(node, "abcd", parents, ["user", "assistant"] * 2, ["One?", "1", "Two?", "2"])
    put(world.home / ".claude/projects/x/abcd.jsonl", lines(*records))
    assert [each["content"] for each in world.show("abcd")["messages"]] == [
        "One?",
        "1",
        "Two?",
        "2",
    ]


def test_parallel_calls_are_not_a_rewind(world):
    uses = [[{"type": "tool_use", "id": n, "name": "Bash", "input": {"command": n}}] for n in "xy"]
    results = [[{"type": "tool_result", "tool_use_id": n}] for n in "xy"]
    kinds = ["user", "assistant", "assistant", "user", "user"]
    records = map(node, "abcde", [None, "a", "b", "b", "c"], kinds, ["Go", *uses, *results])
    put(world.home / ".claude/projects/x/abcd.jsonl", lines(*records))
    assert [call["exitCode"] for call in world.show("abcd")["messages"][1]["toolCalls"]] == [0, 0]
