"""GitHub Copilot CLI: `session-state/` and `session-store.db`, either of which is enough."""

from __future__ import annotations

import os
import re
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from ...errors import Problem, cause_of
from ...model.detail import Detail
from ...model.session import Session
from ...model.transcript import Transcript
from ...system.sqlite import Databases
from ...text.cleaning import counted
from ..base import (
    ClipboardText,
    Home,
    McpConfig,
    PresenceTracker,
    Root,
    RootScan,
    Source,
    StoredKind,
    StoredSession,
    server_entry,
)
from ..parsing.titles import real_title
from . import store
from .earliest import session_id_of
from .metadata import Metadata, read_metadata
from .owners import locks_in

_MAYBE_A_LOG = re.compile(r"events\b|.*\.jsonl\b")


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
    rescans = True
    location_variables = ("COPILOT_HOME",)
    resume_command = ("copilot", "--resume={id}")
    new_command = ("copilot", "--session-id={new_id}", "--name={name}", "--interactive={prompt}")
    fork_command = ("copilot", "--resume={id}", "--interactive=/fork {name}")

    def roots(self, home: Home) -> Iterable[Path]:
        local_data = home.folder("LOCALAPPDATA", "AppData/Local")
        return [copilot_home(home), local_data / "Microsoft" / "VisualStudio" / "CopilotCli"]

    def usual_roots(self, home: Home) -> Iterable[Path]:
        return [copilot_home(home)]

    def scan(self, root_scan: RootScan) -> None:
        has_logs = _scan_logs(root_scan, os.path.join(root_scan.root.path, "session-state"))
        _scan_earliest(root_scan, os.path.join(root_scan.root.path, "history-session-state"))
        store_path = os.path.join(root_scan.root.path, "session-store.db")
        store.scan(root_scan, store_path, orphaned=has_logs)

    def read(self, copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
        # The parsers are slow to import, and a refresh that finds no change needs none.
        from .events import read_earliest_file, read_events
        from .folder import SessionFolder

        if copy.kind is StoredKind.STORE:
            return store.read_turns(databases[copy.path], copy.id)
        if not copy.is_log:
            return Transcript()
        if copy.path.endswith(".json"):
            return read_earliest_file(copy.path, detail)
        folder = SessionFolder(os.path.dirname(copy.path)) if copy.kind is StoredKind.LOG else None
        return read_events(copy.path, detail, copy.id, folder)

    def last_turn_start(self, log: StoredSession) -> int:
        from . import tail

        return tail.last_turn_start(log.path) if log.kind is StoredKind.LOG else 0

    def read_tail(self, log: StoredSession, start: int, detail: Detail) -> Transcript | None:
        from . import tail
        from .folder import SessionFolder

        folder = SessionFolder(os.path.dirname(log.path))
        return tail.read_tail(log.path, start, detail, log.id, folder)

    def annotate(
        self, transcript: Transcript, copies: Sequence[StoredSession], databases: Databases
    ) -> Transcript:
        from .folder import SessionFolder

        metadata, stored, undone = Metadata(), Transcript(), []
        folder = None
        for copy in copies:
            if copy.kind in (StoredKind.LOG, StoredKind.METADATA):
                folder = SessionFolder(os.path.dirname(copy.path))
            try:
                if copy.kind is StoredKind.METADATA:
                    metadata = read_metadata(copy.path)
                elif copy.kind is StoredKind.STORE:
                    stored = store.read_facts(databases[copy.path], copy.id)
                    if (metadata.name or metadata.facts.title) and not metadata.user_named:
                        undone = store.read_prompts(databases[copy.path], copy.id)
            except (OSError, ValueError, sqlite3.Error) as error:
                problem = Problem(copy.path, cause_of(error))
                transcript = replace(transcript, problems=(*transcript.problems, problem))
        title = _title(transcript, metadata, stored.title, undone)
        # The store comes first, since older releases overwrite the YAML's folder on resuming.
        transcript = replace(store.fill_blanks(transcript, stored, metadata.facts), title=title)
        # Undoing a turn takes a later `/cwd` out of the log, but the session stays where it is.
        now, known = metadata.facts.folder, (transcript.folder, *transcript.later_folders)
        if transcript.rewound_at and now and now != known[-1]:
            transcript = replace(transcript, later_folders=(*transcript.later_folders, now))
        return folder.add_files_to(transcript) if folder else transcript

    def presence_tracker(self, root: str) -> PresenceTracker:
        from .presence import CopilotTracker

        return CopilotTracker(root)

    def may_be_open(self, root: str, session_id: str) -> bool:
        return bool(locks_in(os.path.join(root, "session-state", session_id)))

    def refuses(self, log: StoredSession, problems: Sequence[Problem]) -> bool:
        from .refusal import is_log_refused, is_metadata_refused

        if log.kind is not StoredKind.LOG:
            return False
        metadata = os.path.join(os.path.dirname(log.path), "workspace.yaml")
        return (bool(problems) and is_metadata_refused(metadata)) or is_log_refused(log.path)

    def rescan(self, root_scan: RootScan, session_id: str) -> None:
        folder = os.path.join(root_scan.root.path, "session-state", session_id)
        root_scan.add_file(session_id, StoredKind.LOG, f"{folder}{os.sep}events.jsonl")
        root_scan.add_file(session_id, StoredKind.METADATA, f"{folder}{os.sep}workspace.yaml")

    def echoing_files(self, root: Root) -> Iterable[str]:
        store_path = os.path.join(root.path, "session-store.db")
        return [store_path, f"{store_path}-wal"]

    def awaited_files(self, copy: StoredSession) -> Iterable[str]:
        return [os.path.join(os.path.dirname(copy.path), "events.jsonl")]

    def mcp_configs(
        self, home: Home, command: Sequence[str], variables: Mapping[str, str]
    ) -> Iterable[McpConfig]:
        if copilot_home(home).is_dir():
            yield copilot_config(home, command, variables)

    def variables_for(self, root: str, home: Home) -> dict[str, str]:
        is_another = Path(root) != copilot_home(home) and Path(root) in self.roots(home)
        return {"COPILOT_HOME": root} if is_another else {}

    def clipboard_text(self, session: Session) -> ClipboardText:
        advice = "Paste it into Copilot CLI."
        return ClipboardText(f"/resume {session.id}", "/resume", "the command", advice)


def _scan_logs(root_scan: RootScan, logs: str) -> bool:
    """Report what is in `session-state`, and return whether that folder exists."""
    names = root_scan.names_in(logs)
    unknown = 0
    for name in names or ():
        if name.startswith("."):
            continue
        path, found = f"{logs}{os.sep}{name}", len(root_scan.copies)
        if name.endswith(".jsonl"):
            root_scan.add_file(name.removesuffix(".jsonl"), StoredKind.OLDER_LOG, path)
            continue
        root_scan.add_file(name, StoredKind.LOG, f"{path}{os.sep}events.jsonl")
        if len(root_scan.copies) == found:
            unknown += _count_unknown_logs(path)
        root_scan.add_file(name, StoredKind.METADATA, f"{path}{os.sep}workspace.yaml")
        if len(root_scan.copies) == found:  # It may be only an instant old.
            root_scan.add_landmark(path + os.sep)
    _report_unknown(root_scan, logs, unknown)
    return names is not None


def _count_unknown_logs(path: str) -> int:
    """How many files look like a log, in an entry of `session-state` that has no `events.jsonl`."""
    try:
        names = os.listdir(path)
    except OSError:
        return 1 if ".json" in os.path.basename(path) and os.path.isfile(path) else 0
    logs = filter(_MAYBE_A_LOG.match, names)
    return sum(1 for name in logs if name != "events.jsonl" and ".backup" not in name)


def _scan_earliest(root_scan: RootScan, folder: str) -> None:
    unknown = 0
    for name in root_scan.names_in(folder) or ():
        if session_id := session_id_of(name):
            root_scan.add_file(session_id, StoredKind.OLDER_LOG, os.path.join(folder, name))
        elif not name.startswith("."):
            unknown += 1
    _report_unknown(root_scan, folder, unknown)


def _report_unknown(root_scan: RootScan, folder: str, count: int) -> None:
    if count:
        root_scan.unread.append(Problem(folder, f"{counted(count, 'file')} of an unknown kind"))


def _title(
    transcript: Transcript, metadata: Metadata, summary: str | None, undone: Sequence[str]
) -> str | None:
    if metadata.user_named and metadata.name:
        return metadata.name
    first_prompt = next((each for each in transcript.messages if each.role == "user"), None)
    # Without the first prompt to compare with, any other name could be an echo of it.
    if first_prompt is None or (transcript.problems and transcript.messages[0] is not first_prompt):
        return None
    if transcript.rewound_at and not undone and transcript.rewound_at < (first_prompt.at or 0):
        return None
    return real_title([metadata.name, metadata.facts.title, summary], transcript, undone)
