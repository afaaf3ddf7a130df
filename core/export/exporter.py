"""Exports history to a folder, one process at a time."""

from __future__ import annotations

import hashlib
import os
from contextlib import ExitStack, suppress
from pathlib import Path

from ..catalog.reader import SessionReader
from ..errors import StorageError, cause_of
from ..library.loader import LibraryLoader
from ..library.upkeep import WAIT_SECONDS
from ..model.progress import Progress
from ..search.service import SearchService
from ..system.locking import try_lock
from ..text.cleaning import counted
from .content import ContentReader, ExportTarget
from .folder import ExportFolder
from .run import ExportReport, ExportRun
from .selection import ExportScope, Selection


class Exporter:
    def __init__(
        self,
        libraries: LibraryLoader,
        search: SearchService,
        reader: SessionReader,
        lock_folder: Path,
        home: Path,
    ) -> None:
        self._libraries, self._search, self._reader = libraries, search, reader
        self._lock_folder, self._home = lock_folder, home

    def scope(self, query: str = "", workspace: str | None = None) -> ExportScope:
        """Settle which workspaces the names mean, once for any number of exports."""
        return ExportScope.of(self._libraries.current(), self._search.parse(query), workspace)

    def select(self, scope: ExportScope) -> Selection:
        return scope.select(self._libraries.current(), self._search)

    def export(
        self, selection: Selection, target: ExportTarget, progress: Progress
    ) -> ExportReport:
        tag = hashlib.sha256(bytes(target.folder.resolve())).hexdigest()[:12]
        try:
            with try_lock(self._lock_folder / f"export-{tag}.lock", WAIT_SECONDS) as locked:
                if not locked:
                    raise StorageError(f"{target.folder}: another Hangar is exporting there.")
                return self._write(selection, target, progress)
        except OSError as error:
            cause = "not a folder" if isinstance(error, FileExistsError) else cause_of(error)
            place = error.filename if os.path.isfile(error.filename or "") else target.folder
            raise StorageError(f"{place}: {cause}. Earlier exports are whole.") from error

    def _write(
        self, selection: Selection, target: ExportTarget, progress: Progress
    ) -> ExportReport:
        library = self._libraries.current()
        folder = ExportFolder(target.folder, target.redacted, target.omissions)
        homes = [str(self._home), *library.snapshot.former_homes]
        reader = ContentReader(self._reader, target, homes)
        with ExitStack() as open_files:  # Windows cannot remove a file that is still open.
            run = ExportRun(library, reader, selection, target, folder, open_files)
            try:
                report = run.write(progress)
            except BaseException:
                with suppress(OSError):
                    folder.save()
                raise
        folder.finish()
        report.written, report.removed = folder.written, folder.removed
        for name in folder.spared:
            report.warnings.append(f"{target.folder / name}: edited, so left in place")
        for name in folder.in_use:
            report.warnings.append(
                f"{target.folder / name}: outdated, but in use, so the next export will remove it"
            )
        if target.redacted and folder.record.unredacted:
            files = counted(len(folder.record.unredacted), "file")
            report.warnings.append(
                f"{target.folder} still holds {files} from a run with --no-redact"
            )
        for flag in target.omissions:
            if count := folder.written_without(flag):
                files = counted(count, "file")
                report.warnings.append(
                    f"{target.folder} still holds {files} from a run without {flag}"
                )
        return report
