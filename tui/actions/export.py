"""Exporting from the app: on request, and automatically if the config says so."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.errors import HangarError
from ...core.export.schedule import Schedule
from ...core.model.session import Session
from ...core.text.cleaning import counted
from ...core.workspaces.snapshot import Workspace
from ..background.latest_job import LatestJob
from ..background.loader import Progressed
from .base import Actions

if TYPE_CHECKING:
    from ...core.export.run import ExportReport
    from ...core.export.selection import Selection
    from ..browser import Browser

DEFAULT_FOLDER = "~/copilot-chat-exports"


class Exporting(Actions):
    def __init__(self, browser: Browser) -> None:
        super().__init__(browser)
        self._schedule = Schedule()
        self._saving = LatestJob(browser)

    async def sessions(self, sessions: Sequence[Session]) -> None:
        from ...core.export.selection import Selection

        what = sessions[0].title if len(sessions) == 1 else counted(len(sessions), "session")
        await self._ask_where(what, "selected", lambda: Selection(sessions, "Selected Sessions"))

    async def workspace(self, workspace: Workspace | None) -> None:
        from ...core.export.names import slug

        name = workspace.name if workspace else None
        choose = partial(self._select, name)
        await self._ask_where(name or "everything", slug(name) if name else "", choose)

    def autosave(self) -> None:
        """Call whenever the library has changed."""
        if self.hangar.config.export.auto:
            self._saving.request(self._autosave)

    async def _ask_where(self, what: str, subfolder: str, choose: Callable[[], Selection]) -> None:
        from ..dialogs.ask import Ask

        async def into(folder: str) -> None:
            if not folder.strip():
                self.tell("Nothing was exported: give a folder.", "warning")
                return
            path = self.hangar.home.expand(folder) if folder.startswith("~") else Path(folder)
            report = await self._export(choose, path.absolute())
            self.tell(str(report))

        # A folder of its own, so that a part never replaces the combined files of the whole.
        suggested = "/".join(filter(None, [self._base_folder, subfolder]))
        await self.ask(Ask(f"Export {what} to", suggested, verb="export"), into)

    async def _autosave(self) -> None:
        await asyncio.sleep(self._schedule.seconds_to_wait(self.hangar.config.export.interval))
        try:
            with self._schedule.running():
                folder = self.hangar.home.expand(self._base_folder)
                await self._export(partial(self._select, None), folder)
        except HangarError as error:
            self.browser.warn([error])

    def _select(self, workspace: str | None) -> Selection:
        return self.hangar.exporter.select(self.hangar.exporter.scope(workspace=workspace))

    @property
    def _base_folder(self) -> str:
        return self.hangar.config.export.folder.rstrip("/") or DEFAULT_FOLDER

    async def _export(self, choose: Callable[[], Selection], folder: Path) -> ExportReport:
        from ...core.export.run import ExportTarget

        def progress(done: int, total: int) -> None:
            if not self.browser.is_running:
                raise asyncio.CancelledError  # Quitting should not wait for a long export.
            if done % 20 == 0:
                self.browser.post_message(Progressed(done, total, "Exporting"))

        target = ExportTarget(folder, self.hangar.config.export.formats)
        try:
            report = await asyncio.to_thread(
                lambda: self.hangar.exporter.export(choose(), target, progress)
            )
        finally:
            self.browser.post_message(Progressed(0, 0))
        self.browser.warn(report.warnings)
        return report
