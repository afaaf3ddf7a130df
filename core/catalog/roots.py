"""The home folders to read, and the roots in them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..config import Config
from ..config.file import ConfigFile
from ..errors import Problem
from ..sources.base import Home, Root
from ..sources.registry import SOURCES
from ..text.cleaning import replace_surrogates
from .exclusions import Exclusions

_WINDOWS_PROFILE_ON_PATH = re.compile(r"(?:^|:)((?:/[^:]*?)?/[a-z]/Users/[^/:]+)/AppData/")
_USUAL_PROFILES = Path("/mnt/c/Users")
_NOT_PEOPLE = ("All Users", "Default", "Default User", "Public")


class HistoryRoots:
    """Where to look for history, and what to leave out, under the config as it is now."""

    def __init__(self, home: Home, config_file: ConfigFile) -> None:
        self.home, self._config_file = home, config_file
        self._found: tuple[Config, list[Root]] | None = None

    def all(self) -> list[Root]:
        """Everywhere to look. Most of these places will not exist."""
        return [root for root in self._candidates() if _is_utf8(root.path)]

    def problems(self) -> list[Problem]:
        """What is wrong with the config file, and the roots that cannot be used."""
        unusable = [
            Problem(root.path, "its path is not UTF-8; skipped")
            for root in self._candidates()
            if not _is_utf8(root.path) and os.path.exists(root.path)
        ]
        return [*self._config_file.current().problems, *unusable]

    def exclusions(self) -> Exclusions:
        config = self._config
        turned_off = tuple(name for name in SOURCES if not config.sources.get(name, True))
        home = replace_surrogates(str(self.home.path)) if config.exclude else ""
        return Exclusions(tuple(config.exclude), home, turned_off)

    def usual_places(self) -> list[tuple[str, Path]]:
        """Where history was expected, with the name of the program that would have put it there."""
        sources = self._config.enabled_sources().values()
        return [(each.label, path) for each in sources for path in each.usual_roots(self.home)]

    def expected(self) -> set[Path]:
        """The usual roots, and those that the config names."""
        named = {self.home.expand(path) for paths in self._config.roots.values() for path in paths}
        return named | {path for _, path in self.usual_places()}

    def other_homes(self) -> list[Path]:
        return [self.home.expand(path) for path in self._config.homes]

    @property
    def _config(self) -> Config:
        return self._config_file.current().config

    def _candidates(self) -> list[Root]:
        config, found = self._config, self._found
        if found is None or found[0] is not config:
            found = self._found = (config, _all_roots(self.home, config))
        return found[1]


def _is_utf8(path: str) -> bool:
    return path.isascii() or replace_surrogates(path) == path


def _all_roots(home: Home, config: Config) -> list[Root]:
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
