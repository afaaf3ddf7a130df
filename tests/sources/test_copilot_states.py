"""Sessions that the real CLI wrote in each of its states read as their `expected.json` says."""

import json
import shutil

import pytest

from copilot_hangar.core.model.detail import BRIEF, FULL
from copilot_hangar.core.model.transcript import Question, Speech, ToolCall, Usage, total_usage
from copilot_hangar.core.text.diffs import split_diff
from support.reading import calls, questions, read, unread
from support.world import SAMPLES

SAMPLE = "copilot-1.0.102-states"
EXPECTED = json.loads((SAMPLES / SAMPLE / "expected.json").read_text("utf-8"))["sessions"]
WANTED = {each["label"]: each for each in EXPECTED}


@pytest.fixture
def session(world):
    world.add_sample(SAMPLE)
    return lambda label, detail=FULL: read(world, WANTED[label]["id"], detail)


def changes_in(transcript):
    files = [file for call in calls(transcript) for file in split_diff(call.diff)]
    return {file.path: [file.added, file.removed] for file in files}


@pytest.mark.parametrize("sample", [SAMPLE, "copilot-1.0.102", "copilot-1.0.35"])
def test_nothing_in_a_real_home_is_unknown_or_damaged(world, sample):
    world.add_sample(sample)
    transcripts = [read(world, session_id) for session_id in world.ids()]
    assert transcripts
    assert unread(world) == []
    assert {each.unread_records + each.problems for each in transcripts} == {()}


def test_only_edits_that_worked_have_diffs(session):
    changes = changes_in(session("edits"))
    assert changes.popitem()[0].endswith("plan.md")
    assert changes == WANTED["edits"]["edits"]


def test_a_patch_has_a_diff_for_each_file_without_the_extra_line(session):
    folder = "/home/dev/src/contoso-api"
    assert changes_in(session("patch-and-credits")) == {
        f"{folder}/README.md": [1, 0],
        f"{folder}/check.py": [1, 1],
        f"{folder}/CHANGELOG.md": [0, 3],
    }


def test_brief_detail_has_only_the_output_of_failures(session):
    assert "ok\n" in [call.output for call in calls(session("edits"))]
    brief = calls(session("edits", BRIEF))
    last_lines = [call.output.splitlines()[-1] for call in brief if call.output or call.diff]
    assert last_lines == WANTED["edits"]["failures"]


def test_plan_todos_and_the_later_folder(session):
    edits = session("edits")
    assert edits.plan.startswith("# Plan\n\n1. Fix the comparison")
    assert [todo.status for todo in edits.todos] == list(WANTED["edits"]["todos"].values())
    assert edits.todos[0].title == "Fix the comparison"
    assert edits.folder == "/home/dev/src/contoso-api"
    assert edits.later_folders == (WANTED["edits"]["folder_now"],)


@pytest.mark.parametrize("lost", ["nothing", "store", "logs"])
def test_either_the_log_or_the_store_gives_refs_and_usage(world, session, lost):
    if lost == "store":
        (world.copilot / "session-store.db").unlink()
    elif lost == "logs":
        shutil.rmtree(world.copilot / "session-state")
    edits = session("edits")
    assert (edits.commits, edits.pull_requests) == (("a0e5ca2",), ("57",))
    assert total_usage(edits.usage) == Usage(16800, 1120, credits=None)
    assert [(each.input_tokens, each.model) for each in edits.usage] == [
        (15600, "demo-model"),
        (1200, "demo-model"),
    ]
    assert edits.usage[0].at < edits.usage[1].at
    assert total_usage(session("patch-and-credits").usage).credits == 0.5


def test_autopilots_final_answer_is_said_once(session):
    answer = WANTED["autopilot"]["final_answer"]
    assert session("autopilot", BRIEF).messages[1].content == f"Starting on it.\n\n{answer}"


def test_a_slow_command_gets_its_late_exit_code_and_output(session):
    commands = [call for call in calls(session("slow-failure", BRIEF)) if call.command]
    assert [(call.outcome, call.exit_code, call.output) for call in commands] == [
        ("failed", 2, "FAILED test_narwhal\n")
    ] * 2


def test_a_refusal_a_background_failure_a_paste_and_an_attachment(session):
    transcript = session("denial-async-paste", BRIEF)
    refused, build = (call for call in calls(transcript) if call.command)
    assert refused.outcome == "skipped"
    assert [type(p) for p in transcript.messages[1].parts] == [Speech, ToolCall, Question, Speech]
    assert questions(transcript) == [("Allow this? Running rm -rf build", "use make clean instead")]
    assert (build.outcome, build.exit_code, build.output) == (
        "failed",
        3,
        "error: heron.o missing\n",
    )
    prompt = transcript.messages[-2]
    assert "ocelot" in prompt.content
    assert "<pasted_content" not in prompt.content
    assert list(prompt.attachments) == WANTED["denial-async-paste"]["attachments"]


@pytest.mark.parametrize("label", ["waiting-answer", "waiting-plan"])
def test_an_open_question_has_no_reply(session, label):
    assert questions(session(label)) == [(WANTED[label]["asks"], "")]


def test_a_background_agent_has_no_answer_yet(session):
    assert [call.answer for call in calls(session("working-background"))] == [""]


def test_a_rewound_fork_names_its_parent_and_counts_its_own_usage(session):
    fork, wanted = session("fork-rewound"), WANTED["fork-rewound"]
    assert (fork.origin, fork.prompts) == (wanted["forked_from"], wanted["prompts"])
    assert dict(questions(fork)) == wanted["answered"]
    assert total_usage(fork.usage).input_tokens == wanted["own_input_tokens"]
    assert fork.messages[1].at < fork.rewound_at < fork.messages[2].at
    assert (session("edits").origin, session("edits").rewound_at) == (None, None)
