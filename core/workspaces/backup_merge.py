"""Adds a backup to the workspaces of this machine. Where the two disagree, this machine wins."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from ..model.session import OTHER_MACHINE, Session
from ..system.globs import from_home
from ..system.paths import comparable
from ..text.cleaning import counted
from .backup_file import facts_of
from .changes import DatabaseRow, Editor
from .kept_format import decode_kept
from .lookup import create_workspace
from .saved_views import follow_name, save_view
from .snapshot import MAX_NAME_LENGTH, name_key


class BackupMerge:
    def __init__(
        self,
        editor: Editor,
        backup: sqlite3.Connection,
        sessions: Mapping[str, Session],
        home: Path,
    ) -> None:
        """`sessions` are those that this machine knows, by id."""
        self._editor, self._backup, self._sessions = editor, Editor(backup), sessions
        facts = facts_of(backup)
        self._home, self._old_home = str(home), facts.home if facts else str(home)
        self._added: Counter[str] = Counter()
        self._remarks: list[str] = []
        self._elsewhere: set[str] = set()
        self._renamed: dict[str, str] = {}

    def run(self) -> str:
        """Returns what was done, in sentences."""
        for workspace in self._backup.rows("workspaces"):
            self._add_workspace(workspace)
        self._add_homes()
        self._add_marks()
        self._add_labels()
        self._add_views()
        self._add_kept_copies()
        if self._elsewhere:
            sessions = counted(len(self._elsewhere), "session")
            self._remarks.append(f"Not on this machine, and so unreachable: {sessions}.")
        added = ", ".join(counted(n, noun) for noun, n in self._added.items() if n)
        unchanged = "" if self._remarks else "Everything in that backup is here already."
        return " ".join([f"Added {added}." if added else unchanged, *self._remarks]).strip()

    def _add_workspace(self, theirs: DatabaseRow) -> None:
        editor, ours = self._editor, self._counterpart(theirs)
        if ours is None:
            workspace_id = create_workspace(editor, theirs["name"], theirs["created_at"])
            options = {name: theirs[name] for name in ("keep", "private", "archived_at")}
            editor.update("workspaces", workspace_id, **options)
            (ours,) = editor.rows("workspaces", id=workspace_id)
            self._added["workspace"] += 1
        self._renamed[theirs["name"]] = ours["name"]
        marks = self._backup.rows("private_marks", workspace_id=theirs["id"])
        assignments = self._backup.rows("assignments", workspace_id=theirs["id"])
        if theirs["keep"] and not ours["keep"]:
            editor.update("workspaces", ours["id"], keep=True)
            self._remarks.append(f'"{ours["name"]}" now keeps copies, as in the backup.')
        if theirs["private"] and not ours["private"]:
            editor.update("workspaces", ours["id"], private=True)
            self._remarks.append(f'"{ours["name"]}" is now private, as in the backup.')
            for row in marks + assignments:  # A removal here would leave a private session open.
                editor.remove("removals", workspace_id=ours["id"], session_id=row["session_id"])
        for row in marks:
            editor.add("private_marks", **row | {"workspace_id": ours["id"]})
        self._add_removals(theirs, ours)
        self._add_assignments(assignments, ours["id"])
        self._add_rules(theirs["id"], ours["id"])

    def _counterpart(self, theirs: DatabaseRow) -> DatabaseRow | None:
        """The workspace of that name, or else the same workspace under another name."""
        for named in self._editor.rows("workspaces", name_key=theirs["name_key"]):
            return named
        born = {"created_at": theirs["created_at"]}
        twins = self._editor.rows("workspaces", **born)
        is_unique = len(twins) == 1 and len(self._backup.rows("workspaces", **born)) == 1
        return twins[0] if is_unique else None

    def _add_removals(self, theirs: DatabaseRow, ours: DatabaseRow) -> None:
        editor = self._editor
        has_rules = bool(editor.rows("rules", workspace_id=ours["id"]))
        for row in self._backup.rows("removals", workspace_id=theirs["id"]):
            if session := self._sessions.get(row["session_id"]):
                may_be_held = ours["name"] in session.workspaces
            else:
                may_be_held = has_rules and bool(ours["private"] or ours["keep"])
            if not may_be_held:
                editor.add("removals", **row | {"workspace_id": ours["id"]})

    def _add_assignments(self, rows: list[DatabaseRow], workspace_id: int) -> None:
        editor = self._editor
        removed = {row["session_id"] for row in editor.rows("removals", workspace_id=workspace_id)}
        removed |= {row["session_id"] for row in editor.rows("dismissals")}
        for row in rows:
            session_id, session = row["session_id"], self._sessions.get(row["session_id"])
            if row["launched"] and not row["seen"]:
                continue  # It was started there, and never got a prompt.
            # The root of the other machine may exist here too, and would prove the session missing.
            place = {"root": session.root if session else OTHER_MACHINE}
            if session_id not in removed and editor.add(
                "assignments", **row | place | {"workspace_id": workspace_id, "seen": True}
            ):
                self._added["assignment"] += 1
                if not session and not self._backup.has("kept_copies", session_id=session_id):
                    self._elsewhere.add(session_id)

    def _add_rules(self, their_id: int, our_id: int) -> None:
        ours = self._editor.rows("rules", workspace_id=our_id, kind="folder")
        folders = {from_home(row["glob"], self._home) for row in ours}
        for row in self._backup.rows("rules", workspace_id=their_id):
            glob = row["glob"]
            if row["kind"] == "folder":
                if comparable(self._old_home) != comparable(self._home):
                    glob = from_home(glob, self._old_home)
                if from_home(glob, self._home) in folders:
                    continue
            added = self._editor.add("rules", workspace_id=our_id, kind=row["kind"], glob=glob)
            self._added["rule"] += added

    def _add_homes(self) -> None:
        for path in (self._old_home, *(row["path"] for row in self._backup.rows("former_homes"))):
            if comparable(path) != comparable(self._home):
                self._editor.add("former_homes", path=path)

    def _add_marks(self) -> None:
        editor = self._editor
        for row in self._backup.rows("archived_sessions"):
            if not editor.has("pins", **row):
                self._added["archive mark"] += editor.add("archived_sessions", **row)
        for row in self._backup.rows("pins"):
            self._added["pin"] += editor.add("pins", **row)
        for row in self._backup.rows("restorations"):
            editor.add("restorations", **row)
        for row in self._backup.rows("dismissals"):
            session = self._sessions.get(row["session_id"])
            is_wanted = session and (session.state != "missing" or session.workspaces)
            if not (is_wanted or editor.has("assignments", **row)):
                editor.add("dismissals", **row)

    def _add_labels(self) -> None:
        for theirs in self._backup.rows("labels"):
            session = {"session_id": theirs["session_id"]}
            (ours,) = self._editor.rows("labels", **session) or [{"title": "", "note": ""}]
            note = ours["note"]
            if theirs["note"] not in note:
                note = theirs["note"] if note in theirs["note"] else f"{note} · {theirs['note']}"
            title = ours["title"] or theirs["title"]
            if (title, note) != (ours["title"], ours["note"]):
                self._editor.remove("labels", **session)
                self._added["label"] += self._editor.add(
                    "labels", **session, title=title, note=note
                )

    def _add_views(self) -> None:
        for view in self._backup.rows("saved_views"):
            query = view["query"]
            for name, our_name in self._renamed.items():
                if name_key(name) != name_key(our_name):
                    query = follow_name(query, name, our_name)
            for number in count(1):
                name = view["name"] if number == 1 else _numbered(view["name"], number)
                ours = self._editor.rows("saved_views", name_key=name_key(name))
                if not ours:
                    save_view(self._editor, name, query)
                    self._added["view"] += 1
                if not ours or ours[0]["query"] == query:
                    break

    def _add_kept_copies(self) -> None:
        ids = self._backup.database.execute("SELECT session_id FROM kept_copies").fetchall()
        for (session_id,) in ids:
            (theirs,) = self._backup.rows("kept_copies", session_id=session_id)
            if self._is_improvement(theirs):
                self._editor.remove("kept_copies", session_id=session_id)
                root = from_home(theirs["root"], self._old_home)
                root = str(Path(self._home, root[2:])) if root.startswith("~/") else root
                # Version 0 has it compared with the original, if there is one here.
                self._editor.add("kept_copies", **theirs | {"root": root, "version": 0})
                self._added["kept conversation"] += 1

    def _is_improvement(self, theirs: DatabaseRow) -> bool:
        """Whether there is no sound copy here, or theirs has all of its turns and more."""
        rows = self._editor.rows("kept_copies", session_id=theirs["session_id"])
        ours = decode_kept(rows[0]["content"]) if rows else None
        if ours is None:
            return True
        session = self._sessions.get(theirs["session_id"])
        if (session and session.has_log) or not (content := decode_kept(theirs["content"])):
            return False
        had, offered = ours.transcript.prompts, content.transcript.prompts
        return len(offered) > len(had) and offered[: len(had)] == had


def _numbered(name: str, number: int) -> str:
    suffix = f" ({number})"
    return name[: MAX_NAME_LENGTH - len(suffix)] + suffix
