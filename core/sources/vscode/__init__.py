"""Copilot Chat in VS Code and its editions. A root is an edition's `User` folder."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from ...errors import Problem
from ...model.detail import Detail
from ...model.session import Session
from ...model.transcript import Transcript
from ...system.sqlite import Databases
from ..base import (
    ClipboardText,
    Home,
    McpConfig,
    RootScan,
    Source,
    StoredKind,
    StoredSession,
    server_entry,
)
from ..copilot import copilot_config, store
from .places import profile_folders, user_folders, usual_user_folders
from .scanning import scan_user_folder
from .state import WindowStates, state_file
from .windows import place_in_window


class VsCode(Source):
    name = "vscode"
    label = "VS Code"
    tag = "Code"
    speaker = "Copilot"
    location_variables = ("VSCODE_APPDATA", "VSCODE_PORTABLE")

    def __init__(self) -> None:
        self._states = WindowStates()

    def roots(self, home: Home) -> Iterable[Path]:
        return user_folders(home)

    def usual_roots(self, home: Home) -> Iterable[Path]:
        return usual_user_folders(home)

    def scan(self, root_scan: RootScan) -> None:
        scan_user_folder(root_scan, self._states)

    def read(self, copy: StoredSession, databases: Databases, detail: Detail) -> Transcript:
        # The parsers are slow to import, and a refresh that finds no change needs none.
        from ..copilot.events import read_events
        from .chat import read_chat

        if copy.kind is StoredKind.STORE:
            return store.read_turns(databases[copy.path], copy.id)
        storage = os.path.dirname(os.path.dirname(copy.path))
        if copy.kind is StoredKind.TRANSCRIPT:
            return place_in_window(read_events(copy.path, detail), copy, os.path.dirname(storage))
        state = (self._states.read(state_file(storage)) or {}).get(copy.id)
        chat = read_chat(copy.path, detail, state.title if state else "")
        return place_in_window(replace(chat, marks=state.marks if state else ()), copy, storage)

    def annotate(
        self, transcript: Transcript, copies: Sequence[StoredSession], databases: Databases
    ) -> Transcript:
        for copy in copies:
            if copy.kind is StoredKind.STORE:
                with suppress(OSError, sqlite3.Error):  # The scan has reported it.
                    stored = store.read_facts(databases[copy.path], copy.id)
                    # A window with several folders, or none, is not the one that the store names.
                    stored = replace(stored, folder=None) if transcript.window else stored
                    # Its `summary` is the latest prompt, so the title is not taken.
                    transcript = store.fill_blanks(transcript, stored)
        return transcript

    def refuses(self, log: StoredSession, problems: Sequence[Problem]) -> bool:
        from .refusal import is_refused

        return is_refused(log.path)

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
        if session.lost in ("damaged", "moved") or not session.has_log:
            advice = "A link would open an empty view. Restore the chat first."
            return ClipboardText(session.id, "id", "the chat's id", advice)
        if session.link:
            advice = "/resume does not work for VS Code chats: open this link to get to the chat."
            return ClipboardText(session.link, "link", "the chat's link", advice)
        place = session.window or session.folder or "its window"
        advice = (
            f"There is no link to this chat. In VS Code, open {place}"
            " and look in the Chat view's list of sessions."
        )
        return ClipboardText(session.id, "id", "the chat's id", advice)
