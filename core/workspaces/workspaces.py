"""What the user can do to workspaces. Each method is one transaction."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from ..errors import HangarError, NotFoundError, StorageError
from ..model.session import Session
from ..system.globs import checked_glob
from ..text.cleaning import counted, one_line, sanitise
from .changes import Change, Editor
from .database import WorkspaceDatabase
from .rules import Rule
from .snapshot import (
    checked_name,
    is_reserved,
    name_key,
    no_such_workspace,
)

Guard = Callable[[Editor, Collection[str]], None]
"""Adds to a change before it is committed, or raises to stop it.

It also takes the ids of the sessions whose only copies the user has agreed to lose.
"""


class Workspaces:
    def __init__(
        self,
        database: WorkspaceDatabase,
        guard: Guard,
        followers: Sequence[Callable[[], None]],
        allowed_losses: Collection[str] = (),
    ) -> None:
        """`followers` bring what depends on the workspaces up to date, after any change."""
        self.database = database
        self._guard, self._followers, self._allowed_losses = guard, followers, allowed_losses

    def allowing_loss_of(self, sessions: Sequence[Session]) -> Workspaces:
        """The same workspaces, with the user's leave to delete the only copy of these sessions."""
        ids = {session.id for session in sessions}
        return Workspaces(self.database, self._guard, self._followers, ids)

    def create(self, name: str) -> Change:
        with self._editing() as editor:
            _refuse_taken_name(editor, name)
            _, name = _find(editor, name, create=True)
            return _done(editor, f'Created workspace "{name}".')

    def rename(self, name: str, new_name: str) -> Change:
        new_name = checked_name(new_name)
        with self._editing() as editor:
            workspace_id, name = _find(editor, name)
            if name_key(new_name) != name_key(name):
                _refuse_taken_name(editor, new_name)
                _refuse_reserved_name(new_name)
            editor.update("workspaces", workspace_id, name=new_name, name_key=name_key(new_name))
            return _done(editor, f'Renamed "{name}" to "{new_name}".')

    def set_options(
        self, name: str, keep: bool | None = None, private: bool | None = None
    ) -> Change:
        """Turn a workspace's options on or off. None leaves one as it is."""
        with self._editing() as editor:
            workspace_id, name = _find(editor, name)
            said = []
            if keep is not None:
                editor.update("workspaces", workspace_id, keep=keep)
                said.append(f"{'keeps' if keep else 'does not keep'} copies of its conversations")
            if private is not None:
                editor.update("workspaces", workspace_id, private=private)
                said.append(f"is {'private' if private else 'open to agents'}")
            return _done(editor, f'"{name}" {", and ".join(said)}.')

    def delete(self, name: str) -> Change:
        with self._editing() as editor:
            workspace_id, name = _find(editor, name)
            count = editor.remove("assignments", workspace_id=workspace_id)
            for table in ("rules", "removals", "private_marks"):
                editor.remove(table, workspace_id=workspace_id)
            editor.remove("workspaces", id=workspace_id)
            return _done(editor, f'Deleted workspace "{name}". Its sessions are untouched.', count)

    def assign(self, name: str, sessions: Sequence[Session], create: bool = False) -> Change:
        with self._editing() as editor:
            workspace_id, name = _find(editor, name, create)
            for session in sessions:
                editor.remove("removals", workspace_id=workspace_id, session_id=session.id)
            count = sum(
                editor.add(
                    "assignments",
                    workspace_id=workspace_id,
                    session_id=session.id,
                    source=session.source,
                    root=session.root,
                    title=session.name,
                    assigned_at=time.time(),
                    seen=session.turns > 0 or session.state == "missing",
                )
                for session in sessions
            )
            summary = f'Added {counted(count, "session")} to "{name}".'
            return _done(editor, summary if count else f'Already in "{name}".', count)

    def unassign(self, name: str, sessions: Sequence[Session]) -> Change:
        with self._editing() as editor:
            workspace_id, name = _find(editor, name)
            count = 0
            for session in sessions:
                pair = {"workspace_id": workspace_id, "session_id": session.id}
                if editor.remove("assignments", **pair) or name in session.workspaces:
                    editor.add("removals", **pair, by_prune=False)
                    count += 1
            summary = f'Took {counted(count, "session")} out of "{name}".'
            return _done(editor, summary if count else f'Not in "{name}".', count)

    def forget(self, sessions: Sequence[Session], name: str | None) -> Change:
        """Take sessions out of one workspace, or out of all of them and out of Missing."""
        with self._editing() as editor:
            only = {} if name is None else {"workspace_id": _find(editor, name)[0]}
            for session in sessions:
                editor.remove("assignments", session_id=session.id, **only)
                # Either way, no rule may bring it back.
                editor.add("removals" if only else "dismissals", session_id=session.id, **only)
            count = len(sessions)
            return _done(editor, f"Pruned {counted(count, 'missing session')}.", count)

    def change_rules(
        self, name: str, added: Sequence[Rule] = (), removed: Sequence[Rule] = ()
    ) -> Change:
        with self._editing() as editor:
            workspace_id, name = _find(editor, name)
            for rule in removed:
                if not editor.remove(
                    "rules", workspace_id=workspace_id, kind=rule.kind, glob=rule.glob
                ):
                    raise NotFoundError(f'"{name}" has no rule {rule}.')
            _add_rules(editor, workspace_id, added)
            count = len(editor.rows("rules", workspace_id=workspace_id))
            return _done(editor, f'"{name}" has {counted(count, "rule")}.')

    def create_with_rules(self, wanted: Sequence[tuple[str, Sequence[Rule]]]) -> Change:
        """Create workspaces with rules. One that exists gains the rules."""
        with self._editing() as editor:
            for name, rules in wanted:
                _add_rules(editor, _find(editor, name, create=True)[0], rules)
            return _done(editor, f"Set up {counted(len(wanted), 'workspace')}, with rules.")

    def label(self, session: Session, title: str | None = None, note: str | None = None) -> Change:
        """Set the user's own title and note. None leaves one as it is; empty text removes it."""
        with self._editing() as editor:
            (label,) = editor.rows("labels", session_id=session.id) or [{"title": "", "note": ""}]
            for field, text in (("title", title), ("note", note)):
                label[field] = label[field] if text is None else one_line(sanitise(text))
            editor.remove("labels", session_id=session.id)
            if label["title"] or label["note"]:
                editor.add(
                    "labels", session_id=session.id, title=label["title"], note=label["note"]
                )
            what = "title" if note is None else "note" if title is None else "title and note"
            return _done(editor, f"{'Saved' if title or note else 'Removed'} your {what}.")

    def undo(self, change: Change) -> None:
        """Revert one change, leaving alone whatever else has been done since."""
        with self._editing() as editor:
            for table, row in reversed(change.added):
                if table != "workspaces" or not _is_in_use(editor, row["id"]):
                    editor.remove(table, **editor.primary_key(table, row))
            for table, row_id, values in reversed(change.overwritten):
                if "name" in values:
                    _refuse_taken_name(editor, values["name"], by_other_than=row_id)
                editor.update(table, row_id, **values)
            for table, row in reversed(change.removed):
                if table == "workspaces":
                    _refuse_taken_name(editor, row["name"])
                if "workspace_id" not in row or editor.rows("workspaces", id=row["workspace_id"]):
                    editor.add(table, **row)
        if change.after_undo:
            change.after_undo()

    def follow_history(self, sessions: Sequence[Session]) -> None:
        """Bring the database up to date with the sessions as a refresh has found them."""
        self._remember(sessions)
        self.database.migrate_if_large()
        for follow in self._followers:
            follow()

    def _remember(self, sessions: Sequence[Session]) -> None:
        """Note the latest facts about filed sessions, for the day when they are gone."""
        snapshot = self.database.snapshot()
        if not (snapshot.assignments or snapshot.dismissed):
            return
        on_disk = {each.id: each for each in sessions if each.has_log or each.has_text}
        outdated = {
            (now.source, now.root, now.name, now.id)
            for before in snapshot.assignments
            if (now := on_disk.get(before.session_id))
            and now.turns
            and (not before.seen or (before.root, before.title) != (now.root, now.name))
        }
        returned = [
            (each,) for each in snapshot.dismissed if each in on_disk and on_disk[each].has_log
        ]
        if outdated or returned:
            with self.database.writing() as database:
                database.executemany(
                    "UPDATE assignments SET source = ?, root = ?, title = ?, seen = 1"
                    " WHERE session_id = ?",
                    outdated,
                )
                database.executemany("DELETE FROM dismissals WHERE session_id = ?", returned)

    @contextmanager
    def _editing(self) -> Iterator[Editor]:
        with self.database.writing() as database:
            editor = Editor(database)
            yield editor
            self._guard(editor, self._allowed_losses)
        try:
            for follow in self._followers:
                follow()
        except StorageError as error:  # The change itself stands.
            editor.change.summary += f" Copies could not be kept yet: {error}"


