"""Brings the catalog in line with the sources, reading only what changed."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..errors import Problem
from ..index.folder import IndexFolder
from ..model.session import Session
from ..sources.base import StoredSession
from ..system.locking import try_lock
from .fingerprint import LastFingerprint
from .scan import Scan, stamps_of
from .store import NO_STAMP, CatalogEntry, CatalogHeader, CatalogStore, Update
from .summarise import ReadJob, Summary

if TYPE_CHECKING:
    from ..index.text_index import TextWriter

Progress = Callable[[int, int], None]
"""Called with the number of sessions read and the number to read. Raise from it to stop."""
Scanner = Callable[[str], Scan]
"""Called with the last fingerprint, if there is one."""

_SECONDS_BETWEEN_WRITES = 0.3
_SECONDS_BETWEEN_COMMITS = 20


@dataclass
class RefreshReport:
    """What one refresh did."""

    read: int = 0
    problems: list[Problem] = field(default_factory=list)
    """With the roots, and with the files that were read this time."""
    notices: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """With Hangar's own files."""
    found: Scan | None = None
    postponed: bool = False
    """Another process was refreshing, so the catalog may be behind."""


@dataclass
class _Plan:
    to_read: list[ReadJob] = field(default_factory=list)
    vanished: list[CatalogEntry] = field(default_factory=list)
    flipped: list[CatalogEntry] = field(default_factory=list)
    """Unchanged sessions that went out of reach, or came back."""

    def __bool__(self) -> bool:
        return bool(self.to_read or self.vanished or self.flipped)


def refresh(
    store: CatalogStore, scan: Scanner, wait_seconds: float, progress: Progress
) -> RefreshReport:
    header = store.header()
    last = LastFingerprint(store.folder, header.generation, header.revision)
    is_text_whole = _text_revision(store, header) >= header.revision
    known = last.read() if is_text_whole else ""
    found = scan(known)
    if found.fingerprint == known:
        return RefreshReport(found=found)
    work = _Refresher(store, found)
    if not work.plan and found.roots == header.roots and is_text_whole:
        if found.fingerprint and not found.problems:
            last.write(found.fingerprint)
        return work.report
    with try_lock(store.folder / "refresh.lock", wait_seconds) as locked:
        if locked:
            now = store.header()
            if now != header:
                found = scan("")
            # A refresh was killed, or the index was discarded.
            is_text_behind = (indexed := _text_revision(store, now)) < now.revision
            if is_text_behind:
                store.forget_stamps(indexed)
            if is_text_behind or now != header:
                work = _Refresher(store, found)
            work.run(progress)
    work.report.postponed = not locked
    return work.report


def _text_revision(store: CatalogStore, header: CatalogHeader) -> int:
    return IndexFolder(store.folder, header.generation).revision()


