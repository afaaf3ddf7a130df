"""Replays a Gemini CLI log, but keeps the turns that a compaction would erase."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..parsing.jsonl import Damage
from ..parsing.values import as_dict, as_list, as_text
from .records import READER, SNAPSHOT, GeminiRecord, records_in, spoken_parts


class Replay:
    def __init__(self, damage: Damage) -> None:
        self.messages: dict[str, GeminiRecord] = {}
        self.charged: dict[str, GeminiRecord] = {}
        """The messages that cost tokens, including those that were undone."""
        self.snapshots: list[str] = []
        """The summary of each compaction."""
        self.summary = ""
        self._damage = damage
        self._copies: list[GeminiRecord] | None = None
        """While compacting: the snapshot, a canned reply, and recent turns under new ids."""
        self._originals: dict[str, str] = {}
        self._places: dict[str, int] = {}
        """Where in the log the last version of each message's calls is."""

    def read(self) -> Iterator[tuple[GeminiRecord, list[Any]]]:
        """Each message that remains, with its calls.

        The calls hold most of a log's bytes, so a second pass fetches them as they are needed.
        """
        for place, entry in enumerate(records_in(self._damage)):
            if entry.tool_calls:
                self._places[entry.id], entry.tool_calls = place, None
            self._apply(entry)
        wanted = {place for key, place in self._places.items() if key in self.messages}
        entries = enumerate(records_in(Damage(self._damage.path)))
        fetched: dict[str, Any] = {}
        for message in self.messages.values():
            while self._places.get(message.id) in wanted:
                place, entry = next(entries, (self._places[message.id], message))
                if place in wanted:
                    wanted.remove(place)
                    fetched[entry.id] = entry.tool_calls
            yield message, as_list(message.tool_calls or fetched.pop(message.id, None))

    def _apply(self, entry: GeminiRecord) -> None:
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
        if message.tokens:
            self.charged[message.id] = message
        if message.type == "user" and message.text.startswith(SNAPSHOT):
            self._add_snapshot(message)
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
                message.content = spoken_parts(update["content"])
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
        snapshots = [each for each in entries if each.text.startswith(SNAPSHOT)]
        for snapshot in snapshots:
            self._add_snapshot(snapshot)
        if not (self.messages and snapshots):
            self.messages = {each.id: each for each in entries}

    def _add_snapshot(self, message: GeminiRecord) -> None:
        summary = message.text.removeprefix(SNAPSHOT).partition("</state_snapshot>")[0].strip()
        if summary not in self.snapshots:
            self.snapshots.append(summary)
