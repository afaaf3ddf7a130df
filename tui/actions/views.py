"""Changing what the left pane lists: saved views, and merged or archived workspaces."""

from __future__ import annotations

from ...core.search.saved_views import query_for
from ...core.text.cleaning import counted
from ...core.workspaces.snapshot import SavedView, Workspace, name_key
from ..state import AppState
from ..widgets.choice_list import Choice
from .changes import Changes
from .tasks import TaskQueue


class ViewActions:
    def __init__(self, state: AppState, changes: Changes, tasks: TaskQueue) -> None:
        self._state, self._changes, self._tasks = state, changes, tasks

    async def action_save_view(self) -> None:
        from ..dialogs.ask import Ask

        state = self._state
        query = query_for(state.library, state.view, state.search_text)

        async def save(name: str) -> None:
            def show() -> None:
                state.search_text, state.focus = "", "sessions"
                open_saved_view(state, name)

            self._changes.make(lambda each: each.save_view(name, query), then=show)

        await self._tasks.ask(Ask(f"Save {query} as a view", placeholder="Its name"), save)

    async def action_merge_workspace(self) -> None:
        from ..dialogs.chooser import Chooser

        library, merged = self._state.library, self._state.current_workspace()
        choices = {each.name: self._choice(each) for each in library.workspaces if each != merged}

        async def merge(into: str) -> None:
            await offer_merge(self._state, self._changes, merged.name, into)

        await self._tasks.ask(Chooser(f"Merge {merged.name} into", "A workspace", choices), merge)

    async def action_archived_workspaces(self) -> None:
        from ..dialogs.chooser import Chooser

        state = self._state
        archived = (each for each in state.library.workspaces if each.archived)
        choices = {each.name: self._choice(each) for each in archived}

        async def open_workspace(name: str) -> None:
            state.open_view(state.library.workspace(name))
            state.focus = "workspaces"

        await self._tasks.ask(Chooser("Archived workspaces", "Its name", choices), open_workspace)

    def _choice(self, workspace: Workspace) -> Choice:
        count = counted(len(self._state.library.members(workspace)), "session")
        return Choice(workspace.name, " · ".join([count, *workspace.options]))


def open_saved_view(state: AppState, name: str) -> None:
    for view in state.library.snapshot.saved_views:
        if name_key(view.name) == name_key(name):
            state.open_view(view)


async def offer_merge(state: AppState, changes: Changes, name: str, into: str) -> None:
    from ..dialogs.confirm import Confirm

    library = state.library
    question = f'Move all that "{name}" has into the workspace "{into}", and delete "{name}"?'
    if library.workspace(name).private or library.workspace(into).private:
        question += " The result is private, and the agents in its sessions can read all of it."
    await changes.ask(
        Confirm("Merge workspaces", question, "Merge", risky=True),
        lambda workspaces, _: workspaces.merge(name, into, state.library.by_id),
        then=lambda: state.open_view(state.library.workspace(into)),
    )


async def ask_for_query(changes: Changes, view: SavedView) -> None:
    from ..dialogs.ask import Ask

    dialog = Ask(f"The query of {view.name}", view.query)
    await changes.ask(dialog, lambda workspaces, query: workspaces.change_view(view.name, query))
