"""Hangar's entry in one agent's list of MCP servers, as edits to the text of its file."""

from __future__ import annotations

import json
import re
from typing import Any

from ...core.text.cleaning import last_segment
from . import jsonc, toml_tables

NAME = "hangar"
_WHERE_HANGAR_IS = ("command", "args")
_VARIABLES = ("env", "environment")


class Registration:
    """Hangar's entry in one file. Raises ValueError, with the reason, if it can't be edited."""

    def __init__(self, file_name: str, section: str, text: str | None) -> None:
        self._section, self._text = section, text or ""
        self._is_toml = file_name.endswith(".toml")
        syntax = toml_tables if self._is_toml else jsonc
        self._get, self._put, self._remove = syntax.get, syntax.put, syntax.remove
        self.is_blank = not self._is_toml and jsonc.is_blank(self._text)

    def servers(self) -> dict[str, Any] | None:
        servers = None if self.is_blank else self._get(self._text, [self._section])
        if servers is not None and not isinstance(servers, dict):
            raise ValueError(f'"{self._section}" is not an object')
        return servers

    def entry(self) -> dict[str, Any] | None:
        entry: dict[str, Any] | None = (self.servers() or {}).get(NAME)
        if entry is not None and not _runs_hangar(entry):
            raise ValueError(f'another server is already named "{NAME}"')
        return entry

    def has_predecessor(self) -> bool:
        others = {name: each for name, each in (self.servers() or {}).items() if name != NAME}
        return "copilot-workspaces" in json.dumps(others, default=str).replace("_", "-")

    def added(self, wanted: dict[str, Any]) -> str:
        """Of an entry that is there, only what finds Hangar and its files is renewed."""
        text, entry, path = self._text, self.entry(), [self._section, NAME]
        if self.is_blank:
            document = json.dumps({self._section: {NAME: wanted}}, indent=2, ensure_ascii=False)
            return f"{text}\n{document}\n" if text else f"{document}\n"
        if entry is None:
            return str(self._put(text, path, wanted))
        for key in wanted.keys() & {*_WHERE_HANGAR_IS, *_VARIABLES}:
            own = entry.get(key)
            value = (
                own | wanted[key] if key in _VARIABLES and isinstance(own, dict) else wanted[key]
            )
            if own != value:
                text = self._put(text, [*path, key], value)
        return text

    def removed(self, section_too: bool, document_too: bool) -> str:
        """What Hangar added around its entry goes too, unless the user has put anything in it."""
        if self.entry() is None:
            return self._text
        text: str = self._remove(self._text, [self._section, NAME])
        if section_too and not self._is_toml and jsonc.is_bare(text, [self._section]):
            text = jsonc.remove(text, [self._section])
            if document_too:
                text = re.sub(r"\n?\{\s*\}\n\Z", "", text)
        return text


def _runs_hangar(entry: Any) -> bool:
    if not isinstance(entry, dict):
        return False
    parts = (entry.get(key, []) for key in _WHERE_HANGAR_IS)
    words = [str(word) for part in parts for word in (part if isinstance(part, list) else [part])]
    names = {last_segment(word).lower().removesuffix(".exe") for word in words[:-1]}
    return words[-1:] == ["mcp"] and not names.isdisjoint(("hangar", "copilot_hangar.cli"))
