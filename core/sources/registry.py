"""The agents whose history Hangar reads."""

from __future__ import annotations

from .base import Source
from .copilot import CopilotCli
from .vscode import VsCode

SOURCES: dict[str, Source] = {
    source.name: source
    for source in (
        CopilotCli(),
        VsCode(),
    )
}
