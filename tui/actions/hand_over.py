"""Gives the terminal to an agent, and says afterwards how that went."""

from __future__ import annotations

import os
import signal
from collections.abc import Callable
from typing import Any

import click
from textual.app import App, SuspendNotSupported

from ...core.resume.launching import NotInstalledError
from ...core.resume.resumer import ResumeCommand, Resumed
from ..notices import Notices

_ORDINARY_EXITS = (0, -signal.SIGINT, 128 + signal.SIGINT)  # Ctrl+C is a way to leave an agent.


class TerminalHandOver:
    """The core's `HandOver`, to be called from a thread."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app

    def __call__(self, command: ResumeCommand, run: Callable[[], int]) -> int:
        return self._app.call_from_thread(self._suspended, command, run)

    def _suspended(self, command: ResumeCommand, run: Callable[[], int]) -> int:
        """Block the app until the agent exits, since the terminal is the agent's until then."""
        try:
            with self._app.suspend():
                os.write(1, "".join(f"hangar: {each}\n" for each in command.warnings).encode())
                try:
                    exit_code = run()
                    if exit_code not in _ORDINARY_EXITS:
                        _pause_after_failure(command, exit_code)
                    return exit_code
                except Exception as error:  # If it left this block, the app would stay suspended.
                    failure = error
        except SuspendNotSupported as error:
            raise NotInstalledError(str(error)) from error
        raise failure


def report_launch(launched: Resumed, notices: Notices) -> None:
    command = launched.command
    if launched.outcome == "in_window":
        notices.tell(f"Opened {command.title} in a new window.")
    for warning in command.warnings:
        notices.tell(warning, "warning")
    if launched.exit_code:
        notices.tell(f"{command.arguments[0]} exited with code {launched.exit_code}.", "warning")


def _pause_after_failure(command: ResumeCommand, exit_code: int) -> None:
    """Leave the agent's own message on screen until it is read: the app would draw over it."""
    program = command.arguments[0]
    click.pause(f"\nhangar: {program} exited with code {exit_code}. Press any key to go back.")
