"""The colours of the marks that say what sessions are doing."""

from __future__ import annotations

from rich.style import Style

from ...core.model.presence import Activity
from ..themes import Palette


def activity_style(activity: Activity | None, palette: Palette) -> Style:
    if activity == "waiting":
        return palette.accent + Style(bold=True)
    if activity == "working":
        return palette.good
    return palette.bad if activity == "interrupted" else palette.muted
