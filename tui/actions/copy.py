"""Putting a session, or the way back to it, on the clipboard."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from ...core.model.session import Session
from ...core.model.transcript import Transcript
from ...core.resume.resumer import ClipboardText, Resumer
from ...core.system.clipboard import copy_text
from ...core.views.wording import state_explanation
from ..notices import Notices
from ..state import AppState
from .tasks import TaskQueue

_SECONDS_TO_SELECT_BY_HAND = 12
_LONG_TEXT = 100_000


class Clipboard:
    """Copies by every route there is, and tells the user which of them is known to have worked."""

    def __init__(self, send_to_terminal: Callable[[str], None], notices: Notices) -> None:
        self._send_to_terminal, self._notices = send_to_terminal, notices

    async def copy(self, wanted: ClipboardText, shows_text: bool = True) -> None:
        self._send_to_terminal(wanted.text)
        copied = await asyncio.to_thread(copy_text, wanted.text, asked_terminal=True)
        message = f"{copied.report(wanted.what)} {wanted.advice}"
        if len(wanted.text) > _LONG_TEXT:
            message += " Terminals may drop this much text: export it instead."
        elif shows_text and "\n" not in wanted.text:
            message = f"{wanted.text}\n\n{message}"
        self._notices.clear()
        self._notices.tell(
            message, seconds=None if copied.clipboard else _SECONDS_TO_SELECT_BY_HAND
        )


class CopyActions:
    def __init__(
        self,
        state: AppState,
        tasks: TaskQueue,
        clipboard: Clipboard,
        resumer: Resumer,
        read: Callable[[Session], tuple[Session, Transcript]],
    ) -> None:
        self._state, self._tasks, self._clipboard = state, tasks, clipboard
        self._resumer, self._read = resumer, read

    def action_copy(self) -> None:
        session = self._state.current_session()
        wanted = self._resumer.clipboard_text(session)
        if warning := state_explanation(session):
            wanted = replace(wanted, advice=f"It may not resume. {warning}")
        self._tasks.start(partial(self._clipboard.copy, wanted))

    def action_copy_command(self) -> None:
        session = self._state.current_session()

        async def run() -> None:
            command = await asyncio.to_thread(self._resumer.command, session)
            advice = " ".join(command.warnings)
            await self._clipboard.copy(ClipboardText(command.line, "", "the command", advice))

        self._tasks.start(run)

    def action_handoff(self) -> None:
        from ...core.views.handoff import handoff

        self._copy_as("a hand-off brief", handoff)

    def action_copy_markdown(self) -> None:
        from ...core.export.markdown import session_markdown

        self._copy_as("the session, as Markdown,", session_markdown)

    def _copy_as(self, what: str, write: Callable[[Session, Transcript], str]) -> None:
        session = self._state.current_session()

        async def run() -> None:
            text = await asyncio.to_thread(lambda: write(*self._read(session)))
            await self._clipboard.copy(ClipboardText(text, "", what, ""))

        self._tasks.start(run)
