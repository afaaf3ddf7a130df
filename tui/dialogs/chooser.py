"""Choosing from a list that narrows as the user types."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.fuzzy import Matcher
from textual.widgets import Input

from ..widgets.choice_list import Choice, ChoiceList
from ..widgets.text_box import TextBox
from .dialog import Dialog


class Chooser(Dialog[str]):
    """Answers with the key of the chosen one of its choices."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,tab,ctrl+n", "step(1)", priority=True),
        Binding("up,shift+tab,ctrl+p", "step(-1)", priority=True),
        Binding("pagedown", "page(1)", priority=True),
        Binding("pageup", "page(-1)", priority=True),
    ]
    hint = "↑↓ pick · ⏎ choose · esc cancel"

    def __init__(self, heading: str, placeholder: str, choices: Mapping[str, Choice]) -> None:
        super().__init__(heading)
        self._placeholder, self.choices = placeholder, choices
        self._offered: list[str] = []
        self._typed = ""
        self._list = ChoiceList()

    def matching(self, typed: str) -> Mapping[str, Choice]:
        """The choices to offer, best first: those with the words, then those with the letters."""
        words, matcher = typed.casefold().split(), Matcher(typed)
        with_words, scores = {}, {}
        for key, choice in self.choices.items():
            if all(word in f"{choice.label} {key}".casefold() for word in words):
                with_words[key] = choice
            elif score := matcher.match(choice.label):
                scores[key] = score
        best_first = sorted(scores, key=lambda key: -scores[key])
        return with_words | {key: self.choices[key] for key in best_first}

    def compose_body(self) -> ComposeResult:
        yield TextBox(placeholder=self._placeholder, compact=True)
        yield self._list

    def on_mount(self) -> None:
        self._offer("")

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value != self._typed:
            self._offer(event.value)

    def on_input_submitted(self) -> None:
        self._choose()

    def on_choice_list_clicked(self) -> None:
        self._choose()

    def action_step(self, rows: int) -> None:
        self._list.step(rows)

    def action_page(self, pages: int) -> None:
        self._list.move_by_pages(pages)

    def _offer(self, typed: str) -> None:
        offered = self.matching(typed)
        self._typed, self._offered = typed, list(offered)
        self._list.show(list(offered.values()))

    def _choose(self) -> None:
        if self._offered:
            self.answer(self._offered[self._list.cursor])
