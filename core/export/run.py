"""One run of an export: decides what has changed, and what is to be written or removed."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..catalog.cache_folders import FORMAT as READERS_VERSION
from ..catalog.reader import SessionReader
from ..config import FORMATS, Format
from ..library.library import Library
from ..model.detail import BRIEF, FULL
from ..model.progress import Progress
from ..model.session import Session
from ..text.cleaning import counted
from ..views.json import session_json
from ..workspaces.snapshot import Workspace
from . import markdown, names
from .combined import CombinedFiles
from .folder import Exported, ExportFolder
from .selection import Selection

LAYOUT_VERSION = 2
"""Raise this when the Markdown or the JSON changes, so that sessions are written again."""


class ExportTarget(Struct, frozen=True):
    folder: Path
    formats: Sequence[Format] = FORMATS
    redacted: bool = True
    full: bool = False
    """Whether to add the tools' output and diffs."""


@dataclass
class ExportReport:
    folder: Path
    sessions: int = 0
    written: int = 0
    removed: int = 0
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        what = counted(self.sessions, "session")
        if not (self.written or self.removed):
            return f"{self.folder} is up to date, with {what}."
        removed = f", removed {self.removed:,} outdated" if self.removed else ""
        return f"Exported {what} to {self.folder}: wrote {counted(self.written, 'file')}{removed}."


