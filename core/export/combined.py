"""The combined files, pieced together from what was just rendered and from the last ones.

So a session that has not changed is never read again, and none is held in memory.
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from typing import IO

import msgspec

from ..config import Format
from ..model.session import Session
from ..text.times import iso_utc
from ..views.json import VERSION
from . import markdown
from .folder import ExportFolder
from .selection import Selection

Slice = tuple[IO[bytes], int, int]
"""A file, an offset and a length."""


class CombinedFiles:
    def __init__(
        self, folder: ExportFolder, formats: Sequence[Format], open_files: ExitStack
    ) -> None:
        self._folder, self._record = folder, folder.record
        self._formats, self._open_files = formats, open_files
        self._spool: IO[bytes] | None = None
        self._previous: dict[str, IO[bytes] | None] = {}
        self._fresh: dict[str, dict[str, Slice]] = {}
        self.places: dict[str, dict[str, tuple[int, int]]] = {}
        """Each session's offset and length in the new files, by its id and their format."""

    def set_aside(self, session: Session, parts: Mapping[str, bytes]) -> None:
        self._fresh[session.id] = {each: self._spooled(parts[each]) for each in self._formats}

    def has(self, session: Session) -> bool:
        return bool(self._slices(session))

    def content(self, selection: Selection, extension: str, at: float) -> Iterator[bytes]:
        sessions = selection.sessions
        if extension == "md":
            groups = [
                (name, [(each, self._record.sessions[each.id].messages) for each in members])
                for name, members in selection.groups()
            ]
            sessions = list(
                {each.id: each for _, members in groups for each, _ in members}.values()
            )
            opening, closing = markdown.contents(selection.heading, groups).encode(), b""
        else:
            head = {"version": VERSION, "exportedAt": iso_utc(at)}
            head |= {"sessionCount": len(sessions), "total": len(sessions)}
            opening, closing = msgspec.json.encode(head)[:-1] + b',"sessions":[', b"\n]}\n"
        yield opening
        position = len(opening)
        for number, session in enumerate(sessions):
            comma = ",\n" if number else "\n"
            gap = markdown.separator(session) if extension == "md" else comma
            file, start, length = self._slices(session)[extension]
            file.seek(start)
            yield gap.encode() + file.read(length)
            self.places.setdefault(session.id, {})[extension] = (position + len(gap), length)
            position += len(gap) + length
        yield closing

    def _spooled(self, content: bytes) -> Slice:
        if self._spool is None:
            spool = tempfile.TemporaryFile(dir=self._folder.path)  # noqa: SIM115
            self._spool = self._open_files.enter_context(spool)
        start = self._spool.seek(0, 2)
        return self._spool, start, self._spool.write(content)

    def _slices(self, session: Session) -> dict[str, Slice]:
        """Where to copy a session's parts from. Empty unless every format has one."""
        if session.id in self._fresh:
            return self._fresh[session.id]
        places = self._record.sessions[session.id].places
        found: dict[str, Slice] = {}
        for extension in self._formats:
            if extension not in places or not (file := self._previous_file(extension)):
                return {}
            found[extension] = (file, *places[extension])
        return found

    def _previous_file(self, extension: str) -> IO[bytes] | None:
        if extension not in self._previous:
            name = self._record.combined.get(extension, "")
            file = (
                (self._folder.path / name).open("rb") if self._folder.is_untouched(name) else None
            )
            self._previous[extension] = file and self._open_files.enter_context(file)
        return self._previous[extension]
