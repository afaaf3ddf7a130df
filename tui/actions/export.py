"""Exporting from the app: on request, and automatically if the config says so."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ...core.config import FORMATS, ExportSettings
from ...core.errors import HangarError
from ...core.export.schedule import Schedule
from ...core.model.builtin_views import BuiltinView
from ...core.model.session import Session
from ..background.loader import Progressed
from ..notices import Notices
from ..state import AppState
from .sessions import title_or_count
from .tasks import TaskQueue

if TYPE_CHECKING:
    from ...core.export.exporter import Exporter
    from ...core.export.run import ExportReport
    from ...core.export.selection import Selection

DEFAULT_FOLDER = "~/copilot-chat-exports"
_SESSIONS_BETWEEN_UPDATES = 20


class ExportActions:
    def __init__(
        self,
        state: AppState,
        tasks: TaskQueue,
        notices: Notices,
        exporter: Callable[[], Exporter],
        settings: Callable[[], ExportSettings],
        expand_home: Callable[[str], Path],
        post: Callable[[Progressed], object],
    ) -> None:
        """The exporter is slow to import, and settings change, so both are fetched when needed."""
        self._state, self._tasks, self._notices = state, tasks, notices
        self._exporter, self._settings = exporter, settings
        self._expand_home, self._post = expand_home, post
        self._schedule = Schedule()
        self._ticked: frozenset[str] = frozenset()
        """The options of the last export, with which the next dialog begins."""

    async def action_export(self) -> None:
        state = self._state
        if state.mode != "workspaces":
            await self._export_sessions(state.chosen_sessions())
        elif state.workspace:
            await self._export_workspace(state.workspace.name)
        elif state.view is BuiltinView.ALL:
            await self._ask_where("everything", "", self._everything)
        else:
            await self._export_sessions(state.library.listed(state.view))

    async def export_automatically(self) -> None:
        """Export everything, if the config asks for that. Call it when the library has changed."""
        if not self._settings().auto:
            return
        await asyncio.sleep(self._schedule.seconds_to_wait(self._settings().interval))
        try:
            with self._schedule.running():
                await self._export(
                    self._everything, self._expand_home(self._base_folder), self._settings().formats
                )
        except HangarError as error:
            self._notices.warn_once([error])

    async def _export_sessions(self, sessions: Sequence[Session]) -> None:
        from ...core.export.selection import Selection

        if workspace := self._state.workspace:  # It must not name another customer's.
            sessions = [replace(each, workspaces=(workspace.name,)) for each in sessions]
        selection = Selection(sessions, "Selected Sessions")
        await self._ask_where(title_or_count(sessions), "selected", lambda: selection)

    async def _export_workspace(self, name: str) -> None:
        from ...core.export.names import slug

        exporter = self._exporter()
        # Settled now: by the time the folder is given, the name may be another workspace's.
        scope = await asyncio.to_thread(exporter.scope, workspace=name)
        await self._ask_where(name, slug(name), partial(exporter.select, scope))

    async def _ask_where(self, what: str, subfolder: str, select: Callable[[], Selection]) -> None:
        from ..dialogs.confirm import Confirm
        from ..dialogs.export import ExportAnswer, ExportDialog

        async def export_to(folder: Path) -> None:
            report = await self._export(select, folder, self._ticked)
            self._notices.tell(str(report) if report.secrets else f"{report} Redacted 0 secrets.")

        async def answered(answer: ExportAnswer) -> None:
            typed, self._ticked = answer.folder, answer.ticked
            folder = (self._expand_home(typed) if typed.startswith("~") else Path(typed)).absolute()
            if not typed.strip():
                self._notices.tell("Nothing was exported: give a folder.", "warning")
            elif typed.isalnum() and not folder.exists():  # Perhaps the rest of a stray word.
                dialog = Confirm("New folder", f"Create {folder}, and export there?", "Export")
                await self._tasks.ask(dialog, lambda _: export_to(folder))
            else:
                await export_to(folder)

        # A folder of its own, so that a part never replaces the combined files of the whole.
        suggested = f"{self._base_folder}/{subfolder}".rstrip("/")
        ticked = self._ticked or frozenset(self._settings().formats)
        await self._tasks.ask(ExportDialog(f"Export {what} to", suggested, ticked), answered)

    def _everything(self) -> Selection:
        exporter = self._exporter()
        return exporter.select(exporter.scope())

    @property
    def _base_folder(self) -> str:
        return self._settings().folder.rstrip("/") or DEFAULT_FOLDER

    async def _export(
        self, select: Callable[[], Selection], folder: Path, options: Collection[str]
    ) -> ExportReport:
        from ...core.export.content import ExportTarget

        def progress(done: int, total: int) -> None:
            if self._tasks.is_closing:
                raise asyncio.CancelledError
            if done % _SESSIONS_BETWEEN_UPDATES == 0:
                self._post(Progressed(done, total, "Exporting"))

        target = ExportTarget(
            folder,
            [each for each in FORMATS if each in options],
            full="full" in options,
            thinking="no_thinking" not in options,
            relative_paths="relative_paths" in options,
        )
        try:
            report = await asyncio.to_thread(
                lambda: self._exporter().export(select(), target, progress)
            )
        finally:
            self._post(Progressed(0, 0))
        self._notices.warn_once(report.warnings)
        return report
