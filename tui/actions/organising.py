"""Rules, suggestions, and the user's own titles and notes."""

from __future__ import annotations

import asyncio

from ...core.model.builtin_views import BuiltinView
from ...core.model.session import Session
from ...core.workspaces.rules import Rule, matched_by
from ...core.workspaces.snapshot import Workspace
from .workspaces import WorkspaceActions


class Organising:
    """Its changes go through `WorkspaceActions`, so that they are undone like any other."""

    def __init__(self, filing: WorkspaceActions) -> None:
        self._filing, self._browser, self._home = filing, filing.browser, filing.hangar.home.path

    async def edit_rules(self, workspace: Workspace) -> None:
        from ..dialogs.rules import RulesEditor

        library = self._browser.library
        before = [Rule(each.kind, each.glob) for each in library.rules(workspace)]

        async def save(rules: list[Rule]) -> None:
            added = [rule for rule in rules if rule not in before]
            removed = [rule for rule in before if rule not in rules]
            if added or removed:
                await self._filing.apply(
                    lambda each: each.change_rules(workspace.name, added, removed)
                )

        def count(rules: list[Rule]) -> int:
            return len(matched_by(rules, library.listed(BuiltinView.ALL), self._home))

        await self._filing.ask(RulesEditor(workspace.name, before, count), save)

    async def suggest(self) -> None:
        from ...core.library.suggestions import Suggestion, suggest
        from ..dialogs.suggestions import SuggestionList

        async def create(accepted: list[Suggestion]) -> None:
            wanted = [(each.name, each.rules) for each in accepted]
            await self._filing.apply(lambda workspaces: workspaces.create_with_rules(wanted))

        if suggestions := await asyncio.to_thread(suggest, self._browser.library, self._home):
            await self._filing.ask(SuggestionList(suggestions), create)
        else:
            self._filing.tell("Nothing to suggest: no unassigned sessions share a place.")

    async def retitle(self, session: Session) -> None:
        from ..dialogs.ask import Ask

        dialog = Ask("Your title", session.name or "", "Empty for the agent's own")
        await self._filing.ask(
            dialog, lambda text: self._filing.apply(lambda each: each.label(session, title=text))
        )

    async def annotate(self, session: Session) -> None:
        from ..dialogs.ask import Ask

        dialog = Ask(f"Note on {session.title}", session.note, "Anything that you may search for")
        await self._filing.ask(
            dialog, lambda text: self._filing.apply(lambda each: each.label(session, note=text))
        )
