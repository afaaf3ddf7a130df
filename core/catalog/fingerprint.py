"""One value for the state of all history, so that finding no change is cheap."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from ..sources.base import RootScan, StoredSession
from ..system.files import make_private_file, version_of

# A database can be written twice within one tick of the clock, and keep its size.
_SETTLING_SECONDS = 5


def fingerprint(
    of_files: str, kept: Sequence[StoredSession], pruned: Collection[str]
) -> str | None:
    """A value that changes with any history, or None where sizes and times cannot be relied on."""
    return f"{of_files}:{_checksum([kept, sorted(pruned)])}" if of_files else None


def fingerprint_of_files(root_scans: Sequence[RootScan]) -> str:
    """The part that comes from the agents' files, or "" if they cannot be relied on."""
    stamps: list[int] = []
    facts: list[object] = []
    for root_scan in root_scans:
        if root_scan.problems:
            return ""
        stamps += [copy.stamp + int(copy.orphaned) for copy in root_scan.copies]
        facts += [root_scan.root, root_scan.landmarks]
        for database in map(os.path.realpath, root_scan.databases):
            for path in (database, f"{database}-wal"):
                try:
                    status = os.stat(path)
                except OSError as error:
                    facts.append(error.errno)
                    continue
                if time.time() - status.st_mtime < _SETTLING_SECONDS:
                    return ""
                facts += version_of(path, status)
    return f"{hash(tuple(stamps))}:{_checksum(facts)}"


def _checksum(facts: list[object]) -> int:
    return zlib.crc32(ascii(facts).encode())


class LastFingerprint:
    """The fingerprint that one revision of the catalog was found to match in full."""

    def __init__(self, cache: Path, generation: str, revision: int) -> None:
        self._path, self._catalog = cache / "fingerprint", f"{generation} {revision}"

    def read(self) -> str:
        try:
            catalog, _, value = self._path.read_text("ascii").rpartition(" ")
        except (OSError, ValueError):
            return ""
        return value if catalog == self._catalog else ""

    def write(self, value: str) -> None:
        with suppress(OSError):  # If it is lost or torn, the next refresh is only slower.
            make_private_file(self._path)
            self._path.write_text(f"{self._catalog} {value}", "ascii")
