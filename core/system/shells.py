"""Argument lists as lines that a person can paste into their own shell."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from typing import Literal

from ..text.cleaning import last_segment

Shell = Literal["posix", "fish", "powershell", "cmd"]

_SHELLS: dict[str, Shell] = {"fish": "fish", "pwsh": "powershell", "powershell": "powershell"}
_PLAIN_IN_POWERSHELL = re.compile(r"(?:--?[A-Za-z][\w-]*=)?[A-Za-z_/][\w./\\:-]*|--?[\w=-]+")
_POWERSHELL_QUOTES = re.compile("['‘’‚‛]")


def users_shell(variables: Mapping[str, str]) -> Shell:
    name = last_segment(variables.get("SHELL", "")).lower().removesuffix(".exe")
    if name or sys.platform != "win32":
        return _SHELLS.get(name, "posix")
    return "cmd" if variables.get("PROMPT") else "powershell"  # Only cmd exports its prompt.


def shell_line(arguments: Sequence[str], folder: str | None, shell: Shell) -> str:
    """Runs the command in the folder, and not at all if that cannot be entered."""
    if shell == "powershell":
        command = powershell_line(arguments)
        enter = folder and f"Set-Location -LiteralPath {_for_powershell(folder)}"
        return f"{enter}; if ($?) {{ {command} }}" if enter else command
    if shell == "cmd":
        command = " ".join(map(_for_cmd, arguments))
        return f"cd /d {_for_cmd(folder)} && {command}" if folder else command
    quote = _for_fish if shell == "fish" else shlex.quote
    command = " ".join(map(quote, arguments))
    return f"cd {quote(folder)} && {command}" if folder else command


def powershell_line(arguments: Sequence[str]) -> str:
    line = " ".join(map(_for_powershell, arguments))
    return f"& {line}" if line.startswith("'") else line


def _for_powershell(text: str) -> str:
    if _PLAIN_IN_POWERSHELL.fullmatch(text):
        return text
    return "'" + _POWERSHELL_QUOTES.sub(r"\g<0>\g<0>", text) + "'"


def _for_fish(text: str) -> str:
    # Unlike other shells, it reads a backslash inside single quotes as an escape.
    return shlex.quote(text.replace("\\", "\\\\"))


def _for_cmd(text: str) -> str:
    from subprocess import list2cmdline  # Slow to import, and every command loads this module.

    return re.sub(r'[()%!^"<>&|]', r"^\g<0>", list2cmdline([text]))
