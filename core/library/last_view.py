"""Where the user was when the app closed. Losing it costs a keystroke, so failures are silent."""

from __future__ import annotations

from contextlib import suppress

import msgspec
from msgspec import Struct

from ..model.builtin_views import BuiltinView
from ..system.files import make_private_folder, write_atomically
from ..system.locations import Locations
from .library import Library, View
from .ordering import Order


class LastView(Struct, frozen=True):
    view: str | int = BuiltinView.ALL.name
    """A view's name, or a workspace's id."""
    order: Order = "recent"

    @classmethod
    def of(cls, view: View, order: Order) -> LastView:
        return cls(view.name if isinstance(view, BuiltinView) else view.id, order)

    @classmethod
    def load(cls, locations: Locations) -> LastView:
        try:
            return msgspec.json.decode(locations.last_view_file.read_bytes(), type=cls)
        except (OSError, ValueError, msgspec.DecodeError):
            return cls()

    def save(self, locations: Locations) -> None:
        with suppress(OSError):
            make_private_folder(locations.data_folder)
            write_atomically(locations.last_view_file, msgspec.json.encode(self))

    def view_in(self, library: Library) -> View:
        views: list[View] = [*library.builtin_views, *library.workspaces]
        return next((each for each in views if self.of(each, self.order) == self), BuiltinView.ALL)
