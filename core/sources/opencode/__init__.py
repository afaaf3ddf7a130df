"""OpenCode: its databases, and the older tree of JSON files under `storage/`.

A database also holds credentials. Only its tables of sessions, messages and parts are ever read.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from ...model.detail import Detail
from ...model.session import SHORT_ID_LENGTH
from ...model.transcript import Transcript
from ...system.sqlite import Databases
from ..base import Home, McpConfig, RootScan, Source, StoredKind, StoredSession
from .tables import add_rows


def _data_folder(home: Home) -> Path:
    return home.folder("XDG_DATA_HOME", ".local/share") / "opencode"


class OpenCode(Source):
    name = "opencode"
    label = speaker = "OpenCode"
    tag = "OpenC"
    location_variables = ("OPENCODE_DB",)
    resume_command = ("opencode", "-s", "{id}")
    new_command = ("opencode", "--prompt={prompt}")
    fork_command = (*resume_command, "--fork")

    def roots(self, home: Home) -> Iterable[Path]:
        """A root is the data folder, or a database that was moved."""
        moved = home.variables.get("OPENCODE_DB")
        return [_data_folder(home), *([_data_folder(home) / moved] if moved else [])]

    def scan(self, root_scan: RootScan) -> None:
        root = root_scan.root.path
        for database in _databases(root_scan):
            root_scan.add_database(database, partial(add_rows, database))
        sessions = os.path.join(root, "storage", "session")
        for project in root_scan.names_in(sessions) or ():
            for name in root_scan.names_in(os.path.join(sessions, project)) or ():
                if name.endswith(".json"):
                    session_id, path = name[: -len(".json")], os.path.join(sessions, project, name)
                    messages = root_scan.stamp_of(
                        os.path.join(root, "storage", "message", session_id)
                    )
                    root_scan.add_file(session_id, StoredKind.OLDER_LOG, path, context=messages)

    def read(self, copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
        from .reader import read_session
        from .storage import FileTree, Tables

        storage = (
            Tables(databases[copy.path], copy.path)
            if copy.kind is StoredKind.LOG
            else FileTree(Path(copy.path))
        )
        return read_session(storage, copy.id, detail)

    def mcp_configs(
        self, home: Home, command: Sequence[str], variables: Mapping[str, str]
    ) -> Iterable[McpConfig]:
        folder = home.folder("XDG_CONFIG_HOME", ".config") / "opencode"
        if folder.is_dir() or _data_folder(home).is_dir():
            with_comments = folder / "opencode.jsonc"
            path = with_comments if with_comments.exists() else folder / "opencode.json"
            environment = {"environment": dict(variables)} if variables else {}
            yield McpConfig(
                self.label, path, "mcp", {"type": "local", "command": list(command), **environment}
            )

    def short_id(self, session_id: str) -> str:
        return session_id[-SHORT_ID_LENGTH:]  # It starts with "ses_" and a time.


def _databases(root_scan: RootScan) -> list[str]:
    """The usual database, and that of each other release channel, such as `opencode-stable.db`."""
    root = root_scan.root.path
    if os.path.isfile(root):
        return [root]
    root_scan.add_landmark(root)
    of_channels = sorted(map(str, Path(root).glob("opencode-*.db")))
    return [os.path.join(root, "opencode.db"), *of_channels]
