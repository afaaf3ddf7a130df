"""The tool calls of OpenCode 1 and 2: their results, and the questions, plans and todos."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from msgspec.structs import replace

from ...model.transcript import Todo, ToolCall
from ...text.diffs import NO_FILE, FileDiff
from ..parsing.dialogue import Dialogue
from ..parsing.edits import diff_of_arguments, diff_of_recorded, recorded_files
from ..parsing.question_tools import answer_questions, ask_questions, questions_in, refuse_call
from ..parsing.todo_tools import todos_in
from ..parsing.tool_calls import describe_call, path_in
from ..parsing.values import as_dict, as_int, as_list, as_text, joined_text

Json = dict[str, Any]

_REFUSAL = "The user rejected permission"
_FEEDBACK = "with the following feedback: "
_RULE_REFUSAL = "Permission denied"
_ABORTED = "Tool execution aborted"
_PLAN_FILE = re.compile(r"[/\\]\.?opencode[/\\]plans?[/\\][^/\\]+\.md$")


class Tools:
    def __init__(self, dialogue: Dialogue) -> None:
        self.plan = ""
        self.todos: tuple[Todo, ...] = ()
        self._dialogue = dialogue
        self._background: dict[str, str] = {}
        """The call that started each shell or sub-agent that outlived it."""

    def add(self, part: Json) -> tuple[str, str]:
        """Add a call. Returns its id, and that of the session of any sub-agent that it started."""
        call_id = as_text(part.get("callID") or part.get("id"))
        name = as_text(part.get("tool") or part.get("name")) or "tool"
        state = as_dict(part.get("state"))
        arguments = as_dict(state.get("input"))
        facts = as_dict(state.get("metadata") or state.get("structured"))
        if name == "question" and (questions := questions_in(arguments)):
            ask_questions(self._dialogue, call_id, questions)
            answer_questions(self._dialogue, call_id, as_list(facts.get("answers")))
            return call_id, ""
        is_delegation = name in ("task", "subagent")
        call = replace(describe_call("task" if is_delegation else name, arguments), name=name)
        self._dialogue.start_call(call_id, call)
        child = as_text(facts.get("sessionId") or facts.get("sessionID")) if is_delegation else ""
        if state.get("status") == "error":
            self._fail(call_id, state, facts)
        elif facts.get("status") == "running":
            self._background[child or as_text(facts.get("shellID"))] = call_id
        elif state.get("status") == "completed":
            self._finish(call_id, joined_text(state.get("output") or state.get("content")), facts)
            if call.edits:
                self._dialogue.add_diff(call_id, partial(_diff, call, arguments, facts))
                self._follow_plan(arguments)
            elif name == "todowrite":
                self.todos = todos_in(arguments.get("todos"))
        return call_id, child

    def notify(self, message: Json) -> None:
        """End the background work that a synthetic message of OpenCode 2 reports on, if any."""
        facts = as_dict(message.get("metadata"))
        work_id = as_text(facts.get("shellID") or facts.get("childID"))
        if work_id in self._background and facts.get("state") in ("completed", "error"):
            # The first and the last line are tags.
            output = as_text(message.get("text")).partition('">\n')[2].rpartition("\n</")[0]
            self._finish(self._background[work_id], output, facts, facts["state"] == "error")

    def _finish(self, call_id: str, output: str, facts: Json, failed: bool = False) -> None:
        # OpenCode 1 records a command that it killed with an exit code of null.
        was_killed = facts.get("timeout") or facts.get("signal") or facts.get("exit", 0) is None
        exit_code = as_int(facts.get("exit"))
        self._dialogue.finish_call(call_id, output, exit_code, failed or bool(was_killed))

    def _fail(self, call_id: str, state: Json, facts: Json) -> None:
        error = as_dict(state.get("error"))
        message = as_text(error.get("message") or state.get("error")).removeprefix("Error: ")
        if message.startswith(_REFUSAL):
            refuse_call(self._dialogue, call_id, message.partition(_FEEDBACK)[2])
        elif error.get("type") == "permission.rejected":
            refuse_call(
                self._dialogue, call_id, "" if message.startswith(_RULE_REFUSAL) else message
            )
        elif error.get("type") != "aborted" and message != _ABORTED:
            output = joined_text([*as_list(state.get("content")), message], "\n")
            self._finish(call_id, output, facts, failed=True)

    def _follow_plan(self, arguments: Json) -> None:
        if _PLAN_FILE.search("/" + path_in(arguments)):
            old, new = as_text(arguments.get("oldString")), as_text(arguments.get("newString"))
            self.plan = as_text(arguments.get("content")) or self.plan.replace(old, new, 1)


def _diff(call: ToolCall, arguments: Json, facts: Json) -> str:
    recorded = "".join(_diff_of_file(as_dict(each), call) for each in as_list(facts.get("files")))
    return (
        recorded
        or diff_of_recorded(as_text(facts.get("diff")), call.files)
        or diff_of_arguments(call.name, arguments)
    )


def _diff_of_file(entry: Json, call: ToolCall) -> str:
    path = as_text(entry.get("filePath") or entry.get("file"))
    patch = as_text(entry.get("patch") or entry.get("diff"))
    change = entry.get("status") or entry.get("type")
    diffs = []
    for file in recorded_files(patch, call.files if len(call.files) == 1 else [path]):
        old_path = NO_FILE if change in ("add", "added") else file.path
        new_path = as_text(entry.get("movePath")) or file.path
        diffs.append(
            FileDiff(old_path, NO_FILE if change in ("delete", "deleted") else new_path, file.hunks)
        )
    return "".join(diff.text for diff in diffs)
