"""The summaries that Copilot writes when it compacts a conversation."""

from __future__ import annotations

import re

from ...model.transcript import Checkpoint

_SECTION_TAG = re.compile(r"</?[a-z_]{1,30}>\n?")


def parse_checkpoint(text: str, default_title: str = "") -> Checkpoint:
    """A checkpoint from a summary in tagged sections, as the log and the session's folder have."""
    title, text = _take_section(text, "checkpoint_title")
    next_steps, text = _take_section(text, "next_steps")
    return Checkpoint(title or default_title, _SECTION_TAG.sub("", text).strip(), next_steps)


def _take_section(summary: str, tag: str) -> tuple[str, str]:
    """The text inside a tag, and the summary without it."""
    before, _, rest = summary.partition(f"<{tag}>")
    inside, _, after = rest.partition(f"</{tag}>")
    return inside.strip(), before + after
