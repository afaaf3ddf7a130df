"""Picks a workspace, or takes the name of a new one."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from ...core.workspaces.snapshot import name_key, names_matching, tidy_name
from ..widgets.choice_list import Choice
from .chooser import Chooser


class WorkspacePicker(Chooser):
    hint = "↑↓ pick · ⏎ assign · esc cancel"

    def __init__(self, heading: str, names: Sequence[str], already_in: Collection[str]) -> None:
        placeholder = "Pick one, or type a new name" if names else "Name your first workspace"
        choices = {
            name: Choice(name, "✓ already in" if name in already_in else "") for name in names
        }
        super().__init__(heading, placeholder, choices)

    def matching(self, typed: str) -> Mapping[str, Choice]:
        names = list(self.choices)
        offered = {name: self.choices[name] for name in names_matching(typed, names)}
        if tidy_name(typed) and name_key(typed) not in map(name_key, names):
            offered[typed] = Choice(f"New workspace {tidy_name(typed)}", lead="+")
        return offered
