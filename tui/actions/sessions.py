"""Assigning, pinning and archiving sessions, and giving them the user's own titles and notes."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial

from ...core.model.builtin_views import BuiltinView
from ...core.model.session import Session
from ...core.text.cleaning import counted
from ..state import AppState
from .changes import Changes


class SessionActions:
    def __init__(self, state: AppState, changes: Changes) -> None:
        self._state, self._changes = state, changes

    async def action_assign(self) -> None:
        from ...core.library.suggestions import likeliest_first
        from ..dialogs.picker import WorkspacePicker

        sessions = self._state.chosen_sessions()
        names = await asyncio.to_thread(likeliest_first, self._state.library, sessions)
        already_in = set.intersection(*(set(session.workspaces) for session in sessions))
        await self._changes.ask(
            WorkspacePicker(f"Assign {title_or_count(sessions)}", names, already_in),
            lambda workspaces, name: workspaces.assign(name, sessions, create=True),
            clears_marks=True,
        )

    def action_unassign(self) -> None:
        name, sessions = self._state.current_workspace().name, self._state.chosen_sessions()
        self._state.marked = frozenset()
        self._changes.make(lambda workspaces: workspaces.unassign(name, sessions))

    def action_pin(self) -> None:
        sessions = self._state.chosen_sessions()
        pinned = not all(session.pinned for session in sessions)
        self._changes.make(lambda each: each.set_pinned(sessions, pinned), clears_marks=True)

    def action_archive(self) -> None:
        state = self._state
        if state.mode == "workspaces":
            name, archived = state.current_workspace().name, not state.current_workspace().archived
            self._changes.make(
                lambda each: each.set_workspace_archived(name, archived),
                then=partial(state.open_view, BuiltinView.ALL) if archived else None,
            )
        else:
            sessions = state.chosen_sessions()
            archived = not all(session.archived for session in sessions)
            self._changes.make(
                lambda each: each.set_archived(sessions, archived), clears_marks=True
            )

    async def action_title(self) -> None:
        from ..dialogs.ask import Ask

        session = self._state.current_session()
        await self._changes.ask(
            Ask("Your title", session.name or "", "Empty for the agent's own"),
            lambda workspaces, text: workspaces.label(session, title=text),
        )

    async def action_note(self) -> None:
        from ..dialogs.ask import Ask

        session = self._state.current_session()
        await self._changes.ask(
            Ask(
                f"Note on {session.display_title}", session.note, "Anything that you may search for"
            ),
            lambda workspaces, text: workspaces.label(session, note=text),
        )


def title_or_count(sessions: Sequence[Session]) -> str:
    return sessions[0].display_title if len(sessions) == 1 else counted(len(sessions), "session")
