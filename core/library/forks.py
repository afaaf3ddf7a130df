"""Files a fork that Hangar asked for, once its agent has made it and chosen its id."""

from __future__ import annotations

import time

from ..model.session import Session
from ..text.times import DAY
from ..workspaces.changes import Editor
from ..workspaces.database import WorkspaceDatabase
from ..workspaces.snapshot import AwaitedFork
from ..workspaces.workspaces import add_assignment
from .library import Library
from .loader import LibraryLoader


def relatives_of(parent: Session, library: Library) -> list[Session]:
    """The other sessions of its agent that began with the same turn."""
    origins = {parent.id, parent.origin or parent.id}
    return [
        each
        for each in library.sessions
        if each.source == parent.source
        and each.id != parent.id
        and each.turns
        and (each.origin in origins or each.first_turn_hash == parent.first_turn_hash)
    ]


class ForkSync:
    def __init__(self, database: WorkspaceDatabase, libraries: LibraryLoader) -> None:
        self._database, self._libraries = database, libraries

    def sync(self) -> None:
        if not self._database.snapshot().awaited_forks:
            return
        library = self._libraries.current().with_workspaces()
        for awaited in library.snapshot.awaited_forks:
            if time.time() - awaited.asked_at > DAY:
                with self._database.writing() as connection:
                    Editor(connection).remove("awaited_forks", id=awaited.id)
            elif fork := _fork_for(awaited, library):
                with self._database.writing() as connection:
                    _file(Editor(connection), awaited, fork, library)
                self.sync()  # The others must not take the same session for theirs.
                return


def _fork_for(awaited: AwaitedFork, library: Library) -> Session | None:
    parent, earlier = library.by_id.get(awaited.parent_id), awaited.earlier_ids.split("\n")
    relatives = relatives_of(parent, library) if parent else []
    later = [each for each in relatives if each.id not in earlier]
    return min(later, key=lambda each: each.key, default=None)


def _file(editor: Editor, awaited: AwaitedFork, fork: Session, library: Library) -> None:
    if not editor.remove("awaited_forks", id=awaited.id):
        return  # Another Hangar was quicker.
    for other in editor.rows("awaited_forks"):
        editor.update(
            "awaited_forks", other["id"], earlier_ids=f"{other['earlier_ids']}\n{fork.id}"
        )
    for workspace in library.workspaces:
        is_parents = workspace.name in library.by_id[awaited.parent_id].workspaces
        if is_parents and editor.rows("workspaces", id=workspace.id):
            add_assignment(editor, workspace.id, fork)
    if awaited.title:
        editor.add("labels", session_id=fork.id, title=awaited.title, note="")
