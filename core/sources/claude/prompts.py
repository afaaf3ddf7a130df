"""The three ways in which a prompt reaches a Claude Code log: typed, queued, or as a command."""

from __future__ import annotations

import re
from typing import Any

from ..parsing.dialogue import Dialogue
from ..parsing.values import as_dict, as_text, as_time
from .records import INTERRUPTED, LogRecord, blocks_of, is_typed, slash_command, text_of

_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")
_MENTIONS = ("file", "directory", "pdf_reference")


class Prompts:
    """Holds each prompt back until its reply begins, because its attachments come after it."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._text = ""
        self._at: float | None = None
        self._attachments: list[str] = []
        self._is_sent = False
        """False for a slash command that may turn out to be local, like /model."""
        self._queue: list[str] = []
        self._has_attachments = False
        self._last_unqueued = ""

    def add_user(self, record: LogRecord) -> None:
        text, at = record.user_text, as_time(record.timestamp)
        if command := slash_command(text):
            self._hold(command, at, is_sent=False)
        elif is_typed(text, record.origin):
            self._hold(text, at, attachments=_media(record.blocks))
            self._queue = [queued for queued in self._queue if queued != text]
        elif record.is_meta:
            # A command's expansion is for the model. A caveat or a reminder opens with a tag.
            self._is_sent |= text_of(record.blocks)[:1] not in ("", "<")
        elif text.startswith(INTERRUPTED):
            self.flush()
            self._dialogue.end("cancelled")
        elif text:
            self.add_local_output(text)
        elif media := _media(record.blocks):
            self._hold("", at, attachments=media)

    def add_local_output(self, text: str) -> None:
        """A command that printed something is local, unless its arguments then draw a reply."""
        if not (text.startswith("<local-command-") and " " in self._text):
            self.flush()

    def add_attachment(self, record: LogRecord) -> None:
        self._has_attachments = True
        fields = as_dict(record.attachment)
        if fields.get("type") == "queued_command":
            blocks = blocks_of(fields.get("prompt"))
            text = text_of(blocks)
            is_prompt = fields.get("commandMode") in (None, "prompt") and not fields.get("isMeta")
            if is_prompt and is_typed(text, fields.get("origin")) and text != self._last_unqueued:
                self._hold(text, as_time(record.timestamp), attachments=_media(blocks))
            self._last_unqueued = ""
        elif fields.get("type") in _MENTIONS and self._text:
            self._attachments.append(
                as_text(fields.get("filename") or fields.get("path")) or "file"
            )

    def add_queue_operation(self, record: LogRecord) -> None:
        """Releases that log no attachments record a mid-turn prompt only as leaving the queue."""
        if self._has_attachments:
            return
        text = text_of(blocks_of(record.content))
        if record.operation == "enqueue" and is_typed(text):
            self._queue.append(text)
        elif record.operation == "popAll":  # The user took them back to edit them.
            self._queue.clear()
        elif record.operation in ("dequeue", "remove") and self._queue:
            if text and text not in self._queue:
                return
            text = text or self._queue[0]
            self._queue.remove(text)
            # A queued slash command is run rather than sent, and then has its own record.
            if record.operation == "remove" and not _COMMAND.match(text):
                self._hold(text, as_time(record.timestamp))
                self._last_unqueued = text

    def flush(self, is_answered: bool = False) -> None:
        """Add the prompt that is held, if it went to the model."""
        if (self._text or self._attachments) and (self._is_sent or is_answered):
            self._dialogue.prompt(self._text, self._at, self._attachments)
        self._text, self._attachments = "", []

    def _hold(
        self,
        text: str,
        at: float | None,
        is_sent: bool = True,
        attachments: list[str] | None = None,
    ) -> None:
        self.flush()
        self._text, self._at, self._is_sent = text, at, is_sent
        self._attachments = attachments or []


def _media(blocks: list[dict[str, Any]]) -> list[str]:
    """Pasted images and documents, which have no name."""
    return [block["type"] for block in blocks if block.get("type") in ("image", "document")]
