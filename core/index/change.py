"""What a refresh has the index do for one session."""

from __future__ import annotations

from msgspec import Struct


class IndexChange(Struct, frozen=True, array_like=True):
    documents: list[str] = []
    """The passages to add, as JSON."""
    from_turn: int = 0
    """The passages of earlier turns stay, and those of this turn and later ones are replaced."""
    only_turns: bool = False
    """Whether the passages that belong to no turn stay too."""
