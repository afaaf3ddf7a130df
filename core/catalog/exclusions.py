"""What the config keeps out of the cache."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from ..system.globs import FolderGlob


class Exclusions(Struct, frozen=True):
    globs: tuple[str, ...] = ()
    home: str = ""
    """What `~` means in the globs."""
    sources: tuple[str, ...] = ()
    """The sources that are turned off."""

    def cover(self, source: str, folders: Iterable[str]) -> bool:
        """Whether a session from this source, which has been in these folders, is left out."""
        globs = [FolderGlob(glob, Path(self.home)) for glob in self.globs]
        return source in self.sources or any(g.matches(each) for each in folders for g in globs)
