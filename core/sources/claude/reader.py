"""A Claude Code log as a transcript."""

from __future__ import annotations

from collections.abc import Set
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ...model.detail import Detail
from ...model.transcript import Checkpoint, Transcript, Usage
from ..parsing.dialogue import Dialogue
from ..parsing.jsonl import Damage
from ..parsing.titles import real_title
from ..parsing.values import as_dict, as_int, as_text, as_time, joined_text
from .prompts import Prompts
from .records import READER, LogRecord, text_of
from .subagents import SubagentLogs
from .tools import Tools
from .tree import Tree

# Settings, bookkeeping, and copies of what other records say.
_IGNORED = frozenset(
    """
    agent-color agent-name agent-setting api-request api-request-blob api-request-route
    api-request-shape artifact-autoreact-ledger artifact-comment-monitor atis-latch
    attribution-snapshot bridge-session call-started content-replacement continued-in cost-state
    dev-mods ended-by-model file-history-delta file-history-snapshot fork-context-ref frame-link
    history-suppression isolation-latch last-prompt marble-origami-commit marble-origami-reset
    marble-origami-snapshot memory-mode mode permission-mode progress speculation-accept tag
    task-summary tools-used worktree-state
    """.split()
)
_FACTS = ("custom-title", "ai-title", "summary", "pr-link", "relocated")
_NO_MODEL = "<synthetic>"
_INPUT_TOKENS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_SUMMARY_OPENING = "This session is being continued"
_SUMMARY_ENDINGS = (
    "\nIf you need specific details from before compaction",
    "\nPlease continue the conversation from where",
    "\nContinue the conversation from where",
)


def read_session(path: Path, detail: Detail, is_subagent: bool = False) -> Transcript:
    # Only the end of a log shows what was undone or copied. Reading such a log twice costs less
    # than holding every log's records.
    replay = _Replay(path, detail, is_subagent)
    transcript = replay.read()
    rewound, inherited = replay.tree.rewound(), replay.tree.inherited()
    if rewound or inherited:
        del replay, transcript
        return _Replay(path, detail, is_subagent).read(rewound, inherited)
    return transcript


