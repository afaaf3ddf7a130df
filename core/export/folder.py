"""An export folder, and its record of which files are Hangar's to replace."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec import Struct

from ..errors import StorageError
from ..system.files import atomic_file, read_file, remove_drafts, write_atomically
from .names import PAGES_FOLDER

RECORD_NAME = ".hangar-export.json"
RECORD_VERSION = 1


class Exported(Struct, omit_defaults=True):
    """One session, as it was last exported."""

    version: str
    """A hash of everything that went into it. While this holds, the session need not be read."""
    digest: str
    """A hash of what was written for it."""
    messages: int
    workspace: int = 0
    """The id of the workspace that was being exported, if one was."""
    from_leftovers: bool = False
    file: str = ""
    places: dict[str, tuple[int, int]] = {}
    """The session's start and length in the combined file of each format."""
    page: str = ""
    """Its HTML file, as `file` is its Markdown one."""
    outdated: list[str] = []
    """The formats whose file is of an earlier version, since later runs did not ask for them."""
    secrets: int = 0

    def own_files(self) -> dict[str, str]:
        """By format."""
        return {"md": self.file, "html": self.page}


class ExportRecord(Struct):
    version: int = RECORD_VERSION
    files: dict[str, str] = {}
    """The SHA-256 of each file that Hangar wrote."""
    sessions: dict[str, Exported] = {}
    combined: dict[str, str] = {}
    """The name of the latest combined file of each format."""
    combined_digest: str = ""
    obsolete: list[str] = []
    unredacted: list[str] = []
    contents: str = ""
    """The name of the HTML page of contents."""
    omissions: dict[str, list[str]] = {}
    """For each file that was written with any, the flags that left something out of it."""


class _Versioned(Struct):
    version: int


class ExportFolder:
    def __init__(self, path: Path, redacted: bool, omissions: list[str]) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self.path, self._redacted, self._omissions = path, redacted, omissions
        remove_drafts(path, older_than_seconds=0)  # The caller's lock shows that none is in use.
        self.names = set(os.listdir(path))
        if (pages := path / PAGES_FOLDER).is_dir():
            remove_drafts(pages, older_than_seconds=0)
            self.names.update(f"{PAGES_FOLDER}/{name}" for name in os.listdir(pages))
        self.written = self.removed = 0
        self.spared: list[str] = []
        """Files that were due to go, but which the user has edited."""
        self.in_use: list[str] = []
        """Files that were due to go, and that the next run will try again."""
        self._saved = read_file(path / RECORD_NAME) if RECORD_NAME in self.names else b""
        self.record = self._decode(self._saved)

    def is_untouched(self, name: str) -> bool:
        """Whether Hangar wrote this file, and it is still as it was written."""
        if name not in self.names or name not in self.record.files:
            return False
        return (
            not (self.path / name).is_symlink() and self._digest_of(name) == self.record.files[name]
        )

    def put(self, name: str, content: bytes) -> None:
        """Write a file whose name holds its hash. One that is there already is left alone."""
        if name not in self.names:
            self.stream(name, [content])
        elif self._digest_of(name) == (digest := hashlib.sha256(content).hexdigest()):
            self.record.files[name] = digest  # Written by a run that was cut short.
            self._note_omissions(name)

    def replace(self, name: str, content: bytes) -> None:
        """Write a file that is absent or untouched, unless it has this content already."""
        if (
            name in self.names
            and self.record.files.get(name) == hashlib.sha256(content).hexdigest()
        ):
            self._note_omissions(name)
        else:
            self.stream(name, [content])

    def stream(self, name: str, pieces: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        (self.path / name).parent.mkdir(exist_ok=True)
        with atomic_file(self.path / name) as file:
            for piece in pieces:
                digest.update(piece)
                file.write(piece)
        self.names.add(name)
        self.record.files[name] = digest.hexdigest()
        if not self._redacted:
            self.record.unredacted.append(name)
        elif name in self.record.unredacted:
            self.record.unredacted = [each for each in self.record.unredacted if each != name]
        self._note_omissions(name)
        self.written += 1

    def written_without(self, flag: str) -> int:
        """How many of Hangar's files here may hold what this flag leaves out."""
        own = self.names.intersection(self.record.files)
        return sum(flag not in self.record.omissions.get(name, ()) for name in own)

    def retire(self, name: str) -> None:
        """Have a file removed, once what replaces it is on record."""
        if name:
            self.record.obsolete.append(name)

    def finish(self) -> None:
        self.save()
        current = {
            name for each in self.record.sessions.values() for name in (each.file, each.page)
        }
        for name in set(self.record.obsolete) - current - set(self.record.combined.values()):
            try:
                self._remove(name)
            except PermissionError:  # Windows removes no file that a viewer has open.
                self.in_use.append(name)
        self.record.obsolete = sorted(self.in_use)
        self.record.unredacted = sorted(self.names.intersection(self.record.unredacted))
        self.save()

    def save(self) -> None:
        encoded = msgspec.json.encode(self.record)
        if encoded != self._saved and self.record != ExportRecord():
            write_atomically(self.path / RECORD_NAME, encoded)
            self._saved = encoded

    def _remove(self, name: str) -> None:
        if self.is_untouched(name):
            (self.path / name).unlink()
            self.names.remove(name)
            self.removed += 1
        elif name in self.names:
            self.spared.append(name)
        self.record.files.pop(name, None)
        self.record.omissions.pop(name, None)

    def _note_omissions(self, name: str) -> None:
        self.record.omissions.pop(name, None)
        if self._omissions:
            self.record.omissions[name] = self._omissions

    def _digest_of(self, name: str) -> str | None:
        if not (self.path / name).is_file():
            return None
        with (self.path / name).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def _decode(self, content: bytes) -> ExportRecord:
        try:
            if msgspec.json.decode(content, type=_Versioned).version > RECORD_VERSION:
                raise StorageError(
                    f"{self.path}: exported by a newer release of Hangar; upgrade it."
                )
            return msgspec.json.decode(content, type=ExportRecord)
        except (msgspec.DecodeError, UnicodeError):
            return ExportRecord()  # Then no file here is known to be Hangar's, and none is removed.
