"""What an installation consists of on this machine."""

from __future__ import annotations

import json
import re
import shlex
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from ...core.agent_access.clients import AgentClients, McpConfig
from ...core.system.programs import find_program
from ...core.system.shells import powershell_line
from .. import guidance, hooks

_HOOK_SECONDS = 5
_HANGARS_HOOK = re.compile(r"(?:& )?[^;&|]*hangar(?:\.exe|\.cli)?'? hook (?:session-start|prompt)")


class OwnFile(Struct, frozen=True):
    """A file that is Hangar's alone."""

    path: Path
    content: str
    what: str
    is_hook: bool = False
    supersedes: Path | None = None
    """A file that an earlier release wrote, whose work this one does."""


class InstallPlan:
    def __init__(self, clients: AgentClients) -> None:
        self._clients = clients
        self.command = _hangar_command()
        # An editor that was started from the desktop has none of the shell's variables, and a
        # server that looked for the workspaces elsewhere would not know which are private.
        self.variables = clients.location_variables()

    def configs(self) -> list[McpConfig]:
        """The MCP config of each agent that is installed."""
        return self._clients.mcp_configs([*self.command, "mcp"])

    def files(self) -> Iterator[OwnFile]:
        profiles = self._clients.editor_profiles()
        for profile in profiles:
            path = profile / "prompts/history.prompt.md"
            yield OwnFile(path, guidance.PROMPT_FILE, "the /history prompt")
        # VS Code reads these folders too, so a second copy among its prompts would be sent twice.
        for folder in self._clients.copilot_folders():
            path = folder / "instructions/hangar.instructions.md"
            yield OwnFile(path, guidance.INSTRUCTIONS_FILE, "instructions")
            path, superseded = folder / "hooks/hangar.json", folder / "hooks/hangar-vscode.json"
            yield OwnFile(path, self._hooks(), "the hooks", is_hook=True, supersedes=superseded)

    def _hooks(self) -> str:
        """In Copilot CLI's form, which VS Code reads too. Each would also run the other's form."""

        def hook(event: str) -> list[dict[str, object]]:
            command = [*self.command, "hook", event]
            lines = {"bash": shlex.join(command), "powershell": powershell_line(command)}
            return [{"type": "command", **lines, "timeoutSec": _HOOK_SECONDS, **self._env()}]

        events = {
            "sessionStart": hook(hooks.SESSION_START),
            "userPromptSubmitted": hook(hooks.PROMPT),
        }
        return json.dumps({"version": 1, "hooks": events}, indent=2) + "\n"

    def _env(self) -> dict[str, object]:
        return {"env": self.variables} if self.variables else {}


def _hangar_command() -> list[str]:
    """This very installation, by absolute path."""
    script = find_program("hangar", {"PATH": sysconfig.get_path("scripts")})
    return [script] if script else [sys.executable, "-P", "-m", "copilot_hangar.cli"]


def holds_only_hangars_hooks(text: str) -> bool:
    """Whether a hook file is as some installation of Hangar wrote it, wherever that was."""
    try:
        entries = [entry for each in json.loads(text)["hooks"].values() for entry in each]
        return all(_HANGARS_HOOK.fullmatch(entry["command"]) for entry in entries)
    except (ValueError, LookupError, TypeError, AttributeError):
        return False
