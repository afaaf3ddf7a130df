"""Codex's tool calls. Each can be recorded twice: as the model saw it, and as an event or item."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from msgspec.structs import replace

from ...model.transcript import Todo, ToolCall
from ...text.diffs import FileDiff, diff_of_texts
from ..parsing.dialogue import Dialogue
from ..parsing.edits import diff_of_arguments, recorded_files
from ..parsing.embedded_json import json_object
from ..parsing.question_tools import answer_questions, ask_questions, questions_in, refuse_call
from ..parsing.todo_tools import todos_in
from ..parsing.tool_calls import describe_call
from ..parsing.values import as_dict, as_int, as_list, as_text, joined_text

Json = dict[str, Any]

_HEADER = re.compile(r"(?:Chunk ID|Wall time|Exit code|Process (?:exited|running))\b")
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,9})", re.MULTILINE)
_STILL_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.MULTILINE)
_REFUSED = re.compile(r"[^\n]{0,200}rejected by user")
_ABORTED = re.compile(r"(?:Wall time: [^\n]*\n)?aborted(?: by user|$)")
_FAILED = re.compile(
    r"\w+ (?:verification )?failed|failed (?:to|in sandbox)|execution error|patch rejected"
    r"|unsupported (?:custom tool )?call"
)
_PATCH = re.compile(r"\*\*\* Begin Patch\n.*\*\*\* End Patch", re.DOTALL)


class Tools:
    def __init__(self, dialogue: Dialogue) -> None:
        self.todos: tuple[Todo, ...] = ()
        self._dialogue = dialogue
        self._arguments: dict[str, Any] = {}
        """Those of each call that has no output yet."""
        self._processes: dict[str, tuple[str, list[str]]] = {}
        """For each process that outlived its call: that call, and what it has printed so far."""
        self._last_search: tuple[str, str] = ("", "")

    def start(self, call_id: str, name: str, arguments: Any) -> None:
        if name == "request_user_input" and (questions := questions_in(arguments)):
            ask_questions(self._dialogue, call_id, questions)
        else:
            call = describe_call(name, arguments)
            if patch := _patch_run_as_command(call, arguments):
                call, arguments = describe_call("apply_patch", patch), patch
            self._dialogue.start_call(call_id, call)
        self._arguments[call_id] = arguments

    def finish(self, call_id: str, output: str) -> None:
        """End a call with what the model was told, unless an event has already told more."""
        arguments = self._arguments.pop(call_id, None)
        call = self._dialogue.call(call_id)
        if call is None:
            answer_questions(self._dialogue, call_id, _answers(arguments, output))
        elif call.outcome != "unfinished" or _ABORTED.match(output):
            return
        elif call.name == "write_stdin":
            self._continue_process(call_id, str(as_dict(arguments).get("session_id")), output)
        else:
            self._conclude(call_id, call, output)
            if call.name == "update_plan" and not _FAILED.match(output):
                self.todos = todos_in(as_dict(arguments).get("plan"))
            if not call.diff:
                self._dialogue.add_diff(call_id, partial(diff_of_arguments, call.name, arguments))

    def end_command(self, call_id: str, event: Json) -> None:
        if event.get("source") in ("user_shell", "unified_exec_interaction"):
            return
        self._start_if_new(call_id, describe_call("exec_command", event))
        output = as_text(event.get("aggregated_output")) or _streams(event)
        self._end(call_id, event, output, as_int(event.get("exit_code")))

    def end_patch(self, call_id: str, event: Json) -> None:
        changes = as_dict(event.get("changes"))
        self._start_if_new(call_id, describe_call("apply_patch", {"path": ", ".join(changes)}))
        moved_to = (as_text(as_dict(change).get("move_path")) for change in changes.values())
        if changes:
            self._dialogue.update_call(
                call_id, files=(*changes, *filter(None, moved_to)), edits=True
            )
        self._end(call_id, event, _streams(event))
        self._dialogue.add_diff(call_id, lambda: "".join(map(_diff, changes, changes.values())))

    def end_other(self, call_id: str, event: Json) -> None:
        """End a call to an MCP server or to the client. Only its event tells of a failure."""
        name = as_text(event.get("tool") or as_dict(event.get("invocation")).get("tool"))
        self._start_if_new(call_id, describe_call(name or "tool", event.get("arguments")))
        result = as_dict(event.get("result"))
        error = result.get("Err") or event.get("error")
        result = as_dict(result.get("Ok")) or result
        output = (
            joined_text(result.get("content") or event.get("content_items"))
            or as_text(error)
            or as_text(as_dict(error).get("message"))
        )
        self._end(call_id, event, output, failed=bool(error or result.get("isError")))

    def add_web_search(self, record_type: str, fields: Json) -> None:
        """Add a search that the server ran. It has no output, and often no id."""
        action = as_dict(fields.get("action"))
        if url := as_text(action.get("url")):
            pattern = as_text(action.get("pattern"))
            tool, arguments = "web_fetch", {"url": url}
            if pattern:
                tool, arguments = "web_search", {"query": f"{pattern} in {url}"}
        else:
            queries = [action.get("query"), *as_list(action.get("queries"))]
            query = ", ".join(dict.fromkeys(filter(None, map(as_text, queries))))
            tool, arguments = "web_search", {"query": query or as_text(fields.get("query"))}
        call = replace(describe_call(tool, arguments), name="web_search")
        last_type, last_search = self._last_search
        if last_search == call.done and last_type != record_type:
            self._last_search = ("", "")
            return
        self._last_search = (record_type, call.done)
        self._dialogue.start_call("web_search", call)
        self._end("web_search", fields, "")

    def _start_if_new(self, call_id: str, call: ToolCall) -> None:
        """A tool that was called from the model's own script has only its event."""
        if not self._dialogue.call(call_id):
            self._dialogue.start_call(call_id, call)

    def _end(
        self,
        call_id: str,
        event: Json,
        output: str,
        exit_code: int | None = None,
        failed: bool = False,
    ) -> None:
        status = event.get("status")
        if status == "declined":
            refuse_call(self._dialogue, call_id)
        elif status != "in_progress":
            failed = failed or status == "failed" or event.get("success") is False
            self._dialogue.finish_call(call_id, output, exit_code, failed)

    def _conclude(self, call_id: str, call: ToolCall, output: str) -> None:
        printed, exit_code, process = _parsed_output(output)
        if process:
            self._processes[process] = (call_id, [printed])
            self._dialogue.report_progress(call_id, printed)
        elif exit_code is not None:
            shown_code = exit_code if call.command else None
            self._dialogue.finish_call(call_id, printed, shown_code, failed=exit_code != 0)
        elif _REFUSED.match(output):
            refuse_call(self._dialogue, call_id)
        else:
            self._dialogue.finish_call(call_id, printed, failed=bool(_FAILED.match(output)))

    def _continue_process(self, call_id: str, process: str, output: str) -> None:
        """Pass what a later look at a process found to the command that started it."""
        printed, exit_code, _ = _parsed_output(output)
        self._dialogue.finish_call(call_id, printed, failed=bool(_FAILED.match(output)))
        command_id, pieces = self._processes.get(process, ("", []))
        command = self._dialogue.call(command_id)
        if command and command.outcome == "unfinished":
            pieces.append(printed)
            if exit_code is None:
                self._dialogue.report_progress(command_id, "".join(pieces))
            else:
                self._dialogue.finish_call(command_id, "".join(pieces), exit_code)
        if exit_code is not None:
            self._processes.pop(process, None)


