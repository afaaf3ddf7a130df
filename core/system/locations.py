"""Where Hangar keeps its own files."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from msgspec import Struct
from platformdirs import PlatformDirs


class Locations(Struct, frozen=True):
    config_folder: Path
    data_folder: Path
    cache_folder: Path

    @classmethod
    def inside(cls, folder: Path) -> Locations:
        return cls(folder, folder, folder / "cache")

    @classmethod
    def for_this_user(cls) -> Locations:
        if folder := os.environ.get("HANGAR_HOME"):
            return cls.inside(Path(os.path.expanduser(folder)).absolute())
        standard = PlatformDirs("hangar", appauthor=False)
        if sys.platform == "win32":
            from .windows_data import safe_data_folder

            data = safe_data_folder(Path.home(), standard.user_data_path)
            return cls(data, data, standard.user_cache_path)
        return cls(standard.user_config_path, standard.user_data_path, standard.user_cache_path)

    @property
    def config_file(self) -> Path:
        return self.config_folder / "config.toml"

    @property
    def last_good_config_file(self) -> Path:
        return self.data_folder / "last-good-config.json"

    @property
    def last_view_file(self) -> Path:
        return self.data_folder / "last-view.json"

    @property
    def earlier_queries_file(self) -> Path:
        return self.data_folder / "earlier-queries.json"

    @property
    def workspaces_file(self) -> Path:
        return self.data_folder / "workspaces.db"
