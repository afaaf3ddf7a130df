"""Picks the period that the overview is about."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from ...core.errors import HangarError
from ...core.search.dates import parse_period
from ..widgets.choice_list import Choice
from .chooser import Chooser

_USUAL = ("this-week", "last-week", "today", "yesterday", "this-month", "last-month")


class PeriodPicker(Chooser):
    """Answers with a period as `on:` takes it, or with nothing for the usual overview."""

    def __init__(self) -> None:
        choices = {
            text: Choice(text.replace("-", " ").capitalize(), _days_of(text)) for text in _USUAL
        }
        choices[""] = Choice("No period", "the usual overview")
        super().__init__("Show what was done", "Pick one, or type 2026-03 or mon..wed", choices)

    def matching(self, typed: str) -> Mapping[str, Choice]:
        offered, text = dict(super().matching(typed)), typed.strip()
        if text and text.lower().replace(" ", "-") not in offered:
            with suppress(HangarError):  # It is still being typed.
                offered[text] = Choice(text, _days_of(text))
        return offered


def _days_of(text: str) -> str:
    return parse_period(text, datetime.now()).label