def add_workspace(database: sqlite3.Connection, name: str, created_at: float = 0) -> int:
    cursor = database.execute(
        "INSERT INTO workspaces (name, name_key, created_at) VALUES (?, ?, ?)",
        (checked_name(name), name_key(name), created_at or time.time()),
    )
    assert cursor.lastrowid
    return cursor.lastrowid


def _add_rules(editor: Editor, workspace_id: int, rules: Sequence[Rule]) -> None:
    for rule in rules:
        editor.add("rules", workspace_id=workspace_id, kind=rule.kind, glob=checked_glob(rule.glob))


def _is_in_use(editor: Editor, workspace_id: int) -> bool:
    return any(editor.rows(table, workspace_id=workspace_id) for table in ("assignments", "rules"))


def _find(editor: Editor, name: str, create: bool = False) -> tuple[int, str]:
    """The workspace's id, and its name as stored."""
    for row in editor.rows("workspaces", name_key=name_key(name)):
        return row["id"], row["name"]
    if create:
        _refuse_reserved_name(name)
        editor.change.added.append(("workspaces", {"id": add_workspace(editor.database, name)}))
        return _find(editor, name)
    raise no_such_workspace(name, [row["name"] for row in editor.rows("workspaces")])


def _refuse_taken_name(editor: Editor, name: str, by_other_than: int = 0) -> None:
    for row in editor.rows("workspaces", name_key=name_key(name)):
        if row["id"] != by_other_than:
            raise HangarError(f'A workspace named "{row["name"]}" already exists.')


def _refuse_reserved_name(name: str) -> None:
    if is_reserved(name):
        raise HangarError(f'"{checked_name(name)}" is a built-in view, so choose another name.')


def _done(editor: Editor, summary: str, count: int = 0) -> Change:
    editor.change.summary, editor.change.count = summary, count
    return editor.change
