"""The last scan that any Hangar made, kept for the others. Each open agent runs a server."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from ..sources.base import Root
from ..system.files import make_private_file, read_file
from .lookout import Lookout

_WORTH_SHARING_SECONDS = 0.02
_LONGEST_USE_SECONDS = 30


class _SavedScan(Struct):
    generation: str
    roots: list[Root]
    scanned_at: float
    lookout: Lookout


class RecentScan:
    """It holds only for one catalog, and for a process that looks in the same places."""

    def __init__(self, cache: Path, generation: str, roots: list[Root]) -> None:
        self._path, self._generation, self._roots = cache / "recent-scan", generation, roots

    def read(self) -> Lookout | None:
        """What to look at in place of a scan. None if it is time for another."""
        try:
            record = msgspec.msgpack.decode(read_file(self._path), type=_SavedScan)
        except (OSError, ValueError):
            return None
        is_ours = (record.generation, record.roots) == (self._generation, self._roots)
        is_recent = 0 <= time.time() - record.scanned_at < _LONGEST_USE_SECONDS
        return record.lookout if is_ours and is_recent and not record.lookout.needs_scan() else None

    def write(self, lookout: Lookout, scanned_at: float, scan_seconds: float) -> None:
        """A small history is simply scanned each time, which leaves nothing out of date."""
        if scan_seconds >= _WORTH_SHARING_SECONDS:
            record = _SavedScan(self._generation, self._roots, scanned_at, lookout)
            with suppress(OSError, UnicodeError):  # If it is lost or torn, the others only scan.
                make_private_file(self._path)
                self._path.write_bytes(msgspec.msgpack.encode(record))
