"""The tool calls in Copilot's log, with the questions, edits and sub-agents among them."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from msgspec import Raw

from ...model.transcript import Todo, ToolCall
from ...text.diffs import NO_FILE, FileDiff
from ..parsing.dialogue import Dialogue
from ..parsing.edits import diff_of_arguments, recorded_files
from ..parsing.jsonl import parse_document
from ..parsing.tool_calls import describe_call, is_delegation
from ..parsing.values import as_dict, as_list, as_text
from . import questions
from .schema import Event, Result
from .shells import SHELL_FOLLOWERS, Shells

_AGENT_STARTED = re.compile(r"Agent started in background with agent_id: ([\w-]+)")
_AGENT_HAS_ANSWERED = ("Agent completed", "Agent is idle")
_CHECKLIST_ITEM = re.compile(r"^[ \t]*[-*] \[([ xX])\] (.+)$", re.MULTILINE)


class Calls:
    """Adds calls to a dialogue, and completes them as later events tell how they went."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self.shells = Shells(dialogue)
        self.plan = ""
        """The latest plan that the user ruled on."""
        self.todos: tuple[Todo, ...] = ()
        """The checklist of releases that kept no database of todos."""
        self._arguments: dict[str, Any] = {}
        """Those of each call that has not returned yet."""
        self._agents: dict[str, str] = {}
        """For each sub-agent's id, the call that started it."""

    def announce(self, call_id: str, name: str, arguments: Any, event: Event) -> None:
        """Add a call once, though both the model's request and its start announce it."""
        if not name or (call_id and call_id in self._arguments):
            return
        self._arguments[call_id] = arguments
        parent_id = self._parent(event) if event.agent_id or event.data.parent_tool_call_id else ""
        self._dialogue.start_call(call_id, describe_call(name, arguments), parent_id)
        if name in questions.QUESTION_TOOLS and (asked := questions.question_in(name, arguments)):
            self._dialogue.ask(call_id, asked)

    def arguments(self, call_id: str) -> dict[str, Any]:
        """The arguments of a call that has not returned yet."""
        return as_dict(self._arguments.get(call_id))

    def abandon(self) -> None:
        """Stop waiting for the calls and commands of a process that has ended."""
        self._arguments.clear()
        self.shells.forget()

    def returned(self, call_id: str, call: ToolCall, event: Event) -> None:
        data, arguments = event.data, self._arguments.pop(call_id, None)
        output = as_text(data.result.content if isinstance(data.result, Result) else data.result)
        if data.error:
            output = as_text(as_dict(data.error).get("message")) or as_text(data.error) or output
        failed = data.success is False
        if call.name in questions.QUESTION_TOOLS:
            self._reply(call_id, questions.reply_in_result(call.name, output, failed))
        if call.outcome == "skipped":
            return
        if failed and output.startswith(questions.REFUSAL):
            self._refuse(call_id, questions.feedback_in(output))
        elif failed:
            self.shells.command_failed(call_id, output, event)
        elif call.command:
            self.shells.command_returned(call_id, arguments, output, event)
        elif call.name in SHELL_FOLLOWERS:
            self.shells.follower_returned(call_id, arguments, output, event)
        else:
            self._dialogue.finish_call(call_id, output)
            if not call.files:
                self._note_result(call_id, call, as_dict(arguments), output)
        if not failed and (data.file_edits or (call.edits and self._dialogue.detail.diffs)):
            self._note_edit(call_id, call, arguments, event)

    def permission_decided(self, event: Event) -> None:
        decision = event.data.result
        if isinstance(decision, Result) and decision.kind == "denied-interactively-by-user":
            self._refuse(as_text(event.data.tool_call_id), as_text(decision.feedback))

    def user_responded(self, event: Event) -> None:
        response = as_dict(_decoded(event.data.response))
        self.plan = as_text(response.get("planContent")) or self.plan
        call_id = as_text(event.data.tool_call_id)
        if event.data.actor != "host_automation":
            self._reply(call_id, questions.reply_in_response(response))

    def subagent_started(self, event: Event) -> None:
        if agent_id := as_text(event.agent_id):
            self._agents[agent_id] = as_text(event.data.tool_call_id)

    def subagent_said(self, text: str, event: Event) -> None:
        """The call that starts a background agent returns before it has an answer."""
        if text.strip() and (call_id := self._parent(event)):
            self._dialogue.update_call(call_id, answer=text)

    def subagent_failed(self, event: Event) -> None:
        call_id = as_text(event.data.tool_call_id)
        self._dialogue.finish_call(call_id, as_text(event.data.error), failed=True)

    def _parent(self, event: Event) -> str:
        named = as_text(event.data.parent_tool_call_id)
        return named or self._agents.get(as_text(event.agent_id), "")

    def _reply(self, call_id: str, text: str) -> None:
        question = self._dialogue.question(call_id)
        if question and not question.reply:
            self._dialogue.reply_to(call_id, text)

    def _refuse(self, call_id: str, feedback: str) -> None:
        if call := self._dialogue.call(call_id):
            self._dialogue.update_call(call_id, outcome="skipped")
            if feedback.strip():
                self._dialogue.ask(call_id, f"Allow this? {call.doing}", feedback)

    def _note_result(
        self, call_id: str, call: ToolCall, arguments: dict[str, Any], output: str
    ) -> None:
        if is_delegation(call):
            if started := _AGENT_STARTED.match(output):
                self._agents[started[1]] = call_id
            elif output and arguments.get("mode") != "background":
                self._dialogue.update_call(call_id, answer=output)
        elif call.name == "read_agent" and output.startswith(_AGENT_HAS_ANSWERED):
            starter_id = self._agents.get(as_text(arguments.get("agent_id")), call_id)
            starter = self._dialogue.call(starter_id)
            if starter and not starter.answer:
                answer = output.partition("\n")[2].strip() or output
                self._dialogue.update_call(starter_id, answer=answer)
        elif call.name == "update_todo":
            items = _CHECKLIST_ITEM.findall(as_text(arguments.get("todos")))
            self.todos = tuple(
                Todo(title.strip(), "pending" if mark == " " else "done") for mark, title in items
            )

    def _note_edit(self, call_id: str, call: ToolCall, arguments: Any, event: Event) -> None:
        edits = map(as_dict, as_list(event.data.file_edits))
        paths = tuple(filter(None, (as_text(edit.get("path")) for edit in edits)))
        if paths and (paths != call.files or not call.edits):
            self._dialogue.update_call(call_id, files=paths, edits=True)
        self._dialogue.add_diff(
            call_id, lambda: _diff(call.name, arguments, paths or call.files, event.data.result)
        )


def _diff(name: str, arguments: Any, paths: tuple[str, ...], result: object) -> str:
    recorded = as_text(_decoded(result.detailed_content)) if isinstance(result, Result) else ""
    files = recorded_files(recorded, paths) if recorded else []
    for file in files:
        _drop_line_after_end(file)
    if not any(file.hunks for file in files):
        asked_for = diff_of_arguments(name, arguments)
        if len(paths) == 1 and asked_for.partition("\n@@")[0].endswith(f"\n+++ {paths[0]}"):
            return asked_for
        # A patch may name its files by relative paths, which are matched to the call's.
        files = recorded_files(asked_for, paths) or files
    return "".join(file.text for file in files)


def _drop_line_after_end(file: FileDiff) -> None:
    """Copilot takes the end of a file's last line for the start of one more, empty line."""
    if not (file.hunks and (lines := file.hunks[-1].lines)):
        return
    is_whole_file = NO_FILE in (file.old_path, file.new_path)
    if lines[-1] == " " or (is_whole_file and lines[-1] in ("+", "-")):
        lines.pop()


def _decoded(raw: Raw) -> Any:
    with suppress(ValueError):
        return parse_document(bytes(raw)) if raw else None
    return None
