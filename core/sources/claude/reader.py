"""A Claude Code log, which is a tree: a rewind starts a new branch and leaves the old one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...model.detail import Detail
from ...model.transcript import Transcript, Usage
from ..parsing.dialogue import Dialogue
from ..parsing.injected import typed_text
from ..parsing.jsonl import Damage, LineReader, parse_document, read_bytes
from ..parsing.titles import real_title
from ..parsing.tool_calls import describe_call
from ..parsing.values import as_dict, as_int, as_list, as_text, as_time, joined_text

_NOT_TYPED = re.compile(r"\s*<(?:(?:local-)?command-\w+|bash-\w+|task-notification)>")
_INTERRUPTED = "[Request interrupted by user"
_EXIT_CODE = re.compile(r"Exit code (-?\d{1,9})\s*")
_OUTPUT_HELD = 4000


class _Record(Struct, rename="camel"):
    type: str
    uuid: Any = None
    parent_uuid: Any = None
    logical_parent_uuid: Any = None
    timestamp: Any = None
    cwd: Any = None
    git_branch: Any = None
    message: Any = None
    is_meta: Any = None
    is_compact_summary: Any = None
    is_sidechain: Any = None
    is_api_error_message: Any = None
    custom_title: Any = None
    ai_title: Any = None

    @property
    def blocks(self) -> list[dict[str, Any]]:
        content = as_dict(self.message).get("content") if self.type in ("user", "assistant") else []
        return (
            [{"type": "text", "text": content}]
            if isinstance(content, str)
            else list(map(as_dict, as_list(content)))
        )

    @property
    def prompt(self) -> str:
        """Empty unless the user typed it."""
        if self.type != "user" or self.is_meta or self.is_compact_summary:
            return ""
        if any(block.get("type") == "tool_result" for block in self.blocks):
            return ""
        text = "\n\n".join(filter(None, (typed_text(as_text(b.get("text"))) for b in self.blocks)))
        return "" if _NOT_TYPED.match(text) or text.startswith(_INTERRUPTED) else text


_READER = LineReader(_Record)


def read_session(path: Path, detail: Detail, is_subagent: bool = False) -> Transcript:
    damage, dialogue = Damage(str(path)), Dialogue(detail)
    tree: list[_Record] = []
    own_title = generated_title = None
    for record in _READER.read(damage):
        own_title = as_text(record.custom_title) or own_title
        generated_title = as_text(record.ai_title) or generated_title
        if as_text(record.uuid) and (is_subagent or not record.is_sidechain):
            tree.append(_slimmed(record))
    spoken = [each for each in _without_rewinds(tree) if each.type in ("user", "assistant")]
    for record in spoken:
        _add(record, dialogue)
    if not is_subagent:
        _add_subagents(path.with_suffix("") / "subagents", dialogue)
    replies = [as_dict(each.message) for each in spoken if each.type == "assistant"]
    # Each block of one reply is a line of its own, and repeats the reply's whole usage.
    usage = {as_text(reply.get("id")): as_dict(reply.get("usage")) for reply in replies}.values()
    models = [as_text(reply.get("model")) for reply in replies]
    models = [model for model in models if model not in ("", "<synthetic>")]
    first = next((each for each in tree if as_text(each.cwd)), _Record(""))
    inputs = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    for each in filter(None, usage):
        read = sum(as_int(each.get(name)) or 0 for name in inputs)
        dialogue.spend(Usage(read, as_int(each.get("output_tokens"))))
    transcript = dialogue.transcript(
        folder=as_text(first.cwd) or None,
        branch=None if first.git_branch == "HEAD" else as_text(first.git_branch) or None,
        model=models[-1] if models else None,
        problems=damage.problems(),
    )
    return replace(transcript, title=real_title([own_title, generated_title], transcript))


def _slimmed(record: _Record) -> _Record:
    """The whole tree is held in memory, so it keeps only the ends of tools' output."""
    for block in record.blocks:
        if block.get("type") == "tool_result":
            text = joined_text(block.get("content"))
            block["content"] = (
                text if len(text) <= _OUTPUT_HELD else text[:20] + text[-_OUTPUT_HELD:]
            )
        block.pop("source", None)
    return record


def _without_rewinds(tree: list[_Record]) -> Iterator[_Record]:
    """Drops the prompts that do not lead to the last record, and what followed them.

    Other side branches stay, since parallel tool calls make them too. A parent that is absent, or
    that comes later and so closes a cycle, is taken to be the record before.
    """
    places: dict[str, int] = {}
    parents: list[int] = []
    for place, record in enumerate(tree):
        parent = as_text(record.parent_uuid) or as_text(record.logical_parent_uuid)
        parents.append(places.get(parent, place - 1) if parent or not record.prompt else -1)
        places.setdefault(record.uuid, place)
    leading, place = set(), len(tree) - 1
    while place >= 0:
        leading.add(place)
        place = parents[place]
    rewound: set[int] = set()
    for place, record in enumerate(tree):
        if place not in leading and (record.prompt or parents[place] in rewound):
            rewound.add(place)
        elif places[record.uuid] == place:
            yield record


def _add(record: _Record, dialogue: Dialogue) -> None:
    at = as_time(record.timestamp)
    if prompt := record.prompt:
        dialogue.prompt(prompt, at)
    for block in record.blocks:
        kind, text = block.get("type"), as_text(block.get("text"))
        if kind == "tool_result":
            _finish_call(block, dialogue)
        elif record.type == "user":
            if text.startswith(_INTERRUPTED):
                dialogue.end("cancelled")
        elif record.is_api_error_message:
            dialogue.end("failed", text)
        elif kind == "tool_use":
            call = describe_call(as_text(block.get("name")) or "tool", block.get("input"))
            dialogue.start_call(as_text(block.get("id")), call)
        else:
            dialogue.think(as_text(block.get("thinking")))
            dialogue.answer(text, at)


def _finish_call(result: dict[str, Any], dialogue: Dialogue) -> None:
    call_id, output = as_text(result.get("tool_use_id")), as_text(result.get("content"))
    if call := dialogue.call(call_id):
        failed = bool(result.get("is_error"))
        stated = _EXIT_CODE.match(output) if failed else None
        exit_code = int(stated[1]) if stated else 0 if call.command and not failed else None
        dialogue.finish_call(call_id, output[stated.end() if stated else 0 :], exit_code, failed)


def _add_subagents(folder: Path, dialogue: Dialogue) -> None:
    for description in sorted(folder.glob("agent-*.meta.json")):
        with suppress(OSError, ValueError):  # The parent reads well enough without it.
            call_id = as_text(
                as_dict(parse_document(read_bytes(str(description)))).get("toolUseId")
            )
            log = description.with_name(description.name.replace(".meta.json", ".jsonl"))
            dialogue.add_subagent(call_id, read_session(log, dialogue.detail, is_subagent=True))
