"""Picks a workspace, or takes the name of a new one."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList

from ...core.workspaces.snapshot import name_key, names_matching, tidy_name
from ..widgets.text_box import TextBox
from .dialog import Dialog


class WorkspacePicker(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab", "move(1)", priority=True),
        Binding("up,shift+tab", "move(-1)", priority=True),
    ]
    hint = "↑↓ pick · ⏎ assign · esc cancel"

    def __init__(self, heading: str, names: Sequence[str], already_in: Collection[str]) -> None:
        super().__init__(heading)
        self._names, self._already_in = names, already_in
        self._offered: list[str] = []
        self._typed = ""
        self._options = OptionList(compact=True)
        self._options.can_focus = False

    def compose_body(self) -> ComposeResult:
        placeholder = "Pick one, or type a new name" if self._names else "Name your first workspace"
        yield TextBox(placeholder=placeholder, compact=True)
        yield self._options

    def on_mount(self) -> None:
        self._offer("")

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self._typed:
            self._offer(event.value)

    def on_input_submitted(self) -> None:
        if self._options.highlighted is not None:
            self.answer(self._offered[self._options.highlighted])

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._offered[event.option_index])

    def action_move(self, step: int) -> None:
        if self._offered:
            position = (self._options.highlighted or 0) + step
            self._options.highlighted = position % len(self._offered)

    def _offer(self, typed: str) -> None:
        self._typed = typed
        self._offered = names_matching(typed, self._names)
        prompts = [
            Content.assemble(name, ("  ✓ already in" * (name in self._already_in), "dim"))
            for name in self._offered
        ]
        if tidy_name(typed) and name_key(typed) not in map(name_key, self._names):
            self._offered.append(typed)
            prompts.append(Content.assemble(("+ New workspace ", "$success"), tidy_name(typed)))
        self._options.set_options(prompts)
        self._options.highlighted = 0 if prompts else None