class _Refresher:
    def __init__(self, store: CatalogStore, found: Scan) -> None:
        self.found = found
        self.report = RefreshReport(problems=list(found.problems), found=found)
        self._store = store
        self._entries = {entry.id: entry for entry in store.entries()}
        self._scanned = {root.path for root in found.roots}
        self._complete = {root.path for root, state in found.roots.items() if state == "complete"}
        self.plan = self._make_plan()

    def _make_plan(self) -> _Plan:
        plan = _Plan()
        new_keys = itertools.count(max((e.key for e in self._entries.values()), default=0) + 1)
        for session_id, copies in self.found.copies.items():
            if session_id not in self._entries:
                plan.to_read.append(ReadJob(next(new_keys), copies, self._store.exclusions))
        for entry in self._entries.values():
            copies = self.found.copies.get(entry.id, [])
            if not copies and entry.root not in self._scanned:
                continue  # Another environment's root, such as a second COPILOT_HOME.
            file_stamp, row_stamp = stamps_of(copies)
            certain = entry.root in self._complete
            reachable = certain or self.found.has_log(entry.id)
            changed = file_stamp != entry.file_stamp or (certain and row_stamp != entry.row_stamp)
            if reachable and changed and copies:
                plan.to_read.append(ReadJob(entry.key, copies, self._store.exclusions))
            elif reachable and changed:
                plan.vanished.append(entry)
            elif reachable != entry.reachable:
                plan.flipped.append(entry._replace(reachable=reachable))
        plan.to_read.sort(key=lambda job: -min(job.copies, key=attrgetter("kind")).modified)
        return plan

    def run(self, progress: Progress) -> None:
        from ..index.text_index import TextWriter  # Mostly nothing has changed; this is slow.

        with closing(TextWriter(self._store.index_folder())) as text:
            updates = [Update(entry) for entry in self.plan.flipped]
            for entry in self.plan.vanished:
                updates.append(lost := self._lost(entry, [], (0, 0)))
                if lost.session:
                    text.replace(lost.session, [])
            if self.plan.to_read:
                self._read(updates, text, progress)
            if updates:
                self._store.write(updates)
            # Only now may a session that the catalog lacks be taken for missing.
            if self.found.roots != self._store.header().roots:
                self._store.write_roots(self.found.roots)
            text.commit(self._store.header().revision)

    def _read(self, updates: list[Update], text: TextWriter, progress: Progress) -> None:
        from .workers import summarise_in_batches

        total = len(self.plan.to_read)
        progress(0, total)
        written_at, committed_at = 0.0, time.monotonic()
        for batch in summarise_in_batches(self.plan.to_read):
            for summary in batch:
                if update := self._update_for(summary):
                    updates.append(update)
                    if update.session:
                        text.replace(update.session, summary.passages)
            self.report.read += len(batch)
            if updates and time.monotonic() - written_at > _SECONDS_BETWEEN_WRITES:
                self._store.write(updates)
                updates.clear()
                written_at = time.monotonic()
                if written_at - committed_at > _SECONDS_BETWEEN_COMMITS:
                    text.commit(self._store.header().revision)
                    committed_at = written_at
                progress(self.report.read, total)

    def _update_for(self, summary: Summary) -> Update | None:
        session = summary.session
        copies = self.found.copies[session.id]
        known = self._entries.get(session.id)
        self.report.problems.extend(session.problems)
        if summary.blocked:
            # No stamp, so that it is tried again. Until then it stays as it was last seen.
            retry = CatalogEntry(
                session.key, session.id, session.root, NO_STAMP, 0, reachable=False
            )
            if known is None:
                return Update(retry, session, copies, summary.files)
            return Update(retry) if retry != known else None
        stamps = stamps_of(copies)
        if known and not session.turns and session.state != "excluded":
            before = self._store.stored_session(known.key)
            if before and before.turns:
                return self._lost(known, copies, stamps)
        reachable = session.has_log or session.root in self._complete
        entry = CatalogEntry(session.key, session.id, session.root, *stamps, reachable)
        return Update(entry, session, copies, summary.files)

    def _lost(
        self, entry: CatalogEntry, copies: list[StoredSession], stamps: tuple[int, int]
    ) -> Update:
        """A session with nothing left to read keeps its facts, but none of its text."""
        before = self._store.stored_session(entry.key)
        entry = entry._replace(file_stamp=stamps[0], row_stamp=stamps[1], reachable=True)
        session = before and _without_text(before)
        logs = (copy for copy in copies if copy.is_log)
        if session and (
            wiped := [Problem(log.path, "no longer holds its conversation") for log in logs]
        ):
            # Its log is there, and may be mended, so it is not for pruning.
            self.report.problems += wiped
            session = replace(session, state="unreachable", problems=tuple(wiped))
        return Update(entry, session, copies)


def _without_text(session: Session) -> Session:
    if session.state == "excluded":
        return session
    return replace(
        session,
        state="missing",
        version=0,
        live=False,
        has_log=False,
        has_text=False,
        first_prompt="",
        checkpoint="",
        next_steps="",
        problems=(),
    )
