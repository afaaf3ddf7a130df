"""Creating, changing and deleting workspaces, and pruning what they have lost."""

from __future__ import annotations

import asyncio
from functools import partial
from pathlib import Path

from ...core.library.library import view_name
from ...core.library.upkeep import Upkeep
from ...core.model.builtin_views import BuiltinView
from ...core.text.cleaning import counted, last_segment
from ...core.workspaces.changes import Change
from ...core.workspaces.rules import Rule, matched_by
from ...core.workspaces.snapshot import name_key
from ...core.workspaces.workspaces import Workspaces
from ..notices import Notices
from ..state import AppState
from .changes import Changes
from .tasks import TaskQueue
from .views import ask_for_query, offer_merge, open_saved_view


class WorkspaceActions:
    def __init__(
        self,
        state: AppState,
        changes: Changes,
        tasks: TaskQueue,
        notices: Notices,
        upkeep: Upkeep,
        home: Path,
    ) -> None:
        self._state, self._changes, self._notices = state, changes, notices
        self._tasks, self._upkeep, self._home = tasks, upkeep, home

    async def action_new_workspace(self) -> None:
        from ..dialogs.ask import Ask

        dialog = Ask("New workspace", placeholder="A customer, a project, a topic")
        await self._changes.ask(dialog, lambda workspaces, name: workspaces.create(name))

    async def action_rename_workspace(self) -> None:
        from ..dialogs.ask import Ask

        state, old = self._state, view_name(self._state.view)

        async def rename_view(new: str) -> None:
            stay_in_it = partial(open_saved_view, state, new)
            self._changes.make(lambda each: each.rename_view(old, new), then=stay_in_it)

        async def rename(new: str) -> None:
            for other in state.library.workspaces:
                if other.name != old and name_key(other.name) == name_key(new):
                    return await offer_merge(state, self._changes, old, other.name)
            return self._changes.make(lambda each: each.rename(old, new))

        await self._tasks.ask(
            Ask(f"Rename {old}", old), rename_view if state.saved_view else rename
        )

    async def action_delete_workspace(self) -> None:
        from ..dialogs.confirm import Confirm

        if view := self._state.saved_view:
            dialog = Confirm(
                "Delete view", f'Delete "{view.name}", the query {view.query}?', "Delete"
            )
            await self._changes.ask(dialog, lambda each, _: each.delete_view(view.name))
            return
        workspace = self._state.current_workspace()
        count = counted(len(self._state.library.members(workspace)), "session")
        question = f'Delete "{workspace.name}", which lists {count}? No history is deleted.'
        dialog = Confirm("Delete workspace", question, "Delete")
        await self._changes.ask(dialog, lambda workspaces, _: workspaces.delete(workspace.name))

    def action_keep(self) -> None:
        workspace = self._state.current_workspace()
        self._changes.make(lambda each: each.set_options(workspace.name, keep=not workspace.keep))

    async def action_private(self) -> None:
        from ..dialogs.confirm import Confirm

        workspace = self._state.current_workspace()
        name = workspace.name
        if workspace.private:  # What an agent has read, no undo takes back.
            dialog = Confirm("Open to agents", f'Let agents read the sessions of "{name}"?', "Open")
            await self._changes.ask(dialog, lambda each, _: each.set_options(name, private=False))
        else:
            self._changes.make(lambda each: each.set_options(name, private=True))

    async def action_rules(self) -> None:
        from ..dialogs.rules import RulesEditor

        if self._state.saved_view:
            await ask_for_query(self._changes, self._state.saved_view)
            return
        library, workspace = self._state.library, self._state.current_workspace()
        before = [Rule(each.kind, each.glob) for each in library.rules(workspace)]

        def count(rules: list[Rule]) -> int:
            sessions, former_homes = library.listed(BuiltinView.ALL), library.snapshot.former_homes
            return len(matched_by(rules, sessions, self._home, former_homes))

        def save(workspaces: Workspaces, rules: list[Rule]) -> Change:
            added = [rule for rule in rules if rule not in before]
            removed = [rule for rule in before if rule not in rules]
            if not (added or removed):
                return Change("The rules are unchanged.")
            return workspaces.change_rules(workspace.name, added, removed)

        await self._changes.ask(RulesEditor(workspace.name, before, count), save)

    async def action_suggest(self) -> None:
        from ...core.library.suggestions import Suggestion, suggest
        from ..dialogs.suggestions import SuggestionList

        def create(workspaces: Workspaces, accepted: list[Suggestion]) -> Change:
            return workspaces.create_with_rules([(each.name, each.rules) for each in accepted])

        if suggestions := await asyncio.to_thread(suggest, self._state.library, self._home):
            await self._changes.ask(SuggestionList(suggestions), create)
        else:
            self._notices.tell("Nothing to suggest: no unassigned sessions share a place.")

    async def action_prune(self) -> None:
        from ..dialogs.confirm import Confirm

        workspace = self._state.workspace
        name = workspace.name if workspace else None
        missing = self._state.library.missing(workspace)
        where = f'"{name}"' if name else "Missing and from their workspaces"
        question = (
            f"Remove {counted(len(missing), 'missing session')} from {where}? "
            "Only Hangar's own database changes."
        )
        items = [f"{each.display_title}  {last_segment(each.folder or '')}" for each in missing]
        dialog = Confirm("Prune", question, "Prune", items)
        await self._changes.ask(dialog, lambda *_: self._upkeep.prune(missing, name))
