"""Picks one of some recent folders, or takes the path of another."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence

from ...core.text.cleaning import last_segment
from ..widgets.choice_list import Choice
from .chooser import Chooser


class FolderPicker(Chooser):
    hint = "↑↓ pick · ⏎ next · esc cancel"

    def __init__(self, heading: str, folders: Sequence[str]) -> None:
        choices = {folder: Choice(last_segment(folder), folder) for folder in folders}
        super().__init__(heading, "Pick a folder, or type a path", choices)

    def matching(self, typed: str) -> Mapping[str, Choice]:
        recent, path = super().matching(typed), typed.strip().strip('"')
        if not path or path in self.choices:
            return {path: self.choices[path], **recent} if path else recent
        other = {path: Choice(path, lead="+")}
        is_path = path.startswith(("~", ".")) or os.path.isabs(path)
        return {**other, **recent} if is_path else {**recent, **other}
