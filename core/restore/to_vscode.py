"""Plans the way into VS Code. It lists any chat that it has open, so its index is never written."""

from __future__ import annotations

import os
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..model.session import Session
from ..sources.base import Root
from ..sources.parsing.jsonl import read_bytes
from ..sources.vscode.storages import Storages
from ..sources.vscode.windows import chat_link
from ..system.paths import comparable
from ..text.cleaning import counted, last_segment
from .flat_chat import flat_chat
from .plan import NeedsFolderError, Original, RestorePlan, Route


class _Window(Struct, frozen=True):
    """The storage folder of a window that a link can open."""

    storages: Storages
    path: str

    def link(self, session_id: str) -> str:
        return chat_link(self.storages.root, self.storages.places[self.path], session_id)

    def file(self, name: str) -> str:
        return os.path.join(self.path, "chatSessions", name)

    def holding(self, session: Session) -> Session:
        """The session as it will be in this window."""
        folder = self.storages.local_place(self.path)
        root = self.storages.root.path
        return replace(session, root=root, link=self.link(session.id), folder=folder)


def plan_for_vscode(
    original: Original, renewed: Session, roots: Sequence[Root], folder: str | None
) -> RestorePlan:
    """`renewed` is the session that it becomes if it needs a new id. May raise OSError."""
    session, log = original.session, original.log
    editions = [Storages(root) for root in sorted(roots, key=lambda r: r.path != session.root)]
    window = _window_for(folder, editions) if folder else _own_window(original, editions)
    if log and original.is_whole and session.source == "vscode":
        path, content = window.file(os.path.basename(log.path)), read_bytes(log.path)
        names = (window.file(session.id + ending) for ending in (".jsonl", ".json"))
        there = next(filter(os.path.lexists, names), None)
        if there is None:
            # VS Code only appends to a log, so it must end where a line does.
            content += b"\n" if path.endswith(".jsonl") and not content.endswith(b"\n") else b""
            files = {os.path.basename(path): content}
            return RestorePlan("copy", session, window.holding(session), path, files)
        if there == log.path or read_bytes(there).rstrip() == content.rstrip():
            return RestorePlan("open", session, window.holding(session))
    return _composed("write", original, window.holding(renewed), window.file(f"{renewed.id}.json"))


def plan_for_import_file(original: Original, renewed: Session, path: str) -> RestorePlan:
    plan = _composed("file", original, renewed, path)
    if original.session.workspaces:
        warning = "VS Code gives the chat an id of its own, so it will be in no workspace."
        return replace(plan, warnings=(*plan.warnings, warning))
    return plan


def _composed(route: Route, original: Original, restored: Session, path: str) -> RestorePlan:
    content, left_out = flat_chat(original, restored.id)
    warning = f"Left out: {counted(left_out, 'answer')} whose prompt is gone."
    files = {os.path.basename(path): content}
    return RestorePlan(
        route, original.session, restored, path, files, (warning,) if left_out else ()
    )


def _window_for(place: str, editions: Sequence[Storages]) -> _Window:
    for storages in editions:
        if storage := storages.for_place(place):
            return _Window(storages, storage)
    raise NeedsFolderError(
        f"VS Code has no storage for {place} yet. Open that in VS Code once, and restore again."
    )


def _own_window(original: Original, editions: Sequence[Storages]) -> _Window:
    """The window that it was in, or the one that has taken that window's place."""
    former = _former_window(original, editions)
    if former and not former.storages.is_stranded(former.path):
        return former
    place = former.storages.local_place(former.path) if former else original.latest_folder
    if place is None:
        raise NeedsFolderError("It has no folder, and a link can open only a folder's chats.")
    if not os.path.exists(place):
        moved_to = former and former.storages.new_place_of(former.path)
        if not moved_to:
            raise NeedsFolderError(f"Its folder {place} is gone.", _namesake(place, editions))
        place = moved_to
    return _window_for(place, editions)


def _former_window(original: Original, editions: Sequence[Storages]) -> _Window | None:
    session, log = original.session, original.log
    windows = [_Window(each, path) for each in editions for path in each.places]
    linked = [each for each in windows if each.link(session.id) == original.transcript.link]
    storage = log and os.path.dirname(os.path.dirname(log.path))
    own = [each for each in windows if each.path == storage]
    return next(iter(own or linked), None)


def _namesake(place: str, editions: Sequence[Storages]) -> str:
    """A folder of the same name that VS Code has had open."""
    name = last_segment(comparable(place))
    others = (each.local_place(storage) or "" for each in editions for storage in each.places)
    return next(
        (p for p in others if last_segment(comparable(p)) == name and os.path.exists(p)), ""
    )
