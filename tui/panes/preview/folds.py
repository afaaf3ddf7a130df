"""Which parts of a document the user has opened or closed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ....core.views.conversation import Field, Position


class Folds(Struct, frozen=True):
    """What is open. A run of thinking and calls follows `shows_details`, unless chosen."""

    shows_details: bool = False
    chosen: Mapping[Position, bool] = {}

    def is_open(self, fold: Position) -> bool:
        return self.chosen.get(fold, self.shows_details and fold.field is Field.GROUP)

    def changed(self, folds: Sequence[Position], is_open: bool) -> Folds:
        return replace(self, chosen={**self.chosen, **dict.fromkeys(folds, is_open)})

    @property
    def has_open_call(self) -> bool:
        return any(is_open for at, is_open in self.chosen.items() if at.field is not Field.GROUP)
