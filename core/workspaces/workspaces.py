"""What the user can do to workspaces. Each method is one transaction."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..errors import HangarError, NotFoundError, StorageError
from ..model.session import Session
from ..system.globs import checked_glob
from ..text.cleaning import counted, one_line, sanitise
from .changes import Change, DatabaseRow, Editor
from .database import WorkspaceDatabase
from .lookup import find_workspace, refuse_reserved_name, refuse_taken_name, remove_workspace
from .merging import merge_workspace
from .restored_sessions import file_like
from .rules import Rule
from .saved_views import follow_workspace, save_view
from .snapshot import checked_name, name_key

_OPTION_WORDING = {"keep": "keeps copies", "private": "is private"}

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
            refuse_taken_name(editor, name)
            _, name = find_workspace(editor, name, create=True)
            return _done(editor, f'Created workspace "{name}".')

    def rename(self, name: str, new_name: str) -> Change:
        new_name = checked_name(new_name)
        with self._editing() as editor:
            workspace_id, name = find_workspace(editor, name)
            if name_key(new_name) != name_key(name):
                refuse_taken_name(editor, new_name)
                refuse_reserved_name(new_name)
            editor.update("workspaces", workspace_id, name=new_name, name_key=name_key(new_name))
            follow_workspace(editor, name, new_name)
            return _done(editor, f'Renamed "{name}" to "{new_name}".')

    def merge(self, name: str, into: str, sessions: Mapping[str, Session]) -> Change:
        """Give one workspace all that another has, and delete that. `sessions` are all, by id."""
        with self._editing() as editor:
            merged_id, name = find_workspace(editor, name)
            into_id, into = find_workspace(editor, into)
            if merged_id == into_id:
                raise HangarError(f'"{name}" cannot be merged into itself.')
            options = merge_workspace(editor, merged_id, into_id, sessions)
            follow_workspace(editor, name, into)
            said = " and ".join(_OPTION_WORDING[each] for each in options)
            return _done(editor, f'Merged "{name}" into "{into}"{said and f", which {said}"}.')

    def set_workspace_archived(self, name: str, archived: bool) -> Change:
        with self._editing() as editor:
            workspace_id, name = find_workspace(editor, name)
            editor.update("workspaces", workspace_id, archived_at=time.time() if archived else None)
            return _done(editor, f'{"Archived" if archived else "Unarchived"} workspace "{name}".')

    def set_options(
        self, name: str, keep: bool | None = None, private: bool | None = None
    ) -> Change:
        """Turn a workspace's options on or off. None leaves one as it is."""
        with self._editing() as editor:
            workspace_id, name = find_workspace(editor, name)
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
            workspace_id, name = find_workspace(editor, name)
            count = remove_workspace(editor, workspace_id)
            return _done(editor, f'Deleted workspace "{name}". Its sessions are untouched.', count)

    def assign(self, name: str, sessions: Sequence[Session], create: bool = False) -> Change:
        with self._editing() as editor:
            workspace_id, name = find_workspace(editor, name, create)
            for session in sessions:
                editor.remove("removals", workspace_id=workspace_id, session_id=session.id)
            count = sum(add_assignment(editor, workspace_id, session) for session in sessions)
            (workspace,) = editor.rows("workspaces", id=workspace_id)
            remark = ", which is archived" if workspace["archived_at"] else ""
            summary = f'Added {counted(count, "session")} to "{name}"{remark}.'
            return _done(
                editor, summary if count or not sessions else f'Already in "{name}".', count
            )

    def file_ahead(self, coming: Session, names: Sequence[str], title: str) -> Change:
        """File a session that Hangar is about to start, and give it the user's title, if any."""
        with self._editing() as editor:
            for name in names:
                add_assignment(editor, find_workspace(editor, name)[0], coming, launched=True)
            if title:
                editor.add("labels", session_id=coming.id, title=title, note="")
            return editor.change

    def await_fork(self, parent_id: str, earlier_ids: Sequence[str], title: str) -> Change:
        """Have the next new relative of a session join that session's workspaces."""
        with self._editing() as editor:
            editor.add(
                "awaited_forks",
                id=time.time_ns(),
                parent_id=parent_id,
                earlier_ids="\n".join(earlier_ids),
                title=title,
                asked_at=time.time(),
            )
            return editor.change

    def unassign(self, name: str, sessions: Sequence[Session]) -> Change:
        with self._editing() as editor:
            workspace_id, name = find_workspace(editor, name)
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
            only = {} if name is None else {"workspace_id": find_workspace(editor, name)[0]}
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
            workspace_id, name = find_workspace(editor, name)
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
                _add_rules(editor, find_workspace(editor, name, create=True)[0], rules)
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

    def set_pinned(self, sessions: Sequence[Session], pinned: bool) -> Change:
        with self._editing() as editor:
            count = _set_listed(editor, "pins", sessions, pinned)
            summary = f"{'Pinned' if pinned else 'Unpinned'} {counted(count, 'session')}."
            unchanged = "Already pinned." if pinned else "Not pinned."
            return _done(editor, summary if count else unchanged, count)

    def set_archived(self, sessions: Sequence[Session], archived: bool) -> Change:
        with self._editing() as editor:
            count = _set_listed(editor, "archived_sessions", sessions, archived)
            summary = f"{'Archived' if archived else 'Unarchived'} {counted(count, 'session')}."
            unchanged = "Already archived." if archived else "Not archived."
            held = [] if archived else [s for s in sessions if s.is_archived_with_workspace]
            if held:
                reason = (
                    f"Still archived with a workspace: {counted(len(held), 'session')}."
                    f' Unarchive "{held[0].workspaces[0]}" first.'
                )
                summary, unchanged = f"{summary} {reason}", reason
            return _done(editor, summary if count else unchanged, count)

    def save_view(self, name: str, query: str) -> Change:
        with self._editing() as editor:
            return _done(editor, f'Saved view "{save_view(editor, name, query)}".')

    def change_view(self, name: str, query: str) -> Change:
        with self._editing() as editor:
            name = save_view(editor, _remove_view(editor, name)["name"], query)
            return _done(editor, f'Changed the query of "{name}".')

    def rename_view(self, name: str, new_name: str) -> Change:
        with self._editing() as editor:
            view = _remove_view(editor, name)
            new_name = save_view(editor, new_name, view["query"])
            return _done(editor, f'Renamed "{view["name"]}" to "{new_name}".')

    def delete_view(self, name: str) -> Change:
        with self._editing() as editor:
            return _done(editor, f'Deleted view "{_remove_view(editor, name)["name"]}".')

    def merge_backup(
        self, backup: sqlite3.Connection, sessions: Mapping[str, Session], home: Path
    ) -> Change:
        from .backup_merge import BackupMerge

        with self._editing() as editor:
            return _done(editor, BackupMerge(editor, backup, sessions, home).run())

    def file_restored(self, original: Session, restored: Session) -> Change:
        """Give a restored session its original's workspaces, title and note."""
        with self._editing() as editor:
            file_like(editor, original, restored)
            return editor.change

    def undo(self, change: Change) -> None:
        """Revert one change, leaving alone whatever else has been done since."""
        with self._editing() as editor:
            for table, row in reversed(change.added):
                if table != "workspaces" or not _is_in_use(editor, row["id"]):
                    editor.remove(table, **editor.primary_key(table, row))
            for table, row_id, values in reversed(change.overwritten):
                if "name" in values:
                    refuse_taken_name(editor, values["name"], by_other_than=row_id)
                editor.update(table, row_id, **values)
            for table, row in reversed(change.removed):
                if table == "workspaces":
                    refuse_taken_name(editor, row["name"])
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