class ExportRun:
    def __init__(
        self,
        library: Library,
        reader: SessionReader,
        selection: Selection,
        target: ExportTarget,
        folder: ExportFolder,
        open_files: ExitStack,
    ) -> None:
        self._library, self._reader = library, reader
        self._selection, self._target = selection, target
        self._folder, self._record = folder, folder.record
        self._combined = CombinedFiles(folder, target.formats, open_files)
        self._report = ExportReport(target.folder)
        self._has_lost_text = False
        """Whether the last combined files hold more of some session than its source now does."""

    def write(self, progress: Progress) -> ExportReport:
        due = [session for session in self._selection.sessions if self._is_due(session)]
        for done, session in enumerate(due):
            progress(done, len(due))
            self._render(session)
        exported = [each for each in self._selection.sessions if each.id in self._record.sessions]
        self._report.sessions, workspace = len(exported), self._selection.workspace
        for session in exported:
            self._record.sessions[session.id].workspace = workspace.id if workspace else 0
        self._tidy_outsiders()
        selection = Selection(exported, self._selection.heading)
        digest = self._combined_digest(selection)
        is_there = all(
            self._record.combined.get(each) in self._folder.names for each in self._target.formats
        )
        if (digest != self._record.combined_digest or not is_there) and (
            exported or self._record.combined
        ):
            self._write_combined(selection, progress)
            self._record.combined_digest = digest
        return self._report

    def _version_of(self, session: Session) -> str:
        options = (self._target.redacted, self._target.full)
        inputs = (LAYOUT_VERSION, READERS_VERSION, options, session.version)
        return _digest(
            msgspec.json.encode([inputs, session_json(_without_personal_marks(session))])
        )

    def _is_due(self, session: Session) -> bool:
        before = self._record.sessions.get(session.id)
        if before is None or before.version != self._version_of(session):
            return True
        return "md" in self._target.formats and before.file not in self._folder.names

    def _render(self, listed: Session) -> None:
        """Write a session's own file, and put its parts of the combined files aside."""
        full = self._target.full
        session, transcript = self._reader.read(
            _without_personal_marks(listed), self._target.redacted, FULL if full else BRIEF
        )
        before = self._record.sessions.get(session.id)
        if not transcript.messages:
            if listed.turns:
                self._report.warnings.append(
                    f"{session.short_id} cannot be read now, and was skipped"
                )
            return
        as_json = session_json(session, transcript, full) | {"workspace": session.folder}
        parts = {"json": msgspec.json.format(msgspec.json.encode(as_json), indent=2)}
        # The Markdown of a full export differs even where its JSON does not.
        digest = _digest(parts["json"] + (b"full" if full else b""))
        now = Exported(self._version_of(listed), digest, len(transcript.messages))
        now.from_leftovers = not (session.has_log or session.state == "kept")
        is_poorer = before is not None and (
            (now.from_leftovers and not before.from_leftovers)
            or (bool(transcript.problems) and now.messages < before.messages)
        )
        if is_poorer:
            self._report.warnings.append(
                f"{session.short_id} has lost text, so its earlier export stays too"
            )
            if before and before.file not in self._folder.names:
                self._has_lost_text = True
        if before:
            now.file, now.places = before.file, before.places if before.digest == now.digest else {}
        if "md" in self._target.formats:
            parts["md"] = markdown.session_markdown(session, transcript, full).encode()
            # From the listed title, so that not even --no-redact puts a secret in a name.
            digest = _digest(session.id.encode() + parts["md"])
            now.file = names.session_file(session.created_at, listed.title, digest)
            self._folder.put(now.file, parts["md"])
            if before and not is_poorer and before.file != now.file:
                self._folder.retire(before.file)
        self._record.sessions[session.id] = now
        self._combined.set_aside(session, parts)

    def _tidy_outsiders(self) -> None:
        """Take back what has left an exported workspace. What has vanished stays."""
        workspace = self._selection.workspace
        if workspace is None:
            return
        members, others = {session.id for session in self._library.members(workspace)}, 0
        for session_id, before in list(self._record.sessions.items()):
            if session_id in members:
                continue
            if before.workspace == workspace.id and self._was_taken_out(session_id, workspace):
                self._folder.retire(self._record.sessions.pop(session_id).file)
            elif before.file in self._folder.names:
                others += 1
        if others:
            outsiders = counted(others, "session")
            self._report.warnings.append(
                f"{self._folder.path} also holds {outsiders} from outside the workspace"
            )

    def _was_taken_out(self, session_id: str, workspace: Workspace) -> bool:
        """Whether a former member left by the user's choice, and not by being lost or pruned."""
        session, snapshot = self._library.by_id.get(session_id), self._library.snapshot
        if session and session.turns and (session.has_log or session.state == "kept"):
            return True
        if session_id in snapshot.dismissed or (workspace.id, session_id) in snapshot.pruned_from:
            return False
        if (workspace.id, session_id) in snapshot.removals:
            return True
        return bool(session and session.turns)  # No rule matches it any more.

    def _combined_digest(self, selection: Selection) -> str:
        parts = [self._record.sessions[session.id].digest for session in selection.sessions]
        settings = (LAYOUT_VERSION, sorted(self._target.formats), selection.heading)
        return _digest(msgspec.json.encode([settings, parts]))

    def _write_combined(self, selection: Selection, progress: Progress) -> None:
        for done, session in enumerate(selection.sessions):
            if not self._combined.has(session):  # The last combined files are gone, or were edited.
                progress(done, len(selection.sessions))
                self._render(session)
        selection = Selection(
            [each for each in selection.sessions if self._combined.has(each)], selection.heading
        )
        at = time.time()
        while any(names.combined_file(at, each) in self._folder.names for each in FORMATS):
            at += 1
        written = {str(each): names.combined_file(at, each) for each in self._target.formats}
        for extension, name in written.items():
            self._folder.retire(name)  # Should its twin fail, the next run clears it away.
            self._folder.stream(name, self._combined.content(selection, extension, at))
        places = self._combined.places
        holds_the_only_export = self._has_lost_text or any(
            before.places and before.file not in self._folder.names
            for session_id, before in self._record.sessions.items()
            if session_id not in places
        )
        if not holds_the_only_export:
            for extension in written:
                self._folder.retire(self._record.combined.get(extension, ""))
        self._record.combined |= written
        for session_id, before in self._record.sessions.items():
            before.places = places.get(session_id, {})


def _without_personal_marks(session: Session) -> Session:
    """These are the user's own affair, or true only for a moment, and an export may be sent."""
    return replace(session, note="", pinned=False, archived=False, activity=None, asks="")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
