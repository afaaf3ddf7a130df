"""Puts a backup in the place of `workspaces.db`, whatever state that is in."""

from __future__ import annotations

import os
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from ..errors import StorageError, cause_of
from ..system.files import draft_of, file_stamp, make_private_folder
from .connections import connect
from .database import WorkspaceDatabase


def restore(database: WorkspaceDatabase, backup: sqlite3.Connection) -> Path | None:
    """Returns where the replaced file now is, if there was one. What is private stays so."""
    try:
        make_private_folder(database.path.parent)
        with draft_of(database.path) as draft:
            with closing(connect(draft)) as restored:
                backup.backup(restored)
                _prepare(restored, database)
            set_aside = _set_aside(database.path)
    except (OSError, sqlite3.Error) as error:
        raise StorageError(f"{database.path}: {cause_of(error)}; not restored.") from error
    with database.writing():
        return set_aside


def _prepare(restored: sqlite3.Connection, database: WorkspaceDatabase) -> None:
    # A running Hangar reads the file again only if it has not seen this revision before.
    unseen = time.time_ns() // 1000
    restored.execute("UPDATE revision SET number = ?, lineage = 0", (unseen,))
    if database.privacy.is_lost:
        restored.execute("UPDATE workspaces SET private = 1")


def _set_aside(path: Path) -> Path | None:
    """Copies the file, so that it is never absent, and moves its log, which fits no other file."""
    names = (path.with_name(f"workspaces.replaced-{number}.db") for number in count(1))
    aside = next(name for name in names if not name.exists())
    has_content = path.is_file() and bool((file_stamp(path) or (0,))[0])
    if has_content:
        with draft_of(aside) as draft:
            shutil.copyfile(path, draft)
    for suffix in ("-wal", "-shm"):
        with suppress(FileNotFoundError):
            os.replace(f"{path}{suffix}", f"{aside}{suffix}")
    return aside if has_content else None
