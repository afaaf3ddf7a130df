"""Each format of the cache has a folder of its own, so that two releases can run side by side."""

from __future__ import annotations

import shutil
import time
from contextlib import suppress
from pathlib import Path

from ..system.files import file_stamp, make_private_folder
from ..text.times import DAY, WEEK

FORMAT = 11
"""Raise this whenever the schema, `Session`, a reader or redaction changes what is stored."""

_LAST_USED = "last-used"
# The first release kept its files at the top of the cache.
_FIRST_RELEASE = ("catalog.db*", "text-*", "fingerprint", "refresh.lock")


def folder_of_this_format(cache: Path) -> Path:
    return cache / f"format-{FORMAT}"


def note_use(cache: Path) -> None:
    """Mark this format as in use, and clear away those that no release has used for a week."""
    own = folder_of_this_format(cache)
    with suppress(OSError):
        if _seconds_unused([own / _LAST_USED]) > DAY:
            make_private_folder(own)
            (own / _LAST_USED).touch(0o600)
        for paths in _caches(cache, besides=own):
            if _seconds_unused([*paths, *(path / _LAST_USED for path in paths)]) > WEEK:
                _remove(paths)


def remove_other_caches(cache: Path, own: Path) -> None:
    """For when text must leave the disk. A release that still runs rebuilds its own."""
    for paths in _caches(cache, besides=own):
        _remove(paths)


def _caches(cache: Path, besides: Path) -> list[list[Path]]:
    """The top-level paths of each format's cache."""
    first = [path for pattern in _FIRST_RELEASE for path in cache.glob(pattern)]
    numbered = [[folder] for folder in cache.glob("format-*") if folder != besides]
    return [first, *numbered] if first else numbered


def _seconds_unused(paths: list[Path]) -> float:
    stamps = filter(None, map(file_stamp, paths))
    return time.time() - max((nanoseconds for _, nanoseconds in stamps), default=0) / 1e9


def _remove(paths: list[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            with suppress(OSError):
                path.unlink()
