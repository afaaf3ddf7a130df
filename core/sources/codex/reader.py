"""A Codex session as a transcript, from the current or the legacy records."""

from __future__ import annotations

import os
import sqlite3
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ...model.detail import Detail
from ...model.transcript import Checkpoint, Transcript, Usage
from ...system.sqlite import Databases
from ..base import Root, StoredSession
from ..parsing.dialogue import Dialogue
from ..parsing.embedded_json import json_object
from ..parsing.repositories import repository_name
from ..parsing.titles import real_title
from ..parsing.values import as_dict, as_int, as_list, as_text, as_time, joined_text
from .files import path_of, thread_names
from .history import History, RolloutLine
from .prompts import prompt_of
from .tokens import RunningTotal, Tokens, tokens_in
from .tools import Tools

Json = dict[str, Any]

# Each of these is bookkeeping, or repeats what another record says.
_IGNORED_RECORDS = frozenset(
    """
    inter_agent_communication inter_agent_communication_metadata realtime_item retained_context
    security_risk_score world_state
    """.split()
)
_IGNORED_RESPONSE_ITEMS = frozenset(
    """
    additional_tools agent_message compaction compaction_summary compaction_trigger
    configuration_update context_compaction ghost_snapshot message other reasoning
    """.split()
)
_IGNORED_EVENTS = frozenset(
    """
    agent_message agent_reasoning agent_reasoning_raw_content collab_agent_interaction_end
    collab_close_end collab_resume_end collab_waiting_end context_compacted
    dynamic_tool_call_request entered_review_mode exited_review_mode guardian_assessment
    image_generation_end item_started task_started thread_goal_updated thread_settings_applied
    turn_started undo_completed user_message view_image_tool_call web_search_end
    AgentMessage ContextCompaction EnteredReviewMode ExitedReviewMode Extension FunctionCallOutput
    HookPrompt ImageGeneration ImageView Reasoning UserMessage
    """.split()
)
_SUMMARY_OPENING = "Another language model started to solve this problem"