def add_assignment(
    editor: Editor, workspace_id: int, session: Session, launched: bool = False
) -> bool:
    """Says whether it was new."""
    return editor.add(
        "assignments",
        workspace_id=workspace_id,
        session_id=session.id,
        source=session.source,
        root=session.root,
        title=session.name,
        assigned_at=time.time(),
        seen=session.turns > 0 or session.state == "missing",
        launched=launched,
    )


def _add_rules(editor: Editor, workspace_id: int, rules: Sequence[Rule]) -> None:
    for rule in rules:
        editor.add("rules", workspace_id=workspace_id, kind=rule.kind, glob=checked_glob(rule.glob))


def _set_listed(editor: Editor, table: str, sessions: Sequence[Session], is_listed: bool) -> int:
    """Put sessions in a table of ids, or take them out. Returns how many that changed."""
    edit = editor.add if is_listed else editor.remove
    return sum(edit(table, session_id=session.id) for session in sessions)


def _remove_view(editor: Editor, name: str) -> DatabaseRow:
    for view in editor.rows("saved_views", name_key=name_key(name)):
        editor.remove("saved_views", name_key=view["name_key"])
        return view
    raise NotFoundError(f'There is no view named "{name}".')


def _is_in_use(editor: Editor, workspace_id: int) -> bool:
    return any(editor.rows(table, workspace_id=workspace_id) for table in ("assignments", "rules"))


def _done(editor: Editor, summary: str, count: int = 0) -> Change:
    editor.change.summary, editor.change.count = summary, count
    return editor.change
