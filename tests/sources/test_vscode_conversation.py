"""A VS Code chat's questions, notices, buttons, attachments, plans and usage."""

import pytest

from copilot_hangar.core.model.transcript import Notice, Question, Speech, Todo, Usage, total_usage
from support.vscode import called, read, result, scanned, tool, uri
from support.world import put, request, snapshot

OPTIONS = [{"label": "Postgres", "value": "pg"}, {"label": "SQLite", "value": "lite"}]


def chat_of(world, *requests, **fields):
    return read(world.chat(snapshot(*requests, **fields)))


def reply_to(world, *parts, **fields):
    return chat_of(world, request("Go", response=parts, **fields)).messages[1].parts


def test_a_real_question_and_its_answer_are_conversation(world):
    world.add_sample("vscode-1.139-lost")
    question = Question("Which database should the ledger use?", "Use flamingodb please")
    assert question in read("e04950f1").messages[-1].parts


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ({"selectedValue": "pg"}, "Postgres"),
        (
            {"selectedValues": ["pg", "lite"], "freeformValue": "or none"},
            "Postgres, SQLite, or none",
        ),
        (["lite"], "SQLite"),
        ({"freeformValue": "The user is not available to respond and will review it later."}, ""),
        (None, ""),
    ],
)
def test_a_choice_is_given_by_its_label(world, answer, reply):
    question = {"id": "q", "title": "Store", "message": {"value": "Which?"}, "options": OPTIONS}
    part = {"kind": "questionCarousel", "questions": [question], "data": {"q": answer}}
    assert reply_to(world, part) == (Question("Which?\n\n- Postgres\n- SQLite", reply),)


def test_the_plan_is_the_last_one_put_up_for_review(world):
    review = {"kind": "planReview", "title": "Review"}
    first = {**review, "content": "1. Rewrite", "data": {"rejected": True, "feedback": "Too big"}}
    second = {**review, "content": "1. Patch", "data": {"rejected": False, "action": "Start"}}
    transcript = chat_of(world, request("Plan", response=[first, second]))
    assert transcript.plan == "1. Patch"
    assert transcript.messages[1].parts == (
        Question("Review\n\n1. Rewrite", "Rejected: Too big"),
        Question("Review\n\n1. Patch", "Start"),
    )


def test_the_plan_agents_file_is_the_plan(world):
    path = "/memories/session/plan.md"
    create = {"command": "create", "path": path, "file_text": "1. Rewrite"}
    change = {"command": "str_replace", "path": path, "old_str": "Rewrite", "new_str": "Patch"}
    ended = result([called("memory", "a", create, "ok")], [called("memory", "b", change, "ok")])
    parts = [tool("copilot_memory", "a"), tool("copilot_memory", "b")]
    assert chat_of(world, request("Plan", response=parts, result=ended)).plan == "1. Patch"


def test_real_todos(world):
    world.add_sample("vscode-1.139")
    todos = (Todo("Find callers", "in_progress"), Todo("Write changelog", "pending"))
    assert read("8c0094c8").todos == todos


def test_autopilots_summary_is_its_answer(world):
    ended = result([called("task_complete", "t", {"summary": "All fixed."}, "All fixed.")])
    assert reply_to(world, tool("task_complete", "t"), result=ended) == (Speech("All fixed."),)


@pytest.mark.parametrize(
    ("part", "shown"),
    [
        ({"kind": "info", "content": {"value": "Slow"}}, Notice("Slow")),
        ({"kind": "systemNotification", "content": {"value": "Moved"}}, Notice("Moved")),
        ({"kind": "hook", "stopReason": "Not on main"}, Notice("Not on main")),
        (
            {"kind": "elicitationSerialized", "title": "Sign in?", "state": "rejected"},
            Question("Sign in?", "Declined"),
        ),
    ],
)
def test_notices_and_requests_keep_their_place(world, part, shown):
    parts = reply_to(world, {"value": "Before"}, part, {"value": "After"})
    assert parts == (Speech("Before"), shown, Speech("After"))


def test_a_pull_request_card_names_a_pull_request(world):
    link = {"scheme": "https", "authority": "github.com", "path": "/acme/shop/pull/41"}
    card = {"kind": "pullRequest", "uri": link, "title": "Faster cart"}
    transcript = chat_of(world, request("Ship", response=[card]))
    assert transcript.pull_requests == ("41",)
    assert transcript.messages[1].content == "Pull request #41: Faster cart"


def test_a_button_answers_the_question_that_offered_it(world):
    offer = {"kind": "confirmation", "title": "Keep going?", "message": "It has been a while."}
    pressed = request('@agent Continue: "Keep going?"', "Finished.", confirmation="Continue")
    _, reply = chat_of(world, request("Go", response=[offer]), pressed).messages
    question = Question("Keep going?\n\nIt has been a while.", "Continue")
    assert reply.parts == (question, Speech("Finished."))