def read_session(copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
    transcript = _Replay(copy.root, detail, is_subagent=False).read(copy.path)
    name = (
        thread_names(copy.root.path).get(copy.id)
        or transcript.title
        or _indexed_name(copy, databases)
    )
    return replace(transcript, title=real_title([name], transcript))


def _indexed_name(copy: StoredSession, databases: Databases) -> str | None:
    folder = Path(os.environ.get("CODEX_SQLITE_HOME") or copy.root.path)
    for path in sorted(folder.glob("state_*.sqlite"))[-1:]:
        with suppress(OSError, sqlite3.Error):
            for (name,) in databases[str(path)].select("threads", ["name"], id=copy.id):
                return as_text(name)
    return None


class _Replay:
    def __init__(self, root: Root, detail: Detail, is_subagent: bool) -> None:
        self._root, self._is_subagent = root, is_subagent
        self._history = History(root)
        self._dialogue = Dialogue(detail)
        self._tools = Tools(self._dialogue)
        self._total: RunningTotal | None = RunningTotal()
        """None once the log has begun to record each reply's usage."""
        self._is_own = True
        self._at: float | None = None
        self._name = self._model = self._plan = ""
        self._origin = ""
        self._folders: list[str] = []
        self._checkpoints: list[Checkpoint] = []
        self._subagents: set[str] = set()

    def read(self, path: str) -> Transcript:
        for record, is_own in self._history.records(path):
            self._is_own, self._at = is_own, as_time(record.timestamp)
            # A sub-agent can begin with its parent's history, of which it needs only the totals.
            if self._is_own or not self._is_subagent or record.payload.get("type") == "token_count":
                self._apply(record)
        meta = self._history.meta
        git = as_dict(meta.get("git"))
        folder, *later_folders = (each for each, _ in groupby([meta.get("cwd"), *self._folders]))
        return self._dialogue.transcript(
            title=self._name or None,
            folder=as_text(folder) or None,
            later_folders=tuple(later_folders),
            repository=repository_name(as_text(git.get("repository_url"))),
            branch=as_text(git.get("branch")) or None,
            model=self._model or None,
            checkpoints=tuple(self._checkpoints),
            plan=self._plan,
            todos=self._tools.todos,
            origin=self._origin or None,
            is_subagent=bool(meta.get("parent_thread_id"))
            or "subagent" in as_dict(meta.get("source")),
            problems=tuple(self._history.problems),
        )

    def _apply(self, record: RolloutLine) -> None:
        payload = record.payload
        if record.type == "event_msg":
            is_item = payload.get("type") == "item_completed"
            event = as_dict(payload.get("item")) if is_item else payload
            # Numbered records have the conversation in items, and legacy ones in other events.
            if is_item != (record.ordinal is not None) or not self._apply_message(event):
                self._apply_event(event)
        elif record.type == "response_item":
            self._apply_response_item(payload)
        elif record.type == "session_meta":
            self._apply_meta(record)
        elif record.type == "turn_context":
            self._model = as_text(payload.get("model")) or self._model
            if self._is_own and (folder := as_text(payload.get("cwd"))):
                self._folders.append(folder)
        elif record.type == "token_usage_record":
            self._total = None
            if payload.get("thread_id") in (None, self._history.meta.get("id")):
                self._spend(tokens_in(payload.get("usage")), as_text(payload.get("model")))
        elif record.type == "compacted":
            if summary := _summary(as_text(payload.get("message"))):
                self._checkpoints.append(Checkpoint(summary=summary))
        elif record.type not in _IGNORED_RECORDS:
            self._dialogue.skip_unknown(record.type)

    def _apply_meta(self, record: RolloutLine) -> None:
        parent = as_text(record.payload.get("forked_from_id"))
        if parent and record.payload is self._history.meta:
            self._origin = parent
            if self._total and record.ordinal is None and (path := path_of(self._root, parent)):
                self._total.exclude_parent(path)

    def _apply_message(self, event: Json) -> bool:
        """Add what the user or the agent said. False if the event is about something else."""
        kind = event.get("type")
        if kind in ("UserMessage", "user_message"):
            text, attachments = prompt_of(event)
            self._dialogue.prompt(text, self._at, attachments)
        elif kind in ("AgentMessage", "agent_message"):
            self._dialogue.answer(
                joined_text(event.get("content") or event.get("message")), self._at
            )
        elif kind in ("Reasoning", "agent_reasoning", "agent_reasoning_raw_content"):
            thought = event.get("summary_text") or event.get("raw_content") or event.get("text")
            self._dialogue.think(joined_text(thought))
        else:
            return False
        return True

    def _apply_event(self, event: Json) -> None:
        """Apply an item, whose type has capitals, or an event."""
        kind, call_id = as_text(event.get("type")), as_text(event.get("call_id") or event.get("id"))
        if kind == "token_count":
            if self._total:
                self._spend(self._total.added_by(event, is_fork=bool(self._origin)))
        elif kind in ("CommandExecution", "exec_command_end"):
            self._tools.end_command(call_id, event)
        elif kind in ("FileChange", "patch_apply_end"):
            self._tools.end_patch(call_id, event)
        elif kind in (
            *("McpToolCall", "mcp_tool_call_end"),
            *("DynamicToolCall", "dynamic_tool_call_response"),
        ):
            self._tools.end_other(call_id, event)
        elif kind == "WebSearch":
            self._tools.add_web_search(kind, event)
        elif kind == "CollabAgentToolCall":
            for agent_id in as_list(event.get("receiver_thread_ids"))[:1]:
                self._add_subagent(call_id, agent_id)
        elif kind in ("collab_agent_spawn_end", "SubAgentActivity", "sub_agent_activity"):
            agent_id = event.get("new_thread_id") or event.get("agent_thread_id")
            self._add_subagent(call_id or as_text(event.get("event_id")), agent_id)
        elif kind == "Plan":
            self._plan = as_text(event.get("text"))
            self._dialogue.answer(self._plan, self._at)
        elif kind == "turn_aborted":
            self._dialogue.end("cancelled")
        elif kind in ("error", "task_complete", "turn_complete"):
            error = event if kind == "error" else as_dict(event.get("error"))
            if error:
                self._dialogue.end("failed", as_text(error.get("message")))
        elif kind == "thread_rolled_back":
            self._dialogue.undo_turns(as_int(event.get("num_turns")) or 0)
        elif kind == "thread_name_updated":
            self._name = as_text(event.get("thread_name"))
        elif kind not in _IGNORED_EVENTS:
            self._dialogue.skip_unknown(f"event_msg/{kind}")

    def _apply_response_item(self, item: Json) -> None:
        """Apply tools' traffic. The messages among these items may only pose as prompts."""
        kind, call_id = as_text(item.get("type")), as_text(item.get("call_id") or item.get("id"))
        if kind in ("function_call", "custom_tool_call"):
            arguments = item.get("input") or json_object(as_text(item.get("arguments")))
            self._tools.start(call_id, as_text(item.get("name")) or "tool", arguments)
        elif kind in ("local_shell_call", "tool_search_call"):
            self._tools.start(call_id, kind.removesuffix("_call"), item.get("action"))
        elif kind.endswith("_call_output") or kind == "tool_search_output":
            output = joined_text(as_dict(item.get("output")).get("content") or item.get("output"))
            self._tools.finish(call_id, output)
            if "agent_id" in output[:1000]:
                self._add_subagent(call_id, json_object(output).get("agent_id"))
        elif kind == "web_search_call":
            self._tools.add_web_search(kind, item)
        elif kind == "image_generation_call":
            self._tools.start(call_id, "image_generation", None)
            self._tools.finish(call_id, as_text(item.get("revised_prompt")))
        elif kind not in _IGNORED_RESPONSE_ITEMS:
            self._dialogue.skip_unknown(f"response_item/{kind}")

    def _add_subagent(self, call_id: str, agent_id: Any) -> None:
        call = self._dialogue.call(call_id)
        if self._is_subagent or not call or not call.name.endswith("spawn_agent"):
            return
        if as_text(agent_id) and agent_id not in self._subagents:
            self._subagents.add(agent_id)
            with suppress(OSError):  # The parent reads well enough without it.
                if path := path_of(self._root, agent_id):
                    agent = _Replay(self._root, self._dialogue.detail, is_subagent=True).read(path)
                    self._dialogue.add_subagent(call_id, agent)
                    for usage in agent.usage if self._is_own else ():
                        self._dialogue.spend(usage)

    def _spend(self, tokens: Tokens, model: str = "") -> None:
        if self._is_own:
            self._dialogue.spend(Usage(*tokens, model=model or self._model or None, at=self._at))


def _summary(message: str) -> str:
    """A compaction's summary, without the line that introduces it to the model."""
    return (message.partition("\n")[2] if message.startswith(_SUMMARY_OPENING) else message).strip()
