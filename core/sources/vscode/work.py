"""Adds a chat's calls to its dialogue, and follows the plan and todos that they keep."""

from __future__ import annotations

import re
from typing import Any

from ...model.transcript import Ending, Todo, TodoStatus
from ..parsing.dialogue import Dialogue
from ..parsing.values import as_dict, as_list, as_text
from .calls import Invocation
from .edits import described_edit, edit_diff

_PLAN_FILE = "/memories/session/plan.md"
_TODO_STATUSES: dict[str, TodoStatus] = {"in-progress": "in_progress", "completed": "done"}
_STILL_RUNNING = re.compile(r"running in terminal (?:with ID=|ID )([\w-]+)")
_STILL_RUNNING_LENGTH = 2000
_TERMINAL_ENDED = re.compile(
    r"\[Terminal ([\w-]+) notification: (?:command completed|terminal exited)"
    r"(?: with exit code (-?\d{1,10}))?[^\n]*(?:\nTerminal output:\n)?"
)


class ChatWork:
    """What the agent did in one chat, across its turns."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.plan = ""
        self.todos: tuple[Todo, ...] = ()
        self._dialogue = dialogue
        self._calls_added = 0
        self._running: dict[str, str] = {}
        """The id of each call that went on in the background, by the id of its terminal."""

    def add_call(self, invocation: Invocation, ending: Ending) -> None:
        """Add a call of a turn that had this ending."""
        self._calls_added += 1
        call_id = str(self._calls_added)  # The model's own ids can repeat.
        edits = invocation.call.edits
        self._dialogue.start_call(call_id, described_edit(invocation) if edits else invocation.call)
        if invocation.was_refused:
            self._dialogue.update_call(call_id, outcome="skipped")
        elif edits:
            self._finish_edit(call_id, invocation, ending)
        elif invocation.call.command:
            self._finish_command(call_id, invocation, ending)
        elif ending != "pending" or invocation.part.get("isConfirmed") or invocation.record:
            self._dialogue.finish_call(call_id, invocation.output, failed=invocation.has_error)
            self._follow_plans(invocation)

    def read_notification(self, text: str) -> None:
        """End a background command, if this message from VS Code to the agent says it ended."""
        ended = _TERMINAL_ENDED.match(text)
        if ended and (call_id := self._running.pop(ended[1], None)):
            exit_code = int(ended[2]) if ended[2] else None
            self._dialogue.finish_call(call_id, text[ended.end() :], exit_code)

    def _finish_edit(self, call_id: str, edit: Invocation, ending: Ending) -> None:
        record = edit.record
        if edit.has_error:
            failed = True
        elif edit.changes or (record and record.succeeded):
            failed = False
        elif ending in ("pending", "cancelled") and not (record and record.output):
            return
        else:
            # A failed edit has no mark of its own. All that shows it is that no change follows.
            is_hidden = edit.part.get("presentation") == "hidden"
            if record and record.output:
                failed = record.described is not None  # Its success would have been recognised.
            else:
                failed = is_hidden and edit.call.name.startswith("copilot_")
        self._dialogue.finish_call(call_id, edit.output, failed=failed)
        if not failed:
            self._dialogue.add_diff(call_id, lambda: edit_diff(edit))

    def _finish_command(self, call_id: str, command: Invocation, ending: Ending) -> None:
        exit_code, failed = command.exit_code, command.has_error
        self._dialogue.finish_call(call_id, command.output, exit_code, failed)
        if exit_code is not None or failed:
            return
        told = command.record.output if command.record else ""
        if running := _STILL_RUNNING.search(told, 0, _STILL_RUNNING_LENGTH):
            self._running[running[1]] = call_id
        was_cut_short = ending in ("pending", "cancelled") and not told
        if running or was_cut_short or command.specific.get("isBackground"):
            self._dialogue.update_call(call_id, outcome="unfinished")

    def _follow_plans(self, invocation: Invocation) -> None:
        if invocation.specific.get("kind") == "todoList":
            items = map(as_dict, as_list(invocation.specific.get("todoList")))
            self.todos = tuple(
                Todo(title, _TODO_STATUSES.get(as_text(item.get("status")), "pending"))
                for item in items
                if (title := as_text(item.get("title")))
            )
        elif invocation.record and invocation.record.name == "memory":
            self._follow_memory(as_dict(invocation.record.arguments))

    def _follow_memory(self, arguments: dict[str, Any]) -> None:
        """Follow the file in which the Plan agent keeps its plan."""
        if arguments.get("path") != _PLAN_FILE:
            return
        if arguments.get("command") == "create":
            self.plan = as_text(arguments.get("file_text"))
        elif old := as_text(arguments.get("old_str")):
            self.plan = self.plan.replace(old, as_text(arguments.get("new_str")), 1)
