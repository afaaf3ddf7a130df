"""Copilot's event log: the CLI's `events.jsonl`, and the VS Code extension's transcripts."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from ...model.detail import Detail
from ...model.transcript import Checkpoint, Transcript, Usage
from ..parsing.dialogue import Dialogue
from ..parsing.injected import typed_text
from ..parsing.jsonl import Damage, LineReader
from ..parsing.tool_calls import describe_call, is_delegation
from ..parsing.values import as_dict, as_int, as_list, as_text, as_time


class _Result(Struct, gc=False):
    content: Any = None


class _Data(Struct, rename="camel", gc=False):
    """The fields that matter, of every event type. The decoder skips the rest unread."""

    content: Any = None
    source: Any = None
    reasoning_text: Any = None
    model: Any = None
    selected_model: Any = None
    new_model: Any = None
    start_time: Any = None
    context: Any = None
    tool_requests: Any = None
    tool_call_id: Any = None
    parent_tool_call_id: Any = None
    tool_name: Any = None
    arguments: Any = None
    success: Any = None
    result: _Result | str | None = None
    error: Any = None
    message: Any = None
    shell_execution: Any = None
    file_edits: Any = None
    summary_content: Any = None
    usage: Any = None
    model_metrics: Any = None


class _Event(Struct, rename="camel", gc=False):
    type: str
    data: _Data
    timestamp: Any = None
    agent_id: Any = None


_READER = LineReader(_Event)
_EXIT_CODE = re.compile(r"<[^<>]{0,40}with exit code (-?\d{1,9})>\s*$")
_EXIT_CODE_ROOM = 80
_SECTION_TAG = re.compile(r"</?[a-z_]{1,30}>\n?")


def read_events(path: str, detail: Detail) -> Transcript:
    replay = _Replay(Damage(path), detail)
    for event in _READER.read(replay.damage):
        if handle := _HANDLERS.get(event.type):
            handle(replay, event)
    return replay.transcript()


class _Replay:
    def __init__(self, damage: Damage, detail: Detail) -> None:
        self.damage = damage
        self._dialogue = Dialogue(detail)
        self._context: dict[str, Any] = {}
        self._started_at: float | None = None
        self._last_message_at: float | None = None
        self._last_timestamp: Any = None
        self._answering_model = ""
        self._chosen_model = ""
        self._checkpoints: list[Checkpoint] = []
        self._usage_per_call: list[dict[str, Any]] = []
        self._usage_per_run: list[dict[str, Any]] = []

    def transcript(self) -> Transcript:
        # Releases that record each call also repeat running totals at every shutdown.
        usage = self._usage_per_call or self._usage_per_run
        for each in usage:
            tokens = as_int(each.get("inputTokens")), as_int(each.get("outputTokens"))
            self._dialogue.spend(Usage(*tokens))
        return self._dialogue.transcript(
            folder=as_text(self._context.get("cwd")) or None,
            repository=as_text(self._context.get("repository")) or None,
            branch=as_text(self._context.get("branch")) or None,
            model=self._answering_model or self._chosen_model or None,
            created_at=self._started_at,
            updated_at=as_time(self._last_timestamp) or self._last_message_at,
            checkpoints=tuple(self._checkpoints),
            problems=self.damage.problems(),
        )

    def started(self, event: _Event) -> None:
        self._context = self._context or as_dict(event.data.context)
        self._started_at = self._started_at or as_time(event.data.start_time or event.timestamp)
        self._chosen_model = as_text(event.data.selected_model)

    def model_changed(self, event: _Event) -> None:
        if not event.agent_id:
            self._chosen_model = as_text(event.data.new_model) or self._chosen_model

    def prompted(self, event: _Event) -> None:
        data = event.data
        if event.agent_id or data.parent_tool_call_id or data.source not in (None, "user"):
            return
        if prompt := typed_text(self._text(data.content)):
            self._dialogue.prompt(prompt, self._time_of_message(event))

    def answered(self, event: _Event) -> None:
        data = event.data
        if not (event.agent_id or data.parent_tool_call_id):
            self._answering_model = as_text(data.model) or self._answering_model
            self._last_timestamp = event.timestamp or self._last_timestamp
            if data.reasoning_text:
                self._dialogue.think(self._text(data.reasoning_text))
            if data.content:
                self._dialogue.answer(self._text(data.content), self._time_of_message(event))
        for request in map(as_dict, as_list(data.tool_requests)):
            self._add_call(
                request.get("toolCallId"), request.get("name"), request.get("arguments"), data
            )

    def call_started(self, event: _Event) -> None:
        data = event.data
        self._add_call(data.tool_call_id, data.tool_name, data.arguments, data)

    def call_finished(self, event: _Event) -> None:
        data, call_id = event.data, as_text(event.data.tool_call_id)
        call = self._dialogue.call(call_id)
        if call is None:
            return
        output = as_text(data.result.content if isinstance(data.result, _Result) else data.result)
        exit_code = None
        if data.shell_execution:
            exit_code = as_int(as_dict(data.shell_execution).get("exitCode"))
        if call.command and (stated := _EXIT_CODE.search(output[-_EXIT_CODE_ROOM:])):
            exit_code = int(stated[1]) if exit_code is None else exit_code
            output = output[: -len(stated[0])]
        error = as_text(as_dict(data.error).get("message")) if data.error else ""
        self._dialogue.finish_call(call_id, error or output, exit_code, data.success is False)
        if is_delegation(call) and data.success is not False:
            self._dialogue.update_call(call_id, answer=output)
        if data.file_edits and (edits := as_list(data.file_edits)):
            paths = filter(None, (as_text(as_dict(edit).get("path")) for edit in edits))
            self._dialogue.update_call(call_id, files=tuple(paths), edits=True)

    def compacted(self, event: _Event) -> None:
        summary = as_text(event.data.summary_content)
        if summary and event.data.success is not False and not event.agent_id:
            title, summary = _take_section(summary, "checkpoint_title")
            next_steps, summary = _take_section(summary, "next_steps")
            summary = _SECTION_TAG.sub("", summary).strip()
            self._checkpoints.append(Checkpoint(title, summary, next_steps))

    def used_tokens(self, event: _Event) -> None:
        usage = as_dict(event.data.usage)
        self._usage_per_call.append({k: usage.get(k) for k in ("inputTokens", "outputTokens")})

    def shut_down(self, event: _Event) -> None:
        for model, metrics in as_dict(event.data.model_metrics).items():
            self._usage_per_run.append(as_dict(as_dict(metrics).get("usage")))
            self._chosen_model = self._chosen_model or model

    def failed(self, event: _Event) -> None:
        if not event.agent_id and self._last_message_at:
            self._dialogue.end("failed", as_text(event.data.message))

    def aborted(self, event: _Event) -> None:
        if not event.agent_id and self._last_message_at:
            self._dialogue.end("cancelled")

    def _add_call(self, call_id: Any, name: Any, arguments: Any, data: _Data) -> None:
        """A call is announced twice, by the model's request and by its start."""
        call_id = as_text(call_id)
        known = self._dialogue.call(call_id)
        if not (known and call_id and known.outcome == "unfinished") and as_text(name):
            call = describe_call(name, arguments)
            self._dialogue.start_call(call_id, call, as_text(data.parent_tool_call_id))

    def _text(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        self.damage.skipped += value is not None
        return ""

    def _time_of_message(self, event: _Event) -> float | None:
        at = as_time(event.timestamp)
        self._started_at = self._started_at or at
        self._last_timestamp = event.timestamp
        self._last_message_at = at or self._last_message_at
        return at


_HANDLERS: dict[str, Callable[[_Replay, _Event], None]] = {
    "session.start": _Replay.started,
    "session.model_change": _Replay.model_changed,
    "user.message": _Replay.prompted,
    "assistant.message": _Replay.answered,
    "tool.user_requested": _Replay.call_started,
    "tool.execution_start": _Replay.call_started,
    "tool.execution_complete": _Replay.call_finished,
    "session.compaction_complete": _Replay.compacted,
    "session.usage_record": _Replay.used_tokens,
    "session.shutdown": _Replay.shut_down,
    "session.error": _Replay.failed,
    "abort": _Replay.aborted,
}


def _take_section(summary: str, tag: str) -> tuple[str, str]:
    """The text inside a tag, and the summary without it."""
    before, _, rest = summary.partition(f"<{tag}>")
    inside, _, after = rest.partition(f"</{tag}>")
    return inside.strip(), before + after
