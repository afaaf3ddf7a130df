"""Claude Code's tool calls: their results, and the questions, plans and todos among them."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from ...model.transcript import Todo
from ...text.diffs import FileDiff, Hunk, diff_of_texts
from ..parsing.dialogue import Dialogue
from ..parsing.edits import diff_of_arguments
from ..parsing.question_tools import answer_questions, ask_questions, questions_in, refuse_call
from ..parsing.todo_tools import todos_in
from ..parsing.tool_calls import describe_call, is_delegation
from ..parsing.values import as_dict, as_int, as_list, as_text, joined_text
from .records import tagged

Json = dict[str, Any]

_EXIT_CODE = re.compile(r"Exit code (-?\d{1,9})[ \t]*\n?")
_NOTIFIED_EXIT_CODE = re.compile(r"exit code (-?\d{1,9})")
_NOTIFICATION = re.compile(r"<(?:task|agent|bash)-notification>")
_IN_BACKGROUND = re.compile(r"Command [^\n]{0,120}?background[^\n]{0,40}?ID: (\w+)")
_REFUSALS = ("The user doesn't want to", "Permission for this tool use was denied")
_USERS_WORDS = "the user said:\n"
_NOTE_TO_THE_MODEL = "\n\nNote: The user's next message may contain"
_WANTS_TO_CLARIFY = "The user wants to clarify these questions."
_STATED_ANSWER = r'"{}"="(.*?)"(?=, "|\.(?: |$)| user notes: | selected preview:|$)'


class Tools:
    def __init__(self, dialogue: Dialogue) -> None:
        self.plan = ""
        self._dialogue = dialogue
        self._running: dict[str, tuple[str, Json]] = {}
        """The name and arguments of each call that has no result yet."""
        self._background: dict[str, str] = {}
        """The call that started each background task."""
        self._printed: dict[str, str] = {}
        """What each of those tasks has printed so far."""
        self._todos: dict[str, Json] = {}

    @property
    def todos(self) -> tuple[Todo, ...]:
        return todos_in(list(self._todos.values()))

    def start(self, call_id: str, name: str, arguments: Json) -> None:
        self._running[call_id] = (name, arguments)
        if name == "AskUserQuestion" and (questions := questions_in(arguments)):
            ask_questions(self._dialogue, call_id, questions)
        elif name == "ExitPlanMode":
            plan = as_text(arguments.get("plan"))
            self.plan = plan or self.plan
            self._dialogue.ask(call_id, plan or "Go ahead with the plan?")
        else:
            self._dialogue.start_call(call_id, describe_call(name, arguments))

    def finish(self, block: Json, result: Json) -> None:
        """End a call with what the model was told, and with the program's own record of it."""
        call_id, output = as_text(block.get("tool_use_id")), joined_text(block.get("content"))
        name, arguments = self._running.pop(call_id, ("", {}))
        if block.get("is_error"):
            self._fail(call_id, output)
        elif name == "AskUserQuestion":
            answers = [
                _answer(each["question"], result, output) for each in questions_in(arguments)
            ]
            answer_questions(self._dialogue, call_id, answers)
        elif name == "ExitPlanMode":
            self.plan = as_text(result.get("plan")) or self.plan
            self._dialogue.reply_to(call_id, "Approved")
        else:
            self._succeed(call_id, output, result)
            self._dialogue.add_diff(call_id, partial(_diff, name, arguments, result))
            self._follow_todos(name, arguments, result)
            self._follow_task(name, arguments, result, output)

    def notify(self, text: str) -> None:
        """Take the outcomes of background tasks from any notifications in this text."""
        for notification in _NOTIFICATION.split(text)[1:]:
            task_id = "".join(
                tagged(notification, tag) for tag in ("task-id", "agent-id", "shell-id")
            )
            stated = _NOTIFIED_EXIT_CODE.findall(tagged(notification, "summary"))
            status = notification.partition("<status>")[2].partition("<")[0]
            exit_code = int(stated[-1]) if stated else None
            self._end_task(task_id, status, exit_code, tagged(notification, "result"))

    def _fail(self, call_id: str, output: str) -> None:
        if output.startswith(_REFUSALS):
            words = output.partition(_USERS_WORDS)[2].partition(_NOTE_TO_THE_MODEL)[0]
            words = "" if words.startswith(_WANTS_TO_CLARIFY) else words
            self._dialogue.reply_to(call_id, words or "Rejected")
            answer_questions(self._dialogue, call_id, [words])
            refuse_call(self._dialogue, call_id, words)
        elif stated := _EXIT_CODE.match(output):
            self._dialogue.finish_call(call_id, output[stated.end() :], int(stated[1]), failed=True)
        else:
            self._dialogue.finish_call(
                call_id, tagged(output, "tool_use_error") or output, None, True
            )

    def _succeed(self, call_id: str, output: str, result: Json) -> None:
        if not (call := self._dialogue.call(call_id)):
            return
        if call.command:
            stated = _IN_BACKGROUND.match(output)
            if task_id := as_text(result.get("backgroundTaskId")) or (stated and stated[1]):
                self._background[task_id] = call_id
                return
            if output.startswith("<persisted-output>"):  # The model saw only a preview.
                output = joined_text([result.get("stdout"), result.get("stderr")], "\n") or output
            # Claude Code passes some codes as success, such as grep's 1, and then omits the code.
            exit_code = None if result.get("returnCodeInterpretation") else 0
            self._dialogue.finish_call(call_id, output, exit_code)
        elif result.get("isAsync") and (agent_id := as_text(result.get("agentId"))):
            self._background[agent_id] = call_id
        else:
            self._dialogue.finish_call(call_id, output)
            if is_delegation(call):
                answer = joined_text(result.get("content")) or call.answer or output
                self._dialogue.update_call(call_id, answer=answer)

    def _follow_todos(self, name: str, arguments: Json, result: Json) -> None:
        if name == "TodoWrite":
            entries = map(as_dict, as_list(arguments.get("todos")))
            self._todos = {f"listed {number}": entry for number, entry in enumerate(entries)}
        elif name == "TaskCreate":
            task_id = as_dict(result.get("task")).get("id", len(self._todos) + 1)
            self._todos[str(task_id)] = arguments
        elif name == "TaskUpdate" and (task_id := str(arguments.get("taskId"))) in self._todos:
            self._todos[task_id] = self._todos[task_id] | arguments

    def _follow_task(self, name: str, arguments: Json, result: Json, output: str) -> None:
        """Learn about a background task from a call that looks at it."""
        task_id = as_text(
            arguments.get("task_id") or arguments.get("bash_id") or arguments.get("shell_id")
        )
        if task_id not in self._background:
            return
        if name == "TaskOutput":
            task = as_dict(result.get("task"))
            self._printed[task_id] = as_text(task.get("output")) or tagged(output, "output")
            status = as_text(task.get("status")) or tagged(output, "status")
            exit_code = _exit_code(task, output)
        elif name == "BashOutput":  # It gives only what is new since the last look.
            pieces = [
                self._printed.get(task_id),
                tagged(output, "stdout"),
                tagged(output, "stderr"),
            ]
            self._printed[task_id] = joined_text(pieces, "\n")
            status, exit_code = tagged(output, "status"), _exit_code(result, output)
        else:
            return
        self._dialogue.report_progress(self._background[task_id], self._printed[task_id])
        self._end_task(task_id, status, exit_code)

    def _end_task(
        self, task_id: str, status: str, exit_code: int | None = None, answer: str = ""
    ) -> None:
        call_id = self._background.get(task_id, "")
        if status not in ("completed", "failed") or not (call := self._dialogue.call(call_id)):
            return
        output = answer or self._printed.get(task_id, "")
        exit_code = call.exit_code if exit_code is None else exit_code
        self._dialogue.finish_call(call_id, output, exit_code, status == "failed")
        if not call.command:
            self._dialogue.update_call(call_id, answer=output or call.answer)


