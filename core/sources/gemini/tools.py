"""Gemini CLI's tool calls: their results, and the questions, plans and todos among them."""

from __future__ import annotations

import re
from functools import partial
from pathlib import PureWindowsPath
from typing import Any

from msgspec.structs import replace

from ...model.transcript import Todo, ToolCall
from ...text.diffs import diff_of_texts
from ..parsing.dialogue import Dialogue
from ..parsing.edits import diff_of_arguments, diff_of_recorded
from ..parsing.embedded_json import json_object
from ..parsing.question_tools import answer_questions, ask_questions, questions_in, refuse_call
from ..parsing.todo_tools import todos_in
from ..parsing.tool_calls import describe_call, path_in
from ..parsing.values import as_dict, as_list, as_text

Json = dict[str, Any]

_WRAPPER = ("<untrusted_context>\n", "\n</untrusted_context>")
_SHELL_FACT = re.compile(r"(Error|Exit Code|Signal|Background PIDs|Process Group PGID): (.*)")
_IN_BACKGROUND = ("Command moved to background", "Command is running in background")
_CUT_SHORT = ("Command was cancelled", "Command was automatically cancelled")
_PLAN_FEEDBACK = "Plan rejected. User feedback: "


class Tools:
    def __init__(self, dialogue: Dialogue) -> None:
        self.plan = ""
        self.todos: tuple[Todo, ...] = ()
        self._dialogue = dialogue
        self._plans: dict[str, str] = {}
        """The text of each file that was written in plan mode, by its name."""

    def add(self, fields: Json) -> None:
        call_id, name = as_text(fields.get("id")), as_text(fields.get("name")) or "tool"
        arguments, output = as_dict(fields.get("args")), _output(fields)
        if name == "ask_user" and (questions := questions_in(arguments)):
            ask_questions(self._dialogue, call_id, questions)
            given = as_dict(json_object(output).get("answers"))
            answers = (given.get(str(number)) for number in range(len(questions)))
            answer_questions(self._dialogue, call_id, answers)
        elif name == "exit_plan_mode" and fields.get("status") != "error":
            path = as_text(arguments.get("plan_filename") or arguments.get("plan_path"))
            plan = self._plans.get(PureWindowsPath(path).name, "")
            self.plan = plan or self.plan
            self._dialogue.ask(call_id, plan or "Go ahead with the plan?", _verdict(output))
        else:
            self._add_call(call_id, describe_call(name, arguments), fields, output)

    def _add_call(self, call_id: str, call: ToolCall, fields: Json, output: str) -> None:
        arguments, display = as_dict(fields.get("args")), as_dict(fields.get("resultDisplay"))
        if path := as_text(display.get("filePath")):
            call = replace(call, files=(path,))
        self._dialogue.start_call(call_id, call)
        status = fields.get("status")
        if status == "cancelled":
            refuse_call(self._dialogue, call_id)
        elif status in ("success", "error") and call.command:
            self._finish_command(call_id, output, fields)
        elif status in ("success", "error"):
            printed = output or as_text(fields.get("resultDisplay"))
            self._dialogue.finish_call(call_id, printed, failed=status == "error")
        if status == "success" and call.edits:
            self._dialogue.add_diff(call_id, partial(_diff, call, arguments, display))
            self._follow_plan(arguments, display)
        elif status == "success" and call.name == "write_todos":
            self.todos = todos_in(arguments.get("todos"))

    def _finish_command(self, call_id: str, output: str, fields: Json) -> None:
        """End a command, unless it went to the background, where its exit code is never logged."""
        if output.startswith(_IN_BACKGROUND):
            return
        lines, facts = output.split("\n"), {}
        while lines and (fact := _SHELL_FACT.fullmatch(lines[-1])) and fact[1] not in facts:
            facts[fact[1]] = fact[2]
            lines.pop()
        printed = as_text(fields.get("resultDisplay"))
        printed = printed or "\n".join(lines).partition("Output: ")[2] or output
        was_killed = facts.get("Signal", "(none)") != "(none)" or output.startswith(_CUT_SHORT)
        failed = was_killed or fields.get("status") == "error"
        if re.fullmatch(r"-?\d{1,9}", stated := facts.get("Exit Code", "")):
            self._dialogue.finish_call(call_id, printed, int(stated), failed)
        else:  # There is no such line for 0.
            self._dialogue.finish_call(call_id, printed, None if failed else 0, failed)

    def _follow_plan(self, arguments: Json, display: Json) -> None:
        path = PureWindowsPath(as_text(display.get("filePath")) or path_in(arguments))
        if "plans" in path.parts:  # A Windows path takes either kind of slash.
            self._plans[path.name] = as_text(display.get("newContent") or arguments.get("content"))


def _output(call: Json) -> str:
    """What the model was told."""
    results = (
        as_dict(as_dict(each).get("functionResponse")) for each in as_list(call.get("result"))
    )
    responses = (as_dict(each.get("response")) for each in results if each)
    text = "\n".join(as_text(each.get("output") or each.get("error")) for each in responses)
    return text.removeprefix(_WRAPPER[0]).removesuffix(_WRAPPER[1])


def _verdict(output: str) -> str:
    """The user's reply to a plan."""
    if output.startswith(_PLAN_FEEDBACK):
        return output.removeprefix(_PLAN_FEEDBACK).partition("\n\nThe plan is stored at:")[0]
    if output.startswith("Plan rejected"):
        return "Rejected"
    return "Approved" if output.startswith("Plan approved") else ""


def _diff(call: ToolCall, arguments: Json, display: Json) -> str:
    if display.get("isNewFile") and call.files and "newContent" in display:
        return diff_of_texts(call.files[0], None, as_text(display["newContent"]))
    recorded = diff_of_recorded(as_text(display.get("fileDiff")), call.files)
    return recorded or diff_of_arguments(call.name, arguments)
