"""Creates a file or a folder whole or not at all, and never in place of one that exists."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..system.files import make_private_file, make_private_folder


def create_file(path: Path, content: bytes) -> None:
    with _draft_folder(path) as drafts:
        _write(drafts / "draft", content)
        # Only on Windows does renaming refuse to replace a file.
        (os.rename if os.name == "nt" else os.link)(drafts / "draft", path)


def create_folder(path: Path, files: Mapping[str, bytes]) -> None:
    with _draft_folder(path) as drafts:
        for name, content in files.items():
            _write(drafts / "draft" / name, content)
        os.rename(drafts / "draft", path)  # It fails if a folder with anything in it is there.


@contextmanager
def _draft_folder(beside: Path) -> Iterator[Path]:
    """A hidden folder on the same disk, in which no program looks for a session."""
    make_private_folder(beside.parent)
    with tempfile.TemporaryDirectory(prefix=".hangar-", dir=beside.parent) as folder:
        yield Path(folder)


def _write(path: Path, content: bytes) -> None:
    make_private_file(path)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
