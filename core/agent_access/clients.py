"""The agents that are installed here, and where each takes its settings."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..config import Config
from ..sources.base import Home, McpConfig
from ..sources.copilot import copilot_home
from ..sources.variables import location_variables
from ..sources.vscode.places import profile_folders

__all__ = ["AgentClients", "McpConfig"]


class AgentClients:
    def __init__(self, home: Home, config: Config) -> None:
        self._home, self._sources = home, config.enabled_sources()

    def location_variables(self) -> dict[str, str]:
        """The variables that are set and that say where Hangar's or an agent's files are."""
        return location_variables(self._home)

    def mcp_configs(self, command: Sequence[str]) -> list[McpConfig]:
        """Where to register a server that this command starts."""
        variables = self.location_variables()
        by_path = {
            config.path: config
            for source in self._sources.values()
            for config in source.mcp_configs(self._home, command, variables)
        }
        return list(by_path.values())

    def editor_profiles(self) -> list[Path]:
        """The folder of each of VS Code's profiles."""
        return profile_folders(self._home) if "vscode" in self._sources else []

    def copilot_folders(self) -> list[Path]:
        """The folders from which Copilot CLI and VS Code take instructions and hooks."""
        own = copilot_home(self._home)
        if self.editor_profiles():  # VS Code reads ~/.copilot, wherever the CLI's home is.
            return list(dict.fromkeys([own, self._home.path / ".copilot"]))
        return [own] if "copilot" in self._sources and own.is_dir() else []
