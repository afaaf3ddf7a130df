"""Hangar's two themes, and the styles that the self-drawn panes derive from any theme."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.theme import Theme

DARK = Theme(
    name="hangar-dark",
    primary="#7aa7ff",
    secondary="#b79cff",
    accent="#ffc46b",
    success="#6fd6a3",
    warning="#ffc46b",
    error="#ff7b8a",
    foreground="#dbe1ee",
    background="#12151d",
    surface="#1b202c",
    panel="#262d3d",
    dark=True,
)
LIGHT = Theme(
    name="hangar-light",
    primary="#2458c6",
    secondary="#7440c4",
    accent="#a85a00",
    success="#11794b",
    warning="#a85a00",
    error="#c22a3e",
    foreground="#1f2533",
    background="#fcfcfa",
    surface="#f0f1f3",
    panel="#e1e4ea",
    dark=False,
)


@dataclass(frozen=True)
class Palette:
    """Only the first four have a background."""

    page: Style
    block: Style
    cursor: Style
    resting_cursor: Style
    muted: Style
    faint: Style
    primary: Style
    secondary: Style
    accent: Style
    good: Style
    bad: Style
    match: Style


def palette_of(app: App[Any]) -> Palette:
    colours = app.theme_variables
    roles = ("background", "foreground", "primary", "secondary", "accent", "success", "error")
    return _palette(*(colours[role] for role in roles))


@lru_cache(maxsize=8)
def _palette(*colours: str) -> Palette:
    background, text, primary, secondary, accent, good, bad = map(Color.parse, colours)

    def style(colour: Color, on: Color | None = None) -> Style:
        return Style(color=colour.rich_color, bgcolor=on.rich_color if on else None)

    return Palette(
        page=style(text, background),
        block=style(text, background.blend(text, 0.055)),
        cursor=style(text, background.blend(primary, 0.22)),
        resting_cursor=style(text, background.blend(text, 0.08)),
        muted=style(background.blend(text, 0.66)),
        faint=style(background.blend(text, 0.48)),
        primary=style(primary),
        secondary=style(secondary),
        accent=style(accent),
        good=style(good),
        bad=style(bad),
        match=style(accent) + Style(bold=True, underline=True),
    )
