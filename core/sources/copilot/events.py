"""Copilot's event log: the CLI's `events.jsonl`, and the VS Code extension's transcripts."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from ...model.detail import Detail
from ...model.transcript import Checkpoint, Transcript
from ..parsing.dialogue import Dialogue
from ..parsing.injected import typed_text
from ..parsing.jsonl import Damage, LineReader
from ..parsing.values import as_dict, as_list, as_text, as_time
from .calls import Calls
from .checkpoints import parse_checkpoint
from .earliest import events_of, read_saved
from .folder import SessionFolder
from .schema import Event, UsageRecord, is_ignored
from .usage import Meter, payer_of

_READER = LineReader(Event)
_FORKED_FROM = re.compile(r'Forked from (?:"(?:[^"\\]|\\.)*" \()?([\w-]+)')
_ATTACHMENT_NAMES = ("path", "filePath", "url", "displayName", "title")


def read_events(
    path: str, detail: Detail, session_id: str = "", folder: SessionFolder | None = None
) -> Transcript:
    replay = Replay(Damage(path), detail, session_id, folder)
    for event in _READER.read(replay.damage):
        replay.take(event)
    return replay.transcript()


def read_earliest_file(path: str, detail: Detail) -> Transcript:
    replay = Replay(Damage(path), detail)
    for event in events_of(read_saved(replay.damage)):
        replay.take(event)
    return replay.transcript()


class Replay:
    """Builds a transcript from events, one at a time. It can go on after giving one."""

    def __init__(
        self,
        damage: Damage,
        detail: Detail,
        session_id: str = "",
        folder: SessionFolder | None = None,
    ) -> None:
        self.damage = damage
        self._session_id = session_id
        self._folder = folder
        self._dialogue = Dialogue(detail)
        self._calls = Calls(self._dialogue)
        self._meter = Meter()
        self._context: dict[str, Any] = {}
        self._later_folders: list[str] = []
        self._origin: str | None = None
        self._started_at: float | None = None
        self._first_prompt_at: float | None = None
        self._last_message_at: float | None = None
        self._last_timestamp: Any = None
        self._rewound_at: float | None = None
        self._answering_model = ""
        self._chosen_model = ""
        self._last_answer = ""
        self._last_thought = ""
        self._checkpoints: list[Checkpoint] = []

    def take(self, event: Event) -> None:
        if handle := _HANDLERS.get(event.type):
            handle(self, event)
        elif not is_ignored(event.type):
            self._dialogue.skip_unknown(event.type)

    def transcript(self) -> Transcript:
        return self._dialogue.transcript(
            folder=as_text(self._context.get("cwd")) or None,
            later_folders=tuple(self._later_folders),
            repository=as_text(self._context.get("repository")) or None,
            branch=as_text(self._context.get("branch")) or None,
            model=self._answering_model or self._chosen_model or None,
            created_at=self._started_at,
            updated_at=as_time(self._last_timestamp) or self._last_message_at,
            checkpoints=tuple(self._checkpoints),
            plan=self._calls.plan,
            todos=self._calls.todos,
            origin=self._origin,
            rewound_at=self._rewound_at,
            problems=self.damage.problems(),
        )

    # The session

    def _started(self, event: Event) -> None:
        data = event.data
        self._session_id = self._session_id or as_text(data.session_id)
        self._context = self._context or as_dict(data.context)
        self._started_at = self._started_at or as_time(data.start_time or event.timestamp)
        self._chosen_model = as_text(data.selected_model)

    def _resumed(self, event: Event) -> None:
        self._meter.start_run()
        self._calls.abandon()
        # Older releases resume wherever they are launched. That is a visit, and not a move.
        home = self._current_folder()
        self._move_to(as_text(as_dict(event.data.context).get("cwd")) if home else "")
        self._move_to(home)

    def _moved(self, event: Event) -> None:
        if not event.agent_id:
            self._move_to(as_text(event.data.cwd))

    def _imported(self, event: Event) -> None:
        for each in events_of(as_dict(event.data.legacy_session)):
            self.take(each)

    def _handed_over(self, event: Event) -> None:
        self._dialogue.notice(as_text(event.data.summary))

    def _informed(self, event: Event) -> None:
        data = event.data
        if data.info_type == "rewind":
            self._rewound_at = as_time(event.timestamp) or self._last_message_at
        elif data.info_type == "fork" and (fork := _FORKED_FROM.match(as_text(data.message))):
            self._origin = self._origin or fork[1]
            self._dialogue.forget_usage()

    def _model_changed(self, event: Event) -> None:
        if not event.agent_id:
            self._chosen_model = as_text(event.data.new_model) or self._chosen_model

    def _compacted(self, event: Event) -> None:
        summary = as_text(event.data.summary_content)
        if summary and event.data.success is not False and not event.agent_id:
            self._checkpoints.append(parse_checkpoint(summary))

    # The conversation

    def _prompted(self, event: Event) -> None:
        data = event.data
        if event.is_subagents or data.source not in (None, "user"):
            return
        prompt = typed_text(self._text(data.content))
        attachments = _attachment_names(data.attachments) if data.attachments else []
        if prompt or attachments:
            at = self._time_of_message(event)
            self._first_prompt_at = self._first_prompt_at or at
            self._last_answer = self._last_thought = ""
            prompt = self._folder.with_pastes(prompt) if self._folder else prompt
            self._dialogue.prompt(prompt, at, attachments)

    def _answered(self, event: Event) -> None:
        data = event.data
        self._meter.note_answer()
        if event.is_subagents:
            self._calls.subagent_said(as_text(data.content), event)
        else:
            self._answering_model = as_text(data.model) or self._answering_model
            self._last_timestamp = event.timestamp or self._last_timestamp
            if data.reasoning_text:
                self._think(self._text(data.reasoning_text))
            if data.content:
                self._say(self._text(data.content), event)
        if data.tool_requests:
            self._requested(event)

    def _requested(self, event: Event) -> None:
        for request in map(as_dict, as_list(event.data.tool_requests)):
            call_id, name = as_text(request.get("toolCallId")), as_text(request.get("name"))
            self._calls.announce(call_id, name, request.get("arguments"), event)

    def _reasoned(self, event: Event) -> None:
        if not event.is_subagents:
            self._think(as_text(event.data.content))

    def _task_completed(self, event: Event) -> None:
        self._conclude(as_text(event.data.summary), event)

    def _failed(self, event: Event) -> None:
        if not event.agent_id and self._last_message_at:
            self._dialogue.end("failed", as_text(event.data.message))

    def _aborted(self, event: Event) -> None:
        if not event.agent_id and self._last_message_at:
            self._dialogue.end("cancelled")

    def _call_started(self, event: Event) -> None:
        data = event.data
        call_id, name = as_text(data.tool_call_id), as_text(data.tool_name)
        self._calls.announce(call_id, name, data.arguments, event)

    def _call_returned(self, event: Event) -> None:
        call_id = as_text(event.data.tool_call_id)
        if call := self._dialogue.call(call_id):
            if call.name == "task_complete":
                self._conclude(as_text(self._calls.arguments(call_id).get("summary")), event)
            self._calls.returned(call_id, call, event)
        if event.data.tool_usage:
            self._spend(event.data.tool_usage, event)

    # Usage

    def _used_model(self, event: Event) -> None:
        self._spend(event.data.usage, event)

    def _shut_down(self, event: Event) -> None:
        self._chosen_model = self._chosen_model or next(iter(as_dict(event.data.model_metrics)), "")
        usages = self._meter.of_shutdown(event.data, self._last_message_at)
        if not self._is_inherited(event):
            for usage in usages:
                self._dialogue.spend(usage)

    def _spend(self, record: object, event: Event) -> None:
        if not isinstance(record, UsageRecord):
            return
        usage = self._meter.of_call(record, as_time(event.timestamp))
        payer = payer_of(record)
        if payer and self._session_id and payer != self._session_id:
            self._origin = self._origin or payer
        elif payer or not self._is_inherited(event):
            self._dialogue.spend(usage)

    def _is_inherited(self, event: Event) -> bool:
        """A fork's log opens with the time of forking, and then has its parent's older events."""
        started_at, at = self._started_at, as_time(event.timestamp)
        if not (started_at and at and self._first_prompt_at):
            return False
        return max(self._first_prompt_at, at) < started_at

    # Helpers

    def _say(self, text: str, event: Event) -> None:
        self._last_answer = text
        self._dialogue.answer(text, self._time_of_message(event))

    def _think(self, text: str) -> None:
        """Thinking may come both as an event of its own and with the message."""
        if text != self._last_thought:
            self._last_thought = text
            self._dialogue.think(text)

    def _conclude(self, summary: str, event: Event) -> None:
        """Autopilot's final answer is in a call and in an event, but in no message."""
        if event.is_subagents:
            self._calls.subagent_said(summary, event)
        elif summary.strip() not in ("", self._last_answer.strip()):
            self._say(summary, event)

    def _current_folder(self) -> str:
        return self._later_folders[-1] if self._later_folders else as_text(self._context.get("cwd"))

    def _move_to(self, folder: str) -> None:
        if folder and folder != self._current_folder():
            self._later_folders.append(folder)

    def _text(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        if value is not None:
            self.damage.skipped += 1
        return ""

    def _time_of_message(self, event: Event) -> float | None:
        at = as_time(event.timestamp)
        self._started_at = self._started_at or at
        self._last_timestamp = event.timestamp
        self._last_message_at = at or self._last_message_at
        return at


_HANDLERS: dict[str, Callable[[Replay, Event], None]] = {
    "session.start": Replay._started,
    "session.resume": Replay._resumed,
    "session.context_changed": Replay._moved,
    "session.import_legacy": Replay._imported,
    "session.handoff": Replay._handed_over,
    "session.info": Replay._informed,
    "session.model_change": Replay._model_changed,
    "session.compaction_complete": Replay._compacted,
    "user.message": Replay._prompted,
    "assistant.message": Replay._answered,
    "assistant.reasoning": Replay._reasoned,
    "session.task_complete": Replay._task_completed,
    "session.error": Replay._failed,
    "abort": Replay._aborted,
    "tool.user_requested": Replay._call_started,
    "tool.execution_start": Replay._call_started,
    "tool.execution_complete": Replay._call_returned,
    "session.usage_record": Replay._used_model,
    "session.shutdown": Replay._shut_down,
    "permission.completed": lambda replay, event: replay._calls.permission_decided(event),
    "human_response.recorded": lambda replay, event: replay._calls.user_responded(event),
    "subagent.started": lambda replay, event: replay._calls.subagent_started(event),
    "subagent.failed": lambda replay, event: replay._calls.subagent_failed(event),
    "system.notification": lambda replay, event: replay._calls.shells.notified(event),
}


def _attachment_names(attachments: Any) -> list[str]:
    names = (
        next(filter(None, (as_text(attachment.get(key)) for key in _ATTACHMENT_NAMES)), "")
        for attachment in map(as_dict, as_list(attachments))
    )
    return list(filter(None, names))
