"""Getting back into a session, or taking it elsewhere."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace
from textual.app import SuspendNotSupported

from ...core.errors import HangarError
from ...core.model.session import Session
from ...core.resume.launching import NotInstalledError
from ...core.resume.resumer import REOPENED, ClipboardText, ResumeCommand
from ...core.system.clipboard import copy_text
from ...core.text.cleaning import counted
from ...core.views.wording import source_label, state_explanation
from .base import Actions

_SECONDS_TO_SELECT_BY_HAND = 12
_WARNINGS_SHOWN = 3
_LONG_TEXT = 100_000


class Resuming(Actions):
    def copy_pointer(self, session: Session) -> None:
        wanted = self.hangar.resumer.clipboard_text(session)
        if warning := state_explanation(session):
            wanted = replace(wanted, advice=f"It may not resume. {warning}")
        self.start(partial(self.copy, wanted))

    def copy_handoff(self, session: Session) -> None:
        from ...core.views.handoff import handoff

        self._copy_written("a hand-off brief", lambda: handoff(*self.hangar.read(session)))

    def copy_command(self, session: Session) -> None:
        async def run() -> None:
            way = await asyncio.to_thread(self.hangar.resumer.command, session)
            await self.copy(ClipboardText(way.line, "", "the command", " ".join(way.warnings)))

        self.start(run)

    async def resume(self, session: Session) -> None:
        from ..dialogs.confirm import Confirm

        if session.live:
            question = (
                f"{session.title} is already open in {source_label(session)}. Resume it here too?"
            )
            await self.ask(
                Confirm("Already open", question, "Resume"), lambda _: self._launch(session)
            )
        else:
            self.start(partial(self._launch, session))

    def reopen(self, sessions: Sequence[Session], limit: int = REOPENED) -> None:
        async def run() -> None:
            result = await asyncio.to_thread(self.hangar.resumer.reopen, sessions, limit)
            if result.lines:
                lines = "\n".join(result.lines)
                await self.copy(
                    ClipboardText(lines, "", "the commands", f"No tabs could be opened.\n\n{lines}")
                )
            if result.opened or not result.lines:
                self.tell(f"Reopened {counted(len(result.opened), 'session')}.")
            for warning in result.warnings[:_WARNINGS_SHOWN]:
                self.tell(warning, "warning")

        self.start(run)

    def copy_markdown(self, session: Session) -> None:
        from ...core.export.markdown import session_markdown

        self._copy_written(
            "the session, as Markdown,", lambda: session_markdown(*self.hangar.read(session))
        )

    async def copy(self, pointer: ClipboardText) -> None:
        app = self.browser.app
        app.copy_to_clipboard(pointer.text)
        copied = await asyncio.to_thread(copy_text, pointer.text, asked_terminal=True)
        shown = "" if "\n" in pointer.text else f"{pointer.text}\n\n"
        app.clear_notifications()
        app.notify(
            f"{shown}{copied.report(pointer.what)} {pointer.advice}",
            timeout=None if copied.clipboard else _SECONDS_TO_SELECT_BY_HAND,
            markup=False,
        )

    async def _launch(self, session: Session) -> None:
        hand_over = partial(self.browser.app.call_from_thread, self._hand_over)
        resumed = await asyncio.to_thread(self.hangar.resumer.resume, session, hand_over)
        command = resumed.command
        if resumed.outcome == "not_started":
            await self.copy(ClipboardText(command.line, "", "the command", resumed.reason))
        elif resumed.outcome == "opened":
            self.tell(f"Asked {source_label(session)} to open the chat.")
        else:
            for warning in command.warnings:
                self.tell(warning, "warning")
            if resumed.exit_code:
                self.tell(
                    f"{command.arguments[0]} exited with code {resumed.exit_code}.", "warning"
                )

    def _hand_over(self, command: ResumeCommand, run: Callable[[], int]) -> int:
        """Blocks the app on purpose: the terminal is the agent's until it exits."""
        try:
            with self.browser.app.suspend():
                os.write(1, "".join(f"hangar: {each}\n" for each in command.warnings).encode())
                try:
                    return run()
                except HangarError as error:  # If it left this block, the app would stay suspended.
                    failure = error
        except SuspendNotSupported as error:
            raise NotInstalledError(str(error)) from error
        raise failure

    def _copy_written(self, what: str, write: Callable[[], str]) -> None:
        async def run() -> None:
            text = await asyncio.to_thread(write)
            advice = "Terminals may drop this much text: export it instead." * (
                len(text) > _LONG_TEXT
            )
            await self.copy(ClipboardText(text, "", what, advice))

        self.start(run)
