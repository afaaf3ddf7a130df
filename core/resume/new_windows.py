"""The commands that run an agent in a new tmux window or Windows Terminal tab."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from ..sources.variables import LOCATION_VARIABLES
from ..text.cleaning import one_line, shorten

_NAME_LENGTH = 24
# A window gets the environment of the tmux server, or of a fresh WSL. Only these are passed on,
# since a command line is there for anyone to read, and other variables may hold secrets.
_PASSED_ON = ("HOME", "PATH", *LOCATION_VARIABLES)
# A window closes with its program, which would take the reason for a failure with it.
_PAUSE_AFTER_FAILURE = (
    'trap : INT; "$@"; code=$?; case $code in 0|130) exit;; esac;'
    ' printf "\\nhangar: exited with code %s. Press Enter to close. " "$code"; read -r line'
)


def has_windows(variables: Mapping[str, str]) -> bool:
    return bool(variables.get("TMUX") or variables.get("WT_SESSION"))


def in_new_window(
    arguments: Sequence[str],
    folder: str | None,
    title: str,
    variables: Mapping[str, str],
    in_front: bool = False,
) -> list[str]:
    """A command that must itself be run in the folder, and with these variables."""
    name = shorten(one_line(title), _NAME_LENGTH)
    if variables.get("TMUX"):
        return _in_tmux(_with_variables(arguments, variables), name, in_front)
    if distribution := variables.get("WSL_DISTRO_NAME"):
        wsl = ["wsl.exe", "-d", distribution, "--cd", folder or "~", "--exec"]
        words = [*wsl, *_with_variables(arguments, variables)]
    else:  # A tab that is given a command inherits the variables of wt.exe.
        words = [*(["-d", folder] if folder else []), *arguments]
    tab = (word.replace(";", "\\;") for word in (f"--title={name}", *words))
    return ["wt.exe", "-w", "0", "new-tab", *tab]


def _in_tmux(arguments: Sequence[str], name: str, in_front: bool) -> list[str]:
    # tmux reads `#` in a name or a folder as a format, and `#[` cannot be escaped. So no folder is
    # given: the window then starts in that of the command.
    plain_name = re.sub(r"#+\[", "[", name).replace("#", "##")
    words = ["-n", plain_name, "--", "/bin/sh", "-c", _PAUSE_AFTER_FAILURE, "sh", *arguments]
    unsplit = (word[:-1] + "\\;" if word.endswith(";") else word for word in words)
    return ["tmux", "new-window", *([] if in_front else ["-d"]), *unsplit]


def _with_variables(arguments: Sequence[str], variables: Mapping[str, str]) -> list[str]:
    unset = [word for name in LOCATION_VARIABLES if name not in variables for word in ("-u", name)]
    values = [f"{name}={variables[name]}" for name in _PASSED_ON if name in variables]
    return ["/usr/bin/env", *unset, *values, *arguments]
