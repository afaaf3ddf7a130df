"""A Codex session, in the current or the legacy records, and across the files that it spans."""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...errors import Problem
from ...model.detail import Detail
from ...model.transcript import Transcript, Usage
from ...system.sqlite import Databases
from ..base import Root, StoredSession
from ..parsing.dialogue import Dialogue
from ..parsing.jsonl import Damage, LineReader, parse_document
from ..parsing.repositories import repository_name
from ..parsing.titles import real_title
from ..parsing.tool_calls import describe_call
from ..parsing.values import as_dict, as_int, as_list, as_text, as_time, joined_text
from .files import path_of, thread_names

_EXIT_CODE = re.compile(r'(?:Process exited with code |Exit code: |"exit_code": ?)(-?\d{1,9})')
_MAX_FILES = 200


class _Record(Struct):
    type: str
    payload: dict[str, Any]
    timestamp: Any = None
    ordinal: Any = None


_READER = LineReader(_Record)


def read_session(copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
    replay = _Replay(copy.root, detail)
    transcript = replay.read(copy.path)
    for call_id, file_id in replay.subagents.items():
        if path := path_of(copy.root, file_id):
            with suppress(OSError):  # The parent reads well enough without it.
                replay.dialogue.add_subagent(call_id, _Replay(copy.root, detail).read(path))
    name = (
        thread_names(copy.root.path).get(copy.id) or replay.name or _indexed_name(copy, databases)
    )
    return replace(
        transcript, messages=replay.dialogue.messages(), title=real_title([name], transcript)
    )


def _indexed_name(copy: StoredSession, databases: Databases) -> str | None:
    folder = Path(os.environ.get("CODEX_SQLITE_HOME") or copy.root.path)
    for path in sorted(folder.glob("state_*.sqlite"))[-1:]:
        with suppress(OSError, sqlite3.Error):
            for (name,) in databases[str(path)].select("threads", ["name"], id=copy.id):
                return as_text(name)
    return None


class _Replay:
    def __init__(self, root: Root, detail: Detail) -> None:
        self.dialogue = Dialogue(detail)
        self.name = ""
        self.subagents: dict[str, str] = {}
        """The file of the agent that each call started."""
        self._root = root
        self._problems: list[Problem] = []
        self._meta: dict[str, Any] = {}
        self._model = ""
        self._usage: list[dict[str, Any]] = []
        self._legacy_total: dict[str, Any] = {}

    def read(self, path: str) -> Transcript:
        for record in self._records(path, [path]):
            self._apply(record)
        git, usage = as_dict(self._meta.get("git")), self._usage or [self._legacy_total]
        for each in usage:
            tokens = (as_int(each.get(name)) for name in ("input_tokens", "output_tokens"))
            self.dialogue.spend(Usage(next(tokens), next(tokens)))
        return self.dialogue.transcript(
            folder=as_text(self._meta.get("cwd")) or None,
            repository=repository_name(as_text(git.get("repository_url"))),
            branch=as_text(git.get("branch")) or None,
            model=self._model or None,
            is_subagent=bool(self._meta.get("parent_thread_id"))
            or "subagent" in as_dict(self._meta.get("source")),
            problems=tuple(self._problems),
        )

    def _records(self, path: str, chain: list[str], before: int | None = None) -> Iterator[_Record]:
        """A file's records, after those that it inherits. `chain` guards against a cycle."""
        damage = Damage(path)
        for record in _READER.read(damage):
            if before is not None and (as_int(record.ordinal) or 0) >= before:
                break
            if record.type == "session_meta":
                is_own = not self._meta or self._meta.get("id") == record.payload.get("id")
                self._meta = record.payload if is_own else self._meta
                yield from self._inherited(path, as_dict(record.payload.get("history_base")), chain)
            yield record
        self._problems += damage.problems()

    def _inherited(self, path: str, base: dict[str, Any], chain: list[str]) -> Iterator[_Record]:
        if not base:
            return
        earlier = path_of(self._root, as_text(base.get("thread_id")))
        if earlier and earlier not in chain and len(chain) < _MAX_FILES:
            with suppress(OSError):
                yield from self._records(
                    earlier, [*chain, earlier], as_int(base.get("end_ordinal_exclusive"))
                )
                return
        self._problems.append(Problem(path, "the file with its earlier turns cannot be read"))

    def _apply(self, record: _Record) -> None:
        payload, at = record.payload, as_time(record.timestamp)
        kind = payload.get("type")
        if record.type == "turn_context":
            self._model = as_text(payload.get("model")) or self._model
        elif record.type == "token_usage_record":
            if payload.get("thread_id") == self._meta.get(
                "id"
            ):  # A fork did not spend its parent's.
                self._usage.append(as_dict(payload.get("usage")))
        elif record.type == "response_item":
            self._apply_tool_traffic(payload)
        elif kind == "item_completed":
            self._apply_item(
                as_dict(payload.get("item")), at, has_messages=record.ordinal is not None
            )
        elif kind == "turn_aborted":
            self.dialogue.end("cancelled")
        elif record.type == "event_msg" and record.ordinal is None:
            self._apply_legacy_event(payload, at)

    def _apply_item(self, item: dict[str, Any], at: float | None, has_messages: bool) -> None:
        kind, call_id = item.get("type"), as_text(item.get("id"))
        if kind == "UserMessage" and has_messages:
            self.dialogue.prompt(joined_text(item.get("content")), at)
        elif kind == "AgentMessage" and has_messages:
            self.dialogue.answer(joined_text(item.get("content")), at)
        elif kind == "Reasoning" and has_messages:
            self.dialogue.think(joined_text(item.get("summary_text")))
        elif kind == "CommandExecution" and item.get("source") != "user_shell":
            if not self.dialogue.call(call_id):
                self.dialogue.start_call(call_id, describe_call("exec_command", item))
            output, exit_code = (
                as_text(item.get("aggregated_output")),
                as_int(item.get("exit_code")),
            )
            self.dialogue.finish_call(call_id, output, exit_code)
        elif kind == "FileChange":
            self.dialogue.update_call(call_id, files=tuple(as_dict(item.get("changes"))))
        elif kind == "CollabAgentToolCall" and item.get("tool") == "spawn_agent":
            for file_id in as_list(item.get("receiver_thread_ids"))[:1]:
                self.subagents[call_id] = as_text(file_id)

    def _apply_legacy_event(self, event: dict[str, Any], at: float | None) -> None:
        kind = event.get("type")
        if kind == "user_message":
            self.dialogue.prompt(as_text(event.get("message")), at)
        elif kind == "agent_message":
            self.dialogue.answer(as_text(event.get("message")), at)
        elif kind == "agent_reasoning":
            self.dialogue.think(as_text(event.get("text")))
        elif kind == "thread_rolled_back":
            self.dialogue.undo_turns(as_int(event.get("num_turns")) or 0)
        elif kind == "thread_name_updated":
            self.name = as_text(event.get("thread_name"))
        elif kind == "token_count":
            self._legacy_total = (
                as_dict(as_dict(event.get("info")).get("total_token_usage")) or self._legacy_total
            )

    def _apply_tool_traffic(self, item: dict[str, Any]) -> None:
        """The other response items repeat the conversation, mixed with text that poses as it."""
        kind, call_id = as_text(item.get("type")), as_text(item.get("call_id"))
        if kind in ("function_call", "custom_tool_call"):
            arguments = item.get("input")
            with suppress(ValueError):
                arguments = arguments or parse_document(as_text(item.get("arguments")).encode())
            self.dialogue.start_call(
                call_id, describe_call(as_text(item.get("name")) or "tool", arguments)
            )
        elif kind.endswith("_call_output") and (call := self.dialogue.call(call_id)):
            output = joined_text(item.get("output"))
            if call.outcome == "unfinished":
                stated = _EXIT_CODE.search(output[:300]) or _EXIT_CODE.search(output[-100:])
                code, printed = (
                    stated and int(stated[1]),
                    output.partition("Output:\n")[2] or output,
                )
                self.dialogue.finish_call(
                    call_id, printed, code if call.command else None, bool(code)
                )
