"""Choosing the overview's period, and copying the report on it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

from ...core.model.builtin_views import BuiltinView
from ...core.resume.resumer import ClipboardText
from ...core.search.dates import parse_period
from ..state import AppState
from .copy import Clipboard
from .tasks import TaskQueue

if TYPE_CHECKING:
    from ...core.report.reporter import Reporter


class ReportActions:
    def __init__(
        self,
        state: AppState,
        tasks: TaskQueue,
        clipboard: Clipboard,
        reporter: Callable[[], Reporter],
    ) -> None:
        self._state, self._tasks, self._clipboard = state, tasks, clipboard
        self._reporter = reporter

    async def action_period(self) -> None:
        from ..dialogs.periods import PeriodPicker

        async def chosen(text: str) -> None:
            self._state.period = parse_period(text, datetime.now()) if text else None
            self._state.focus = "workspaces"

        await self._tasks.ask(PeriodPicker(), chosen)

    def action_copy_report(self) -> None:
        from ...core.report.markdown import report_markdown

        library, view, period = self._state.library, self._state.view, self._state.period
        assert period is not None

        def stop_if_closing(done: int, total: int) -> None:
            if self._tasks.is_closing:
                raise asyncio.CancelledError

        def write() -> str:
            about = None if view is BuiltinView.ALL else view
            return report_markdown(self._reporter().report(library, about, period, stop_if_closing))

        async def run() -> None:
            text = await asyncio.to_thread(write)
            await self._clipboard.copy(ClipboardText(text, "", "the report", ""))

        self._tasks.start(run)
