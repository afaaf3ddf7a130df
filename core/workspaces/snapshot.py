"""Everything in `workspaces.db` that the list needs, read at one moment."""

from __future__ import annotations

import sqlite3
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec import Struct

from ..errors import HangarError, NotFoundError
from ..model.builtin_views import BuiltinView
from ..text.cleaning import sanitise
from ..text.redaction import redact
from .rules import Rule

MAX_NAME_LENGTH = 200


class Workspace(Struct, frozen=True):
    id: int
    name: str
    created_at: float
    keep: bool
    private: bool
    archived_at: float | None = None

    @property
    def archived(self) -> bool:
        return self.archived_at is not None

    @property
    def options(self) -> list[str]:
        """The names of the options that are on."""
        return [name for name in ("keep", "private", "archived") if getattr(self, name)]


class Assignment(Struct, frozen=True, gc=False):
    """A session in a workspace, with enough to list it after the session has gone."""

    workspace_id: int
    session_id: str
    source: str
    root: str
    title: str | None
    assigned_at: float
    seen: bool
    """Whether the session has been on disk. An agent can assign its own before it is."""
    launched: bool = False
    """Whether Hangar filed the session as it started it."""


class AwaitedFork(Struct, frozen=True):
    """A fork that Hangar has asked an agent for, whose id is not known yet."""

    id: int
    parent_id: str
    earlier_ids: str
    """The parent's relatives that are not this fork, one to a line."""
    title: str
    asked_at: float


class Label(Struct, frozen=True):
    """The user's own words on a session."""

    session_id: str
    title: str
    note: str


class SavedView(Struct, frozen=True):
    name: str
    query: str


class Restoration(Struct, frozen=True):
    """A session that `restore` wrote under a new id, and the marks of its original."""

    session_id: str
    original_id: str
    origin: str | None
    first_turn_hash: int


class PrivateMark(NamedTuple):
    """What is kept of a private workspace's session, so that its forks stay private too."""

    workspace_id: int
    session_id: str
    first_turn_hash: int


class WorkspaceSnapshot(Struct, frozen=True):
    revision: int = -1
    workspaces: tuple[Workspace, ...] = ()
    assignments: tuple[Assignment, ...] = ()
    dismissed: frozenset[str] = frozenset()
    """The ids of the sessions that were pruned from everywhere."""
    kept: frozenset[str] = frozenset()
    """The ids of the sessions that have a kept copy."""
    rules: tuple[Rule, ...] = ()
    removals: frozenset[tuple[int, str]] = frozenset()
    """Workspaces and the sessions that the user took out of them, which no rule brings back."""
    pruned_from: frozenset[tuple[int, str]] = frozenset()
    """Those of the removals that were made by pruning."""
    labels: tuple[Label, ...] = ()
    private_marks: frozenset[PrivateMark] = frozenset()
    pinned: frozenset[str] = frozenset()
    archived: frozenset[str] = frozenset()
    """The ids of the sessions that were archived one by one."""
    saved_views: tuple[SavedView, ...] = ()
    former_homes: tuple[str, ...] = ()
    """The home folders of the machines whose backups were merged. In a rule, `~` covers them."""
    restorations: tuple[Restoration, ...] = ()
    awaited_forks: tuple[AwaitedFork, ...] = ()
    error: str = ""
    """Why the database could not be read. Then the snapshot is empty."""

    def might_keep(self, session_ids: Collection[str]) -> set[str]:
        """Which of these sessions a keeping workspace may hold, if any rule might match them."""
        keeping = {workspace.id for workspace in self.workspaces if workspace.keep}
        if any(rule.workspace_id in keeping for rule in self.rules):
            return set(session_ids)
        assigned = {each.session_id for each in self.assignments if each.workspace_id in keeping}
        return assigned.intersection(session_ids)


def read_revision(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT number FROM revision").fetchone()[0])


def read_snapshot(database: sqlite3.Connection) -> WorkspaceSnapshot:
    def rows(record: type[Struct], rest: str) -> sqlite3.Cursor:
        return database.execute(f"SELECT {', '.join(record.__struct_fields__)} FROM {rest}")

    def session_ids(table: str) -> frozenset[str]:
        return frozenset(each for (each,) in database.execute(f"SELECT session_id FROM {table}"))

    return WorkspaceSnapshot(
        read_revision(database),
        tuple(Workspace(*row) for row in rows(Workspace, "workspaces ORDER BY name_key")),
        tuple(Assignment(*row) for row in rows(Assignment, "assignments")),
        session_ids("dismissals"),
        session_ids("kept_copies"),
        tuple(Rule(*row) for row in rows(Rule, "rules ORDER BY rowid")),
        frozenset(database.execute("SELECT workspace_id, session_id FROM removals")),
        frozenset(database.execute("SELECT workspace_id, session_id FROM removals WHERE by_prune")),
        tuple(
            Label(id_, redact(title), redact(note)) for id_, title, note in rows(Label, "labels")
        ),
        frozenset(map(PrivateMark._make, database.execute("SELECT * FROM private_marks"))),
        session_ids("pins"),
        session_ids("archived_sessions"),
        tuple(SavedView(*row) for row in rows(SavedView, "saved_views ORDER BY name_key")),
        tuple(path for (path,) in database.execute("SELECT path FROM former_homes")),
        tuple(Restoration(*row) for row in rows(Restoration, "restorations ORDER BY rowid")),
        awaited_forks=tuple(AwaitedFork(*row) for row in rows(AwaitedFork, "awaited_forks")),
    )


def tidy_name(name: str) -> str:
    """A name as it is stored and shown."""
    return unicodedata.normalize(
        "NFC", sanitise(name).replace("\n", " ").replace("\t", " ")
    ).strip()


def checked_name(name: str) -> str:
    tidied = tidy_name(name)
    if not tidied:
        raise HangarError("A workspace needs a name.")
    if len(tidied) > MAX_NAME_LENGTH:
        raise HangarError(f"A workspace's name can have at most {MAX_NAME_LENGTH} characters.")
    return tidied


def is_reserved(name: str) -> bool:
    """Whether a built-in view has this name."""
    return any(name_key(name) == name_key(view.value) for view in BuiltinView)


def name_key(name: str) -> str:
    """A name as it is compared."""
    return unicodedata.normalize("NFC", tidy_name(name).casefold())


def no_such_workspace(name: str, names: list[str]) -> NotFoundError:
    from difflib import get_close_matches

    by_key = {name_key(each): each for each in names}
    close = get_close_matches(name_key(name), by_key, n=1)
    hint = f' Did you mean "{by_key[close[0]]}"?' if close else ""
    return NotFoundError(f'There is no workspace named "{tidy_name(name)}".{hint}')


def names_matching(typed: str, names: Sequence[str]) -> list[str]:
    """The names that hold what was typed: the exact one first, then those that start with it."""
    key = name_key(typed)
    holding = [name for name in names if key in name_key(name)]
    return sorted(holding, key=lambda name: (name_key(name) != key, name_key(name).find(key) > 0))
