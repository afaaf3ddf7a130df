"""The process that embeds in the background. It ends with the backlog that it found."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from ..errors import HangarError
from ..system.locking import try_lock
from .model_files import ModelFiles
from .vectors import VectorStore

_LOCK, _FAILURE = "embedding.lock", "embedding-failure"
_NEW_PROCESS_GROUP_WITHOUT_WINDOW = 0x00000200 | 0x08000000


def start_worker(store: VectorStore, files: ModelFiles) -> None:
    """Does nothing if one is at work. It outlives the command that started it."""
    with try_lock(store.catalog_file.with_name(_LOCK), 0) as is_free:
        if not is_free:
            return
    import subprocess  # Slow to import, and every command loads this module.

    # -P keeps the current folder, which may be anyone's project, off the import path.
    command = [sys.executable, "-P", "-m", __name__, str(store.catalog_file), str(files.folder)]
    nowhere = subprocess.DEVNULL
    subprocess.Popen(
        command,
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
        cwd=Path(sys.executable).parent,  # On Windows, a process's folder cannot be removed.
        start_new_session=True,
        creationflags=_NEW_PROCESS_GROUP_WITHOUT_WINDOW if sys.platform == "win32" else 0,
    )


def last_failure(store: VectorStore) -> str:
    """Why the last worker could not get the model, if it could not."""
    try:
        return store.catalog_file.with_name(_FAILURE).read_text("utf-8")
    except OSError:
        return ""


def forget_failure(store: VectorStore) -> None:
    store.catalog_file.with_name(_FAILURE).unlink(missing_ok=True)


def _work(store: VectorStore, files: ModelFiles) -> None:
    try:
        files.fetch()
        from .embedding import embed
        from .model import loaded_model

        model = loaded_model(files.folder)
    except HangarError as error:
        store.catalog_file.with_name(_FAILURE).write_text(str(error), "utf-8")
        return
    forget_failure(store)
    backlog = store.backlog()
    for _ in embed(store, backlog, model):
        if not backlog.index_folder.revision_file.exists():
            return  # Text is being erased, and the index that this holds open must go too.


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    _catalog_file, _model_folder = map(Path, sys.argv[1:])
    with try_lock(_catalog_file.with_name(_LOCK), 1) as _locked:
        if _locked:
            _work(VectorStore(_catalog_file), ModelFiles(_model_folder, may_download=True))
