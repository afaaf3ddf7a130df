"""Codex CLI: rollout files under `sessions/` and `archived_sessions/`."""

from __future__ import annotations

import os
import time
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from ...model.detail import Detail
from ...model.session import SHORT_ID_LENGTH
from ...model.transcript import Transcript
from ...system.sqlite import Databases
from ..base import Home, McpConfig, RootScan, Source, StoredKind, StoredSession, server_entry
from .files import ARCHIVE, parent_of, rollouts, thread_names

_RECENT_SECONDS = 7 * 24 * 3600


class Codex(Source):
    name = "codex"
    label = tag = speaker = "Codex"
    location_variables = ("CODEX_HOME", "CODEX_SQLITE_HOME")
    resume_command = ("codex", "resume", "{id}")
    new_command = ("codex", "--", "{prompt}")
    fork_command = ("codex", "fork", "{id}")

    def roots(self, home: Home) -> Iterable[Path]:
        return [home.folder("CODEX_HOME", ".codex")]

    def scan(self, root_scan: RootScan) -> None:
        # A rewind goes on in a new file, whose own id sorts later, and which refers to the last.
        newest = {each.session_id: each.path for each in sorted(rollouts(root_scan))}
        if newest:
            root_scan.add_landmark(os.path.join(root_scan.root.path, "session_index.jsonl"))
            names = thread_names(root_scan.root.path)
            for session_id, path in newest.items():
                name = zlib.crc32(names.get(session_id, "").encode("utf-8", "replace"))
                root_scan.add_file(session_id, StoredKind.LOG, path, context=name)
            _stamp_parents(root_scan.copies)

    def read(self, copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
        from .reader import read_session

        return read_session(copy, databases, detail)

    def resume_warning(self, log: StoredSession) -> str | None:
        is_archived = Path(log.path).parent.name == ARCHIVE
        return f"It is archived: first run codex unarchive {log.id}" if is_archived else None

    def mcp_configs(
        self, home: Home, command: Sequence[str], variables: Mapping[str, str]
    ) -> Iterable[McpConfig]:
        for root in filter(Path.is_dir, self.roots(home)):
            yield McpConfig(
                self.label, root / "config.toml", "mcp_servers", server_entry(command, variables)
            )

    def short_id(self, session_id: str) -> str:
        return session_id[-SHORT_ID_LENGTH:]  # It starts with a time.


def _stamp_parents(copies: list[StoredSession]) -> None:
    """Add each sub-agent's stamp to its parent's.

    Only a file's content tells whose it is, so only the recent files are opened. When an older
    sub-agent is woken, its parent's own file changes too.
    """
    since = min(time.time(), max((copy.modified for copy in copies), default=0)) - _RECENT_SECONDS
    subagents: Counter[str] = Counter()
    for copy in copies:
        if copy.modified > since and (parent := parent_of(copy.path)):
            subagents[parent] += copy.stamp
    for place, copy in enumerate(copies):
        if copy.id in subagents:
            copies[place] = replace(copy, stamp=hash((copy.stamp, subagents[copy.id])))
