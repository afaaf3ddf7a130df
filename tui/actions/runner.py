"""Runs an action by its name, once the list is ready for it and if it applies."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable, Iterable

from ..background.search import ListSearch
from ..keys import ACTIONS, COMMANDS
from ..notices import Notices
from ..state import AppState

Method = Callable[[], Awaitable[None] | None]


class ActionRunner:
    def __init__(
        self, state: AppState, notices: Notices, search: ListSearch, owners: Iterable[object]
    ) -> None:
        """Between them, `owners` have one method `action_<name>` for each command in the table."""
        self._state, self._notices, self._search = state, notices, search
        self._methods: dict[str, Method] = {}
        owners = list(owners)
        for action in COMMANDS:
            name = f"action_{action.name}"
            methods = [getattr(owner, name) for owner in owners if hasattr(owner, name)]
            if len(methods) != 1:
                raise TypeError(f"{len(methods)} classes of actions have a method {name}")
            self._methods[action.name] = methods[0]

    async def run(self, name: str) -> None:
        """Run an action, or say why it cannot run. Its failure never ends the app."""
        action = ACTIONS[name]
        if action.need:
            await self._search.finished()  # Keys typed ahead must not act on the earlier rows.
        if refusal := action.refusal(self._state):
            self._notices.tell(refusal)
            return
        try:
            if inspect.isawaitable(result := self._methods[name]()):
                await result
        except Exception as error:
            self._notices.report(error)
