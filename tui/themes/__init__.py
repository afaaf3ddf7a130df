"""Hangar's themes, and the styles that the self-drawn panes derive from any theme."""

from __future__ import annotations

from textual.theme import Theme

from .palette import Palette, cursor_palette_of, palette_of

__all__ = ["DARK", "LIGHT", "TERMINAL", "Palette", "cursor_palette_of", "palette_of"]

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
# It names no black, white or grey, so it suits a dark terminal and a light one alike.
TERMINAL = Theme(
    name="terminal",
    ansi=True,
    primary="ansi_cyan",
    secondary="ansi_magenta",
    accent="ansi_yellow",
    success="ansi_green",
    warning="ansi_yellow",
    error="ansi_red",
    foreground="ansi_default",
    background="ansi_default",
    variables={
        "ansi-background": "ansi_default",
        "ansi-foreground": "ansi_default",
        "input-selection-background": "ansi_cyan",
        "input-selection-foreground": "ansi_black",
        "screen-selection-background": "ansi_cyan",
        "screen-selection-foreground": "ansi_black",
    },
)