def test_trying_again_is_not_a_prompt(world):
    failed = request("Go", "", result={"errorDetails": {"message": "Rate limit"}})
    pressed = request("@agent Try Again", "Finished.", confirmation="Try Again")
    _, reply = chat_of(world, failed, pressed).messages
    assert (reply.content, reply.ending) == ("You chose “Try Again”.\n\nFinished.", "complete")


def test_attachments_are_what_the_user_chose(world):
    variables = [
        {"kind": "file", "name": "a.py", "value": uri("/src/a.py")},
        {"kind": "file", "name": "b.py:3", "value": {"uri": uri("/src/b.py"), "range": {}}},
        {"kind": "image", "name": "Pasted Image", "value": {"$base64": "aGk="}},
        {"kind": "promptFile", "value": uri("/AGENTS.md"), "automaticallyAdded": True},
        {"kind": "file", "id": "vscode.implicit.viewport", "value": uri("/src/open.py")},
        {"kind": "tool", "name": "search"},
    ]
    prompt = chat_of(world, request("Go", variableData={"variables": variables})).messages[0]
    assert prompt.attachments == ("/src/a.py", "/src/b.py", "Pasted Image")


@pytest.mark.parametrize(
    ("fields", "figures"),
    [
        ({}, []),
        ({"promptTokens": 0, "completionTokens": 0}, []),
        ({"promptTokens": 90, "completionTokens": 5}, [(90, 5, None, "gpt")]),
        ({"promptTokens": 0, "completionTokens": 0, "copilotCredits": 0}, [(None, None, 0, "gpt")]),
        ({"result": {"usage": {"promptTokens": 9, "completionTokens": 1}}}, [(9, 1, None, "gpt")]),
        ({"result": {"details": "GPT • 2.5 credits"}}, [(None, None, 2.5, "gpt")]),
        ({"result": {"details": "GPT • 1x"}}, []),
        (
            {
                "promptTokens": 1,
                "copilotCredits": 1.5,
                "modelTotals": [
                    {"model": "big", "inputTokens": 70, "outputTokens": 7},
                    {"model": "small", "inputTokens": 20, "outputTokens": 2},
                ],
            },
            [(70, 7, 1.5, "big"), (20, 2, None, "small")],
        ),
    ],
)
def test_usage_is_what_was_recorded_and_no_more(world, fields, figures):
    asked = request("Go", modelId="copilot/gpt", **fields)
    at = asked["timestamp"] / 1000
    assert chat_of(world, asked).usage == tuple(Usage(*each, at=at) for each in figures)


def test_an_undone_turn_was_still_paid_for(world):
    undone = request("No", promptTokens=5, shouldBeRemovedOnSend={"requestId": "r"})
    transcript = chat_of(world, request("Go", promptTokens=10), undone)
    assert total_usage(transcript.usage).input_tokens == 15


@pytest.mark.parametrize(("own_turn_names", "created"), [("parent", 0), ("fork", -5000)])
def test_a_fork_counts_only_its_own_turns(world, own_turn_names, created):
    def spent(tokens, after, chat):
        ended = {"metadata": {"sessionId": chat}}
        return request("Go", promptTokens=tokens, timestamp=forked_at + after, result=ended)

    forked_at = 1_798_000_000_000
    turns = [spent(100, 0, "parent"), spent(200, 1, "parent"), spent(7, 9000, own_turn_names)]
    fork = chat_of(world, *turns, sessionId="fork", creationDate=forked_at + created)
    assert total_usage(fork.usage).input_tokens == 7


def test_parts_of_an_unknown_kind_are_counted(world):
    parts = [{"kind": "hologram"}, {"kind": "undoStop"}, {"kind": "hologram"}]
    assert chat_of(world, request("Go", response=parts)).unread_records == (("hologram", 2),)


@pytest.mark.parametrize("sample", ["vscode-1.139", "vscode-1.139-lost"])
def test_real_chats_have_nothing_unknown(world, sample):
    world.add_sample(sample)
    assert scanned(world.home).unread == []
    assert {each for chat in world.ids("--all") for each in read(chat).unread_records} == set()


def test_files_of_an_unknown_kind_are_reported(world):
    world.chat(snapshot(request("Go")))
    folder = world.user / "workspaceStorage/a1/chatSessions"
    for name in ("a.cbor", "b.cbor", ".DS_Store", "c.jsonl.vsctmp"):
        put(folder / name, "x")
    (problem,) = scanned(world.home).unread
    assert (problem.path, problem.cause) == (str(folder), "2 files of an unknown kind")
