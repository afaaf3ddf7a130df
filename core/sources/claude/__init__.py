"""Claude Code: `projects/<folder>/<id>.jsonl`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ...model.detail import Detail
from ...model.transcript import Transcript
from ...system.sqlite import Databases
from ..base import Home, McpConfig, Root, RootScan, Source, StoredKind, StoredSession, server_entry


class ClaudeCode(Source):
    name = "claude"
    label = "Claude Code"
    tag = speaker = "Claude"
    location_variables = ("CLAUDE_CONFIG_DIR",)
    resume_command = ("claude", "--resume", "{id}")

    def roots(self, home: Home) -> Iterable[Path]:
        return [home.folder("CLAUDE_CONFIG_DIR", ".claude")]

    def scan(self, root_scan: RootScan) -> None:
        projects = os.path.join(root_scan.root.path, "projects")
        for project in root_scan.names_in(projects) or ():
            folder = os.path.join(projects, project)
            for name in root_scan.names_in(folder) or ():
                if name.endswith(".jsonl") and not name.startswith(("agent-", ".")):
                    root_scan.add_file(
                        name[: -len(".jsonl")], StoredKind.LOG, os.path.join(folder, name)
                    )

    def read(self, copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
        from .reader import read_session

        return read_session(Path(copy.path), detail)

    def watched_folders(self, root: Root) -> Iterable[str]:
        return [os.path.join(root.path, "projects")]

    def mcp_configs(
        self, home: Home, command: Sequence[str], variables: Mapping[str, str]
    ) -> Iterable[McpConfig]:
        path = home.folder("CLAUDE_CONFIG_DIR", "") / ".claude.json"
        if path.exists() or home.folder("CLAUDE_CONFIG_DIR", ".claude").is_dir():
            entry = {"type": "stdio", **server_entry(command, variables)}
            yield McpConfig(self.label, path, "mcpServers", entry)
