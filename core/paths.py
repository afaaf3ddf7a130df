"""One folder has several spellings: Windows, WSL, `~`. This module relates them."""

from __future__ import annotations

import re
import unicodedata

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
    path = unicodedata.normalize("NFC", as_seen_from_wsl(path, "/mnt")).replace("\\", "/")
    return (path.lower() if is_on_windows(path) else path).rstrip("/") or "/"


def is_on_windows(comparable_path: str) -> bool:
    return bool(_ON_WINDOWS.match(comparable_path))


def is_inside(path: str, folder: str) -> bool:
    return f"{comparable(path)}/".startswith(comparable(folder).rstrip("/") + "/")
