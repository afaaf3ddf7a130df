"""GitHub Copilot CLI: `session-state/` and `session-store.db`, either of which is enough."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from ...errors import Problem, cause_of
from ...model.detail import Detail
from ...model.session import Session
from ...model.transcript import Transcript
from ...system.sqlite import Databases
from ..base import (
    ClipboardText,
    Home,
    McpConfig,
    Root,
    RootScan,
    Source,
    StoredKind,
    StoredSession,
    server_entry,
)
from ..parsing.titles import real_title
from . import store
from .events import read_events
from .locks import is_held
from .metadata import Metadata, read_metadata


def copilot_home(home: Home) -> Path:
    return home.folder("COPILOT_HOME", ".copilot")


def copilot_config(home: Home, command: Sequence[str], variables: Mapping[str, str]) -> McpConfig:
    entry = {"type": "local", **server_entry(command, variables), "tools": ["*"]}
    return McpConfig("Copilot CLI", copilot_home(home) / "mcp-config.json", "mcpServers", entry)


class CopilotCli(Source):
    name = "copilot"
    label = "Copilot CLI"
    tag = "CLI"
    speaker = "Copilot"
    rewinds = False
    location_variables = ("COPILOT_HOME",)
    resume_command = ("copilot", "--resume={id}")

    def roots(self, home: Home) -> Iterable[Path]:
        return [copilot_home(home)]

    def usual_roots(self, home: Home) -> Iterable[Path]:
        return self.roots(home)

    def scan(self, root_scan: RootScan) -> None:
        logs = os.path.join(root_scan.root.path, "session-state")
        names = root_scan.names_in(logs)
        for name in names or ():
            if name.startswith("."):
                continue
            if name.endswith(".jsonl"):
                root_scan.add_file(
                    name[: -len(".jsonl")], StoredKind.OLDER_LOG, f"{logs}{os.sep}{name}"
                )
                continue
            folder, found = f"{logs}{os.sep}{name}{os.sep}", len(root_scan.copies)
            root_scan.add_file(name, StoredKind.LOG, f"{folder}events.jsonl")
            root_scan.add_file(name, StoredKind.METADATA, f"{folder}workspace.yaml")
            if len(root_scan.copies) == found:  # It may be only an instant old.
                root_scan.add_landmark(folder)
        store_path = os.path.join(root_scan.root.path, "session-store.db")
        store.scan(root_scan, store_path, orphaned=names is not None)

    def read(self, copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
        if copy.kind is StoredKind.STORE:
            return store.read_turns(databases[copy.path], copy.id)
        return read_events(copy.path, detail) if copy.is_log else Transcript()

    def annotate(
        self, transcript: Transcript, copies: Sequence[StoredSession], databases: Databases
    ) -> Transcript:
        metadata, stored = Metadata(), Transcript()
        for copy in copies:
            try:
                if copy.kind is StoredKind.METADATA:
                    metadata = read_metadata(copy.path)
                elif copy.kind is StoredKind.STORE:
                    stored = store.read_facts(databases[copy.path], copy.id)
            except (OSError, ValueError, sqlite3.Error) as error:
                problem = Problem(copy.path, cause_of(error))
                transcript = replace(transcript, problems=(*transcript.problems, problem))
        title = metadata.name if metadata.user_named else None
        # Without the first prompt to compare with, any other name could be an echo of it.
        starts_with_prompt = transcript.messages and transcript.messages[0].role == "user"
        if not title and transcript.prompts and (starts_with_prompt or not transcript.problems):
            title = real_title([metadata.name, metadata.facts.title, stored.title], transcript)
        # The store comes first, since older releases overwrite the YAML's folder on resuming.
        return replace(store.fill_blanks(transcript, stored, metadata.facts), title=title)

    def is_live(self, root: str, session_id: str) -> bool:
        return is_held(os.path.join(root, "session-state", session_id))

    def watched_folders(self, root: Root) -> Iterable[str]:
        return [os.path.join(root.path, "session-state")]

    def awaited_files(self, copy: StoredSession) -> Iterable[str]:
        return [os.path.join(os.path.dirname(copy.path), "events.jsonl")]

    def mcp_configs(
        self, home: Home, command: Sequence[str], variables: Mapping[str, str]
    ) -> Iterable[McpConfig]:
        if copilot_home(home).is_dir():
            yield copilot_config(home, command, variables)

    def clipboard_text(self, session: Session) -> ClipboardText:
        advice = "Paste it into Copilot CLI."
        return ClipboardText(f"/resume {session.id}", "/resume", "the command", advice)
