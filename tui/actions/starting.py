"""New work: a session in the workspace in view, or a fork of the one under the cursor."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ...core.resume.resumer import HandOver
from ..notices import Notices
from ..state import AppState
from .hand_over import report_launch
from .tasks import TaskQueue

if TYPE_CHECKING:
    from ...core.resume.starter import NewSession, Start, Starter


class StartActions:
    def __init__(
        self,
        state: AppState,
        tasks: TaskQueue,
        notices: Notices,
        starter: Callable[[], Starter],
        hand_over: HandOver | None,
    ) -> None:
        """Without `hand_over`, agents get new windows."""
        self._state, self._tasks, self._notices = state, tasks, notices
        self._starter, self._hand_over = starter, hand_over

    async def action_new_session(self) -> None:
        from ...core.resume.starter import DEFAULT_SOURCE

        agents = await asyncio.to_thread(self._starter().agents)
        await self._ask_for_folder(next(iter(agents), DEFAULT_SOURCE))

    async def action_new_session_with(self) -> None:
        from ..dialogs.chooser import Chooser
        from ..widgets.choice_list import Choice

        if agents := await asyncio.to_thread(self._starter().agents):
            choices = {source: Choice(label) for source, label in agents.items()}
            await self._tasks.ask(Chooser("Agent", "Pick one", choices), self._ask_for_folder)
        else:
            self._notices.tell("No agent that Hangar can start is on PATH.")

    async def action_fork(self) -> None:
        from ..dialogs.ask import Ask

        parent, starter = self._state.current_session(), self._starter()
        await asyncio.to_thread(starter.plan_fork, parent)  # A refusal comes before any typing.
        dialog = Ask(f"Fork {parent.display_title}", placeholder="A name, or none", verb="fork")
        await self._tasks.ask(
            dialog, lambda name: self._start(partial(starter.plan_fork, parent, name))
        )

    async def _ask_for_folder(self, source: str) -> None:
        from ...core.resume.starter import NewSession
        from ..dialogs.folder_picker import FolderPicker

        workspace = self._state.workspace.name if self._state.workspace else None
        recent, here = (
            await asyncio.to_thread(self._starter().recent_folders, workspace),
            os.getcwd(),
        )
        folders = list(dict.fromkeys([*recent, here] if workspace else [here, *recent]))
        dialog = FolderPicker(
            f"New session in {workspace}" if workspace else "New session", folders
        )
        await self._tasks.ask(
            dialog,
            lambda folder: self._ask_for_details(NewSession(folder, workspace, source=source)),
        )

    async def _ask_for_details(self, wanted: NewSession) -> None:
        from ..dialogs.new_session import NewSessionDialog

        starter = self._starter()
        command = (await asyncio.to_thread(starter.plan_new, wanted)).command

        async def start(details: tuple[str, str]) -> None:
            whole = replace(wanted, name=details[0], prompt=details[1])
            await self._start(partial(starter.plan_new, whole))

        dialog = NewSessionDialog(command.title, command.folder or "", command.warnings)
        await self._tasks.ask(dialog, start)

    async def _start(self, plan: Callable[[], Start]) -> None:
        launched = await asyncio.to_thread(lambda: self._starter().start(plan(), self._hand_over))
        report_launch(launched, self._notices)
