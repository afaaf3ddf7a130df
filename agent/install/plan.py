"""What an installation consists of on this machine."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from ...core.hangar import Hangar
from ...core.sources.base import McpConfig
from ...core.sources.copilot import copilot_home
from ...core.sources.registry import SOURCES
from ...core.sources.vscode.places import profile_folders
from ...core.system.shells import powershell_line
from .. import guidance, hooks

_HOOK_SECONDS = 5
_PASSED_ON = (
    *("HANGAR_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"),
    *(variable for source in SOURCES.values() for variable in source.location_variables),
)


class OwnFile(Struct, frozen=True):
    """A file that is Hangar's alone."""

    path: Path
    content: str
    what: str
    is_hook: bool = False


class Plan:
    def __init__(self, hangar: Hangar) -> None:
        self._home = home = hangar.home
        self._sources = hangar.config.enabled_sources()
        self.command = _hangar_command()
        # An editor that was started from the desktop has none of the shell's variables, and a
        # server that looked for the workspaces elsewhere would not know which are private.
        self.variables = {
            name: str(home.folder(name, "")) for name in _PASSED_ON if home.variables.get(name)
        }

    def configs(self) -> list[McpConfig]:
        """Those of the agents that are installed."""
        server = [*self.command, "mcp"]
        found = (
            each
            for s in self._sources.values()
            for each in s.mcp_configs(self._home, server, self.variables)
        )
        return list({config.path: config for config in found}.values())

    def files(self) -> Iterator[OwnFile]:
        profiles = profile_folders(self._home) if "vscode" in self._sources else []
        for profile in profiles:
            yield OwnFile(
                profile / "prompts/history.prompt.md", guidance.PROMPT_FILE, "the /history prompt"
            )
        has_cli = "copilot" in self._sources and copilot_home(self._home).is_dir()
        # VS Code reads ~/.copilot too, so a second copy among its prompts would be sent twice.
        folders = [copilot_home(self._home)] * (has_cli or bool(profiles))
        folders += [self._home.path / ".copilot"] * bool(profiles)
        for folder in dict.fromkeys(folders):
            yield OwnFile(
                folder / "instructions/hangar.instructions.md",
                guidance.INSTRUCTIONS_FILE,
                "instructions",
            )
            yield OwnFile(
                folder / "hooks/hangar.json", self._cli_hooks(), "Copilot CLI's hooks", True
            )
            if profiles:
                yield OwnFile(
                    folder / "hooks/hangar-vscode.json",
                    self._vscode_hooks(),
                    "VS Code's hooks",
                    True,
                )

    def _cli_hooks(self) -> str:
        def hook(event: str) -> list[dict[str, object]]:
            command = [*self.command, "hook", event]
            lines = {"bash": shlex.join(command), "powershell": powershell_line(command)}
            return [{"type": "command", **lines, "timeoutSec": _HOOK_SECONDS, **self._env()}]

        events = {
            "sessionStart": hook(hooks.SESSION_START),
            "userPromptSubmitted": hook(hooks.PROMPT),
        }
        return json.dumps({"version": 1, "hooks": events}, indent=2) + "\n"

    def _vscode_hooks(self) -> str:
        def hook(event: str) -> list[dict[str, object]]:
            command = [*self.command, "hook", event]
            line = powershell_line(command) if os.name == "nt" else shlex.join(command)
            return [{"type": "command", "command": line, "timeout": _HOOK_SECONDS, **self._env()}]

        events = {"SessionStart": hook(hooks.SESSION_START), "UserPromptSubmit": hook(hooks.PROMPT)}
        return json.dumps({"hooks": events}, indent=2) + "\n"

    def _env(self) -> dict[str, object]:
        return {"env": self.variables} if self.variables else {}


def _hangar_command() -> list[str]:
    """This very installation, by absolute path."""
    script = shutil.which("hangar", path=sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-P", "-m", "copilot_hangar.cli"]
