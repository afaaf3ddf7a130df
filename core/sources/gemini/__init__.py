"""Gemini CLI: `tmp/<project>/chats/session-*.jsonl`, and the older `.json`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from ...model.detail import Detail
from ...model.transcript import Transcript
from ...system.sqlite import Databases
from ...text.cleaning import decode_text
from ..base import Home, McpConfig, RootScan, Source, StoredKind, StoredSession, server_entry
from ..parsing.jsonl import open_history
from ..parsing.log_files import report_unknown_files, stamp_of_logs

_HEAD_BYTES = 1024


class GeminiCli(Source):
    name = "gemini"
    label = "Gemini CLI"
    tag = speaker = "Gemini"
    location_variables = ("GEMINI_CLI_HOME",)
    resume_command = ("gemini", "--resume", "{id}")
    new_command = ("gemini", "--session-id={new_id}", "--prompt-interactive={prompt}")

    def roots(self, home: Home) -> Iterable[Path]:
        return [home.folder("GEMINI_CLI_HOME", "") / ".gemini"]

    def scan(self, root_scan: RootScan) -> None:
        projects = os.path.join(root_scan.root.path, "tmp")
        known = root_scan.stamp_of(os.path.join(root_scan.root.path, "projects.json"))
        for project in root_scan.names_in(projects) or ():
            folder = root_scan.stamp_of(os.path.join(projects, project, ".project_root")) or known
            _scan_chats(root_scan, os.path.join(projects, project, "chats"), folder)

    def read(self, copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
        from .reader import read_session

        return read_session(Path(copy.path), detail)

    def mcp_configs(
        self, home: Home, command: Sequence[str], variables: Mapping[str, str]
    ) -> Iterable[McpConfig]:
        for root in filter(Path.is_dir, self.roots(home)):
            yield McpConfig(
                self.label, root / "settings.json", "mcpServers", server_entry(command, variables)
            )


def _scan_chats(root_scan: RootScan, chats: str, folder_stamp: int) -> None:
    names = set(root_scan.names_in(chats) or ())
    unknown = []
    for name in sorted(name for name in names if name.startswith("session-")):
        path, stem = os.path.join(chats, name), name.partition(".")[0]
        if name.endswith((".jsonl", ".json")):
            try:
                session_id, context = _session_id(path), folder_stamp
            except OSError as error:
                root_scan.failed(path, error)
                continue
            if session_id in names:
                context += stamp_of_logs(root_scan, os.path.join(chats, session_id))
            kind = StoredKind.LOG if name.endswith(".jsonl") else StoredKind.OLDER_LOG
            root_scan.add_file(session_id, kind, path, context=context)
        elif names.isdisjoint((f"{stem}.jsonl", f"{stem}.json")):
            unknown.append(name)
    report_unknown_files(root_scan, chats, unknown)


def _session_id(path: str) -> str:
    """The file's name has only its first eight characters, which must do if the header is lost."""
    with open_history(path) as file:
        header = re.search(r'"sessionId"\s*:\s*"([\w-]+)"', decode_text(file.read(_HEAD_BYTES)))
    return header[1] if header else Path(path).stem.rpartition("-")[2]
