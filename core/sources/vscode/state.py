"""What a window's `state.vscdb` says about its chats.

If VS Code finds this file locked, it deletes it and falls back to a backup. So it is never
locked, and nothing is created beside it.
"""

from __future__ import annotations

import os
import sqlite3
import stat
import tempfile
import time
import zlib
from base64 import urlsafe_b64decode
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from ...system.files import version_of
from ...system.sqlite import copy_with_journal, file_uri
from ..parsing.jsonl import parse_document
from ..parsing.values import as_dict, as_int, as_list, as_text

_INDEX_KEY = "chat.ChatSessionStore.index"
_MARKS_KEY = "agentSessions.state.cache"
_TITLE_OF_AN_EMPTY_CHAT = "New Chat"
# A file can be written twice within one tick of the clock, and keep its size.
_SETTLING_SECONDS = 2


class ChatState(Struct, frozen=True, gc=False):
    """What a window knows of one chat that the chat's own file may not say."""

    title: str
    """As in the list of chats, so for an untitled chat it is the first prompt."""
    is_listed: bool = True
    marks: tuple[str, ...] = ()

    @property
    def stamp(self) -> int:
        return zlib.crc32(ascii(self).encode())


WindowState = dict[str, ChatState]
"""By session id. A chat that the window's index lacks is absent."""


class WindowStates:
    """Reads each window's state, and again only once its file has changed."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[object, WindowState | None]] = {}

    def read(self, path: str) -> WindowState | None:
        """The state in a file, or None if it is unknown: there is none, or it can't be read."""
        database = _status(path)
        if database is None:
            self._known.pop(path, None)
            return None
        journal = _status(f"{path}-wal")
        files = [database, journal] if journal else [database]
        version = [version_of(path, database), journal and version_of(f"{path}-wal", journal)]
        known_version, state = self._known.get(path, (None, None))
        if version == known_version:
            return state
        try:
            state = _read_state(path, has_journal=bool(journal and journal.st_size))
        except (OSError, sqlite3.Error, ValueError):
            return state  # With no lock, a read can meet a write half done.
        is_settled = all(abs(time.time() - each.st_mtime) > _SETTLING_SECONDS for each in files)
        self._known[path] = (version if is_settled else None, state)
        return state


def state_file(storage: str) -> str:
    return f"{storage}{os.sep}state.vscdb"


def _status(path: str) -> os.stat_result | None:
    """The status of a regular file. Opening anything else could hang."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def _read_state(path: str, has_journal: bool) -> WindowState | None:
    values = _read_values(path, has_journal, _INDEX_KEY, _MARKS_KEY)
    index, marks = as_dict(values.get(_INDEX_KEY)), _marks_by_id(values.get(_MARKS_KEY))
    version = as_int(index.get("version")) or 0
    if version > 1:
        return None
    entries = {id_: as_dict(entry) for id_, entry in as_dict(index.get("entries")).items()}
    # VS Code throws the whole index away for one bad entry.
    is_valid = version == 1 and all(map(_is_valid, entries.values()))
    return {id_: _chat_state(entry, is_valid, marks.get(id_, ())) for id_, entry in entries.items()}


def _marks_by_id(items: object) -> dict[str, tuple[str, ...]]:
    marks = {}
    for item in map(as_dict, as_list(items)):
        resource = item.get("resource")
        # VS Code writes an address as text, or as an object with its parts.
        address = as_text(resource) or as_text(as_dict(resource).get("path"))
        with suppress(ValueError):  # Another kind of chat, which is named in another way.
            session_id = urlsafe_b64decode(address.rpartition("/")[2] + "==").decode()
            marks[session_id] = tuple(
                each for each in ("pinned", "archived") if item.get(each) is True
            )
    return marks


def _is_valid(entry: dict[str, Any]) -> bool:
    has_texts = isinstance(entry.get("sessionId"), str) and isinstance(entry.get("title"), str)
    return has_texts and isinstance(entry.get("lastMessageDate"), int | float)


def _chat_state(entry: dict[str, Any], is_index_valid: bool, marks: tuple[str, ...]) -> ChatState:
    title = as_text(entry.get("title"))
    is_placeholder = entry.get("isEmpty") or title == _TITLE_OF_AN_EMPTY_CHAT
    is_hidden = entry.get("isEmpty") or entry.get("isExternal")
    is_listed = is_index_valid and entry.get("initialLocation") == "panel" and not is_hidden
    return ChatState("" if is_placeholder else title, is_listed, marks)


def _read_values(path: str, has_journal: bool, *keys: str) -> dict[str, Any]:
    """The JSON under these keys. The same table has other extensions' data, which is not read."""
    if not has_journal:
        return _select(f"{file_uri(Path(path))}?immutable=1", keys)  # This takes no lock.
    # SQLite reads a write-ahead log only under a lock, so it is given a copy.
    with tempfile.TemporaryDirectory() as folder:
        return _select(file_uri(copy_with_journal(path, Path(folder))), keys)


def _select(uri: str, keys: tuple[str, ...]) -> dict[str, Any]:
    values = {}
    with closing(sqlite3.connect(uri, uri=True)) as connection:
        for key in keys:
            sql = "SELECT CAST(value AS BLOB) FROM ItemTable WHERE key = ?"
            for (value,) in connection.execute(sql, (key,)).fetchall():
                try:
                    values[key] = parse_document(value or b"null")
                except ValueError:
                    if key != _MARKS_KEY:  # Marks that cannot be read must not cost the index.
                        raise
    return values
