"""The agents whose history Hangar reads."""

from __future__ import annotations

from ..model.session import SHORT_ID_LENGTH
from .base import Source
from .claude import ClaudeCode
from .codex import Codex
from .copilot import CopilotCli
from .gemini import GeminiCli
from .opencode import OpenCode
from .vscode import VsCode

SOURCES: dict[str, Source] = {
    source.name: source
    for source in (
        CopilotCli(),
        VsCode(),
        ClaudeCode(),
        Codex(),
        GeminiCli(),
        OpenCode(),
    )
}


def short_id(source: str, session_id: str) -> str:
    """The user's database may name a source that this release does not know."""
    known = SOURCES.get(source)
    return known.short_id(session_id) if known else session_id[:SHORT_ID_LENGTH]
