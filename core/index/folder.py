"""Where the full-text index is, and how far it has followed the catalog. Needs no tantivy."""

from __future__ import annotations

from pathlib import Path

from ..errors import StorageError
from ..system.files import (
    make_private_folder,
    read_file,
    remove_file,
    remove_folder,
    write_atomically,
)


class TextIndexError(StorageError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The search index failed ({cause}). It will be rebuilt.")
        self.cause = cause


class IndexFolder:
    """The index's folder. It is named for the generation of the catalog whose keys it uses."""

    def __init__(self, cache: Path, generation: str) -> None:
        self.path = cache / f"text-{generation}"
        self.revision_file = self.path / "revision"

    def revision(self) -> int:
        """Catalog entries written after this revision may be absent from the index."""
        try:
            is_whole = (self.path / "meta.json").exists()
            return int(read_file(self.revision_file)) if is_whole else 0
        except (OSError, ValueError):
            return 0

    def set_revision(self, revision: int) -> None:
        make_private_folder(self.path)
        write_atomically(self.revision_file, b"%d" % revision)

    def discard(self) -> None:
        remove_file(self.revision_file)


def discard_all(cache: Path) -> bool:
    """False if files are left, as on Windows while another Hangar is searching them."""
    left = [folder for folder in cache.glob("text-*") if not remove_folder(folder)]
    return not left
