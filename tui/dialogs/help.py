"""Every key as it is bound now, the query language and the signs, in one list to search."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from ...core.model.session import TOPIC_MARK
from .. import keys
from ..keymap import Keymap
from ..state import Mode
from ..widgets.choice_list import Choice, ChoiceList
from ..widgets.text_box import TextBox
from .dialog import Dialog

QUERY_LANGUAGE = {
    "jwt refresh": "All of these words, in any order",
    "any sentence": "Its times and workspaces are hints; errors can be pasted",
    "jwt OR oauth": "Either of them",
    '"token reused"': "Exactly this phrase",
    "-cookie": "Without this word, phrase or filter",
    "in:Contoso": "In that workspace; workspace: means the same",
    "source:vscode": "From that program",
    "repo:contoso": "In a repository with this text, or glob",
    "branch:fix/*": "On such a branch",
    "model:gpt": "With such a model",
    "dir:api": "In a folder with this text; dir:. is this one",
    "file:*.sql": "Read or changed such a file",
    "on:tuesday": "With a turn on that day, or in FROM..TO",
    "since:3d": "Active since a date: 2026-03-04, yesterday, 12h, 2w",
    "before:2026-03": "Last active before a date",
    "is:waiting": "Also is:working, is:idle, is:interrupted",
    "is:live": "Also is:missing, is:kept, is:lost, is:unassigned, is:unreachable",
    "is:archived": "Archived, which other searches leave out. Also is:pinned",
}
_SIGNS = {
    "▲": "Waiting for you",
    "●": "Working",
    "○": "Open, and idle",
    "◌": "Interrupted in mid-turn",
    "◆": "Kept by Hangar",
    "!": "Lost by its own program",
    "⊘": "Private",
    "★": "Pinned",
    "▤": "An archived workspace",
    "?": "Cannot be read now",
    TOPIC_MARK: "It has no title: this stands in for one",
}


class _Page(ChoiceList):
    """Nothing in the help can be chosen, so the keys scroll it and there is no cursor."""

    def __init__(self) -> None:
        super().__init__()
        self.has_cursor = False

    def action_down(self) -> None:
        self.scroll_to_line(self.scroll_y + 1)

    def action_up(self) -> None:
        self.scroll_to_line(self.scroll_y - 1)

    def action_top(self) -> None:
        self.scroll_to_line(0)

    def action_bottom(self) -> None:
        self.scroll_to_line(self.max_scroll_y)

    def move_by_pages(self, pages: float) -> None:
        self.scroll_to_line(self.scroll_y + round(pages * (self.size.height - 1)))


class Help(Dialog[None]):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(keys.MOVES, "move('{name}')"),
        Binding("space,ctrl+f", "page(1)"),
        Binding("b,ctrl+b", "page(-1)"),
        Binding("ctrl+d", "page(0.5)"),
        Binding("ctrl+u", "page(-0.5)"),
        Binding("slash", "search", priority=True),
        Binding("question_mark,q,enter", "close"),
    ]
    hint = "/ search · ↑↓ scroll · esc close"

    def __init__(self, keymap: Keymap, mode: Mode) -> None:
        super().__init__("Help")
        self._sections = _sections(keymap, mode)
        self._box = TextBox(placeholder="Press / to search", compact=True, select_on_focus=False)
        self._list = _Page()

    def compose_body(self) -> ComposeResult:
        yield from (self._box, self._list)

    def focus_first(self) -> None:
        """Leave the box alone, so that letters scroll."""

    def on_mount(self) -> None:
        self._show("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._show(event.value)

    def on_input_submitted(self) -> None:
        self.set_focus(None)

    def action_search(self) -> None:
        self.set_focus(self._box)

    async def action_move(self, name: str) -> None:
        await self._list.run_action(name)

    def action_page(self, pages: float) -> None:
        self._list.move_by_pages(pages)

    def action_close(self) -> None:
        self.answer(None)

    def action_cancel(self) -> None:
        if self._box.value or self.focused:
            self._box.clear()
            self.set_focus(None)
        else:
            self.answer(None)

    def _show(self, typed: str) -> None:
        words = typed.casefold().split()
        rows: list[Choice] = []
        dividers = {}
        for heading, section in self._sections.items():
            found = [
                row
                for row in section
                if all(word in f"{heading} {row.lead} {row.label}".casefold() for word in words)
            ]
            if found:
                dividers[len(rows)] = heading
                rows += found
        self._list.show(rows or [Choice("Nothing matches.", is_off=True)], dividers=dividers)
        self._list.action_top()


def _sections(keymap: Keymap, mode: Mode) -> dict[str, list[Choice]]:
    def row(action: keys.Action) -> Choice:
        pressed = " ".join(keymap.labels(action.name)).replace("shift+", "⇧")
        return Choice(action.description, "" if pressed else "in the palette", pressed)

    def rank(group: Sequence[keys.Action]) -> int:
        """A group that is for this mode alone goes first, and one mostly not heard in it last."""
        if sum(action.modes == (mode,) for action in group) > len(group) / 2:
            return 0
        return 1 if sum(mode in action.modes for action in group) > len(group) / 2 else 2

    groups = {**keys.GROUPS, "Move": keys.MOVES}
    groups = dict(sorted(groups.items(), key=lambda each: rank(each[1])))
    sections = {heading: [row(action) for action in group] for heading, group in groups.items()}
    for heading, meanings in (("Query language", QUERY_LANGUAGE), ("Signs", _SIGNS)):
        sections[heading] = [Choice(meaning, lead=text) for text, meaning in meanings.items()]
    return sections