class _Replay:
    def __init__(self, path: Path, detail: Detail, is_subagent: bool) -> None:
        self.tree = Tree(None if is_subagent else path.stem)
        self._path = path
        self._dialogue = Dialogue(detail)
        self._prompts = Prompts(self._dialogue)
        self._tools = Tools(self._dialogue)
        self._subagents = None if is_subagent else SubagentLogs(path)
        self._is_inherited = False
        self._first: LogRecord | None = None
        """The first record that names a folder."""
        self._facts: list[LogRecord] = []
        self._checkpoints: list[Checkpoint] = []
        self._model: str | None = None
        self._counted: dict[str, tuple[int, int]] = {}
        """The tokens that each reply of the model has been charged so far."""

    def read(
        self, rewound: Set[int] = frozenset(), inherited: Set[int] = frozenset()
    ) -> Transcript:
        damage = Damage(str(self._path))
        is_subagent = self._subagents is None
        records = (each for each in READER.read(damage) if is_subagent or not each.is_sidechain)
        for place, record in enumerate(records):
            if not self.tree.add(record):
                continue
            self._is_inherited = place in inherited
            if record.type in _FACTS:
                self._facts.append(record)
            elif place not in rewound:
                self._add(record)
            if record.type == "assistant" and not self._is_inherited:
                self._spend(record)
        self._prompts.flush()
        return replace(self._transcript(), problems=damage.problems())

    def _add(self, record: LogRecord) -> None:
        if self._first is None and as_text(record.cwd):
            self._first = record
        if record.type == "assistant":
            self._add_reply(record)
        elif record.type == "user":
            self._add_user(record)
        elif record.type == "attachment":
            self._prompts.add_attachment(record)
            self._notify(as_dict(record.attachment).get("prompt"))
        elif record.type == "queue-operation":
            self._prompts.add_queue_operation(record)
            self._notify(record.content)
        elif record.type == "system":
            if as_text(record.content).startswith("<local-command-"):
                self._prompts.add_local_output(record.content)
        elif record.type not in _IGNORED:
            self._dialogue.skip_unknown(record.type)

    def _add_user(self, record: LogRecord) -> None:
        if record.is_compact_summary:
            self._prompts.flush()
            self._checkpoints.append(Checkpoint(summary=_summary(text_of(record.blocks))))
            return
        self._prompts.add_user(record)
        self._tools.plan = as_text(record.plan_content) or self._tools.plan
        self._notify(as_dict(record.message).get("content"))
        result = as_dict(record.tool_use_result)
        for block in record.blocks:
            if block.get("type") == "tool_result":
                self._tools.finish(block, result)
                self._add_subagent(
                    as_text(block.get("tool_use_id")), as_text(result.get("agentId"))
                )

    def _add_reply(self, record: LogRecord) -> None:
        model = as_text(as_dict(record.message).get("model"))
        self._prompts.flush(is_answered=model != _NO_MODEL)
        if model != _NO_MODEL:
            self._model = model or self._model
        for block in record.blocks:
            kind, text = as_text(block.get("type")), as_text(block.get("text"))
            if record.is_api_error_message:
                self._dialogue.end("failed", text)
            elif kind.endswith("tool_use"):  # The server's own tools have a prefix.
                call_id, name = as_text(block.get("id")), as_text(block.get("name")) or "tool"
                self._tools.start(call_id, name, as_dict(block.get("input")))
                self._add_subagent(call_id)
            elif kind.endswith("tool_result"):
                self._tools.finish(block, {})
            elif model != _NO_MODEL or text != "No response requested.":
                self._dialogue.think(as_text(block.get("thinking")))
                self._dialogue.answer(text, as_time(record.timestamp))

    def _notify(self, content: Any) -> None:
        if (text := joined_text(content)).lstrip().startswith("<"):
            self._tools.notify(text)

    def _add_subagent(self, call_id: str, agent_id: str = "") -> None:
        with suppress(OSError):  # The parent reads well enough without it.
            if self._subagents and (log := self._subagents.take(call_id, agent_id)):
                transcript = read_session(log, self._dialogue.detail, is_subagent=True)
                self._dialogue.add_subagent(call_id, transcript)
                for usage in () if self._is_inherited else transcript.usage:
                    self._dialogue.spend(usage)

    def _spend(self, record: LogRecord) -> None:
        """Each block of a reply is a line of its own, which states the reply's usage so far."""
        message = as_dict(record.message)
        usage, model = as_dict(message.get("usage")), as_text(message.get("model"))
        if as_int(usage.get("output_tokens")) is None or model == _NO_MODEL:
            return
        reply_id = as_text(message.get("id")) or as_text(record.uuid)
        read_before, written_before = self._counted.get(reply_id, (0, 0))
        read = max(read_before, sum(as_int(usage.get(name)) or 0 for name in _INPUT_TOKENS))
        written = max(written_before, as_int(usage.get("output_tokens")) or 0)
        self._counted[reply_id] = (read, written)
        at = as_time(record.timestamp)
        self._dialogue.spend(
            Usage(read - read_before, written - written_before, model=model or None, at=at)
        )

    def _transcript(self) -> Transcript:
        first = self._first or LogRecord("")
        moves = [record.relocated_cwd for record in self._facts if as_text(record.relocated_cwd)]
        transcript = self._dialogue.transcript(
            folder=as_text(first.cwd) or None,
            later_folders=tuple(folder for folder, _ in groupby([first.cwd, *moves]))[1:],
            branch=None if first.git_branch == "HEAD" else as_text(first.git_branch) or None,
            model=self._model,
            origin=self.tree.origin,
            checkpoints=tuple(self._checkpoints),
            plan=self._tools.plan,
            todos=self._tools.todos,
        )
        linked = [str(record.pr_number) for record in self._facts if as_int(record.pr_number)]
        return replace(
            transcript,
            title=real_title(self._titles(), transcript),
            pull_requests=tuple(dict.fromkeys([*transcript.pull_requests, *linked])),
        )

    def _titles(self) -> list[str]:
        """The latest title of each kind, with the user's own first."""
        own = generated = summary = ""
        for record in self._facts:
            own = as_text(record.custom_title) or own
            generated = as_text(record.ai_title) or generated
            # Older releases also wrote the summaries of other sessions into a log.
            if as_text(record.leaf_uuid) in self.tree:
                summary = as_text(record.summary) or summary
        return [own, generated, summary]


def _summary(text: str) -> str:
    """A compaction's summary, without the instructions to the model that surround it."""
    if text.startswith(_SUMMARY_OPENING):
        text = text.partition("\n")[2] or text
    for ending in _SUMMARY_ENDINGS:
        text = text.partition(ending)[0]
    return text.strip().removeprefix("Summary:").strip()
