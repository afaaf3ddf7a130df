"""One run of an export: decides what has changed, and what is to be written or removed."""

from __future__ import annotations

import hashlib
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from ..catalog.cache_folders import FORMAT as READERS_VERSION
from ..config import FORMATS
from ..library.library import Library
from ..model.progress import Progress
from ..model.session import Session
from ..text.cleaning import counted
from ..views.json import session_json
from ..workspaces.snapshot import Workspace
from . import markdown, names
from .combined import CombinedFiles
from .content import ContentReader, ExportContent, ExportTarget
from .folder import Exported, ExportFolder
from .selection import Selection

LAYOUT_VERSION = 2
"""Raise this when any format changes, so that sessions are written again."""


@dataclass
class ExportReport:
    folder: Path
    sessions: int = 0
    written: int = 0
    removed: int = 0
    secrets: int = 0
    """How many were redacted. One that a session repeats counts once."""
    contents: Path | None = None
    """The page to open first, in an export to HTML."""
    warnings: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        what = counted(self.sessions, "session")
        secrets = f" Redacted {counted(self.secrets, 'secret')}." if self.secrets else ""
        if not (self.written or self.removed):
            return f"{self.folder} is up to date, with {what}.{secrets}"
        removed = f", removed {self.removed:,} outdated" if self.removed else ""
        files = counted(self.written, "file")
        return f"Exported {what} to {self.folder}: wrote {files}{removed}.{secrets}"


