"""Making a backup, and going back to the latest automatic one."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from ..notices import Notices
from ..state import AppState
from .tasks import TaskQueue

if TYPE_CHECKING:
    from ...core.library.backups import Backups

_SECONDS_TO_READ = 15


class BackupActions:
    def __init__(
        self,
        state: AppState,
        tasks: TaskQueue,
        notices: Notices,
        backups: Callable[[], Backups],
        expand_home: Callable[[str], Path],
        reload: Callable[[], Awaitable[None]],
    ) -> None:
        self._state, self._tasks, self._notices = state, tasks, notices
        self._backups, self._expand_home, self._reload = backups, expand_home, reload

    async def action_back_up(self) -> None:
        from ..dialogs.ask import Ask

        async def create(typed: str) -> None:
            path = self._expand_home(typed.strip())
            summary, warnings = await asyncio.to_thread(self._backups().create, path)
            self._notices.warn_once(warnings)
            self._notices.tell(summary, seconds=_SECONDS_TO_READ)

        await self._tasks.ask(Ask("Back up to", f"~/hangar-backup-{date.today()}.db"), create)

    async def action_restore_backup(self) -> None:
        from ..dialogs.confirm import Confirm

        latest = await asyncio.to_thread(self._backups().latest)

        async def restore(_: bool) -> None:
            summary = await asyncio.to_thread(self._backups().restore, latest)
            self._state.undoable.clear()  # They were changes to the file that has been replaced.
            await self._reload()
            self._notices.tell(summary, seconds=_SECONDS_TO_READ)

        question = f"Your workspaces cannot be read. Go back to {latest}?"
        await self._tasks.ask(Confirm("Restore", question, "Restore", risky=True), restore)
