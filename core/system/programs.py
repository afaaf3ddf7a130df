"""Finds installed programs, and never one that merely lies in the current folder."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping

_WINDOWS_EXTENSIONS = ".COM;.EXE;.BAT;.CMD"


def find_program(name: str, variables: Mapping[str, str]) -> str | None:
    """The absolute path of a program, given that or its name on PATH.

    `shutil.which` would not do. On Windows it looks in the current folder first, and everywhere
    it follows a relative entry of PATH, so a cloned repository could supply its own `copilot`.
    """
    name = os.path.expanduser(name)
    folders = [""] if os.path.dirname(name) else variables.get("PATH", os.defpath).split(os.pathsep)
    for folder in folders:
        for file_name in _file_names(name, variables):
            path = os.path.join(folder.strip('"'), file_name)
            if os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return None


def _file_names(name: str, variables: Mapping[str, str]) -> list[str]:
    if sys.platform != "win32":
        return [name]
    extensions = variables.get("PATHEXT", _WINDOWS_EXTENSIONS).lower().split(";")
    if os.path.splitext(name)[1].lower() in filter(None, extensions):
        return [name]
    return [name + extension for extension in extensions if extension]
