"""What is shown in place of the panes when there is no history at all."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

from textual.content import Content
from textual.widget import Widget

from ...core.text.cleaning import sanitise
from ..keymap import Keymap

_NOTICES_SHOWN = 4


class Welcome(Widget):
    def __init__(
        self, places: Callable[[], Sequence[tuple[str, Path]]], home: Path, keymap: Keymap
    ) -> None:
        super().__init__()
        self._places, self._home, self._keymap = places, home, keymap
        self._notices: deque[str] = deque(maxlen=_NOTICES_SHOWN)

    def add_notice(self, message: str) -> None:
        """Notices are listed below the text, which toasts would cover."""
        self._notices.append(message)
        self.refresh(layout=True)

    def render(self) -> Content:
        home, demo_key = self._home, self._keymap.label("demo")
        lines = [Content.styled("No Copilot history yet", "bold $primary"), Content("")]
        lines += [Content("Hangar looked in:"), Content("")]
        for label, path in self._places():
            shown = Path("~", path.relative_to(home)) if path.is_relative_to(home) else path
            lines.append(Content.assemble((f"  {label:<13}", "$text-muted"), sanitise(str(shown))))
        lines += [
            Content(""),
            Content("If Copilot CLI keeps its files elsewhere, set COPILOT_HOME."),
            Content(""),
            Content.assemble("Press ", (demo_key, "bold $accent"), " to look around a demo."),
        ]
        for notice in self._notices:
            lines += [Content(""), Content.styled(notice, "$warning")]
        return Content("\n").join(lines)
