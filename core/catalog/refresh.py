"""Brings the catalog in line with the sources, reading only what changed."""

from __future__ import annotations

import itertools
import time
from collections.abc import Collection
from contextlib import closing
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..errors import Problem
from ..index.change import IndexChange
from ..index.folder import IndexFolder
from ..model.progress import Progress, RefreshReport, no_progress
from ..model.session import Session
from ..sources.base import StoredSession
from ..system.locking import try_lock
from ..text.cleaning import replace_surrogates
from .fingerprint import LastFingerprint
from .portable import with_paths_packed
from .scan import Scan, Scanner
from .store import NO_STAMP, CatalogEntry, CatalogHeader, CatalogStore, Update

if TYPE_CHECKING:
    from ..index.writer import IndexWriter
    from .jobs import ReadJob, Summary

_SECONDS_BETWEEN_WRITES = 0.3
_SECONDS_BETWEEN_COMMITS = 20


class _RefreshPlan(Struct):
    to_read: list[tuple[int, str]] = []
    """The key and the id of each session that is new or has changed, newest first."""
    vanished: list[CatalogEntry] = []
    flipped: list[CatalogEntry] = []
    """Unchanged sessions that went out of reach, or came back."""

    def __bool__(self) -> bool:
        return bool(self.to_read or self.vanished or self.flipped)


def refresh(
    store: CatalogStore, scanner: Scanner, wait_seconds: float, progress: Progress
) -> tuple[RefreshReport, Scan]:
    header = store.header()
    known = known_fingerprint(store, header)
    scan = scanner.scan(known)
    if scan.fingerprint == known:
        return RefreshReport(), scan
    work = _Refresher(store, scan)
    if not work.plan and scan.roots == header.roots and _is_settled(store, header):
        if scan.fingerprint and not scan.problems:
            LastFingerprint(store.folder, header.generation, header.revision).write(
                scan.fingerprint
            )
        return work.report, scan
    with try_lock(store.lock_path, wait_seconds) as locked:
        if not locked:
            work.report.postponed = True
            return work.report, scan
        if store.header() != header:  # Another process was at work while this one waited.
            work = _Refresher(store, scanner.scan())
        report = _with_index_caught_up(store, work).run(progress)
        if store.is_erasure_due():
            store.erase_deleted_text()
            _with_index_caught_up(store, work).run(progress)
    return report, work.scan


def refresh_alone(
    store: CatalogStore, scanner: Scanner, session_ids: Collection[str], wait_seconds: float
) -> bool:
    """Read a few known sessions again if they changed. False if it takes a whole refresh."""
    with try_lock(store.lock_path, wait_seconds) as locked:
        header = store.header()
        if not (locked and _is_settled(store, header)):
            return False
        scan = scanner.rescan({each: store.copies(each) for each in session_ids}, header.roots)
        if scan is None:
            return False
        work = _Refresher(store, scan, store.entries_of(session_ids))
        if work.plan:
            work.run(no_progress)
        return not store.is_erasure_due()


def known_fingerprint(store: CatalogStore, header: CatalogHeader) -> str:
    """The fingerprint at which a refresh would have nothing to do, or "" if none is known."""
    last = LastFingerprint(store.folder, header.generation, header.revision)
    return last.read() if _is_settled(store, header) else ""


def _is_settled(store: CatalogStore, header: CatalogHeader) -> bool:
    return _text_revision(store, header) >= header.revision and not store.is_erasure_due()


def _with_index_caught_up(store: CatalogStore, work: _Refresher) -> _Refresher:
    """After a kill, or when the index was discarded, what it lacks must be read again."""
    header = store.header()
    indexed = _text_revision(store, header)
    if indexed >= header.revision:
        return work
    store.forget_stamps(indexed)
    return _Refresher(store, work.scan)


def _text_revision(store: CatalogStore, header: CatalogHeader) -> int:
    return IndexFolder(store.folder, header.generation).revision()


