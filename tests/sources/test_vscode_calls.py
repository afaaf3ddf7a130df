"""What a VS Code agent did: its calls in order, how each ended, their output and their diffs."""

import json

import pytest

from copilot_hangar.core.model.detail import BRIEF, FULL
from copilot_hangar.core.model.transcript import Speech, Thinking, ToolCall
from copilot_hangar.core.sources.vscode.chat import read_chat
from support.vscode import called, calls_of, group, read, result, terminal, tool, uri
from support.world import lines, put, request, snapshot

PRICE = "/home/dev/projects/shop/price.py"
EDITED = "The following files were successfully edited:\n/src/a.py\n"
NO_MATCH = "String replacement failed: Could not find matching text to replace."
UNREADABLE = "ERROR while calling tool: cannot open it"


def hidden_edit(call_id, name="copilot_replaceString"):
    return tool(name, call_id, presentation="hidden")


def replacement(path, old="one", new="two"):
    return {"filePath": path, "oldString": old, "newString": new}


def turn(world, *parts, **fields):
    return read(world.chat(snapshot(request("Go", response=parts, **fields))))


def test_real_edits_have_diffs_and_real_failures_have_their_errors(world):
    world.add_sample("vscode-1.139-lost")
    created, replaced, unmatched, unread, denied, _ = calls_of(read("e04950f1"))
    assert created.diff == (
        f"--- /dev/null\n+++ {PRICE}\n@@ -0,0 +1,2 @@\n+def total(x):\n+    return int(x)\n"
    )
    assert replaced.diff == f"--- {PRICE}\n+++ {PRICE}\n@@ -1,1 +1,1 @@\n-int(x)\n+round(x, 2)\n"
    assert (replaced.done, replaced.did_edit) == (f"Edited {PRICE}", True)
    assert (unmatched.outcome, unmatched.diff) == ("failed", "")
    assert unmatched.files == ("/home/dev/projects/shop/README.md",)
    assert unmatched.output.startswith(NO_MATCH)
    assert (unread.outcome, unread.files) == ("failed", ("/home/dev/projects/shop/nothing.py",))
    assert denied.outcome == "skipped"


def test_a_real_reply_is_in_order_with_each_calls_output(world):
    world.add_sample("vscode-1.139")
    reply = read("8c0094c8").messages[1]
    kinds = [Thinking, Speech, ToolCall, ToolCall, Thinking, ToolCall, ToolCall, Speech]
    assert list(map(type, reply.parts)) == kinds
    viewed, check, edit, _ = reply.tool_calls
    assert (viewed.output, viewed.diff) == (
        "def total(crates, price):\n    return crates + price",
        "",
    )
    assert check.output == "FAILED: expected 12, got 7"
    assert "-    return crates + price\n+    return crates * price\n" in edit.diff


@pytest.mark.parametrize(
    ("sample", "chat"), [("vscode-1.139", "8c0094c8"), ("vscode-1.139-lost", "e04950f1")]
)
def test_a_brief_reading_lacks_only_diffs_and_the_output_of_successes(world, sample, chat):
    world.add_sample(sample)
    for brief, full in zip(calls_of(read(chat, BRIEF)), calls_of(read(chat)), strict=True):
        assert (brief.done, brief.outcome, brief.files) == (full.done, full.outcome, full.files)
        assert (brief.output, brief.diff) == (full.output if full.outcome == "failed" else "", "")


@pytest.mark.parametrize("form", ["snapshot", "pushed", "set", "flat"])
def test_a_result_is_read_wherever_the_file_has_it(world, form):
    ended = result([called("read_file", "c", {}, "its text")])
    asked = request("Go", response=[tool("copilot_readFile", "c")])
    whole = {**asked, "result": ended}
    content = {
        "snapshot": snapshot(whole),
        "pushed": snapshot() + lines({"kind": 2, "k": ["requests"], "v": [whole]}),
        "set": snapshot(asked) + lines({"kind": 1, "k": ["requests", 0, "result"], "v": ended}),
        "flat": json.dumps({"requests": [whole]}),
    }[form]
    chat = world.chat(content, suffix=".json" if form == "flat" else ".jsonl")
    assert [call.output for call in calls_of(read(chat))] == ["its text"]


def test_edits_made_side_by_side_each_get_their_own_file(world):
    rounds = [
        called("replace_string_in_file", "a", replacement("C:\\src\\a.py"), EDITED),
        called("replace_string_in_file", "b", replacement("C:\\src\\b.py"), NO_MATCH),
        called("replace_string_in_file", "c", replacement("C:\\src\\c.py"), EDITED),
    ]
    parts = [*map(hidden_edit, "abc"), group("/c:/src/c.py"), group("/c:/src/a.py")]
    calls = calls_of(turn(world, *parts, result=result(rounds)))
    assert [(call.outcome, call.files, bool(call.diff)) for call in calls] == [
        ("ok", ("c:\\src\\a.py",), True),
        ("failed", ("C:\\src\\b.py",), False),
        ("ok", ("c:\\src\\c.py",), True),
    ]


