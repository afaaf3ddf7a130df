"""Creating and deleting workspaces, filing sessions in them, pruning, and undoing any of it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ..core.model import Session
from ..core.text import counted, last_segment
from ..core.workspaces.changes import Change
from ..core.workspaces.filing import Workspace
from .flows import Flows

if TYPE_CHECKING:
    from .browser import Browser


class Filing(Flows):
    def __init__(self, browser: Browser) -> None:
        super().__init__(browser)
        self.undoable: list[Change] = []
        self._workspaces = self.hangar.workspaces

    async def assign(self, sessions: Sequence[Session]) -> None:
        from .dialogs.picker import WorkspacePicker

        async def into(name: str) -> None:
            await self.apply(partial(self._workspaces.assign, name, sessions, create=True))
            self.browser.sessions.set_marks(set())

        what = sessions[0].title if len(sessions) == 1 else counted(len(sessions), "session")
        names = [workspace.name for workspace in self.browser.library.workspaces]
        already_in = set.intersection(*(set(session.workspaces) for session in sessions))
        await self.ask(WorkspacePicker(f"Assign {what}", names, already_in), into)

    def unassign(self, workspace: Workspace, sessions: Sequence[Session]) -> None:
        self.browser.sessions.set_marks(set())
        self.start(
            partial(self.apply, partial(self._workspaces.unassign, workspace.name, sessions))
        )

    async def create(self) -> None:
        from .dialogs.ask import Ask

        dialog = Ask("New workspace", placeholder="A customer, a project, a topic")
        await self.ask(dialog, lambda name: self.apply(partial(self._workspaces.create, name)))

    async def rename(self, workspace: Workspace) -> None:
        from .dialogs.ask import Ask

        rename = partial(self._workspaces.rename, workspace.name)
        dialog = Ask(f"Rename {workspace.name}", workspace.name)
        await self.ask(dialog, lambda name: self.apply(partial(rename, name)))

    async def delete(self, workspace: Workspace) -> None:
        from .dialogs.confirm import Confirm

        count = counted(len(self.browser.library.listed(workspace)), "session")
        question = f'Delete "{workspace.name}", which lists {count}? No history is deleted.'
        delete = partial(self._workspaces.delete, workspace.name)
        await self.ask(
            Confirm("Delete workspace", question, "Delete"), lambda _: self.apply(delete)
        )

    async def prune(self, workspace: Workspace | None) -> None:
        from .dialogs.confirm import Confirm

        name = workspace.name if workspace else None
        missing = self.browser.library.missing(workspace)
        if not missing:
            self.tell("Nothing to prune: no session here has lost its log.")
            return
        where = f'"{name}"' if name else "Missing and from their workspaces"
        question = (
            f"Remove {counted(len(missing), 'missing session')} from {where}? "
            "Only Hangar's own database changes."
        )
        items = [f"{each.title}  {last_segment(each.folder or '')}" for each in missing]
        prune = partial(self.hangar.prune, missing, name)
        await self.ask(Confirm("Prune", question, "Prune", items), lambda _: self.apply(prune))

    def undo(self) -> None:
        self.start(self._undo)

    async def apply(self, edit: Callable[[], Change]) -> None:
        change = await asyncio.to_thread(edit)
        if change.can_undo:
            self.undoable.append(change)
        await self.browser.reload()
        self.tell(change.summary)

    async def _undo(self) -> None:
        if not self.undoable:
            self.tell("Nothing to undo.")
            return
        change = self.undoable[-1]
        await asyncio.to_thread(self._workspaces.undo, change)
        self.undoable.pop()  # Only now, so that an undo that was refused can be tried again.
        await self.browser.reload()
        self.tell(f"Undone: {change.summary}")
