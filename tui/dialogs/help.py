"""Every key, as it is bound now."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Static

from .. import keys
from ..keymap import Keymap
from .dialog import Dialog

_SIGNS = (
    ("●", "Open in its agent now"),
    ("◆", "Kept by Hangar"),
    ("⊘", "Private"),
    ("?", "Cannot be read now"),
)


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,enter", "cancel")]
    hint = "↑↓ scroll · esc close"

    def __init__(self, keymap: Keymap) -> None:
        super().__init__("Keys")
        self._keymap = keymap

    def compose_body(self) -> ComposeResult:
        sections = [
            _section(title, [(self._keys_of(action), action.description) for action in actions])
            for title, actions in {**keys.GROUPS, "Move": keys.MOVES}.items()
        ]
        sections.append(_section("Signs", _SIGNS))
        half = len(sections) // 2
        with VerticalScroll(), Horizontal():
            yield Static(Content("\n\n").join(sections[:half]))
            yield Static(Content("\n\n").join(sections[half:]))

    def _keys_of(self, action: keys.Action) -> str:
        shown = " ".join(self._keymap.labels(action.name))
        return shown.replace("shift+", "⇧")


def _section(title: str, rows: Sequence[tuple[str, str]]) -> Content:
    width = max(len(key) for key, _ in rows) + 2
    lines = [Content.assemble((f"{key:<{width}}", "bold $primary"), text) for key, text in rows]
    return Content("\n").join([Content.styled(title, "bold $secondary"), *lines])
