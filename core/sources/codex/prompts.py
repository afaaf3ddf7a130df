"""What the user typed and attached in a Codex prompt."""

from __future__ import annotations

import re
from typing import Any

from ..parsing.values import as_dict, as_list, as_text, joined_text

# Editors put their context before the last such line, and Codex itself shows only what follows.
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_MENTIONED_FILES = "# Files mentioned by the user:"
_MENTIONED_FILE = re.compile(r"^## [^\n]{1,300}?: ([^\r\n]+)", re.MULTILINE)


def prompt_of(fields: dict[str, Any]) -> tuple[str, list[str]]:
    """The text and attachments of a `UserMessage` item, or of a legacy `user_message` event."""
    *before, text = _REQUEST.split(
        as_text(fields.get("message")) or joined_text(fields.get("content"))
    )
    mentions = "".join(before).partition(_MENTIONED_FILES)[2].partition("\n# ")[0]
    attachments = _MENTIONED_FILE.findall(mentions)
    attachments += map(as_text, as_list(fields.get("local_images")))
    attachments += ["image" for _ in as_list(fields.get("images"))]
    for part in map(as_dict, as_list(fields.get("content"))):
        attachments.append("image" if part.get("type") == "image" else as_text(part.get("path")))
    return text.strip() if before else text, list(filter(None, attachments))
