"""What is shown in place of the panes when there is no history at all."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from textual.content import Content
from textual.widgets import Static

from ...core.text.cleaning import sanitise


class Welcome(Static):
    def show(self, places: Sequence[tuple[str, Path]], home: Path, demo_key: str) -> None:
        lines = [Content.styled("No Copilot history yet", "bold $primary"), Content("")]
        lines += [Content("Hangar looked in:"), Content("")]
        for label, path in places:
            shown = Path("~", path.relative_to(home)) if path.is_relative_to(home) else path
            lines.append(Content.assemble((f"  {label:<13}", "$text-muted"), sanitise(str(shown))))
        lines += [
            Content(""),
            Content("If Copilot CLI keeps its files elsewhere, set COPILOT_HOME."),
            Content(""),
            Content.assemble("Press ", (demo_key, "bold $accent"), " to look around a demo."),
        ]
        self.update(Content("\n").join(lines))
