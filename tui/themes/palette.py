"""The styles with which the self-drawn panes draw, derived from the theme."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from rich.style import Style
from textual.app import App
from textual.color import Color

_ROLES = ("background", "foreground", "primary", "secondary", "accent", "success", "error")


class Palette(Struct, frozen=True):
    """`page`, `block` and the two cursors are backgrounds. The other styles are laid over them."""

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
    rule: Style


def palette_of(app: App[Any]) -> Palette:
    colours = app.theme_variables
    return _palette(*(colours[role] for role in _ROLES))


def cursor_palette_of(app: App[Any]) -> Palette:
    """The styles for text on the cursor's background, on which faint text could not be read."""
    colours = app.theme_variables
    return _cursor_palette(*(colours[role] for role in _ROLES))


@lru_cache(maxsize=8)
def _cursor_palette(*colours: str) -> Palette:
    palette, plain = _palette(*colours), Style()
    if palette.cursor.reverse:  # Reversed, each colour would be a patch of background.
        roles = ("muted", "faint", "primary", "secondary", "accent", "good", "bad")
        match = Style(bold=True, underline=True)
        return replace(palette, match=match, **dict.fromkeys(roles, plain))
    return replace(palette, muted=plain, faint=palette.muted)


@lru_cache(maxsize=8)
def _palette(*colours: str) -> Palette:
    background, text, primary, secondary, accent, good, bad = map(Color.parse, colours)

    def style(colour: Color, on: Color | None = None) -> Style:
        return Style(color=colour.rich_color, bgcolor=on.rich_color if on else None)

    palette = Palette(
        page=style(text, background),
        block=style(text, background.blend(text, 0.055)),
        cursor=style(text, background.blend(primary, 0.22)),
        resting_cursor=style(text, background.blend(text, 0.08)),
        muted=style(background.blend(text, 0.66)),
        faint=style(background.blend(text, 0.52)),
        primary=style(primary),
        secondary=style(secondary),
        accent=style(accent),
        good=style(good),
        bad=style(bad),
        match=style(accent) + Style(bold=True, underline=True),
        rule=style(background.blend(text, 0.16)),
    )
    if background.ansi is None:
        return palette
    # The terminal's own colours are unknown, so they cannot be mixed.
    page, dim = style(text, background), Style(dim=True)
    return replace(
        palette,
        block=page,
        cursor=page + Style(reverse=True),
        resting_cursor=page + Style(bold=True),
        muted=dim,
        faint=dim,
        rule=dim,
        match=palette.match + Style(dim=False),
    )