class ExportRun:
    def __init__(
        self,
        library: Library,
        reader: ContentReader,
        selection: Selection,
        target: ExportTarget,
        folder: ExportFolder,
        open_files: ExitStack,
    ) -> None:
        self._library, self._reader = library, reader
        self._selection, self._target = selection, target
        self._folder, self._record = folder, folder.record
        self._is_hand_over = bool(selection.workspace or target.omissions)
        self._leavers = self._taken_out()
        # What has left must leave the folder's other formats too.
        present = [*self._record.combined, *(["html"] if self._record.contents else [])]
        wanted = [*target.formats, *(present if self._leavers else ())]
        self._formats = [each for each in FORMATS if each in wanted]
        self._combined_formats = [each for each in self._formats if each != "html"]
        self._combined = CombinedFiles(folder, self._combined_formats, open_files)
        self._contents_name = self._name_for_contents() if "html" in self._formats else ""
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
            self._report.secrets += self._record.sessions[session.id].secrets
        self._tidy_outsiders()
        selection = Selection(exported, self._selection.heading)
        if self._combined_formats and (exported or self._record.combined):
            self._update_combined(selection, progress)
        if self._contents_name and (exported or self._record.contents):
            self._write_contents(selection)
        return self._report

    def _version_of(self, session: Session) -> str:
        target = self._target
        options = (target.redacted, target.full, target.omissions, self._is_hand_over)
        inputs = (LAYOUT_VERSION, READERS_VERSION, options, session.version)
        return _digest(msgspec.json.encode([inputs, session_json(self._reader.shown(session))]))

    def _is_due(self, session: Session) -> bool:
        before = self._record.sessions.get(session.id)
        if before is None or before.version != self._version_of(session):
            return True
        if self._contents_name not in ("", self._record.contents):  # Each page links to it.
            return True
        return any(
            name not in self._folder.names or extension in before.outdated
            for extension, name in before.own_files().items()
            if extension in self._formats
        )

    def _render(self, listed: Session) -> None:
        """Write a session's own files, and put its parts of the combined files aside."""
        content, full = self._reader.read(listed), self._target.full
        session, transcript = content.session, content.transcript
        before = self._record.sessions.get(session.id)
        if not transcript.messages:
            if listed.turns:
                self._report.warnings.append(
                    f"{session.short_id} cannot be read now, and was skipped"
                )
            return
        as_json = msgspec.json.encode(self._reader.as_json(content))
        parts = {"json": msgspec.json.format(as_json, indent=2)}
        # With these, the Markdown differs even where the JSON does not.
        digest = _digest(parts["json"] + bytes([full, self._is_hand_over]))
        now = Exported(self._version_of(listed), digest, len(transcript.messages))
        now.from_leftovers = not (session.has_log or session.state == "kept")
        now.secrets = content.secrets
        if before:
            now.file, now.page = before.file, before.page
            now.places = before.places if before.digest == now.digest else {}
            outdated = before.outdated if before.version == now.version else before.own_files()
            now.outdated = [each for each in outdated if each not in self._formats]
        # From the listed title, so that not even --no-redact puts a secret in a name.
        naming = (session.created_at, self._reader.shown(listed).title)
        if "md" in self._formats:
            parts["md"] = markdown.session_markdown(
                session, transcript, full, self._is_hand_over
            ).encode()
            now.file = names.session_file(*naming, _digest(session.id.encode() + parts["md"]))
            self._folder.put(now.file, parts["md"])
        if "html" in self._formats:
            from .html.conversation import session_page  # Its parser and lexers are slow to load.

            page = session_page(session, transcript, self._contents_name)
            now.page = names.session_page(*naming, _digest(session.id.encode() + page))
            self._folder.put(now.page, page)
        if before:
            self._retire_replaced(before, now, content)
        self._record.sessions[session.id] = now
        self._combined.set_aside(session, parts)

    def _retire_replaced(self, before: Exported, now: Exported, content: ExportContent) -> None:
        is_poorer = (now.from_leftovers and not before.from_leftovers) or (
            content.transcript.problems and now.messages < before.messages
        )
        if is_poorer:
            self._report.warnings.append(
                f"{content.session.short_id} has lost text, so its earlier export stays too"
            )
            self._has_lost_text |= before.file not in self._folder.names
            return
        for name in set(before.own_files().values()) - set(now.own_files().values()):
            self._folder.retire(name)

    def _taken_out(self) -> list[str]:
        """The ids of the sessions that have left an exported workspace."""
        workspace = self._selection.workspace
        if workspace is None:
            return []
        members = {session.id for session in self._library.members(workspace)}
        return [
            session_id
            for session_id, before in self._record.sessions.items()
            if session_id not in members
            and before.workspace == workspace.id
            and self._was_taken_out(session_id, workspace)
        ]

    def _tidy_outsiders(self) -> None:
        """Take back what has left an exported workspace. What has vanished stays."""
        workspace = self._selection.workspace
        if workspace is None:
            return
        for session_id in self._leavers:
            for name in self._record.sessions.pop(session_id).own_files().values():
                self._folder.retire(name)
        members = {session.id for session in self._library.members(workspace)}
        others = sum(
            not self._folder.names.isdisjoint(before.own_files().values())
            for session_id, before in self._record.sessions.items()
            if session_id not in members
        )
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

    def _name_for_contents(self) -> str:
        """`index.html`, unless the user has edited that, or has one of their own."""
        folder = self._folder
        free = (name for name in names.contents_pages() if name not in folder.names)
        return self._record.contents if folder.is_untouched(self._record.contents) else next(free)

    def _write_contents(self, selection: Selection) -> None:
        from .html.contents import contents_page

        pages = {each.id: self._record.sessions[each.id].page for each in selection.sessions}
        shown = [self._reader.shown(each) for each in selection.sessions if pages[each.id]]
        page = contents_page(Selection(shown, selection.heading), pages)
        self._folder.replace(self._contents_name, page)
        if self._record.contents not in ("", self._contents_name):
            self._folder.retire(self._record.contents)
        self._record.contents = self._contents_name
        self._report.contents = self._folder.path / self._contents_name

    def _update_combined(self, selection: Selection, progress: Progress) -> None:
        parts = [self._record.sessions[session.id].digest for session in selection.sessions]
        formats, omissions = sorted(self._combined_formats), self._target.omissions
        settings = (LAYOUT_VERSION, formats, selection.heading, omissions)
        digest = _digest(msgspec.json.encode([settings, parts]))
        is_there = all(self._record.combined.get(each) in self._folder.names for each in formats)
        if digest != self._record.combined_digest or not is_there:
            self._write_combined(selection, progress)
            self._record.combined_digest = digest

    def _write_combined(self, selection: Selection, progress: Progress) -> None:
        for done, session in enumerate(selection.sessions):
            if not self._combined.has(session):  # The last combined files are gone, or were edited.
                progress(done, len(selection.sessions))
                self._render(session)
        selection = Selection(
            [self._reader.shown(each) for each in selection.sessions if self._combined.has(each)],
            selection.heading,
        )
        at = time.time()
        while any(names.combined_file(at, each) in self._folder.names for each in FORMATS):
            at += 1
        written = {str(each): names.combined_file(at, each) for each in self._combined_formats}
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


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
