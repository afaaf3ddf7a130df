"""OpenCode's three layouts, behind one shape: a session, its messages, and their parts."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ...system.sqlite import Database
from ..parsing.jsonl import Damage, parse_document, read_bytes
from ..parsing.values import as_dict, as_list, as_text, as_time

Json = dict[str, Any]

_SESSION_COLUMNS = (
    *("title", "directory", "parent_id", "fork_session_id"),
    *("time_created", "time_updated", "revert"),
)


class StoredHeader(NamedTuple):
    title: str = ""
    folder: str = ""
    parent_id: str = ""
    forked_from: str = ""
    created_at: float = 0
    updated_at: float = 0
    undone_from: str = ""
    """The first message that an undo hides."""


class StoredMessage(NamedTuple):
    id: str
    type: str
    """Its role in OpenCode 1. OpenCode 2 has more types."""
    fields: Json
    parts: list[Json]


class Storage(Protocol):
    damage: Damage

    def header(self, session_id: str) -> StoredHeader: ...

    def messages(self, session_id: str) -> Iterator[StoredMessage]:
        """A session's messages, in order."""


class Tables:
    """A database. OpenCode 2 copies older sessions to its own tables, and leaves the old rows."""

    def __init__(self, database: Database, path: str) -> None:
        self._database, self.damage = database, Damage(path)

    def header(self, session_id: str) -> StoredHeader:
        headers = (self._header(table, session_id) for table in ("session_v2", "session"))
        return max(filter(None, headers), key=lambda each: each.updated_at, default=StoredHeader())

    def messages(self, session_id: str) -> Iterator[StoredMessage]:
        old = self._database.select("message", ("id", "time_created"), session_id=session_id)
        new = self._database.select("session_message", ("id", "type"), "seq", session_id=session_id)
        has_new_prompt = any(kind == "user" for _, kind in new)
        if not old or (has_new_prompt and self._is_current_in_version_2(session_id)):
            return (self._new_message(message_id, as_text(kind)) for message_id, kind in new)
        old.sort(key=lambda row: (as_time(row[1]) or 0, str(row[0])))
        return (self._old_message(message_id) for message_id, _ in old)

    def _is_current_in_version_2(self, session_id: str) -> bool:
        return self._header("session_v2", session_id) == self.header(session_id)

    def _header(self, table: str, session_id: str) -> StoredHeader | None:
        for row in self._database.select(table, _SESSION_COLUMNS, id=session_id):
            title, folder, parent, source = map(as_text, row[:4])
            created, updated = (as_time(time) or 0 for time in row[4:6])
            revert = _decoded(row[6], self.damage) if row[6] else {}
            undone_from = as_text(revert.get("messageID"))
            return StoredHeader(title, folder, parent, source, created, updated, undone_from)
        return None

    def _old_message(self, message_id: str) -> StoredMessage:
        fields, *_ = self._data("message", id=message_id) or [{}]
        parts = self._data("part", "id", message_id=message_id)
        return StoredMessage(message_id, as_text(fields.get("role")), fields, parts)

    def _new_message(self, message_id: str, kind: str) -> StoredMessage:
        """A reply's parts are rows of their own while it is being written, and later inside it."""
        fields, *_ = self._data("session_message", id=message_id) or [{}]
        parts = self._data("session_part", "ordinal", message_id=message_id)
        inside = list(map(as_dict, as_list(fields.get("content"))))
        return StoredMessage(message_id, kind, fields, parts or inside)

    def _data(self, table: str, order_by: str = "", **equal: object) -> list[Json]:
        rows = self._database.select(table, ["data"], order_by, **equal)
        return [_decoded(data, self.damage) for (data,) in rows]


class FileTree:
    def __init__(self, session_file: Path) -> None:
        self._project, self._storage = session_file.parent, session_file.parents[2]
        self.damage = Damage(str(session_file))

    def header(self, session_id: str) -> StoredHeader:
        fields = self._read(self._project / f"{session_id}.json")
        return StoredHeader(
            title=as_text(fields.get("title")),
            folder=as_text(fields.get("directory")),
            parent_id=as_text(fields.get("parentID")),
            created_at=as_time(as_dict(fields.get("time")).get("created")) or 0,
            undone_from=as_text(as_dict(fields.get("revert")).get("messageID")),
        )

    def messages(self, session_id: str) -> Iterator[StoredMessage]:
        for path in sorted((self._storage / "message" / session_id).glob("*.json")):
            fields = self._read(path)
            parts = map(self._read, sorted((self._storage / "part" / path.stem).glob("*.json")))
            yield StoredMessage(path.stem, as_text(fields.get("role")), fields, list(parts))

    def _read(self, path: Path) -> Json:
        return _decoded(read_bytes(str(path)), self.damage)


def _decoded(content: Any, damage: Damage) -> Json:
    try:
        return as_dict(
            parse_document(content if isinstance(content, bytes) else as_text(content).encode())
        )
    except ValueError:
        damage.skipped += 1
        return {}