def _exit_code(task: Json, output: str) -> int | None:
    stated = re.search(r"<exit_code>(-?\d{1,9})<", output)
    return int(stated[1]) if stated else as_int(task.get("exitCode"))


def _answer(question: str, result: Json, output: str) -> str:
    chosen = joined_text(as_dict(result.get("answers")).get(question), ", ")
    if not chosen:  # Logs written through the SDK have only the sentence that the model was sent.
        stated = re.search(_STATED_ANSWER.format(re.escape(question)), output, re.DOTALL)
        chosen = stated[1] if stated else ""
    notes = as_dict(as_dict(result.get("annotations")).get(question)).get("notes")
    return joined_text([chosen, None if notes == chosen else notes], ". ")


def _diff(name: str, arguments: Json, result: Json) -> str:
    path = as_text(result.get("filePath")) or as_text(arguments.get("file_path"))
    hunks = [
        Hunk(
            as_int(hunk.get("oldStart")) or 1,
            as_int(hunk.get("newStart")) or 1,
            [
                line
                for line in map(as_text, as_list(hunk.get("lines")))
                if line.startswith((" ", "+", "-"))
            ],
        )
        for hunk in map(as_dict, as_list(result.get("structuredPatch")))
    ]
    if path and hunks:
        return FileDiff(path, path, hunks).text
    if isinstance(old := result.get("originalFile"), str) and result.get("type") == "update":
        return diff_of_texts(path, old, as_text(arguments.get("content")))
    return diff_of_arguments(name, arguments)
