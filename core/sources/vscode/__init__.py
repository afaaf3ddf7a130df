"""Copilot Chat in VS Code and its editions. A root is an edition's `User` folder."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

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
from ..copilot import copilot_config, store
from ..copilot.events import read_events
from ..parsing.titles import real_title
from .chat import read_chat
from .places import profile_folders, user_folders, usual_user_folders
from .windows import place_in_window

_EXTENSION_STORE = os.path.join("globalStorage", "github.copilot-chat", "session-store.db")
_TRANSCRIPTS = os.path.join("GitHub.copilot-chat", "transcripts")


class VsCode(Source):
    name = "vscode"
    label = "VS Code"
    tag = "Code"
    speaker = "Copilot"

    def roots(self, home: Home) -> Iterable[Path]:
        return user_folders(home)

    def usual_roots(self, home: Home) -> Iterable[Path]:
        return usual_user_folders(home)

    def scan(self, root_scan: RootScan) -> None:
        user = root_scan.root.path
        if not os.path.lexists(user):
            root_scan.add_landmark(user)
            return
        has_logs = False
        for name in ("emptyWindowChatSessions", "transferredChatSessions"):
            has_logs |= _scan_logs(root_scan, os.path.join(user, "globalStorage", name))
        storages = os.path.join(user, "workspaceStorage")
        for name in root_scan.names_in(storages) or ():
            has_logs |= _scan_storage(root_scan, os.path.join(storages, name))
        store.scan(root_scan, os.path.join(user, _EXTENSION_STORE), orphaned=has_logs)

    def read(self, copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
        if copy.kind is StoredKind.STORE:
            return store.read_turns(databases[copy.path], copy.id)
        if copy.kind is StoredKind.TRANSCRIPT:
            return place_in_window(read_events(copy.path, detail), copy, Path(copy.path).parents[2])
        return place_in_window(read_chat(copy.path, detail), copy, Path(copy.path).parents[1])

    def annotate(
        self, transcript: Transcript, copies: Sequence[StoredSession], databases: Databases
    ) -> Transcript:
        for copy in copies:
            if copy.kind is StoredKind.STORE:
                with suppress(OSError, sqlite3.Error):  # The scan has reported it.
                    stored = store.read_facts(databases[copy.path], copy.id)
                    title = transcript.title
                    if not title and transcript.prompts:
                        title = real_title([stored.title], transcript)
                    # A window with several folders, or none, is not the one that the store names.
                    stored = replace(stored, folder=None) if transcript.window else stored
                    transcript = replace(store.fill_blanks(transcript, stored), title=title)
        return transcript

    def watched_folders(self, root: Root) -> Iterable[str]:
        # Other extensions keep large, busy trees beside these. Polling finds any new ones.
        yield os.path.join(root.path, "globalStorage", "emptyWindowChatSessions")
        yield from map(str, Path(root.path).glob("workspaceStorage/*/chatSessions"))

    def mcp_configs(
        self, home: Home, command: Sequence[str], variables: Mapping[str, str]
    ) -> Iterable[McpConfig]:
        entry = {"type": "stdio", **server_entry(command, variables)}
        profiles = profile_folders(home)
        for profile in profiles:
            yield McpConfig(self.label, profile / "mcp.json", "servers", entry)
        if profiles:  # Chats with the "Copilot" target read the CLI's file instead.
            yield copilot_config(home, command, variables)

    def clipboard_text(self, session: Session) -> ClipboardText:
        if session.link:
            advice = "/resume does not work for VS Code chats: open this link to get to the chat."
            return ClipboardText(session.link, "link", "the chat's link", advice)
        place = session.window or session.folder or "its window"
        advice = (
            f"There is no link to this chat. In VS Code, open {place}"
            " and look in the Chat view's list of sessions."
        )
        return ClipboardText(session.id, "id", "the chat's id", advice)


def _scan_storage(root_scan: RootScan, storage: str) -> bool:
    """Whether it has a folder of logs."""
    window = root_scan.stamp_of(os.path.join(storage, "workspace.json"))
    has_logs = _scan_logs(root_scan, os.path.join(storage, "chatSessions"), window)
    transcripts = os.path.join(storage, _TRANSCRIPTS)
    for name in root_scan.names_in(transcripts) or ():
        if name.endswith(".jsonl"):
            path = os.path.join(transcripts, name)
            root_scan.add_file(
                name[: -len(".jsonl")], StoredKind.TRANSCRIPT, path, has_logs, window
            )
    return has_logs


def _scan_logs(root_scan: RootScan, folder: str, window: int = 0) -> bool:
    """Whether the folder exists."""
    names = root_scan.names_in(folder)
    for name in names or ():
        session_id, _, extension = name.rpartition(".")
        if extension in ("jsonl", "json") and not name.startswith("."):
            kind = StoredKind.LOG if extension == "jsonl" else StoredKind.OLDER_LOG
            root_scan.add_file(session_id, kind, f"{folder}{os.sep}{name}", context=window)
    return names is not None
