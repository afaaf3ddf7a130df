"""Hangar's entry in one agent's list of MCP servers, as edits to the text of its file."""

from __future__ import annotations

import json
from typing import Any

from ...core.sources.base import McpConfig
from . import jsonc

NAME = "hangar"
_WHERE_HANGAR_IS = ("command", "args")


class Registration:
    """Its methods raise ValueError, with the reason, if the file must be left alone."""

    def __init__(self, config: McpConfig, text: str | None) -> None:
        self._config = config
        self._is_blank = not (text or "").strip("\ufeff \t\r\n")
        self._text = text or ""

    def servers(self) -> dict[str, Any]:
        servers = None if self._is_blank else jsonc.get(self._text, [self._config.section])
        if servers is not None and not isinstance(servers, dict):
            raise ValueError(f'"{self._config.section}" is not an object')
        return servers or {}

    def has_section(self) -> bool:
        return not self._is_blank and jsonc.get(self._text, [self._config.section]) is not None

    def entry(self) -> dict[str, Any] | None:
        entry: dict[str, Any] | None = self.servers().get(NAME)
        if entry is not None and not _runs_hangar(entry):
            raise ValueError(f'another server is already named "{NAME}"')
        return entry

    def has_predecessor(self) -> bool:
        others = {name: each for name, each in self.servers().items() if name != NAME}
        return "copilot-workspaces" in json.dumps(others, default=str).replace("_", "-")

    def added(self) -> str:
        """Of an entry that is there, only the path is renewed: the rest may be the user's."""
        section, wanted, entry = self._config.section, self._config.entry, self.entry()
        if self._is_blank:
            return (
                self._text
                + json.dumps({section: {NAME: wanted}}, indent=2, ensure_ascii=False)
                + "\n"
            )
        if entry is None:
            return jsonc.put(self._text, [section, NAME], wanted)
        text = self._text
        for key in _WHERE_HANGAR_IS:
            if key in wanted and entry.get(key) != wanted[key]:
                text = jsonc.put(text, [section, NAME, key], wanted[key])
        return text

    def removed(self, section_too: bool) -> str:
        if self.entry() is None:
            return self._text
        is_alone = section_too and self.servers().keys() == {NAME}
        return jsonc.remove(self._text, [self._config.section, *([] if is_alone else [NAME])])


def _runs_hangar(entry: Any) -> bool:
    if not isinstance(entry, dict):
        return False
    line = json.dumps([entry.get(key) for key in _WHERE_HANGAR_IS], default=str)
    return "hangar" in line.lower() and '"mcp"' in line
