"""Commands, questions, edits and sub-agents in Copilot CLI's log."""

import pytest

from copilot_hangar.core.model.transcript import Question, Todo
from support.copilot import called, started
from support.reading import calls, read
from support.world import event, lines

MAKE = {"command": "make"}
STILL_RUNNING = "<command with shellId: 7 is still running after 30 seconds. Wait for it.>"


def calls_of(world, log):
    return calls(read(world, world.cli(more=log)))


@pytest.mark.parametrize(
    "remark",
    [
        STILL_RUNNING,
        "<command started in background with shellId: 7>",
        "<command started in detached background with shellId: 7. You will be notified.>",
        "<command with shellId: 7 moved to background by the user. Do not respond.>",
    ],
)
@pytest.mark.parametrize("shell", ["bash", "powershell"])
def test_a_command_is_unfinished_until_its_exit_code_comes(world, shell, remark):
    log = called(shell, MAKE, f"one\n{remark}")
    log += called(f"read_{shell}", {"shellId": "7"}, f"two\n{STILL_RUNNING}", "c2")
    running = calls_of(world, log)[0]
    assert (running.outcome, running.output) == ("unfinished", "one\ntwo\n")
    log += called(f"read_{shell}", {"shellId": "7"}, "three\n<exited with exit code 2>", "c3")
    ended, *reads = calls_of(world, log)
    assert (ended.outcome, ended.exit_code, ended.output) == ("failed", 2, "one\ntwo\nthree\n")
    assert [(each.outcome, each.exit_code) for each in reads] == [("ok", None)] * 2


def notice_of_exit(code):
    kind = {"type": "shell_completed", "shellId": "7", "exitCode": code}
    return lines({"type": "system.notification", "data": {"kind": kind}})


@pytest.mark.parametrize(
    ("later", "outcome"),
    [
        (notice_of_exit(0), "ok"),
        (notice_of_exit(1), "failed"),
        (lines(event("session.resume")) + notice_of_exit(0), "unfinished"),
        (called("stop_bash", {"shellId": "7"}, "<command with id: 7 stopped>", "c2"), "unfinished"),
        (called("read_bash", {"shellId": "8"}, "<exited with exit code 0>", "c2"), "unfinished"),
    ],
    ids=["succeeds", "fails", "in another process", "stopped", "another shell"],
)
def test_only_its_own_shell_ends_a_command(world, later, outcome):
    assert calls_of(world, called("bash", MAKE, STILL_RUNNING) + later)[0].outcome == outcome


def test_an_exit_code_is_found_before_a_sandboxs_remark(world):
    result = "no\n<shellId: 1 completed with exit code 6>\n<sandbox is active and blocked this>"
    (call,) = calls_of(world, called("bash", MAKE, result))
    assert (call.exit_code, call.output) == (6, "no\n<sandbox is active and blocked this>")


def response(**fields):
    return lines(event("human_response.recorded", toolCallId="c1", response=fields))


PLAN = {"summary": "Q"}
REJECTED = (
    "Plan not approved. User feedback:\nToo big\n\nPlease update the plan based on this feedback"
)


@pytest.mark.parametrize(
    ("log", "reply"),
    [
        (called("ask_user", {"question": "Q"}, "User selected: Redis"), "Redis"),
        (called("ask_user", {"question": "Q"}, "User responded: only\nLisbon"), "only\nLisbon"),
        (called("ask_user", {"message": "Q"}, "The user is not available to respond."), ""),
        (called("ask_user", {"message": "Q"}, "User cancelled the request."), ""),
        (started("ask_user", {"question": "Q"}) + response(answer="Redis"), "Redis"),
        (
            started("ask_user", {"message": "Q"})
            + response(content={"db": ["a", "b"], "go": True}),
            "db: a, b; go: yes",
        ),
        (called("exit_plan_mode", PLAN, "Plan approved! Exited plan mode."), "Approved"),
        (called("exit_plan_mode", PLAN, REJECTED), "Too big"),
        (started("exit_plan_mode", PLAN) + response(approved=False, feedback="Too big"), "Too big"),
    ],
    ids=range(9),
)
def test_a_question_has_the_users_reply(world, log, reply):
    assert read(world, world.cli(more=log)).messages[1].parts[-1] == Question("Q", reply)


