"""Copilot Chat in VS Code and its editions. A root is an edition's `User` folder."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from ...model import Session, Transcript
from ..base import Copy, Findings, Home, Kind, Pointer, Source
from ..sqlite import Databases
from .chat import read_chat
from .windows import place_in_window

EDITIONS = ("Code", "Code - Insiders", "VSCodium")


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
        folders = _settings_folders(home).values()
        return [folder / edition / "User" for folder in folders for edition in EDITIONS]

    def usual_roots(self, home: Home) -> Iterable[Path]:
        folders = _settings_folders(home)
        folder = folders.get(sys.platform, folders["linux"])
        return [folder / edition / "User" for edition in EDITIONS]

    def scan(self, findings: Findings) -> None:
        user = findings.root.path
        _scan_logs(findings, os.path.join(user, "globalStorage", "emptyWindowChatSessions"))
        storages = os.path.join(user, "workspaceStorage")
        for name in findings.names_in(storages) or ():
            storage = os.path.join(storages, name)
            window = findings.stamp_of(os.path.join(storage, "workspace.json"))
            _scan_logs(findings, os.path.join(storage, "chatSessions"), window)

    def read(self, copy: Copy, databases: Databases) -> Transcript:
        return place_in_window(read_chat(copy.path), copy, Path(copy.path).parents[1])

    def pointer(self, session: Session) -> Pointer:
        if session.link:
            advice = "/resume does not work for VS Code chats: open this link to get to the chat."
            return Pointer(session.link, "link", "the chat's link", advice)
        advice = (
            f"This chat has no folder to link to. In VS Code, open {session.window or 'its window'}"
            " and look in the Chat view's list of sessions."
        )
        return Pointer(session.id, "id", "the chat's id", advice)


def _scan_logs(findings: Findings, folder: str, window: int = 0) -> bool:
    """Whether the folder exists."""
    names = findings.names_in(folder)
    for name in names or ():
        session_id, _, extension = name.rpartition(".")
        if extension in ("jsonl", "json") and not name.startswith("."):
            kind = Kind.LOG if extension == "jsonl" else Kind.OLDER_LOG
            findings.add_file(session_id, kind, f"{folder}{os.sep}{name}", context=window)
    return names is not None
