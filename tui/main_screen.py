"""The browser with its keys: which apply now, and where each one leads."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from ..core.hangar import Hangar
from ..core.library.ordering import ORDERS
from ..core.model.builtin_views import BuiltinView
from ..core.model.session import Session
from ..core.workspaces.snapshot import Workspace
from . import keys
from .actions.export import Exporting
from .actions.organising import Organising
from .actions.resume import Resuming
from .actions.workspaces import WorkspaceActions
from .browser import Browser
from .hints import hints_for
from .panes.key_bar import Hint

_WITHOUT_HISTORY = ("demo", "help", "palette", "quit")
_WHILE_TYPING = ("back", "palette", "accept", "complete", "nudge")


class MainScreen(Browser):
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(keys.COMMANDS),
        Binding("tab", "complete", priority=True),
        Binding("down", "nudge(1)"),
        Binding("up", "nudge(-1)"),
    ]

    def __init__(self, hangar: Hangar, key_overrides: Mapping[str, str]) -> None:
        super().__init__(hangar, key_overrides)
        self.filing = WorkspaceActions(self)
        self.organising = Organising(self.filing)
        self.resuming = Resuming(self)
        self.exporting = Exporting(self)

    def library_settled(self) -> None:
        self.exporting.autosave()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self.is_empty:
            return action in _WITHOUT_HISTORY
        if self.focused is self.top_bar.box:
            return action in _WHILE_TYPING  # The box needs its arrows.
        if action in ("accept", "resume"):  # Both are Enter.
            return (self.focused is self.workspaces) == (action == "accept")
        return action not in ("demo", "complete", "nudge")

    def hints(self) -> list[Hint]:
        return hints_for(self, can_undo=bool(self.filing.undoable))

    def action_filter(self) -> None:
        self.remove_class("-zoomed")
        self.set_focus(self.top_bar.box)

    async def action_accept(self) -> None:
        self.set_focus(self.sessions)
        await self.settled()

    async def action_complete(self) -> None:
        await self.settled()
        if not await self.top_bar.complete():
            await self.action_accept()

    def action_next_match(self) -> None:
        self.preview.step_to_match(1)

    def action_previous_match(self) -> None:
        self.preview.step_to_match(-1)

    def action_nudge(self, step: int) -> None:
        self.sessions.move_to(self.sessions.cursor + step)

    def action_next_pane(self) -> None:
        self._change_pane(1)

    def action_previous_pane(self) -> None:
        self._change_pane(-1)

    def action_back(self) -> None:
        if self.focused is self.top_bar.box:
            self.top_bar.box.clear()
        elif self.has_class("-zoomed"):
            self.remove_class("-zoomed")
        elif self.focused is self.sessions and self.sessions.marked:
            self.sessions.set_marks(set())
        elif self.focused is self.sessions and self.top_bar.box.value:
            self.top_bar.box.clear()
        elif self.focused is self.sessions:
            self.workspaces.move_to(0)
        self.app.clear_notifications()
        self.set_focus(self.sessions)

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")
        self.set_focus(self.preview if self.has_class("-zoomed") else self.sessions)
        self.update_preview()

    def action_details(self) -> None:
        self.shows_details = not self.shows_details
        self.update_preview()

    def action_secrets(self) -> None:
        self.shows_secrets = not self.shows_secrets
        self.update_preview()

    def action_first_prompts(self) -> None:
        self.sessions.shows_first_prompts = not self.sessions.shows_first_prompts
        self.sessions.refresh()

    async def action_mark(self) -> None:
        await self.settled()
        self.sessions.toggle_mark()

    async def action_copy(self) -> None:
        if session := await self._current():
            self.resuming.copy_pointer(session)

    async def action_copy_command(self) -> None:
        if session := await self._current():
            self.resuming.copy_command(session)

    async def action_resume(self) -> None:
        if session := await self._current():
            await self.resuming.resume(session)

    def action_reopen(self) -> None:
        if self.sessions.marked:
            self.resuming.reopen(self._marked(), len(self.sessions.marked))
        elif workspace := self._workspace_to("reopen"):
            self.resuming.reopen(self.library.listed(workspace))

    def action_sort(self) -> None:
        self.order = ORDERS[(ORDERS.index(self.order) + 1) % len(ORDERS)]
        self.filtering.update()

    def action_here(self) -> None:
        if BuiltinView.HERE in self.workspaces.rows:
            self.workspaces.move_to(self.workspaces.rows.index(BuiltinView.HERE))
        else:
            self.tell("No session was started in this project's folder.")

    async def action_title(self) -> None:
        if session := await self._current():
            await self.organising.retitle(session)

    async def action_note(self) -> None:
        if session := await self._current():
            await self.organising.annotate(session)

    async def action_suggest(self) -> None:
        await self.organising.suggest()

    async def action_rules(self) -> None:
        if workspace := self._workspace_to("give rules to"):
            await self.organising.edit_rules(workspace)

    async def action_copy_markdown(self) -> None:
        if session := await self._current():
            self.resuming.copy_markdown(session)

    async def action_handoff(self) -> None:
        if session := await self._current():
            self.resuming.copy_handoff(session)

    async def action_export(self) -> None:
        if self.focused is not self.workspaces:
            if sessions := await self._chosen():
                await self.exporting.sessions(sessions)
        elif self.workspace or self.workspaces.view is BuiltinView.ALL:
            await self.exporting.workspace(self.workspace)
        elif listed := self.library.listed(self.workspaces.view):
            await self.exporting.sessions(listed)

    async def action_assign(self) -> None:
        if sessions := await self._chosen():
            await self.filing.assign(sessions)

    async def action_unassign(self) -> None:
        if (workspace := self._workspace_to("take sessions out of")) and (
            sessions := await self._chosen()
        ):
            self.filing.unassign(workspace, sessions)

    async def action_new_workspace(self) -> None:
        await self.filing.create()

    async def action_rename_workspace(self) -> None:
        if workspace := self._workspace_to("rename"):
            await self.filing.rename(workspace)

    async def action_delete_workspace(self) -> None:
        if workspace := self._workspace_to("delete"):
            await self.filing.delete(workspace)

    def action_keep(self) -> None:
        if workspace := self._workspace_to("keep copies of"):
            self.filing.toggle_keep(workspace)

    def action_private(self) -> None:
        if workspace := self._workspace_to("make private"):
            self.filing.toggle_private(workspace)

    async def action_prune(self) -> None:
        await self.filing.prune(self.workspace)

    def action_undo(self) -> None:
        self.filing.undo()

    async def action_help(self) -> None:
        from .dialogs.help import Help

        await self.app.push_screen(Help(self.key_overrides))

    def action_palette(self) -> None:
        if self.focused is self.top_bar.box:  # Most commands are off while the box has the keys.
            self.set_focus(self.sessions)
        self.app.action_command_palette()

    def action_demo(self) -> None:
        self.app.exit(True)

    def action_quit(self) -> None:
        self.app.exit(False)

    def _change_pane(self, step: int) -> None:
        panes: list[Widget] = [self.workspaces, self.sessions, self.preview]
        if not self.has_class("-zoomed"):
            position = panes.index(self.focused) if self.focused in panes else 1 - step
            self.set_focus(panes[(position + step) % len(panes)])

    async def _current(self) -> Session | None:
        await self.settled()
        if self.sessions.current is None:
            self.tell("There is no session under the cursor.")
        return self.sessions.current

    async def _chosen(self) -> list[Session]:
        """The marked sessions, or else the one under the cursor."""
        return self._marked() or list(filter(None, [await self._current()]))

    def _marked(self) -> list[Session]:
        return [session for session in self.library.sessions if session.id in self.sessions.marked]

    def _workspace_to(self, purpose: str) -> Workspace | None:
        if self.workspace is None:
            self.tell(f"Choose a workspace to {purpose}, in the left pane.")
        return self.workspace
