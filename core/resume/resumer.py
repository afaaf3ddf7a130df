"""The ways back into a session, and the one sequence by which it is resumed."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from msgspec import Struct

from ..catalog.reader import SessionReader
from ..config.file import ConfigFile
from ..errors import HangarError
from ..model.session import Session
from ..sources.base import ClipboardText, Home
from ..text.cleaning import one_line, shorten
from .commands import ResumeCommand, clipboard_text, resume_command
from .launching import NotInstalledError, in_new_window, run_aside, run_in_terminal

__all__ = [
    "REOPENED",
    "ClipboardText",
    "HandOver",
    "Reopened",
    "ResumeCommand",
    "Resumed",
    "Resumer",
]

REOPENED = 4
"""How many of a workspace's sessions are reopened, unless the user gives a number."""
_WINDOW_NAME_LENGTH = 24

HandOver = Callable[[ResumeCommand, Callable[[], int]], int]
"""Gives up the terminal, calls the function on the main thread, and returns its exit code."""


class Resumed(Struct, frozen=True):
    command: ResumeCommand
    outcome: Literal["exited", "opened", "not_started"]
    """The agent ran in this terminal and exited, or its own window was asked to open the chat."""
    exit_code: int = 0
    reason: str = ""
    """Why it was not started. The command is still worth copying."""


class Reopened(Struct):
    opened: list[Session] = []
    lines: list[str] = []
    """Commands for the sessions that could not be opened from here."""
    warnings: list[str] = []


class Resumer:
    def __init__(
        self, home: Home, config_file: ConfigFile, reader: SessionReader, is_demo: bool
    ) -> None:
        self._home, self._config_file = home, config_file
        self._reader, self._is_demo = reader, is_demo

    def clipboard_text(self, session: Session) -> ClipboardText:
        """What to put on the clipboard to get back to a session. No history is read."""
        return clipboard_text(session, self._config_file.current().config, self._home)

    def command(self, session: Session) -> ResumeCommand:
        """Raises HangarError, with the reason, for a session that must not be launched."""
        config = self._config_file.current().config
        return resume_command(session, self._reader.originals(session), config, self._home)

    def resume(self, session: Session, hand_over: HandOver) -> Resumed:
        command = self.command(session)
        try:
            arguments = self._runnable(command)
            if command.in_terminal:
                run = partial(run_in_terminal, arguments, command.folder)
                return Resumed(command, "exited", hand_over(command, run))
            run_aside(arguments)
        except NotInstalledError as error:
            return Resumed(command, "not_started", reason=str(error))
        return Resumed(command, "opened")

    def reopen(self, sessions: Sequence[Session], limit: int = REOPENED) -> Reopened:
        """Open the most recent that can be resumed, as tmux windows or Windows Terminal tabs."""
        result = Reopened()
        for session in sorted(sessions, key=lambda each: -each.updated_at):
            if len(result.opened) + len(result.lines) >= limit:
                break
            try:
                if session.live:
                    raise HangarError("It is already open.")
                self._reopen_one(session, result)
            except HangarError as error:
                result.warnings.append(f"Skipped {session.display_title}: {error}")
        return result

    def _reopen_one(self, session: Session, result: Reopened) -> None:
        command, variables = self.command(session), self._home.variables
        result.warnings += [f"{session.display_title}: {warning}" for warning in command.warnings]
        if variables.get("TMUX") or variables.get("WT_SESSION"):
            try:
                arguments = self._runnable(command)
                if command.in_terminal:
                    name = shorten(one_line(session.display_title), _WINDOW_NAME_LENGTH)
                    arguments = in_new_window(arguments, command.folder, name, variables)
                run_aside(arguments)
            except NotInstalledError as error:
                result.warnings.append(str(error))
            else:
                result.opened.append(session)
                return
        result.lines.append(command.line)

    def _runnable(self, command: ResumeCommand) -> list[str]:
        """The command's arguments, with the program's full path."""
        name, *arguments = command.arguments
        if self._is_demo:
            raise NotInstalledError("The demo's sessions are made up, so nothing was started.")
        if program := shutil.which(name, path=self._home.variables.get("PATH")):
            return [program, *arguments]
        raise NotInstalledError(f"`{name}` is not installed, or not on PATH.")
