"""The records of a Gemini CLI file, and which of their text the user typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, field

from ...text.cleaning import decode_text
from ..parsing.jsonl import Damage, LineReader, intact_objects, read_bytes
from ..parsing.values import as_dict, as_list, as_text, as_time, joined_text

SNAPSHOT = "<state_snapshot>"

# How the messages begin that Gemini CLI itself sends in the user's name.
_NOT_TYPED = (
    SNAPSHOT,
    "<session_context>",
    "I ran the following shell command:",
    "System: Potential loop detected.",
    "Background execution update:\n<background_output>",
    "Here is the user's editor context as a JSON object.",
    "Here is a summary of changes in the user's editor context",
    "This is the Gemini CLI. We are setting up the context for our chat.",
    "[Function Response: ",
)
_RETRY = "System: Please continue."
_ADDED_TEXT = re.compile(
    r"<hook_context>.*?(?:</hook_context>|\Z)|\[System: You previously [^\]]{0,200}\]", re.DOTALL
)
_STEERING = ("User steering update:\n<user_input>", "User hints:\n<user_input>")
_ATTACHED_FILES = "\n--- Content from referenced files ---"
_ATTACHED_FILE = re.compile(r"\nContent from @([^\n]+):\n")


class GeminiRecord(Struct, rename="camel"):
    """A header, a message, or an instruction."""

    session_id: Any = None
    id: str = ""
    type: Any = None
    timestamp: Any = None
    content: Any = None
    display_content: Any = None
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
        self.content = spoken_parts(self.content)

    @property
    def text(self) -> str:
        return joined_text(self.content, "")

    @property
    def at(self) -> float | None:
        return as_time(self.timestamp)

    @property
    def prompt(self) -> str:
        """What the user typed. Empty for a message that the program sent."""
        text = self.text.strip()
        if text.startswith(_STEERING):
            return text.partition("<user_input>")[2].rpartition("</user_input>")[0].strip()
        typed = _ADDED_TEXT.sub("", text).partition(_ATTACHED_FILES)[0].strip()
        if not typed or typed == _RETRY or typed.startswith(_NOT_TYPED):
            return ""
        # The model is sent a custom command's expansion, and the command is kept for display.
        return joined_text(self.display_content, "").strip() or typed

    @property
    def attachments(self) -> list[str]:
        return _ATTACHED_FILE.findall(self.text.partition(_ATTACHED_FILES)[2])


READER = LineReader(GeminiRecord)


def spoken_parts(content: Any) -> list[str] | None:
    """A message's text, without thoughts, media, or tools' results and what follows them."""
    if content is None:
        return None
    parts = as_list(content) or [content]
    texts = [
        as_text(p) or as_text(as_dict(p).get("text"))
        for p in parts
        if not as_dict(p).get("thought")
    ]
    if any("functionResponse" in as_dict(part) for part in parts):
        return [text for text in texts if text.startswith(_STEERING)]
    return texts


def records_in(damage: Damage) -> Iterator[GeminiRecord]:
    """The records of the file at `damage.path`. An older file is one record, if it is whole."""
    if damage.path.endswith(".jsonl"):
        yield from READER.read(damage)
        return
    text = decode_text(read_bytes(damage.path))
    is_whole = False
    for _, _, value in intact_objects(text):
        if record := READER.convert(value):
            is_whole = is_whole or bool(record.session_id)
            yield record
    if text.strip() and not is_whole:
        damage.skipped += 1
