"""Adds passages to the index, and takes outdated ones out."""

from __future__ import annotations

import time

from ..system.files import make_private_folder, remove_folder
from . import clauses
from .change import IndexChange
from .folder import IndexFolder
from .passages import WHOLE_SESSION
from .schema import failures_reported, open_index

_WRITER_BYTES = 64_000_000
_COMMIT_ATTEMPTS = 5


class IndexWriter:
    """Short-lived, and only made by the holder of the refresh lock."""

    def __init__(self, folder: IndexFolder, threads: int) -> None:
        self._folder, self._is_new = folder, folder.revision() == 0
        if self._is_new:
            remove_folder(folder.path)
            make_private_folder(folder.path)
        with failures_reported():
            index = open_index(folder.path, create=self._is_new)
            self._writer = index.writer(_WRITER_BYTES * threads, threads)

    def apply(self, key: int, change: IndexChange) -> None:
        with failures_reported():
            if not self._is_new:
                self._writer.delete_documents_by_query(_outdated(key, change))
            for document in change.documents:
                self._writer.add_json(document)

    def commit(self, revision: int) -> None:
        """Make it all searchable, and note how far the index has followed the catalog."""
        with failures_reported():
            self._commit()
        self._folder.set_revision(revision)

    def close(self) -> None:
        with failures_reported():
            self._writer.wait_merging_threads()

    def _commit(self) -> None:
        # On Windows, a virus scanner or another reader can hold a file for a moment.
        for attempts_left in reversed(range(_COMMIT_ATTEMPTS)):
            try:
                self._writer.commit()
            except ValueError as error:
                if not attempts_left or "PermissionDenied" not in str(error):
                    raise
                time.sleep(0.2)
            else:
                return


def _outdated(key: int, change: IndexChange) -> clauses.Clause:
    if not (change.from_turn or change.only_turns):
        return clauses.in_sessions([key])
    turns = [clauses.in_turns(change.from_turn, None)]
    if not change.only_turns:
        turns.append(clauses.in_turns(WHOLE_SESSION, WHOLE_SESSION))
    return clauses.all_of([clauses.in_sessions([key]), clauses.any_of(turns)])
