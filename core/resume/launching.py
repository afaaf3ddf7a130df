"""Starts agents: in this terminal, in a new window, or through a link."""

from __future__ import annotations

import re
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

from msgspec import Struct

from ..errors import HangarError, cause_of
from ..sources.base import Home
from ..sources.variables import location_variables
from ..system.programs import find_program
from .commands import ResumeCommand
from .new_windows import has_windows, in_new_window

_OPENER_SECONDS = 3
_MEANS_SOMETHING_TO_CMD = re.compile(r'["%&|<>^\r\n]')

HandOver = Callable[[ResumeCommand, Callable[[], int]], int]
"""Gives up the terminal, calls the function on the main thread, and returns its exit code."""


class NotInstalledError(HangarError):
    """The command cannot be run here, though it is still worth copying."""


class Resumed(Struct, frozen=True):
    command: ResumeCommand
    outcome: Literal["exited", "opened", "in_window", "not_started"]
    """The agent ran here and exited, its editor was asked to open the chat, or it got a window."""
    exit_code: int = 0
    reason: str = ""
    """Why it was not started. The command is still worth copying."""


class Launcher:
    def __init__(self, home: Home, is_demo: bool) -> None:
        self._home, self.is_demo = home, is_demo

    @property
    def has_windows(self) -> bool:
        """Whether Hangar runs in tmux or Windows Terminal, which can open another window."""
        return has_windows(self._home.variables)

    def is_installed(self, name: str) -> bool:
        return find_program(name, self._home.variables) is not None

    def check(self, command: ResumeCommand, hand_over: HandOver | None) -> None:
        """Raises HangarError for whatever is known beforehand to stop a launch."""
        self._runnable(command.arguments)
        if command.in_terminal and hand_over is None and not self.has_windows:
            raise NotInstalledError("A new window needs tmux or Windows Terminal.")

    def launch(
        self, command: ResumeCommand, hand_over: HandOver | None, in_front: bool = True
    ) -> Resumed:
        """Without `hand_over`, the agent gets a new window. Raises NotInstalledError."""
        self.check(command, hand_over)
        arguments = self._runnable(command.arguments)
        variables = {**self._home.variables, **location_variables(self._home), **command.variables}
        if not command.in_terminal:
            run_aside(arguments, None, variables)
            return Resumed(command, "opened")
        if hand_over:
            run = partial(run_in_terminal, arguments, command.folder, variables)
            return Resumed(command, "exited", hand_over(command, run))
        opener = in_new_window(arguments, command.folder, command.title, variables, in_front)
        run_aside(self._runnable(opener), command.folder, variables)
        return Resumed(command, "in_window")

    def _runnable(self, arguments: Sequence[str]) -> list[str]:
        """The arguments, with the program's full path."""
        name, *rest = arguments
        if self.is_demo:
            raise NotInstalledError("The demo's sessions are made up, so nothing was started.")
        program = find_program(name, self._home.variables)
        if program is None:
            raise NotInstalledError(f"`{name}` is not installed, or not on PATH.")
        # Windows gives a batch file's arguments to cmd, and no quoting survives npm's launchers.
        is_batch_file = program.lower().endswith((".cmd", ".bat"))
        if is_batch_file and (unsafe := _MEANS_SOMETHING_TO_CMD.search(" ".join(rest))):
            raise HangarError(
                f"{program} is a batch file, which cannot be given {unsafe[0]!r} safely."
                " Leave that out, or type it in the agent."
            )
        return [program, *rest]


def run_in_terminal(
    arguments: Sequence[str], folder: str | None, variables: Mapping[str, str]
) -> int:
    """Hands the terminal over until the agent exits. Only for the main thread."""
    # Ctrl+C is the agent's. A handler, unlike ignoring the signal, is not inherited.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.call(arguments, cwd=folder, env=variables)
    except OSError as error:
        raise HangarError(f"{arguments[0]}: {cause_of(error)}") from error
    finally:
        signal.signal(signal.SIGINT, previous)


def run_aside(arguments: Sequence[str], folder: str | None, variables: Mapping[str, str]) -> None:
    """Starts something that opens a window of its own, and reports it if it fails at once."""
    quiet = subprocess.DEVNULL
    try:
        process = subprocess.Popen(
            arguments,
            cwd=folder,
            env=variables,
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
        )
        code = process.wait(_OPENER_SECONDS)
    except subprocess.TimeoutExpired:
        return
    except OSError as error:
        raise NotInstalledError(f"{arguments[0]}: {cause_of(error)}.") from error
    if code:
        raise NotInstalledError(f"`{arguments[0]}` failed with exit code {code}.")
