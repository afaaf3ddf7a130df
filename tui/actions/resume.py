"""Getting back into sessions: where they run, in this terminal, or in new windows."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial

from ...core.model.session import Session
from ...core.resume.resumer import REOPENED, ClipboardText, HandOver, Resumer
from ...core.text.cleaning import counted
from ...core.views.wording import source_label
from ..notices import Notices
from ..state import AppState
from .copy import Clipboard
from .hand_over import report_launch
from .tasks import TaskQueue

_WARNINGS_SHOWN = 3


class ResumeActions:
    def __init__(
        self,
        state: AppState,
        tasks: TaskQueue,
        notices: Notices,
        clipboard: Clipboard,
        resumer: Resumer,
        hand_over: HandOver,
    ) -> None:
        self._state, self._tasks, self._notices = state, tasks, notices
        self._clipboard, self._resumer, self._hand_over = clipboard, resumer, hand_over

    async def action_resume(self) -> None:
        await self._open(self._state.current_session(), self._hand_over)

    async def action_resume_in_window(self) -> None:
        await self._open(self._state.current_session(), None)

    async def action_reopen(self) -> None:
        state = self._state
        if state.marked:
            sessions, limit = state.marked_sessions(), len(state.marked)
        else:
            sessions, limit = state.library.listed(state.view), REOPENED
        closed = [each for each in sessions if each.has_log and not each.live][:limit]
        if closed:
            await self._offer_to_reopen(closed)
        else:
            self._notices.tell("Nothing to reopen: these are open already, or have no log.")

    async def action_reopen_interrupted(self) -> None:
        await self._offer_to_reopen(self._state.library.interrupted())

    async def _open(self, session: Session, hand_over: HandOver | None) -> None:
        from ..dialogs.confirm import Confirm

        if not session.live:
            self._tasks.start(partial(self._resume, session, hand_over))
            return
        place = await asyncio.to_thread(self._resumer.whereabouts, session)
        if await asyncio.to_thread(self._resumer.go_to, place, hand_over):
            if sum(each.pid == session.pid for each in self._state.library.live()) > 1:
                self._notices.tell("That agent has several sessions open, and may show another.")
            return
        question = (
            f"{session.display_title} is already open in {source_label(session)},"
            f" running {place}. Start a second copy?"
        )
        dialog = Confirm("Already open", question, "Resume", risky=True)
        await self._tasks.ask(dialog, lambda _: self._resume(session, hand_over))

    async def _resume(self, session: Session, hand_over: HandOver | None) -> None:
        resumed = await asyncio.to_thread(self._resumer.resume, session, hand_over)
        if resumed.outcome == "not_started":
            wanted = ClipboardText(resumed.command.line, "", "the command", resumed.reason)
            await self._clipboard.copy(wanted)
        elif resumed.outcome == "opened":
            self._notices.tell(f"Asked {source_label(session)} to open the chat.")
        else:
            report_launch(resumed, self._notices)

    async def _offer_to_reopen(self, sessions: Sequence[Session]) -> None:
        from ..dialogs.confirm import Confirm

        question = f"Start {counted(len(sessions), 'agent')}, each in a tab of its own?"
        dialog = Confirm("Reopen", question, "Reopen", [each.display_title for each in sessions])
        await self._tasks.ask(dialog, lambda _: self._reopen(sessions))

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
