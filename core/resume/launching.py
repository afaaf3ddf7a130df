"""Starts the programs that resume sessions. Nothing here goes through a shell."""

from __future__ import annotations

import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence

from msgspec import Struct

from ..errors import HangarError, cause_of
from ..hangar import Hangar
from ..model.session import Session
from ..text.cleaning import one_line, shorten
from .commands import ResumeCommand, resumption

REOPENED = 4
_OPENER_SECONDS = 3
_WINDOW_NAME_LENGTH = 24


class NotInstalledError(HangarError):
    """The command cannot be run here, though it is still worth copying."""


class Reopened(Struct):
    opened: list[Session] = []
    lines: list[str] = []
    """Commands for those that could not be opened from here."""
    warnings: list[str] = []


def runnable(hangar: Hangar, way: ResumeCommand) -> list[str]:
    """The arguments, with the program's full path."""
    if hangar.is_demo:
        raise NotInstalledError("The demo's sessions are made up, so nothing was started.")
    if program := shutil.which(way.arguments[0], path=hangar.home.variables.get("PATH")):
        return [program, *way.arguments[1:]]
    raise NotInstalledError(f"`{way.arguments[0]}` is not installed, or not on PATH.")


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


def reopen(hangar: Hangar, sessions: Sequence[Session], limit: int = REOPENED) -> Reopened:
    """The most recent that can be resumed, as tmux windows or Windows Terminal tabs."""
    result = Reopened()
    for session in sorted(sessions, key=lambda each: -each.updated_at):
        if len(result.opened) + len(result.lines) >= limit:
            break
        try:
            if session.live:
                raise HangarError("It is already open.")
            _reopen_one(hangar, session, result)
        except HangarError as error:
            result.warnings.append(f"Skipped {session.title}: {error}")
    return result


def _reopen_one(hangar: Hangar, session: Session, result: Reopened) -> None:
    way, variables = resumption(hangar, session), hangar.home.variables
    result.warnings += [f"{session.title}: {warning}" for warning in way.warnings]
    if variables.get("TMUX") or variables.get("WT_SESSION"):
        try:
            arguments = runnable(hangar, way)
            name = shorten(one_line(session.title), _WINDOW_NAME_LENGTH)
            run_aside(
                in_new_window(arguments, way.folder, name, variables)
                if way.in_terminal
                else arguments
            )
        except NotInstalledError as error:
            result.warnings.append(str(error))
        else:
            result.opened.append(session)
            return
    result.lines.append(way.line)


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
