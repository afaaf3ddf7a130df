"""Copilot Chat in VS Code and its editions. A root is an edition's `User` folder."""

from __future__ import annotations

import os
import sqlite3
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from ...model import Session, Transcript
from ..base import Copy, Findings, Home, Kind, Pointer, Root, Source
from ..copilot import store
from ..copilot.events import read_events
from ..sqlite import Databases
from ..titles import real_title
from .chat import read_chat
from .windows import place_in_window

EDITIONS = ("Code", "Code - Insiders", "VSCodium", "Code - OSS")
_OTHER_DATA_FOLDERS = (
    ".var/app/com.visualstudio.code/config/Code",
    ".var/app/com.vscodium.codium/config/VSCodium",
    "snap/code/current/.config/Code",
    "snap/code-insiders/current/.config/Code - Insiders",
    ".vscode-server/data",
    ".vscode-server-insiders/data",
    ".vscodium-server/data",
)
_EXTENSION_STORE = os.path.join("globalStorage", "github.copilot-chat", "session-store.db")
_TRANSCRIPTS = os.path.join("GitHub.copilot-chat", "transcripts")


def _settings_folders(home: Home) -> dict[str, Path]:
    """By `sys.platform`. All are tried, because a home may come from another system."""
    return {
        "linux": home.folder("XDG_CONFIG_HOME", ".config"),
        "darwin": home.path / "Library/Application Support",
        "win32": home.folder("APPDATA", "AppData/Roaming"),
    }


class VsCode(Source):
    name = "vscode"
    label = "VS Code"
    tag = "Code"
    speaker = "Copilot"

    def roots(self, home: Home) -> Iterable[Path]:
        parents = list(_settings_folders(home).values())
        if moved := home.variables.get("VSCODE_APPDATA"):
            parents.append(Path(moved))
        folders = [parent / edition for parent in parents for edition in EDITIONS]
        folders += [home.path / folder for folder in _OTHER_DATA_FOLDERS]
        folders.append(home.folder("XDG_DATA_HOME", ".local/share") / "code-server")
        if portable := home.variables.get("VSCODE_PORTABLE"):
            folders.append(Path(portable, "user-data"))
        return [folder / "User" for folder in folders]

    def usual_roots(self, home: Home) -> Iterable[Path]:
        folders = _settings_folders(home)
        folder = folders.get(sys.platform, folders["linux"])
        return [folder / edition / "User" for edition in EDITIONS[:3]]

    def scan(self, findings: Findings) -> None:
        user = findings.root.path
        if not os.path.lexists(user):
            findings.add_landmark(user)
            return
        has_logs = False
        for name in ("emptyWindowChatSessions", "transferredChatSessions"):
            has_logs |= _scan_logs(findings, os.path.join(user, "globalStorage", name))
        storages = os.path.join(user, "workspaceStorage")
        for name in findings.names_in(storages) or ():
            has_logs |= _scan_storage(findings, os.path.join(storages, name))
        store.scan(findings, os.path.join(user, _EXTENSION_STORE), orphaned=has_logs)

    def read(self, copy: Copy, databases: Databases) -> Transcript:
        if copy.kind is Kind.STORE:
            return store.read_turns(databases[copy.path], copy.id)
        if copy.kind is Kind.TRANSCRIPT:
            return place_in_window(read_events(copy.path), copy, Path(copy.path).parents[2])
        return place_in_window(read_chat(copy.path), copy, Path(copy.path).parents[1])

    def annotate(
        self, transcript: Transcript, copies: Sequence[Copy], databases: Databases
    ) -> Transcript:
        for copy in copies:
            if copy.kind is Kind.STORE:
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

    def pointer(self, session: Session) -> Pointer:
        if session.link:
            advice = "/resume does not work for VS Code chats: open this link to get to the chat."
            return Pointer(session.link, "link", "the chat's link", advice)
        place = session.window or session.folder or "its window"
        advice = (
            f"There is no link to this chat. In VS Code, open {place}"
            " and look in the Chat view's list of sessions."
        )
        return Pointer(session.id, "id", "the chat's id", advice)


def _scan_storage(findings: Findings, storage: str) -> bool:
    """Whether it has a folder of logs."""
    window = findings.stamp_of(os.path.join(storage, "workspace.json"))
    has_logs = _scan_logs(findings, os.path.join(storage, "chatSessions"), window)
    transcripts = os.path.join(storage, _TRANSCRIPTS)
    for name in findings.names_in(transcripts) or ():
        if name.endswith(".jsonl"):
            path = os.path.join(transcripts, name)
            findings.add_file(name[: -len(".jsonl")], Kind.TRANSCRIPT, path, has_logs, window)
    return has_logs


def _scan_logs(findings: Findings, folder: str, window: int = 0) -> bool:
    """Whether the folder exists."""
    names = findings.names_in(folder)
    for name in names or ():
        session_id, _, extension = name.rpartition(".")
        if extension in ("jsonl", "json") and not name.startswith("."):
            kind = Kind.LOG if extension == "jsonl" else Kind.OLDER_LOG
            findings.add_file(session_id, kind, f"{folder}{os.sep}{name}", context=window)
    return names is not None
