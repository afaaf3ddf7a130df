"""Proposed workspaces, to accept, rename or skip."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import replace
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static

from ...core.library.suggestions import Suggestion
from ...core.text.cleaning import shorten
from ...core.workspaces.snapshot import tidy_name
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
        self._list = OptionList(compact=True)
        self._list.can_focus = False

    def compose_body(self) -> ComposeResult:
        yield Static("With these rules, new sessions will file themselves.")
        yield self._list

    def on_mount(self) -> None:
        self._list.set_options(map(self._prompt, range(len(self._suggestions))))
        self._list.highlighted = 0

    def on_option_list_option_selected(self) -> None:
        self.action_skip()

    def action_move(self, step: int) -> None:
        self._list.highlighted = (self._at + step) % len(self._suggestions)

    def action_skip(self) -> None:
        self._skipped ^= {self._at}
        self._list.replace_option_prompt_at_index(self._at, self._prompt(self._at))

    async def action_rename(self) -> None:
        at = self._at

        def renamed(name: str | None) -> None:
            if name and tidy_name(name):
                self._suggestions[at] = replace(self._suggestions[at], name=tidy_name(name))
                self._list.replace_option_prompt_at_index(at, self._prompt(at))

        await self.app.push_screen(Ask("Name", self._suggestions[at].name), renamed)

    def action_accept(self) -> None:
        self.answer(
            [each for at, each in enumerate(self._suggestions) if at not in self._skipped] or None
        )

    @property
    def _at(self) -> int:
        return self._list.highlighted or 0

    def _prompt(self, at: int) -> Content:
        suggestion, is_skipped = self._suggestions[at], at in self._skipped
        return Content.assemble(
            "  " if is_skipped else ("✓ ", "$success"),
            (f"{suggestion.name}: {suggestion.summary}", "dim strike" if is_skipped else ""),
            (f"\n  {shorten(', '.join(map(str, suggestion.rules)), 52)}", "dim not bold"),
        )
