"""Edits a workspace's rules, with a live count of what they match."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from ...core.system.globs import BadGlobError, checked_glob
from ...core.text.cleaning import counted
from ...core.workspaces.rules import RULE_KINDS, Rule
from ..background.latest_job import LatestJob
from ..widgets.choice_list import Choice, ChoiceList
from ..widgets.text_box import TextBox
from .dialog import Dialog

_EXAMPLES = {"folder": "~/src/contoso-*", "repo": "contoso/*", "branch": "release/*"}


class RulesEditor(Dialog[list[Rule]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "change_kind(1)", priority=True),
        Binding("shift+tab", "change_kind(-1)", priority=True),
        Binding("down", "move(1)", priority=True),
        Binding("up", "move(-1)", priority=True),
        Binding("ctrl+d", "remove", priority=True),
    ]
    hint = "tab kind · ↑↓ ctrl+d remove · ⏎ save · esc cancel"

    def __init__(
        self, name: str, rules: Sequence[Rule], count: Callable[[list[Rule]], int]
    ) -> None:
        """`count` says how many sessions some rules match. It is called in a thread."""
        super().__init__(f"Rules for {name}")
        self._rules, self._count = list(rules), count
        self._kind = 0
        self._kinds, self._verdict = Static(), Static(classes="verdict")
        self._box = TextBox(compact=True)
        self._list = ChoiceList()
        self._list.has_cursor = False  # Until an arrow picks a rule to remove.
        self._counts: dict[Rule, int] = {}
        self._counting, self._listing = LatestJob(self), LatestJob(self)

    def compose_body(self) -> ComposeResult:
        yield from (self._kinds, self._box, self._verdict, self._list)

    def on_mount(self) -> None:
        self.action_change_kind(0)
        self._show_rules()
        self._listing.request(self._count_rules)

    def on_input_changed(self) -> None:
        self._counting.request(self._show_verdict)

    def on_input_submitted(self) -> None:
        try:
            self.answer(list(dict.fromkeys([*self._rules, *self._typed()])))
        except BadGlobError:
            self.app.bell()  # The verdict already says why.

    def action_change_kind(self, step: int) -> None:
        self._kind = (self._kind + step) % len(RULE_KINDS)
        chosen = RULE_KINDS[self._kind]
        tabs = (
            (f" {kind} ", "bold reverse $primary" if kind == chosen else "dim")
            for kind in RULE_KINDS
        )
        self._kinds.update(Content.assemble("Add a rule on  ", *tabs))
        self._box.placeholder = f"A glob, such as {_EXAMPLES[chosen]}"
        self._counting.request(self._show_verdict)

    def on_choice_list_clicked(self) -> None:
        self._list.has_cursor = True
        self._list.refresh()

    def action_move(self, step: int) -> None:
        if self._list.has_cursor:
            self._list.step(step)
        elif self._rules:
            self._list.has_cursor = True
            self._list.move_to(0 if step > 0 else len(self._rules))
            self._list.refresh()

    def action_remove(self) -> None:
        if self._list.has_cursor and self._rules:
            del self._rules[self._list.cursor]
            self._list.has_cursor = False
            self._show_rules()
            self._counting.request(self._show_verdict)

    def _typed(self) -> list[Rule]:
        glob = self._box.value
        return [Rule(RULE_KINDS[self._kind], checked_glob(glob))] if glob.strip() else []

    async def _show_verdict(self) -> None:
        try:
            typed = self._typed()
        except BadGlobError as error:
            self._verdict.update(Content.styled(str(error), "$error"))
            return
        own = await asyncio.to_thread(self._count, typed)
        together = await asyncio.to_thread(self._count, [*self._rules, *typed])
        this_one = f"Matches {counted(own, 'session')}.  " if typed else ""
        self._verdict.update(Content.assemble((this_one, "$accent"), f"All rules: {together:,}."))

    async def _count_rules(self) -> None:
        rules = list(self._rules)
        self._counts = await asyncio.to_thread(
            lambda: {rule: self._count([rule]) for rule in rules}
        )
        self._show_rules()

    def _show_rules(self) -> None:
        choices = [
            Choice(rule.glob, f"{self._counts[rule]:,}" if self._counts else "", lead=rule.kind)
            for rule in self._rules
        ]
        self._list.show(choices, self._list.cursor)
