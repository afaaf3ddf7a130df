"""Creating and deleting workspaces, filing sessions in them, pruning, and undoing any of it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ...core.library.kept_sync import OnlyCopyError
from ...core.model.session import Session
from ...core.text.cleaning import counted, last_segment
from ...core.workspaces.changes import Change
from ...core.workspaces.snapshot import Workspace
from ...core.workspaces.workspaces import Workspaces
from .base import Actions

if TYPE_CHECKING:
    from ..browser import Browser

Edit = Callable[[Workspaces], Change]


class WorkspaceActions(Actions):
    def __init__(self, browser: Browser) -> None:
        super().__init__(browser)
        self.undoable: list[Change] = []

    async def assign(self, sessions: Sequence[Session]) -> None:
        from ...core.library.suggestions import likeliest_first
        from ..dialogs.picker import WorkspacePicker

        async def into(name: str) -> None:
            await self.apply(lambda workspaces: workspaces.assign(name, sessions, create=True))
            self.browser.sessions.set_marks(set())

        what = sessions[0].title if len(sessions) == 1 else counted(len(sessions), "session")
        names = await asyncio.to_thread(likeliest_first, self.browser.library, sessions)
        already_in = set.intersection(*(set(session.workspaces) for session in sessions))
        await self.ask(WorkspacePicker(f"Assign {what}", names, already_in), into)

    def unassign(self, workspace: Workspace, sessions: Sequence[Session]) -> None:
        self.browser.sessions.set_marks(set())
        self.change(lambda workspaces: workspaces.unassign(workspace.name, sessions))

    def toggle_keep(self, workspace: Workspace) -> None:
        self.change(lambda each: each.set_options(workspace.name, keep=not workspace.keep))

    def toggle_private(self, workspace: Workspace) -> None:
        self.change(lambda each: each.set_options(workspace.name, private=not workspace.private))

    async def create(self) -> None:
        from ..dialogs.ask import Ask

        dialog = Ask("New workspace", placeholder="A customer, a project, a topic")
        await self.ask(dialog, lambda name: self.apply(lambda each: each.create(name)))

    async def rename(self, workspace: Workspace) -> None:
        from ..dialogs.ask import Ask

        async def to(name: str) -> None:
            await self.apply(lambda workspaces: workspaces.rename(workspace.name, name))

        await self.ask(Ask(f"Rename {workspace.name}", workspace.name), to)

    async def delete(self, workspace: Workspace) -> None:
        from ..dialogs.confirm import Confirm

        count = counted(len(self.browser.library.listed(workspace)), "session")
        question = f'Delete "{workspace.name}", which lists {count}? No history is deleted.'
        dialog = Confirm("Delete workspace", question, "Delete")
        await self.ask(dialog, lambda _: self.apply(lambda each: each.delete(workspace.name)))

    async def prune(self, workspace: Workspace | None) -> None:
        from ..dialogs.confirm import Confirm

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
        dialog = Confirm("Prune", question, "Prune", items)
        await self.ask(
            dialog, lambda _: self.apply(lambda _: self.hangar.upkeep.prune(missing, name))
        )

    def undo(self) -> None:
        self.start(self._undo)

    def change(self, edit: Edit) -> None:
        self.start(partial(self.apply, edit))

    async def apply(self, edit: Edit) -> None:
        """Make a change, asking first if it would drop the only copy of a conversation."""
        try:
            change = await asyncio.to_thread(edit, self.hangar.workspaces)
        except OnlyCopyError as error:
            await self._ask_to_drop(error, edit)
            return
        if change.can_undo:
            self.undoable.append(change)
        await self.browser.reload()
        self.tell(change.summary)

    async def _ask_to_drop(self, error: OnlyCopyError, edit: Edit) -> None:
        from ..dialogs.confirm import Confirm

        titles = [session.title for session in error.sessions]
        dialog = Confirm("The only copy", f"{error} Go ahead?", "Delete", titles, risky=True)
        await self.ask(
            dialog, lambda _: self.apply(lambda each: edit(each.allowing_loss_of(error.sessions)))
        )

    async def _undo(self) -> None:
        if not self.undoable:
            self.tell("Nothing to undo.")
            return
        change = self.undoable[-1]

        def revert(workspaces: Workspaces) -> Change:
            workspaces.undo(change)
            self.undoable.remove(change)  # Only now, so that a refused undo can be tried again.
            return Change(f"Undone: {change.summary}")

        await self.apply(revert)
