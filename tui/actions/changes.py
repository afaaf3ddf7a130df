"""Makes changes to the user's workspaces and labels, and remembers them so they can be undone."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from textual.screen import Screen

from ...core.library.kept_sync import OnlyCopyError
from ...core.workspaces.changes import Change
from ...core.workspaces.workspaces import Workspaces
from ..notices import Notices
from ..state import AppState
from .tasks import TaskQueue

Edit = Callable[[Workspaces], Change]
Then = Callable[[], None] | None
Answer = TypeVar("Answer")


class Changes:
    """Every change goes through here, so that they are made, and undone, in order."""

    def __init__(
        self,
        state: AppState,
        workspaces: Workspaces,
        tasks: TaskQueue,
        notices: Notices,
        reload: Callable[[], Awaitable[None]],
    ) -> None:
        self._state, self._workspaces = state, workspaces
        self._tasks, self._notices, self._reload = tasks, notices, reload

    def make(self, edit: Edit, clears_marks: bool = False, then: Then = None) -> None:
        """`then` is called once the change is made, and the state has the new library."""
        self._state.unsaved_changes += 1
        self._tasks.start(partial(self._apply, edit, clears_marks, then))

    async def ask(
        self,
        dialog: Screen[Answer | None],
        edit: Callable[[Workspaces, Answer], Change],
        clears_marks: bool = False,
        then: Then = None,
    ) -> None:
        """Open a dialog, and make a change with its answer unless the user backs out."""

        async def answered(answer: Answer) -> None:
            self._state.unsaved_changes += 1
            await self._apply(lambda workspaces: edit(workspaces, answer), clears_marks, then)

        await self._tasks.ask(dialog, answered)

    def action_undo(self) -> None:
        undoable = self._state.undoable

        def undo_last(workspaces: Workspaces) -> Change:
            if not undoable:  # The change that was under way has failed.
                return Change("Nothing to undo.")
            workspaces.undo(undoable[-1])
            # Removed only now, so that a refused undo can be tried again.
            return Change(f"Undone: {undoable.pop().summary}")

        self.make(undo_last)

    async def _apply(self, edit: Edit, clears_marks: bool, then: Then) -> None:
        state = self._state
        try:
            change = await asyncio.to_thread(edit, self._workspaces)
        except OnlyCopyError as error:
            await self._ask_to_drop(error, edit, clears_marks)
            return
        finally:
            state.unsaved_changes -= 1
        if change.can_undo:
            state.undoable.append(change)
        if clears_marks:
            state.marked = frozenset()
        await self._reload()
        if then:
            then()
        self._notices.tell(change.summary)

    async def _ask_to_drop(self, error: OnlyCopyError, edit: Edit, clears_marks: bool) -> None:
        from ..dialogs.confirm import Confirm

        titles = [session.display_title for session in error.sessions]
        await self.ask(
            Confirm("The only copy", f"{error} Go ahead?", "Delete", titles, risky=True),
            lambda workspaces, _: edit(workspaces.allowing_loss_of(error.sessions)),
            clears_marks,
        )