def test_a_refused_edit_has_the_users_words_and_no_diff(world):
    error = {"message": "The user rejected this tool call. User feedback: not that file"}
    log = called("create", {"path": "/a", "file_text": "x"}, success=False, error=error)
    call, question = read(world, world.cli(more=log)).messages[1].parts[-2:]
    assert (call.outcome, call.diff, question.reply) == ("skipped", "", "not that file")


def test_an_edit_without_a_recorded_diff_gets_one_from_its_arguments(world):
    patch = "*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n*** End Patch"
    log = called("apply_patch", patch, fileEdits=[{"path": "/p/a.py", "kind": "edit"}])
    log += called("edit", {"path": "/p/a.py", "old_str": "old", "new_str": "new"}, call_id="c2")
    diff = "--- /p/a.py\n+++ /p/a.py\n@@ -1,1 +1,1 @@\n-old\n+new\n"
    assert [call.diff for call in calls_of(world, log)] == [diff, diff]


@pytest.mark.parametrize(
    "log",
    [
        called("task_complete", {"summary": "All done."}),
        lines(event("session.task_complete", summary="All done.")),
        lines(
            event("assistant.message", content="All done."),
            event("session.task_complete", summary="All done."),
        ),
    ],
    ids=["call", "event", "also a message"],
)
def test_a_final_answer_is_said_once(world, log):
    assert read(world, world.cli(more=log)).messages[1].content == "Done.\n\nAll done."


@pytest.mark.parametrize(
    "later",
    [
        lines({**event("assistant.message", content="Found it."), "agentId": "a1"}),
        lines(event("assistant.message", content="Found it.", parentToolCallId="c1")),
        called(
            "read_agent", {"agent_id": "a1"}, "Agent completed. agent_id: a1\n\nFound it.", "c2"
        ),
    ],
    ids=["by agent", "by call", "read"],
)
def test_a_background_agents_answer_goes_to_the_call_that_started_it(world, later):
    log = called("task", {"description": "Look"}, "Agent started in background with agent_id: a1.")
    reply = read(world, world.cli(more=log + later)).messages[1]
    assert (reply.tool_calls[0].answer, reply.content) == ("Found it.", "Done.")


def test_thinking_that_is_logged_twice_is_shown_once(world):
    log = lines(
        event("assistant.reasoning", content="Hm."),
        event("assistant.message", content="So.", reasoningText="Hm."),
        event("assistant.reasoning", content="Ah."),
    )
    assert read(world, world.cli(more=log)).messages[1].thinking == "Hm.\n\nAh."


def test_an_older_checklist_gives_todos(world):
    log = called("update_todo", {"todos": "## Work\n- [x] Read\n  - [ ] Write\n"})
    assert read(world, world.cli(more=log)).todos == (
        Todo("Read", "done"),
        Todo("Write", "pending"),
    )


@pytest.mark.parametrize(
    ("command", "output", "commits", "pull_requests"),
    [
        ("git -C x commit -m a", "[main (root-commit) 0a1b2c3] a\n", ("0a1b2c3",), ()),
        (
            "git commit -m a && git push",
            "[x 0a1b2c3] a\n<exited with exit code 1>",
            ("0a1b2c3",),
            (),
        ),
        ("cat notes", "[main 0a1b2c3] a\n", (), ()),
        ("gh pr create --fill", "Creating\n\nhttps://github.com/a/b/pull/9\n", (), ("9",)),
        ("gh pr create", "a pull request already exists:\nhttps://github.com/a/b/pull/9\n", (), ()),
        ("gh pr view", "https://github.com/a/b/pull/9\n", (), ()),
    ],
)
def test_only_what_a_command_made_is_a_ref(world, command, output, commits, pull_requests):
    transcript = read(world, world.cli(more=called("bash", {"command": command}, output)))
    assert (transcript.commits, transcript.pull_requests) == (commits, pull_requests)
