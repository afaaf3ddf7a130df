"""Fits a theme to a terminal with 256 colours."""

from __future__ import annotations

import math
from functools import cache, lru_cache

from rich.color import Color as RichColor
from rich.segment import Segment
from rich.style import Style
from textual.color import Color, Lab, rgb_to_lab
from textual.filter import LineFilter

_FIXED_COLOURS = range(16, 256)  # The first 16 are whatever the user made them.


class Nearest256(LineFilter):
    """Takes the colour that looks closest. Rich rounds each channel, which turns slate to teal."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and _fitted(style)) for text, style, _ in segments]


@lru_cache(maxsize=1024)
def _fitted(style: Style) -> Style:
    return style + Style.from_color(_nearest(style.color), _nearest(style.bgcolor))


@lru_cache(maxsize=1024)
def _nearest(colour: RichColor | None) -> RichColor | None:
    if colour is None or colour.triplet is None:
        return colour
    wanted = rgb_to_lab(Color(*colour.triplet))
    fixed = _fixed_colours()
    return RichColor.from_ansi(min(fixed, key=lambda number: math.dist(fixed[number], wanted)))


@cache
def _fixed_colours() -> dict[int, Lab]:
    return {
        number: rgb_to_lab(Color(*RichColor.from_ansi(number).get_truecolor()))
        for number in _FIXED_COLOURS
    }
