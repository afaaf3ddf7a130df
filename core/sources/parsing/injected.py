"""Text that an agent adds to a prompt, or sends as one, which the user never typed."""

from __future__ import annotations

import re

_INJECTED_TAG = re.compile(
    r"\s*<(skill-context|system[_-]notification|system[_-]reminder|reminder|current_datetime"
    r"|ide_opened_file|ide_selection)[ >]"
)


def typed_text(content: str) -> str:
    """The prompt without the injected blocks that open it. Empty if nothing else is there."""
    position = 0
    while tag := _INJECTED_TAG.match(content, position):
        closing = f"</{tag[1]}>"
        end = content.find(closing, tag.end())
        if end < 0:
            break
        position = end + len(closing)
    return content[position:].lstrip() if position or content.isspace() else content


def starts_with_injected_text(content: str) -> bool:
    """Whether an injected block opens the text, even one that is cut off before its end."""
    return _INJECTED_TAG.match(content) is not None
