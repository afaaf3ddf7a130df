"""Where VS Code's editions and kinds of install keep their `User` folder."""

from __future__ import annotations

import sys
from pathlib import Path

from ..base import Home

_EDITIONS = ("Code", "Code - Insiders", "VSCodium", "Code - OSS")
_OTHER_DATA_FOLDERS = (
    ".var/app/com.visualstudio.code/config/Code",
    ".var/app/com.vscodium.codium/config/VSCodium",
    "snap/code/current/.config/Code",
    "snap/code-insiders/current/.config/Code - Insiders",
    ".vscode-server/data",
    ".vscode-server-insiders/data",
    ".vscodium-server/data",
)


def user_folders(home: Home) -> list[Path]:
    parents = list(_settings_folders(home).values())
    if moved := home.variables.get("VSCODE_APPDATA"):
        parents.append(Path(moved))
    folders = [parent / edition for parent in parents for edition in _EDITIONS]
    folders += [home.path / folder for folder in _OTHER_DATA_FOLDERS]
    folders.append(home.folder("XDG_DATA_HOME", ".local/share") / "code-server")
    if portable := home.variables.get("VSCODE_PORTABLE"):
        folders.append(Path(portable, "user-data"))
    return [folder / "User" for folder in folders]


def usual_user_folders(home: Home) -> list[Path]:
    folders = _settings_folders(home)
    folder = folders.get(sys.platform, folders["linux"])
    return [folder / edition / "User" for edition in _EDITIONS[:3]]


def profile_folders(home: Home) -> list[Path]:
    """The default profile and every other one, of each edition that is installed."""
    installed = [folder for folder in user_folders(home) if folder.is_dir()]
    others = (each for folder in installed for each in sorted(folder.glob("profiles/*")))
    return installed + [each for each in others if each.is_dir() and each.name != "builtin"]


def _settings_folders(home: Home) -> dict[str, Path]:
    """By `sys.platform`. All are tried, because a home may come from another system."""
    return {
        "linux": home.folder("XDG_CONFIG_HOME", ".config"),
        "darwin": home.path / "Library/Application Support",
        "win32": home.folder("APPDATA", "AppData/Roaming"),
    }