def test_a_replacement_that_failed_alone_is_not_in_the_diff(world):
    both = {"replacements": [replacement("/src/a.py"), replacement("/src/b.py")]}
    ended = result([called("multi_replace_string_in_file", "m", both, EDITED + NO_MATCH)])
    part = hidden_edit("m", "copilot_multiReplaceString")
    (call,) = calls_of(turn(world, part, group("/src/a.py"), result=ended))
    assert call.files == ("/src/a.py",)
    assert call.diff == "--- /src/a.py\n+++ /src/a.py\n@@ -1,1 +1,1 @@\n-one\n+two\n"


def test_a_patch_is_one_call_with_all_its_files(world):
    patch = (
        "*** Begin Patch\n*** Update File: /a.py\n@@\n-x\n+y\n*** Delete File: /b.py\n*** End Patch"
    )
    ended = result([called("apply_patch", "p", {"input": patch}, EDITED)])
    deletion = {"kind": "workspaceEdit", "edits": [{"oldResource": uri("/b.py")}]}
    part = hidden_edit("p", "copilot_applyPatch")
    (call,) = calls_of(turn(world, part, deletion, group("/a.py"), result=ended))
    assert set(call.files) == {"/a.py", "/b.py"}
    assert call.diff.endswith("-x\n+y\n--- /b.py\n+++ /dev/null\n")


@pytest.mark.parametrize(
    ("after", "state", "outcome"),
    [
        ([group("/a.py")], 1, "ok"),
        ([], 1, "failed"),
        ([{**group("/a.py"), "edits": [[], []]}], 1, "failed"),
        ([], 0, "unfinished"),
        ([], 2, "unfinished"),
    ],
)
def test_with_no_result_an_edit_is_judged_by_the_change_after_it(world, after, state, outcome):
    (call,) = calls_of(turn(world, hidden_edit("e"), *after, modelState={"value": state}))
    assert call.outcome == outcome


@pytest.mark.parametrize(
    ("part", "done"),
    [
        ({"edits": [{"newResource": uri("/b")}]}, "Created /b"),
        ({"edits": [{"oldResource": uri("/a")}]}, "Deleted /a"),
        ({"edits": [{"oldResource": uri("/a"), "newResource": uri("/b")}]}, "Moved /a to /b"),
        ({"uri": uri("/a"), "editKind": "edit"}, "Edited /a"),
        ({"uri": uri("/a"), "editKind": "delete"}, "Deleted /a"),
        ({"uri": uri("/b"), "editKind": "rename", "originalUri": uri("/a")}, "Moved /a to /b"),
    ],
)
def test_workspace_and_external_edits_count_as_edits(world, part, done):
    kind = "externalEdit" if "uri" in part else "workspaceEdit"
    (call,) = calls_of(turn(world, {"kind": kind, **part}))
    assert (call.done, call.did_edit) == (done, True)
    assert list(call.files) == [word for word in done.split() if word.startswith("/")]


def test_without_arguments_whole_lines_make_a_diff_and_fragments_do_not(world):
    whole, fragment = calls_of(
        turn(world, group("/a.py", "import os\n", line=3), group("/b.py", "*", column=9))
    )
    assert "+import os\n" in whole.diff
    assert (fragment.did_edit, fragment.diff) == (True, "")


def test_parts_with_ids_of_their_own_are_paired_with_results_by_tool(world):
    ended = result(
        [called("read_file", "1", {"filePath": "/gone"}, UNREADABLE)],
        [called("grep_search", "2", {}, "3 matches"), called("read_file", "3", {}, "its text")],
    )
    parts = [tool("copilot_readFile", "x"), tool("copilot_findTextInFiles", "y")]
    calls = calls_of(turn(world, *parts, result=ended))
    assert [call.output for call in calls] == [UNREADABLE, "its text", "3 matches"]


def test_a_failure_that_left_no_part_is_placed_between_the_words_around_it(world):
    ended = result([called("read_file", "r", {"filePath": "/gone"}, UNREADABLE)], [])
    ended["metadata"]["toolCallRounds"][1]["response"] = "It is not there."
    reply = turn(world, {"value": "Let me look.It is not there."}, result=ended).messages[1]
    before, call, after = reply.parts
    assert (before.text, call.outcome, after.text) == ("Let me look.", "failed", "It is not there.")


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ({"toolEdited": "srt -c 'make'", "forDisplay": " make", "isSandboxWrapped": True}, "make"),
        ({"toolEdited": "srt -c 'make'", "forDisplay": "make"}, "make"),
        ({"toolEdited": "srt -c 'cd x && make'", "isSandboxWrapped": True}, "cd x && make"),
        ({"toolEdited": "make", "forDisplay": "make", "userEdited": "make -n"}, "make -n"),
    ],
)
def test_the_command_is_what_was_run_without_a_sandboxs_wrapper(world, line, command):
    part = terminal("t", "", commandLine={"original": "cd x && make", **line})
    assert [call.command for call in calls_of(turn(world, part))] == [command]


def test_an_exit_code_that_only_the_model_was_told_counts(world):
    ended = result([called("run_in_terminal", "t", {}, "boom\n\nCommand exited with code 2")])
    (call,) = calls_of(turn(world, terminal("t", "make"), result=ended))
    assert (call.outcome, call.exit_code, call.output[:4]) == ("failed", 2, "boom")


