"""Proposed workspaces, to accept, rename or skip."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from ...core.library.suggestions import Suggestion
from ...core.workspaces.snapshot import tidy_name
from ..widgets.choice_list import Choice, ChoiceList
from .ask import Ask
from .dialog import Dialog


class SuggestionList(Dialog[list[Suggestion]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", priority=True),
        Binding("up,k", "move(-1)", priority=True),
        Binding("space", "skip", priority=True),
        Binding("r", "rename", priority=True),
        Binding("enter", "accept", priority=True),
    ]
    hint = "space skip · r rename · ⏎ create · esc cancel"

    def __init__(self, suggestions: Sequence[Suggestion]) -> None:
        super().__init__("Suggested workspaces")
        self._suggestions = list(suggestions)
        self._skipped: set[int] = set()
        self._list = ChoiceList(row_height=2)

    def compose_body(self) -> ComposeResult:
        yield Static("With these rules, new sessions will file themselves.")
        yield self._list

    def on_mount(self) -> None:
        self._show()

    def on_choice_list_clicked(self) -> None:
        self.action_skip()

    def action_move(self, step: int) -> None:
        self._list.step(step)

    def action_skip(self) -> None:
        self._skipped ^= {self._list.cursor}
        self._show()

    async def action_rename(self) -> None:
        at = self._list.cursor

        def renamed(name: str | None) -> None:
            if name and tidy_name(name):
                self._suggestions[at] = replace(self._suggestions[at], name=tidy_name(name))
                self._show()

        await self.app.push_screen(Ask("Name", self._suggestions[at].name), renamed)

    def action_accept(self) -> None:
        self.answer(
            [each for at, each in enumerate(self._suggestions) if at not in self._skipped] or None
        )

    def _show(self) -> None:
        choices = [
            Choice(
                f"{suggestion.name}: {suggestion.summary}",
                lead=" " if at in self._skipped else "✓",
                detail=", ".join(map(str, suggestion.rules)),
                is_off=at in self._skipped,
            )
            for at, suggestion in enumerate(self._suggestions)
        ]
        self._list.show(choices, self._list.cursor)
