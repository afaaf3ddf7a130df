"""Gemini CLI's chat files."""

import json

import pytest

from support.reading import calls, questions, read, spent, todos, unread
from support.world import AT, append, lines, put

ID = "ab12cd34-0000-4000-8000-000000000001"
CHATS = ".gemini/tmp/shop/chats"
NAME = "session-2026-03-04T10-00-ab12cd34"


def user(content="Go", **fields):
    return {"type": "user", "content": content, **fields}


def reply(content="Done.", **fields):
    return {"type": "gemini", "content": content, **fields}


def used(name, output="ok", status="success", fields=(), **arguments):
    result = [{"functionResponse": {"response": {"output": output}}}]
    call = {"id": name, "name": name, "args": arguments, "status": status, "result": result}
    return reply("", toolCalls=[{**call, **dict(fields)}])


def numbered(*messages):
    return [{"id": f"m{n}", "timestamp": AT, **each} for n, each in enumerate(messages)]


@pytest.fixture
def session(world):
    def write_and_read(*messages):
        put(world.home / CHATS / f"{NAME}.jsonl", lines({"sessionId": ID}, *numbered(*messages)))
        return read(world, ID)

    return write_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_long_older_file_is_whole(world, encoding):
    turns = numbered(*(each for n in range(900) for each in (user(f"{n}?"), reply())))
    text = json.dumps({"sessionId": ID, "messages": turns, "summary": "Cart tuning"}, indent=2)
    path = put(world.home / CHATS / f"{NAME}.json", text.encode(encoding))
    transcript = read(world, ID)
    assert (len(transcript.prompts), transcript.title, transcript.problems) == (
        900,
        "Cart tuning",
        (),
    )
    put(path, text[:-100].encode(encoding))
    torn = read(world, ID)
    assert (len(torn.prompts), len(torn.problems)) == (900, 1)


@pytest.mark.parametrize(
    "sent",
    [
        "System: Please continue.",
        [{"text": "System: Potential loop detected. Details: the same call."}],
        "Background execution update:\n<background_output>\nok\n</background_output>",
        [{"functionResponse": {}}, {"text": "The text of a file"}],
    ],
)
def test_what_the_program_sends_is_no_prompt(session, sent):
    transcript = session(user("System: Ubuntu. Why?"), user(sent), reply())
    assert transcript.prompts == ["System: Ubuntu. Why?"]


def test_a_prompt_is_what_was_typed(session):
    files = ["See @a.py", "\n--- Content from referenced files ---", "\nContent from @a.py:\n", "x"]
    hint = "User steering update:\n<user_input>\nNot orders\n</user_input>\nInternal instruction"
    transcript = session(
        user([{"text": each} for each in files]),
        user("EXPANSION", displayContent=[{"text": "/tune cart"}]),
        user([{"text": hint}, {"functionResponse": {}}]),
    )
    assert transcript.prompts == ["See @a.py", "/tune cart", "Not orders"]
    assert transcript.messages[0].attachments == ("a.py",)


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Output: Exit Code: 4\nfine\nProcess Group PGID: 7", ("ok", 0, "Exit Code: 4\nfine")),
        (
            "Command: x\nOutput: no\nError: (none)\nExit Code: 2\nSignal: (none)",
            ("failed", 2, "no"),
        ),
        ("Output: half\nSignal: 9", ("failed", None, "half")),
        ("Command moved to background (PID: 7). Output hidden.", ("unfinished", None, "")),
    ],
)
def test_a_commands_outcome_is_read_from_its_last_lines(session, output, expected):
    (call,) = calls(session(user(), used("run_shell_command", output, command="x")))
    assert (call.outcome, call.exit_code, call.output) == expected


def test_a_diff_is_the_recorded_one_or_is_made_from_the_arguments(session):
    shown = {"filePath": "/a.py", "fileDiff": "--- a.py\tOld\n+++ a.py\tNew\n@@ -9 +9 @@\n-a\n+b\n"}
    change = {"file_path": "a.py", "old_string": "a", "new_string": "b"}
    transcript = session(
        user(),
        used("replace", fields={"resultDisplay": shown}, **change),
        used("replace", **change),
        used("replace", status="cancelled", fields={"resultDisplay": shown}, **change),
    )
    assert [call.diff for call in calls(transcript)] == [
        "--- /a.py\n+++ /a.py\n@@ -9,1 +9,1 @@\n-a\n+b\n",
        "--- a.py\n+++ a.py\n@@ -1,1 +1,1 @@\n-a\n+b\n",
        "",
    ]


def test_questions_plans_and_todos(session):
    feedback = "Plan rejected. User feedback: too risky\n\nThe plan is stored at: x"
    transcript = session(
        user(),
        used("ask_user", '{"answers": {"0": "Lisbon"}}', questions=[{"question": "Which?"}]),
        used("write_file", file_path="/tmp/plans/cart.md", content="# Index"),
        used("exit_plan_mode", feedback, plan_filename="cart.md"),
        used("write_todos", todos=[{"description": "Index", "status": "blocked"}]),
    )
    assert questions(transcript) == [("Which?", "Lisbon"), ("# Index", "too risky")]
    assert (transcript.plan, todos(transcript)) == ("# Index", [("Index", "blocked")])


def test_a_rewound_turn_is_hidden_but_was_paid_for(session):
    paid = reply(tokens={"input": 10, "output": 1, "thoughts": 2})
    transcript = session(user("One?"), paid, user("Two?"), paid, {"$rewindTo": "m2"})
    assert (transcript.prompts, spent(transcript)) == (["One?"], (20, 6))


def test_a_growing_sub_agent_refreshes_its_parent(world, session):
    log = put(world.home / CHATS / ID / "a1.jsonl", lines(*numbered(user(), reply())))
    session(user(), used("invoke_agent", status="executing", fields={"agentId": "a1"}))
    assert world.ids("zeppelin") == []
    append(log, lines(reply("A zeppelin.", id="late")))
    assert world.ids("zeppelin") == [ID]


def test_an_api_error_fails_the_turn_and_other_remarks_are_left_out(session):
    remarks = [
        {"type": "info", "content": "Update!"},
        {"type": "error", "content": "[API Error: 429]"},
    ]
    answer = session(user(), *remarks).messages[1]
    assert (answer.content, answer.ending, answer.error) == ("", "failed", "[API Error: 429]")


def test_unknown_records_and_files_are_counted(world, session):
    assert session(user(), {"type": "hologram"}).unread_records == (("hologram", 1),)
    put(world.home / CHATS / "session-2027-01-01T00-00-00000000.pb", b"")
    assert [cause.split(" of ")[0] for cause in unread(world)] == ["1 session file"]


def test_a_torn_older_file_gives_its_whole_messages(world):
    world.add_sample("gemini-0.37.2")
    path = next(world.home.rglob("*688fef5e.json"))
    put(path, path.read_bytes()[:-100])
    assert world.show("688fef5e")["turns"] == 2
