"""The records of a Claude Code log, and which of their text the user typed."""

from __future__ import annotations

import re
from typing import Any

from msgspec import Struct

from ..parsing.injected import typed_text
from ..parsing.jsonl import LineReader
from ..parsing.values import as_dict, as_list, as_text

INTERRUPTED = "[Request interrupted by user"
_NOT_TYPED = re.compile(
    r"\s*<(?:(?:local-)?command-\w+|bash-\w+|(?:task|agent)-notification|user-prompt-submit-hook)>"
)


class LogRecord(Struct, rename="camel"):
    type: str
    uuid: Any = None
    parent_uuid: Any = None
    logical_parent_uuid: Any = None
    session_id: Any = None
    forked_from: Any = None
    timestamp: Any = None
    cwd: Any = None
    git_branch: Any = None
    message: Any = None
    origin: Any = None
    tool_use_result: Any = None
    plan_content: Any = None
    is_meta: Any = None
    is_compact_summary: Any = None
    is_sidechain: Any = None
    is_api_error_message: Any = None
    attachment: Any = None
    data: Any = None
    operation: Any = None
    content: Any = None
    custom_title: Any = None
    ai_title: Any = None
    summary: Any = None
    leaf_uuid: Any = None
    pr_number: Any = None
    relocated_cwd: Any = None

    @property
    def blocks(self) -> list[dict[str, Any]]:
        return blocks_of(as_dict(self.message).get("content"))

    @property
    def user_text(self) -> str:
        """The text that was sent in the user's name. Empty for tools' results."""
        if self.type != "user" or self.is_meta or self.is_compact_summary:
            return ""
        return text_of(self.blocks)


READER = LineReader(LogRecord)


def blocks_of(content: Any) -> list[dict[str, Any]]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return list(map(as_dict, as_list(content)))


def text_of(blocks: list[dict[str, Any]]) -> str:
    if any(block.get("type") == "tool_result" for block in blocks):
        return ""
    texts = (typed_text(as_text(block.get("text"))) for block in blocks)
    return "\n\n".join(filter(None, texts))


def is_typed(text: str, origin: Any = None) -> bool:
    """Whether text in the user's name is a prompt, and not something that the program sent."""
    if as_dict(origin).get("kind") == "task-notification":
        return False
    return bool(text) and not _NOT_TYPED.match(text) and not text.startswith(INTERRUPTED)


def slash_command(text: str) -> str:
    """The command line that the user typed, if this text is the record of one."""
    if not text.lstrip().startswith("<command-"):
        return ""
    name = tagged(text, "command-name")
    return f"{name} {tagged(text, 'command-args')}".strip() if name.startswith("/") else ""


def tagged(text: str, tag: str) -> str:
    """What lies between the first opening and the last closing of a tag."""
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0].strip()
