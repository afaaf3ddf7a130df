"""Where the user was when the app closed. Losing it costs a keystroke, so failures are silent."""

from __future__ import annotations

from contextlib import suppress

import msgspec
from msgspec import Struct

from ..model.builtin_views import BuiltinView
from ..system.files import make_private_folder, write_atomically
from ..system.locations import Locations
from ..workspaces.snapshot import SavedView
from .library import Library, View
from .ordering import Order


class LastView(Struct, frozen=True):
    view: str | int = BuiltinView.ALL.name
    """A view's name, or a workspace's id."""
    order: Order = "recent"
    shows_first_prompts: bool = False
    shows_sidebar: bool = True
    shows_preview: bool = True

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
        return next((each for each in library.views if view_id(each) == self.view), BuiltinView.ALL)


def view_id(view: View) -> str | int:
    """What names a view, and stays the same when a workspace is renamed."""
    if isinstance(view, SavedView):
        return f"saved {view.name}"
    return view.name if isinstance(view, BuiltinView) else view.id
