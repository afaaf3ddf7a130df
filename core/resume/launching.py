"""Starts the programs that resume sessions. Nothing here goes through a shell."""

from __future__ import annotations

import signal
import subprocess
from collections.abc import Mapping, Sequence

from ..errors import HangarError, cause_of

_OPENER_SECONDS = 3


class NotInstalledError(HangarError):
    """The command cannot be run here, though it is still worth copying."""


def run_in_terminal(arguments: Sequence[str], folder: str | None) -> int:
    """Hands the terminal over until the agent exits. Only for the main thread."""
    # Ctrl+C is the agent's. A handler, unlike ignoring the signal, is not inherited.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(arguments, cwd=folder)
    except OSError as error:
        raise HangarError(f"{arguments[0]}: {cause_of(error)}") from error
    finally:
        signal.signal(signal.SIGINT, previous)


def run_aside(arguments: Sequence[str]) -> None:
    """Starts something that opens a window of its own, and reports it if it fails at once."""
    quiet = subprocess.DEVNULL
    try:
        process = subprocess.Popen(
            arguments, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
        code = process.wait(_OPENER_SECONDS)
    except subprocess.TimeoutExpired:
        return
    except OSError as error:
        raise NotInstalledError(f"{arguments[0]}: {cause_of(error)}.") from error
    if code:
        raise NotInstalledError(f"`{arguments[0]}` failed with exit code {code}.")


def in_new_window(
    arguments: Sequence[str], folder: str | None, name: str, variables: Mapping[str, str]
) -> list[str]:
    if variables.get("TMUX"):
        # tmux expands #(…) in names and folders, gives a lone word to a shell, and splits at a `;`.
        options = ["-n", name, *(["-c", folder] if folder else [])]
        words = [*(each.replace("#", "##") for each in options), "--", "env", *arguments]
        return [
            "tmux",
            "new-window",
            "-d",
            *(w[:-1] + "\\;" if w.endswith(";") else w for w in words),
        ]
    if distribution := variables.get("WSL_DISTRO_NAME"):
        words = ["wsl.exe", "-d", distribution, "--cd", folder or "~", "--exec", *arguments]
    else:
        words = [*(["-d", folder] if folder else []), *arguments]
    tab = (word.replace(";", "\\;") for word in (f"--title={name}", *words))
    return ["wt.exe", "-w", "0", "new-tab", *tab]
