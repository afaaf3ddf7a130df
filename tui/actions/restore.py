"""Giving lost chats back to their program, or to the other Copilot."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ...core.errors import HangarError
from ...core.model.session import Session
from ...core.resume.resumer import ClipboardText
from ...core.text.cleaning import counted
from ..notices import Notices
from ..state import AppState
from .copy import Clipboard
from .tasks import TaskQueue

if TYPE_CHECKING:
    from ...core.restore.restorer import Restored, RestorePlan, Restorer

_FAILURES_SHOWN = 3


class RestoreActions:
    def __init__(
        self,
        state: AppState,
        tasks: TaskQueue,
        notices: Notices,
        clipboard: Clipboard,
        restorer: Callable[[], Restorer],
        reload: Callable[[], Awaitable[None]],
    ) -> None:
        """The restorer is asked for late, since most runs never need it."""
        self._state, self._tasks, self._notices = state, tasks, notices
        self._clipboard, self._restorer, self._reload = clipboard, restorer, reload

    async def action_restore(self) -> None:
        from ...core.restore.restorer import TARGETS
        from ..dialogs.chooser import Chooser
        from ..widgets.choice_list import Choice

        sessions = self._state.chosen_sessions()
        if all(session.source in TARGETS for session in sessions):
            self._start(sessions, None)
            return
        choices = {name: Choice(label) for name, label in TARGETS.items()}
        await self._tasks.ask(Chooser("Restore to", "", choices), partial(self._plan, sessions, []))

    def action_restore_to_copilot(self) -> None:
        self._start(self._state.chosen_sessions(), "copilot")

    def action_restore_to_vscode(self) -> None:
        self._start(self._state.chosen_sessions(), "vscode")

    def _start(self, sessions: Sequence[Session], to: str | None) -> None:
        self._tasks.start(partial(self._plan, sessions, [], to))

    async def _plan(
        self,
        sessions: Sequence[Session],
        planned: list[RestorePlan],
        to: str | None,
        folder: str | None = None,
    ) -> None:
        """Add to the plans, and ask for a folder for those sessions that turn out to need one."""
        from ...core.restore.restorer import NeedsFolderError
        from ..dialogs.ask import Ask

        plans, failures = await asyncio.to_thread(self._restorer().plan_all, sessions, to, folder)
        planned = [*planned, *plans]
        homeless = [(s, error) for s, error in failures if isinstance(error, NeedsFolderError)]
        # One answer serves the chats of one folder, so those of others are only reported.
        first = homeless[0][1] if homeless and folder is None else None
        asked = [session for session, error in homeless if str(error) == str(first)]
        if first:
            dialog = Ask("Restore into which folder?", first.guess, "A folder", "go on", str(first))
            await self._tasks.ask(dialog, partial(self._plan, asked, planned, to))
        elif any(plan.writes for plan in planned):
            await self._confirm(planned)
        elif planned:
            await self._restore(planned)
        self._report([(session, error) for session, error in failures if session not in asked])

    async def _confirm(self, plans: Sequence[RestorePlan]) -> None:
        from ..dialogs.confirm import Confirm

        question = f"Restore {counted(len(plans), 'session')}? Only new files are written."
        items = ["\n".join([each.original.display_title, *each.description, ""]) for each in plans]
        dialog = Confirm("Restore", question, "Restore", items).add_class("-wraps")
        await self._tasks.ask(dialog, lambda _: self._restore(plans))

    async def _restore(self, plans: Sequence[RestorePlan]) -> None:
        self._notices.tell("Restoring…")
        done: list[Restored] = []
        failures = []
        for plan in plans:
            try:
                done.append(await asyncio.to_thread(self._restorer().restore, plan))
            except HangarError as error:
                failures.append((plan.original, error))
        self._state.marked = frozenset()
        await self._reload()
        self._notices.clear()
        if unopened := [each for each in done if each.unopened_link]:
            links = "\n".join(each.unopened_link or "" for each in unopened)
            await self._clipboard.copy(ClipboardText(links, "", "the link", unopened[0].next_step))
        elif len(done) == 1:
            self._notices.tell(done[0].next_step)
        elif done:
            self._notices.tell(f"Restored {counted(len(done), 'session')}.")
        self._report(failures)

    def _report(self, failures: Sequence[tuple[Session, HangarError]]) -> None:
        for session, error in failures[:_FAILURES_SHOWN]:
            self._notices.tell(f"{session.display_title}: {error}", "warning")
        if more := len(failures[_FAILURES_SHOWN:]):
            self._notices.tell(f"{counted(more, 'more session')} could not be restored.", "warning")
