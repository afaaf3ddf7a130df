"""The home folders to read, and the roots in them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..config import Config
from ..sources.base import Home, Root

_WINDOWS_PROFILE_ON_PATH = re.compile(r"(?:^|:)((?:/[^:]*?)?/[a-z]/Users/[^/:]+)/AppData/")
_USUAL_PROFILES = Path("/mnt/c/Users")
_NOT_PEOPLE = ("All Users", "Default", "Default User", "Public")


def all_roots(home: Home, config: Config) -> list[Root]:
    """Everywhere to look. Most of these places will not exist."""
    roots: dict[tuple[str, Path], Root] = {}

    def add(source: str, paths: Iterable[Path], is_local: bool = False, drives: str = "") -> None:
        for path in paths:
            roots.setdefault((source, path), Root(source, str(path), is_local, drives))

    profiles = list(windows_homes(home))
    for name, source in config.enabled_sources().items():
        add(name, source.roots(home), is_local=True)
        for profile in profiles:
            add(name, source.roots(Home(profile)), drives=str(profile.parents[2]).rstrip("/"))
        for other in config.homes:
            add(name, source.roots(Home(home.expand(other))))
        add(name, map(home.expand, config.roots.get(name, ())))
    return list(roots.values())


def windows_homes(home: Home) -> Iterator[Path]:
    """Under WSL, the user's Windows profile: the editor writes its chats on that side."""
    if not (home.variables.get("WSL_DISTRO_NAME") or home.variables.get("WSL_INTEROP")):
        return
    # WSL appends Windows' PATH, which names both the mount point and the user.
    named = _WINDOWS_PROFILE_ON_PATH.findall(home.variables.get("PATH", ""))
    if named:
        yield Path(named[0])
    elif os.access(_USUAL_PROFILES, os.R_OK):
        for profile in sorted(_USUAL_PROFILES.iterdir()):
            if profile.name not in _NOT_PEOPLE and os.access(profile / "AppData", os.W_OK):
                yield profile
