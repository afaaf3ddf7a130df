"""OpenCode's two layouts, behind one shape: a session, its messages, and their parts."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from ...system.sqlite import Database
from ..parsing.jsonl import Damage, parse_document, read_bytes
from ..parsing.values import as_dict, as_text, as_time

Json = dict[str, Any]


class Storage(Protocol):
    damage: Damage

    def session(self, session_id: str) -> Json: ...

    def messages(self, session_id: str) -> Iterator[tuple[str, Json, list[Json]]]:
        """Each one's id, fields and parts, in order."""


class Tables:
    def __init__(self, database: Database, path: str) -> None:
        self._database, self.damage = database, Damage(path)

    def session(self, session_id: str) -> Json:
        columns = ("title", "directory", "parent_id", "revert")
        for title, directory, parent, revert in self._database.select(
            "session", columns, id=session_id
        ):
            revert = revert and _decoded(revert, self.damage)
            return {"title": title, "directory": directory, "parentID": parent, "revert": revert}
        return {}

    def messages(self, session_id: str) -> Iterator[tuple[str, Json, list[Json]]]:
        rows = self._database.select(
            "message", ("id", "time_created", "data"), session_id=session_id
        )
        for message_id, _, data in sorted(
            rows, key=lambda row: (as_time(row[1]) or 0, str(row[0]))
        ):
            parts = self._database.select("part", ["data"], "id", message_id=message_id)
            yield (
                message_id,
                _decoded(data, self.damage),
                [_decoded(p, self.damage) for (p,) in parts],
            )


class FileTree:
    def __init__(self, session_file: Path) -> None:
        self._project, self._storage = session_file.parent, session_file.parents[2]
        self.damage = Damage(str(session_file))

    def session(self, session_id: str) -> Json:
        return self._read(self._project / f"{session_id}.json")

    def messages(self, session_id: str) -> Iterator[tuple[str, Json, list[Json]]]:
        for path in sorted((self._storage / "message" / session_id).glob("*.json")):
            parts = sorted((self._storage / "part" / path.stem).glob("*.json"))
            yield path.stem, self._read(path), list(map(self._read, parts))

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