class _Refresher:
    def __init__(
        self, store: CatalogStore, scan: Scan, entries: list[CatalogEntry] | None = None
    ) -> None:
        """With `entries`, the scan is of only those."""
        self.scan = scan
        self.report = RefreshReport(problems=list(scan.problems))
        self._store, self._exclusions = store, store.exclusions()
        self._entries = {
            entry.id: entry for entry in (store.entries() if entries is None else entries)
        }
        self._scanned = {root.path for root in scan.roots}
        self._complete = {root.path for root, state in scan.roots.items() if state == "complete"}
        self.plan = self._make_plan()

    def _make_plan(self) -> _RefreshPlan:
        plan = _RefreshPlan()
        new_keys = itertools.count(max((e.key for e in self._entries.values()), default=0) + 1)
        for session_id in self.scan.copies:
            if session_id not in self._entries:
                plan.to_read.append((next(new_keys), session_id))
        for entry in self._entries.values():
            copies = self.scan.copies.get(entry.id, [])
            if not copies and entry.root not in self._scanned:
                continue  # Another environment's root, such as a second COPILOT_HOME.
            file_stamp, row_stamp = self.scan.stamps(entry.id)
            certain = entry.root in self._complete
            reachable = certain or self.scan.has_log(entry.id)
            changed = file_stamp != entry.file_stamp or (certain and row_stamp != entry.row_stamp)
            if reachable and changed and copies:
                plan.to_read.append((entry.key, entry.id))
            elif reachable and changed:
                plan.vanished.append(entry)
            elif reachable != entry.reachable:
                plan.flipped.append(entry._replace(reachable=reachable))
        by_kind, found = attrgetter("kind"), self.scan.copies
        plan.to_read.sort(key=lambda pair: -min(found[pair[1]], key=by_kind).modified)
        return plan

    def run(self, progress: Progress) -> RefreshReport:
        from ..index.writer import IndexWriter  # Mostly nothing has changed; this is slow.

        store = self._store
        with store.held_open(), closing(IndexWriter(store.index_folder(), threads=1)) as text:
            updates = [Update(entry) for entry in self.plan.flipped]
            for entry in self.plan.vanished:
                updates.append(lost := self._lost(entry, []))
                if lost.session:
                    text.apply(entry.key, IndexChange())
            if self.plan.to_read:
                self._read(updates, text, progress)
            if updates:
                self._store.write(updates)
            # Only now may a session that the catalog lacks be taken for missing.
            if self.scan.roots != self._store.header().roots:
                self._store.write_roots(self.scan.roots)
            text.commit(self._store.header().revision)
        return self.report

    def _read(self, updates: list[Update], text: IndexWriter, progress: Progress) -> None:
        from .workers import summarise_in_batches

        total = len(self.plan.to_read)
        progress(0, total)
        written_at, committed_at = 0.0, time.monotonic()
        for batch in summarise_in_batches(self._jobs()):
            for summary in batch:
                if update := self._update_for(summary):
                    updates.append(update)
                    if update.session:
                        text.apply(update.session.key, summary.index_change)
            self.report.read += len(batch)
            if updates and time.monotonic() - written_at > _SECONDS_BETWEEN_WRITES:
                self._store.write(updates)
                updates.clear()
                written_at = time.monotonic()
                if written_at - committed_at > _SECONDS_BETWEEN_COMMITS:
                    text.commit(self._store.header().revision)
                    committed_at = written_at
                progress(self.report.read, total)

    def _jobs(self) -> list[ReadJob]:
        from .jobs import ReadJob

        jobs, large = [], self._store.large_sessions()
        for key, session_id in self.plan.to_read:
            copies = with_paths_packed(self.scan.copies[session_id])
            earlier = self._store.earlier(key) if key in large else None
            jobs.append(
                ReadJob(key, copies, self._exclusions, self.scan.is_pruned(session_id), earlier)
            )
        return jobs

    def _update_for(self, summary: Summary) -> Update | None:
        session = summary.session
        copies, known = self.scan.copies[session.id], self._entries.get(session.id)
        self.report.problems.extend(session.problems)
        if summary.blocked:
            # No stamp, so that it is tried again. Until then it stays as it was last seen.
            retry = CatalogEntry(session.key, session.id, session.root, NO_STAMP, 0, False)
            if known is None:
                return Update(retry, session, copies, summary.details)
            return Update(retry) if retry != known else None
        if known and not session.turns:
            before = self._store.stored_session(known.key)
            if before and before.turns and session.trace != "excluded":
                return self._lost(known, copies)
            if before and before.has_text and session.trace == "excluded":
                self._store.request_erasure()  # It has moved into an excluded folder.
        reachable = session.has_log or session.root in self._complete
        stamps = self.scan.stamps(session.id)
        entry = CatalogEntry(session.key, session.id, session.root, *stamps, reachable)
        return Update(entry, session, copies, summary.details, summary.mark)

    def _lost(self, entry: CatalogEntry, copies: list[StoredSession]) -> Update:
        """A session with nothing left to read keeps its facts, but none of its text."""
        file_stamp, row_stamp = self.scan.stamps(entry.id)
        entry = entry._replace(file_stamp=file_stamp, row_stamp=row_stamp, reachable=True)
        before = self._store.stored_session(entry.key)
        if before is None:
            return Update(entry, None, copies)
        session = _without_text(before)
        if self.scan.is_pruned(entry.id):
            session = replace(session, name=None)
        logs = [replace_surrogates(copy.path) for copy in copies if copy.is_log]
        if logs and session.trace != "excluded":
            # Its log is there, and may be mended, so it is not for pruning.
            wiped = tuple(Problem(log, "no longer holds its conversation") for log in logs)
            self.report.problems += wiped
            session = replace(session, trace="wiped_log", problems=wiped)
        return Update(entry, session, copies)


def _without_text(session: Session) -> Session:
    from .summarise import without_excerpts

    if session.trace == "excluded":
        return session
    gone = replace(session, trace="gone", version=0, live=False, has_log=False, has_text=False)
    return without_excerpts(replace(gone, problems=(), unread_records=(), lost=None))