def test_a_background_command_ends_when_its_terminal_says_so(world):
    told = "Command is running in terminal with ID=ab-12"
    started = request(
        "Build",
        response=[terminal("t", "make", isBackground=True)],
        result=result([called("run_in_terminal", "t", {}, told)]),
    )
    note = (
        "[Terminal ab-12 notification: command completed with exit code 2.]\nTerminal output:\nboom"
    )
    (running,) = calls_of(read(world.chat(snapshot(started))))
    (ended,) = calls_of(read(world.chat(snapshot(started, request(note, isSystemInitiated=True)))))
    assert running.outcome == "unfinished"
    assert (ended.outcome, ended.exit_code, ended.output) == ("failed", 2, "boom")


def test_a_saved_screen_reads_as_its_text(world):
    screen = {"text": "\x1b[32mok\x1b[0m\x1b[3Ca.py\r\nok\x1b[?2004h"}
    (call,) = calls_of(turn(world, terminal("t", "make", terminalCommandOutput=screen)))
    assert call.output == "ok   a.py\nok"


def test_an_image_is_not_output(world):
    items = [{"value": "aGk=", "mimeType": "image/png"}, {"value": "A cat", "isText": True}]
    part = tool("mcp_camera_look", "m", resultDetails={"output": items})
    assert [call.output for call in calls_of(turn(world, part))] == ["A cat"]


def test_what_followed_an_undo_stop_is_left_out(world):
    parts = [group("/a.py"), {"kind": "undoStop", "id": "s"}, group("/b.py")]
    transcript = turn(world, *parts, shouldBeRemovedOnSend={"afterUndoStop": "s"})
    assert [call.files for call in calls_of(transcript)] == [("/a.py",)]


def test_an_edit_tool_that_calls_another_is_one_edit(world):
    parts = [hidden_edit("a", "copilot_insertEdit"), hidden_edit("b", "vscode_editFile_internal")]
    (call,) = calls_of(turn(world, *parts, group("/a.py")))
    assert (call.name, call.did_edit) == ("copilot_insertEdit", True)


def test_a_command_that_the_user_cancelled_did_not_work(world):
    ended = result([called("run_in_terminal", "t", {}, "The user cancelled the tool call.")])
    transcript = turn(world, terminal("t", "make"), result=ended, modelState={"value": 2})
    assert [call.outcome for call in calls_of(transcript)] == ["unfinished"]


def fields_in(value):
    """Each container and key in some JSON, however deep."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from fields_in(value[key])


@pytest.mark.parametrize("wrong", [None, 7, "text", [[]], [{}], {"value": []}])
def test_no_field_of_the_wrong_type_costs_another_turn(tmp_path, wrong):
    question = {"id": "q", "title": "Which?", "options": [{"label": "A", "value": "a"}]}
    parts = [
        hidden_edit("e"),
        group("/a.py"),
        terminal("t", "make", terminalCommandOutput={"text": "ok"}),
        tool("mcp_x", "m", resultDetails={"output": [{"value": "ok"}]}),
        tool("todo", "l", toolSpecificData={"kind": "todoList", "todoList": [{"status": "x"}]}),
        {"kind": "workspaceEdit", "edits": [{"oldResource": uri("/b.py")}]},
        {"kind": "questionCarousel", "questions": [question], "data": {"q": "a"}},
        {"kind": "planReview", "content": "Plan", "data": {"action": "Go"}},
        {"kind": "elicitationSerialized", "title": "Name?", "state": "x", "acceptedResult": {}},
    ]
    ended = result(
        [called("replace_string_in_file", "e", replacement("/a.py"), {"node": {"text": EDITED}})],
        [called("read_file", "r", {}, UNREADABLE)],
    )
    totals = [{"model": "m", "inputTokens": 1}]
    first = request("Go", response=parts, result=ended, modelTotals=totals, copilotCredits=1)
    for container, key in list(fields_in(first)):
        right, container[key] = container[key], wrong
        log = put(tmp_path / "chat.jsonl", snapshot(first, request("Next")))
        assert read_chat(str(log), FULL).prompts[-1] == "Next"
        container[key] = right


def test_commits_and_pull_requests_are_found_in_what_commands_printed(world):
    committed = {"text": "\x1b[0m[main 1a2b3c4] Fix it\r\n 1 file changed"}
    opened = {"text": "https://github.com/acme/shop/pull/41\x1b[?2004h"}
    parts = [
        terminal("a", "git commit -m 'Fix it'", terminalCommandOutput=committed),
        terminal("b", "gh pr create --fill", terminalCommandOutput=opened),
        tool("mcp_github_create_pull_request", "c"),
    ]
    ended = result(
        [called("mcp_github_create_pull_request", "c", {}, "https://x.test/a/b/pull/42")]
    )
    transcript = read(world.chat(snapshot(request("Ship", response=parts, result=ended))), BRIEF)
    assert (transcript.commits, transcript.pull_requests) == (("1a2b3c4",), ("41", "42"))
