"""One folder has several spellings: Windows, WSL, `~`. This module relates them."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

_DRIVE = re.compile(r"([A-Za-z]):(?:[\\/]|$)")
_WSL_SHARE = re.compile(r"[\\/]{2}wsl(?:\.localhost|\$)[\\/][^\\/]+", re.IGNORECASE)
_ON_WINDOWS = re.compile(r"/mnt/[a-z](?:/|$)|//")


def as_seen_from_wsl(path: str, drives: str) -> str:
    """A Windows path, given the folder under which the drives are mounted."""
    if drive := _DRIVE.match(path):
        rest = path[drive.end() :].replace("\\", "/")
        return f"{drives}/{drive[1].lower()}/{rest}".rstrip("/")
    if share := _WSL_SHARE.match(path):
        return path[share.end() :].replace("\\", "/") or "/"
    return path


def comparable(path: str) -> str:
    """The same text for every spelling of a path. Windows paths lose their case."""
    if not path.startswith("/") or path.startswith("//") or "\\" in path or not path.isascii():
        path = unicodedata.normalize("NFC", as_seen_from_wsl(path, "/mnt")).replace("\\", "/")
    return (path.lower() if is_on_windows(path) else path).rstrip("/") or "/"


def located(path: str, folder: str | None) -> str:
    """A file's comparable path, where a relative one starts from the folder."""
    spelled = comparable(path)
    if folder and not spelled.startswith("/"):
        return comparable(posixpath.normpath(f"{comparable(folder)}/{spelled}"))
    return spelled


def is_on_windows(comparable_path: str) -> bool:
    return bool(_ON_WINDOWS.match(comparable_path))


@lru_cache(maxsize=4096)  # Thousands of sessions share a few folders.
def is_inside(path: str, folder: str) -> bool:
    return f"{comparable(path)}/".startswith(comparable(folder).rstrip("/") + "/")


def project_folder(folder: str | None, home: Path) -> str | None:
    """The folder, unless it is the home folder or above it, inside which every project lies."""
    return folder if folder and not is_inside(str(home), folder) else None
