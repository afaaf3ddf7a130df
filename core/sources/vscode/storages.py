"""Which folder each storage folder is for, and whether VS Code still uses it for that folder."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ...system.paths import as_seen_from_wsl, comparable, is_inside
from ..base import Root, modified_at
from ..parsing.jsonl import parse_document, read_bytes
from ..parsing.values import as_dict
from .state import state_file
from .uris import Uri, parse_uri

WORKSPACE_FILE = ".code-workspace"

_DESKTOP_ID = re.compile(r"[0-9a-f]{32}")
_PARTS_OF_A_MOUNT_POINT = 3
"""As in /mnt/usb or /media/ada, counting the root."""


class Storages:
    """One look at a root's `workspaceStorage`. A place is a folder or a workspace file."""

    def __init__(self, root: Root) -> None:
        self.root = root
        self._folder = os.path.join(root.path, "workspaceStorage")

    def is_stranded(self, storage: str) -> bool:
        """Whether its place is known to have moved or been made again, so no window opens it."""
        place = self.local_place(storage)
        if place is None:
            return False
        if not os.path.lexists(place):
            return _is_known_to_be_gone(place)
        if os.path.basename(storage) in self._ids_of(place):
            return False
        uri = self.places.get(storage)
        rivals = [each for each in self._naming(place) if self.places[each] == uri]
        return self._in_use_for(place, [storage, *rivals]) != storage

    def local_place(self, storage: str) -> str | None:
        """A storage folder's place, if that is on a disk that can be looked at from here."""
        uri = place_of(storage)
        if uri is None or uri.scheme != "file" or uri.authority or not uri.file_path:
            return None
        if self.root.drives:
            return as_seen_from_wsl(uri.file_path, self.root.drives)
        return uri.file_path if self.root.is_local and os.path.isabs(uri.file_path) else None

    def for_place(self, place: str) -> str | None:
        """The storage folder that VS Code uses for a place on this machine, if it has one."""
        naming = self._naming(place)
        return self._in_use_for(place, naming) if naming else None

    def new_place_of(self, storage: str) -> str | None:
        """Where a storage's folder went. Moving one keeps its inode, and its time of birth."""
        old_place = self.local_place(storage)
        for place in filter(None, map(self.local_place, self.places)):
            if old_place and os.path.basename(storage) in self._ids_of(place, named=old_place):
                return place
        return None

    @cached_property
    def places(self) -> dict[str, Uri]:
        """By storage folder."""
        try:
            storages = [os.path.join(self._folder, name) for name in os.listdir(self._folder)]
        except OSError:
            return {}
        return {storage: uri for storage in sorted(storages) if (uri := place_of(storage))}

    def _naming(self, place: str) -> list[str]:
        return self._by_place.get(comparable(place), [])

    @cached_property
    def _by_place(self) -> dict[str, list[str]]:
        storages: dict[str, list[str]] = {}
        for storage, uri in self.places.items():
            if uri.file_path and (uri.scheme == "file" or uri.authority.lower().startswith("wsl+")):
                path = self.local_place(storage) or uri.file_path
                storages.setdefault(comparable(path), []).append(storage)
        return storages

    def _in_use_for(self, place: str, naming: list[str]) -> str | None:
        """Which of the storage folders that name a place is its own. The first wins a tie."""
        ids = self._ids_of(place)
        if own := [storage for storage in naming if os.path.basename(storage) in ids]:
            return own[0]
        if ids and self._are_ids_as_computed:
            naming = [each for each in naming if not _DESKTOP_ID.fullmatch(os.path.basename(each))]
        return max(naming, key=lambda each: modified_at(state_file(each)) or 0, default=None)

    @cached_property
    def _are_ids_as_computed(self) -> bool:
        """How ids are made is no published interface, so it is trusted only where it fits one."""
        places = ((storage, self.local_place(storage)) for storage in self.places)
        return any(
            place and os.path.basename(each) in self._ids_of(place) for each, place in places
        )

    def _ids_of(self, place: str, named: str = "") -> set[str]:
        """The ids that VS Code may compute for a folder. None if they cannot be told from here."""
        if not self.root.is_local or place.endswith(WORKSPACE_FILE):
            return set()
        try:
            return storage_ids(named or place, os.stat(place))
        except (OSError, ValueError):
            return set()


def place_of(storage: str) -> Uri | None:
    """The folder or the saved workspace file that a storage folder is for."""
    try:
        description = as_dict(parse_document(read_bytes(f"{storage}{os.sep}workspace.json")))
    except (OSError, ValueError):
        return None
    workspace = parse_uri(description.get("workspace"))
    if workspace and workspace.path.endswith(WORKSPACE_FILE):
        return workspace
    return parse_uri(description.get("folder"))


def storage_ids(path: str, status: os.stat_result) -> set[str]:
    """The MD5 of a folder's path, and of what tells it from an earlier folder of that name."""
    import hashlib  # Slow to import, and a user without VS Code never needs it.

    if sys.platform == "win32":
        path = path[0].lower() + path[1:]
    texts = (os.fsencode(f"{path}{number}") for number in _identities(status))
    return {hashlib.md5(text, usedforsecurity=False).hexdigest() for text in texts}


def _identities(status: os.stat_result) -> Iterable[int]:
    if sys.platform == "linux":
        return [status.st_ino]
    # Before Python 3.12, Windows gives the time of birth as `st_ctime`.
    milliseconds = round(getattr(status, "st_birthtime", status.st_ctime) * 1000)
    return range(milliseconds - 1, milliseconds + 2)  # Each system rounds in its own way.


def _is_known_to_be_gone(place: str) -> bool:
    """A folder on a drive that is not mounted, or on another machine, is absent too."""
    path = Path(place)
    nearest = next((each for each in path.parents if os.path.lexists(each)), None)
    if nearest is None or not os.access(nearest, os.X_OK):
        return False
    if is_inside(str(nearest), str(Path.home())):
        return True
    is_mount_point = os.name != "nt" and len(nearest.parts) <= _PARTS_OF_A_MOUNT_POINT
    return nearest == path.parent and not is_mount_point
