"""Getting back into sessions: one in this terminal, or several in tabs."""

from __future__ import annotations

import asyncio
import os
import signal
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import click
from textual.app import App, SuspendNotSupported

from ...core.model.session import Session
from ...core.resume.launching import NotInstalledError
from ...core.resume.resumer import REOPENED, ClipboardText, ResumeCommand, Resumer
from ...core.text.cleaning import counted
from ...core.views.wording import source_label
from ..notices import Notices
from ..state import AppState
from .copy import Clipboard
from .tasks import TaskQueue

_WARNINGS_SHOWN = 3
_ORDINARY_EXITS = (0, -signal.SIGINT, 128 + signal.SIGINT)  # Ctrl+C is a way to leave an agent.


class ResumeActions:
    def __init__(
        self,
        state: AppState,
        tasks: TaskQueue,
        notices: Notices,
        clipboard: Clipboard,
        resumer: Resumer,
        app: App[Any],
    ) -> None:
        """The app is needed only to give up the terminal."""
        self._state, self._tasks, self._notices = state, tasks, notices
        self._clipboard, self._resumer, self._app = clipboard, resumer, app

    async def action_resume(self) -> None:
        from ..dialogs.confirm import Confirm

        session = self._state.current_session()
        if session.live:
            where = source_label(session)
            question = f"{session.display_title} is already open in {where}. Resume it here too?"
            dialog = Confirm("Already open", question, "Resume")
            await self._tasks.ask(dialog, lambda _: self._resume(session))
        else:
            self._tasks.start(partial(self._resume, session))

    async def action_reopen(self) -> None:
        from ..dialogs.confirm import Confirm

        state = self._state
        if state.marked:
            sessions, limit = state.marked_sessions(), len(state.marked)
        else:
            sessions, limit = state.library.listed(state.view), REOPENED
        closed = [each for each in sessions if each.has_log and not each.live][:limit]
        if not closed:
            self._notices.tell("Nothing to reopen: these are open already, or have no log.")
            return
        question = f"Start {counted(len(closed), 'agent')}, each in a tab of its own?"
        dialog = Confirm("Reopen", question, "Reopen", [each.display_title for each in closed])
        await self._tasks.ask(dialog, lambda _: self._reopen(closed))

    async def _reopen(self, sessions: Sequence[Session]) -> None:
        result = await asyncio.to_thread(self._resumer.reopen, sessions, len(sessions))
        if result.lines:
            lines = "\n".join(result.lines)
            advice = f"No tabs could be opened.\n\n{lines}"
            await self._clipboard.copy(ClipboardText(lines, "", "the commands", advice))
        if result.opened or not result.lines:
            self._notices.tell(f"Reopened {counted(len(result.opened), 'session')}.")
        for warning in result.warnings[:_WARNINGS_SHOWN]:
            self._notices.tell(warning, "warning")

    async def _resume(self, session: Session) -> None:
        hand_over = partial(self._app.call_from_thread, self._hand_over)
        resumed = await asyncio.to_thread(self._resumer.resume, session, hand_over)
        command = resumed.command
        if resumed.outcome == "not_started":
            wanted = ClipboardText(command.line, "", "the command", resumed.reason)
            await self._clipboard.copy(wanted)
        elif resumed.outcome == "opened":
            self._notices.tell(f"Asked {source_label(session)} to open the chat.")
        else:
            for warning in command.warnings:
                self._notices.tell(warning, "warning")
            if resumed.exit_code:
                message = f"{command.arguments[0]} exited with code {resumed.exit_code}."
                self._notices.tell(message, "warning")

    def _hand_over(self, command: ResumeCommand, run: Callable[[], int]) -> int:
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


def _pause_after_failure(command: ResumeCommand, exit_code: int) -> None:
    """Leave the agent's own message on screen until it is read: the app would draw over it."""
    program = command.arguments[0]
    click.pause(f"\nhangar: {program} exited with code {exit_code}. Press any key to go back.")
