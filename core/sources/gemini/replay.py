"""Replays a Gemini CLI log, but keeps the turns that a compaction would erase."""

from __future__ import annotations

from typing import Any

from msgspec import Struct, field

from ..parsing.jsonl import Damage, LineReader
from ..parsing.values import as_dict, as_list, as_text, as_time, joined_text

_SNAPSHOT = "<state_snapshot>"


class GeminiRecord(Struct, rename="camel"):
    """A header, a message, or an instruction."""

    session_id: Any = None
    id: str = ""
    type: Any = None
    timestamp: Any = None
    content: Any = None
    model: Any = None
    thoughts: Any = None
    tokens: Any = None
    tool_calls: Any = None
    summary: Any = None
    messages: Any = None
    set: Any = field(default=None, name="$set")
    patch: Any = field(default=None, name="$patch")
    rewind_to: Any = field(default=None, name="$rewindTo")

    def __post_init__(self) -> None:
        is_message = self.id and (self.type or self.content is not None)
        if not (is_message or self.session_id or self.rewind_to) and self.set is self.patch is None:
            raise ValueError("only a fragment of a record")

    @property
    def text(self) -> str:
        parts = self.content if isinstance(self.content, list) else [self.content]
        return joined_text([part for part in parts if not as_dict(part).get("thought")], "")

    @property
    def at(self) -> float | None:
        return as_time(self.timestamp)


READER = LineReader(GeminiRecord)


class Replay:
    def __init__(self, damage: Damage) -> None:
        self.messages: dict[str, GeminiRecord] = {}
        self.summary = ""
        self._damage = damage
        self._copies: list[GeminiRecord] | None = None
        """While compacting: the snapshot, a canned reply, and recent turns under new ids."""
        self._originals: dict[str, str] = {}

    def apply(self, entry: GeminiRecord) -> None:
        changes = as_dict(entry.set)
        self.summary = as_text(changes.get("summary") or entry.summary) or self.summary
        if isinstance(messages := changes.get("messages", entry.messages), list):
            self._replace_all(messages)
        elif entry.rewind_to:
            self._rewind(as_text(entry.rewind_to))
        elif entry.patch is not None:
            self._patch(as_dict(entry.patch))
        elif entry.type:
            self._write(entry)
        elif entry.id:
            self._patch({"id": entry.id, "content": entry.content})

    def _write(self, message: GeminiRecord) -> None:
        if message.type == "user" and message.text.startswith(_SNAPSHOT):
            self._copies = []
        elif self._copies is not None and not message.model:
            self._copies.append(message)
        else:
            # A real reply means that the patch which ends a compaction was lost.
            prompts = [each for each in (self._copies or ())[-1:] if each.type == "user"]
            self._copies = None
            self.messages.update((each.id, each) for each in (*prompts, message))

    def _patch(self, patch: dict[str, Any]) -> None:
        for update in map(as_dict, [patch, *as_list(patch.get("updates"))]):
            if "content" in update and (message := self.messages.get(as_text(update.get("id")))):
                message.content = update["content"]
        if self._copies is not None and "removeIds" in patch:
            latest = {message.text: message.id for message in self.messages.values()}
            self._originals |= {each.id: latest.get(each.text, "") for each in self._copies}
            self._copies = None
            return
        for removed in map(as_text, as_list(patch.get("removeIds"))):
            self.messages.pop(self._originals.get(removed, removed), None)
        order = [
            each for each in map(as_text, as_list(patch.get("orderIds"))) if each in self.messages
        ]
        if set(order) == self.messages.keys():
            self.messages = {each: self.messages[each] for each in order}

    def _rewind(self, message_id: str) -> None:
        message_id = self._originals.get(message_id, message_id)
        if message_id not in self.messages:  # Gemini would drop everything.
            self._damage.skipped += 1
        while message_id in self.messages:
            self.messages.popitem()

    def _replace_all(self, values: list[Any]) -> None:
        entries = list(filter(None, map(READER.convert, values)))
        self._damage.skipped += len(values) - len(entries)
        if self.messages and any(each.text.startswith(_SNAPSHOT) for each in entries):
            return
        self.messages = {each.id: each for each in entries}
