"""Finds every copy of every chat in a `User` folder."""

from __future__ import annotations

import os
from functools import partial

from msgspec.structs import replace

from ...errors import Problem
from ...text.cleaning import counted
from ..base import RootScan, StoredKind
from ..copilot import store
from .state import WindowStates, state_file
from .storages import Storages

_EXTENSION_STORE = os.path.join("github.copilot-chat", "session-store.db")
_TRANSCRIPTS = os.path.join("GitHub.copilot-chat", "transcripts")
_LITTER = (".tmp", ".vsctmp", ".bak", "~", "Thumbs.db", "desktop.ini", "Zone.Identifier")


def scan_user_folder(root_scan: RootScan, states: WindowStates) -> None:
    user = root_scan.root.path
    if not os.path.lexists(user):
        root_scan.add_landmark(user)
        return
    shared, storages = os.path.join(user, "globalStorage"), os.path.join(user, "workspaceStorage")
    logs = {shared: _add_logs(root_scan, os.path.join(shared, "emptyWindowChatSessions"))}
    transferred = _add_logs(root_scan, os.path.join(shared, "transferredChatSessions"))
    for name in root_scan.names_in(storages) or ():
        storage = f"{storages}{os.sep}{name}"
        logs[storage] = _add_storage(root_scan, storage)
    has_logs = any(places is not None for places in (transferred, *logs.values()))
    store.scan(root_scan, os.path.join(shared, _EXTENSION_STORE), orphaned=has_logs)
    by_state_file = {state_file(storage): places for storage, places in logs.items() if places}
    _follow_states(root_scan, states, by_state_file)
    _mark_stranded(root_scan, {s: places for s, places in logs.items() if places and s != shared})


def _add_storage(root_scan: RootScan, storage: str) -> range | None:
    """Add the logs and transcripts of one window. Returns what `_add_logs` does."""
    window = root_scan.stamp_of(f"{storage}{os.sep}workspace.json")
    logs = _add_logs(root_scan, f"{storage}{os.sep}chatSessions", window)
    transcripts = f"{storage}{os.sep}{_TRANSCRIPTS}"
    for name in root_scan.names_in(transcripts) or ():
        if name.endswith(".jsonl"):
            session_id, path = name.removesuffix(".jsonl"), f"{transcripts}{os.sep}{name}"
            root_scan.add_file(session_id, StoredKind.TRANSCRIPT, path, logs is not None, window)
    return logs


def _add_logs(root_scan: RootScan, folder: str, window: int = 0) -> range | None:
    """Add a folder's logs. Returns their places in `root_scan.copies`, or None if it is absent."""
    names = root_scan.names_in(folder)
    if names is None:
        return None
    first, others = len(root_scan.copies), 0
    for name in names:
        if name.startswith("."):
            continue
        session_id, _, extension = name.rpartition(".")
        if extension in ("jsonl", "json"):
            kind = StoredKind.LOG if extension == "jsonl" else StoredKind.OLDER_LOG
            root_scan.add_file(session_id, kind, f"{folder}{os.sep}{name}", context=window)
        elif not name.endswith(_LITTER):
            others += 1
    if others:
        root_scan.unread.append(Problem(folder, f"{counted(others, 'file')} of an unknown kind"))
    return range(first, len(root_scan.copies))


def _mark_stranded(root_scan: RootScan, logs: dict[str, range]) -> None:
    """Mark the logs of the storage folders that VS Code no longer opens."""
    for storage in filter(Storages(root_scan.root).is_stranded, logs):
        for place in logs[storage]:
            copy = root_scan.copies[place]
            root_scan.copies[place] = replace(copy, stamp=copy.stamp + 1, lost="moved")


def _follow_states(root_scan: RootScan, states: WindowStates, logs: dict[str, range]) -> None:
    """Have the logs' stamps take in their windows' state files, once anything has changed."""
    written: dict[str, float] = {}
    for path in logs:
        for file in (path, f"{path}-wal"):
            root_scan.add_landmark(file)
            if modified := root_scan.landmarks[file]:
                written[path] = max(modified, written.get(path, 0))
    # There can be hundreds, and their times tell of any change. Only the newest may still be
    # changing within one tick of the clock, so it alone is checked as closely as a database is.
    if written:
        newest = max(written, key=written.__getitem__)
        root_scan.add_database(newest, partial(_stamp_with_states, states, logs))


def _stamp_with_states(states: WindowStates, logs: dict[str, range], root_scan: RootScan) -> None:
    """Make each log's stamp change with its own chat's state, and not with the whole file."""
    for path, places in logs.items():
        window = states.read(path)
        if window is None:
            continue
        for place in places:
            copy = root_scan.copies[place]
            state = window.get(copy.id)
            root_scan.copies[place] = replace(
                copy,
                stamp=hash((copy.stamp, state.stamp if state else 0)),
                lost=copy.lost or (None if state and state.is_listed else "unlisted"),
            )
