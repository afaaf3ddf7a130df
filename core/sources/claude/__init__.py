"""Claude Code: `projects/<folder>/<id>.jsonl`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ...model.detail import Detail
from ...model.transcript import Transcript
from ...system.sqlite import Databases
from ..base import (
    Home,
    McpConfig,
    PresenceTracker,
    RootScan,
    Source,
    StoredKind,
    StoredSession,
    server_entry,
)
from ..parsing.log_files import report_unknown_files, stamp_of_logs

_OTHER_FORMAT = re.compile(r"([0-9a-f-]{36})\.(?:json|db|sqlite|jsonl\.(?:gz|zst))")


class ClaudeCode(Source):
    name = "claude"
    label = "Claude Code"
    tag = speaker = "Claude"
    location_variables = ("CLAUDE_CONFIG_DIR",)
    resume_command = ("claude", "--resume", "{id}")
    new_command = ("claude", "--session-id={new_id}", "--name={name}", "--", "{prompt}")
    fork_command = (*resume_command, "--fork-session", "--session-id={new_id}", "--name={name}")

    def roots(self, home: Home) -> Iterable[Path]:
        return [home.folder("CLAUDE_CONFIG_DIR", ".claude")]

    def scan(self, root_scan: RootScan) -> None:
        projects = os.path.join(root_scan.root.path, "projects")
        for project in root_scan.names_in(projects) or ():
            _scan_project(root_scan, os.path.join(projects, project))

    def read(self, copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
        from .reader import read_session

        return read_session(Path(copy.path), detail)

    def presence_tracker(self, root: str) -> PresenceTracker:
        from .presence import ClaudeTracker

        return ClaudeTracker(root)

    def mcp_configs(
        self, home: Home, command: Sequence[str], variables: Mapping[str, str]
    ) -> Iterable[McpConfig]:
        path = home.folder("CLAUDE_CONFIG_DIR", "") / ".claude.json"
        if path.exists() or home.folder("CLAUDE_CONFIG_DIR", ".claude").is_dir():
            entry = {"type": "stdio", **server_entry(command, variables)}
            yield McpConfig(self.label, path, "mcpServers", entry)


def _scan_project(root_scan: RootScan, folder: str) -> None:
    names = set(root_scan.names_in(folder) or ())
    unknown = []
    for name in sorted(names):
        if name.endswith(".jsonl") and not name.startswith(("agent-", ".")):
            session_id, subagents = name.removesuffix(".jsonl"), 0
            if session_id in names:
                subagents = stamp_of_logs(root_scan, os.path.join(folder, session_id, "subagents"))
            path = os.path.join(folder, name)
            root_scan.add_file(session_id, StoredKind.LOG, path, context=subagents)
        elif (other := _OTHER_FORMAT.fullmatch(name)) and f"{other[1]}.jsonl" not in names:
            unknown.append(name)
    report_unknown_files(root_scan, folder, unknown)