def _parsed_output(output: str) -> tuple[str, int | None, str]:
    """What a command printed, its exit code, and the id of its process if that still runs."""
    if _HEADER.match(output):
        header, _, printed = output.partition("Output:\n")
        exited, running = _EXIT_CODE.search(header), _STILL_RUNNING.search(header)
        return printed, int(exited[1]) if exited else None, running[1] if running else ""
    fields = json_object(output)
    if "exit_code" in (metadata := as_dict(fields.get("metadata"))):
        return as_text(fields.get("output")), as_int(metadata["exit_code"]), ""
    return output, None, ""


def _patch_run_as_command(call: ToolCall, arguments: Any) -> str:
    """Older models patch files through the shell tool."""
    if not call.command or not call.command.startswith(("apply_patch", "applypatch")):
        return ""
    patch = _PATCH.search(joined_text(as_dict(arguments).get("command")) or call.command)
    return patch[0] if patch else ""


def _answers(arguments: Any, output: str) -> list[list[str]]:
    given = as_dict(json_object(output).get("answers"))
    answers = (as_dict(given.get(as_text(each.get("id")))) for each in questions_in(arguments))
    return [
        [as_text(text).removeprefix("user_note: ") for text in as_list(answer.get("answers"))]
        for answer in answers
    ]


def _streams(event: Json) -> str:
    return as_text(event.get("stdout")) + as_text(event.get("stderr"))


def _diff(path: str, change: Any) -> str:
    fields = as_dict(change)
    content = as_text(fields.get("content"))
    if fields.get("type") == "add":
        return diff_of_texts(path, None, content)
    if fields.get("type") == "delete":
        return diff_of_texts(path, content, None)
    files = recorded_files(as_text(fields.get("unified_diff")), [path])
    hunks = [hunk for file in files for hunk in file.hunks]
    return FileDiff(path, as_text(fields.get("move_path")) or path, hunks).text
