"""Argument lists as lines that a person can paste into their own shell."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from typing import Literal

from ..text.cleaning import last_segment

Shell = Literal["posix", "fish", "powershell", "cmd"]

_SHELLS: dict[str, Shell] = {
    "fish": "fish",
    "pwsh": "powershell",
    "powershell": "powershell",
    "cmd": "cmd",
}
_PLAIN_IN_POWERSHELL = re.compile(r"(?:--?[A-Za-z][\w-]*=)?[A-Za-z_/][\w./\\:-]*|--?[\w=-]+")
_POWERSHELL_QUOTES = re.compile("['‘’‚‛]")


def users_shell(variables: Mapping[str, str]) -> Shell:
    """The shell that `$SHELL` names. Windows has no such variable, so there the one in use."""
    name = last_segment(variables.get("SHELL", "")).lower().removesuffix(".exe")
    if not name and sys.platform == "win32":
        name = _running_shell()
    return _SHELLS.get(name, "posix")


def _running_shell() -> str:
    import shellingham  # type: ignore[import-untyped]

    try:
        return str(shellingham.detect_shell()[0])
    except OSError:  # No shell started this process, as when an editor did.
        return "powershell"


def shell_line(
    arguments: Sequence[str], folder: str | None, shell: Shell, variables: Mapping[str, str] = {}
) -> str:
    """A line that runs the command in the folder, and not at all if that cannot be entered."""
    if shell == "powershell":
        command = powershell_line(arguments)
        for name, value in variables.items():  # It would otherwise stay set for later commands.
            setting = f"$was = $env:{name}; $env:{name} = {_powershell_string(value)}"
            command = f"& {{ {setting}; try {{ {command} }} finally {{ $env:{name} = $was }} }}"
        enter = folder and f"Set-Location -LiteralPath {_for_powershell(folder)}"
        return f"{enter}; if ($?) {{ {command} }}" if enter else command
    if shell == "cmd":
        return _cmd_line(arguments, folder, variables)
    quote = _for_fish if shell == "fish" else shlex.quote
    settings = [f"{name}={quote(value)}" for name, value in variables.items()]
    command = " ".join([*settings, *map(quote, arguments)])
    return f"cd {quote(folder)} && {command}" if folder else command


def powershell_line(arguments: Sequence[str]) -> str:
    line = " ".join(map(_for_powershell, arguments))
    return f"& {line}" if line.startswith("'") else line


def _for_powershell(text: str) -> str:
    return text if _PLAIN_IN_POWERSHELL.fullmatch(text) else _powershell_string(text)


def _powershell_string(text: str) -> str:
    return "'" + _POWERSHELL_QUOTES.sub(r"\g<0>\g<0>", text) + "'"


def _for_fish(text: str) -> str:
    # Unlike other shells, fish reads a backslash inside single quotes as an escape.
    return shlex.quote(text.replace("\\", "\\\\"))


def _cmd_line(arguments: Sequence[str], folder: str | None, variables: Mapping[str, str]) -> str:
    import mslex

    settings = [f'set "{name}={value}"' for name, value in variables.items()]
    # cmd has no way to quote a line break, and would run what follows it as a command.
    words = [re.sub(r"[\r\n]+", " ", each) for each in arguments]
    command = " && ".join([*settings, mslex.join(words)])
    if not folder:
        return command
    if folder.startswith(("\\\\", "//")):  # `cd` refuses a share, and `pushd` gives it a drive.
        share = folder.replace("/", "\\")
        return f"pushd {mslex.quote(share)} && {command}"
    return f"cd /d {mslex.quote(folder)} && {command}"
