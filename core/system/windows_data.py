"""Keeps the user's data out of AppData on Windows, and carries over what is there.

The Microsoft Store's Python redirects AppData to a folder of its own, and deletes that with itself.
"""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from .files import file_stamp

_STORES_COPIES = "Packages/PythonSoftwareFoundation.*/LocalCache/Local"
_NOT_CARRIED = shutil.ignore_patterns("Cache", "*-shm", "*.lock")


def safe_data_folder(home: Path, in_app_data: Path) -> Path:
    """`~/.hangar`. The first release's folder is copied there once, and left as it is."""
    folder = home / ".hangar"
    if folder.exists():
        return folder
    candidates = [in_app_data, *in_app_data.parent.glob(f"{_STORES_COPIES}/{in_app_data.name}")]
    earlier = max(candidates, key=_last_used)
    if _last_used(earlier) == (0, 0):
        return folder
    try:
        with tempfile.TemporaryDirectory(prefix=".hangar-", dir=home) as drafts:
            Path(shutil.copytree(earlier, Path(drafts, "data"), ignore=_NOT_CARRIED)).rename(folder)
    except OSError:  # Another Hangar was quicker, or the next start will try again.
        return folder if folder.exists() else earlier
    return folder


def _last_used(folder: Path) -> tuple[int, int]:
    """When its workspaces last changed, and when its other files did."""

    def latest(*names: str) -> int:
        stamps = filter(None, (file_stamp(folder / name) for name in names))
        return max((nanoseconds for _, nanoseconds in stamps), default=0)

    return latest("workspaces.db", "workspaces.db-wal"), latest("config.toml", "installed.json")
