"""The files beside a session's log: its plan, todos, checkpoints and pastes.

They are read afresh with the session, and have no part in its stamp. Copilot logs an event
whenever it changes one, and looking at them would double the time of a scan.
"""

from __future__ import annotations

import errno
import html
import os
import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from ...errors import Problem, cause_of
from ...model.transcript import Checkpoint, Todo, TodoStatus, Transcript
from ...system.sqlite import file_uri
from ...text.cleaning import decode_text
from ..parsing.jsonl import open_history
from .checkpoints import parse_checkpoint

_MAX_TEXT_BYTES = 1 << 25
"""For all the text that is read from one folder, since a log may name a paste many times."""
_PASTE = re.compile(r'<pasted_content file="([^"]{1,4096})"[^<>]{0,200}/>')
_PASTE_PATH = re.compile(r"(?:^|.*/session-state/[^/]+/)(files/.+)", re.DOTALL)
_CHECKPOINT_FILE = re.compile(r"(\d{1,9})-(.*)\.md")
_CHECKPOINT_ROW = re.compile(r"^\| *\d+ *\|(.*)\| *([^|\s]+\.md) *\|", re.MULTILINE)


class SessionFolder:
    """One folder in `session-state`. No path in a log, and no link, can lead a read out of it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._bytes_left = _MAX_TEXT_BYTES

    def with_pastes(self, prompt: str) -> str:
        """The prompt with each large paste back in its place, where the file is still there."""
        return _PASTE.sub(self._pasted_text, prompt) if "<pasted_content" in prompt else prompt

    def add_files_to(self, transcript: Transcript) -> Transcript:
        """The transcript with the folder's plan and todos, and any checkpoints that it lacks."""
        readers: dict[str, Callable[[Transcript], Transcript]] = {
            "plan.md": lambda known: replace(known, plan=self._text("plan.md")),
            "session.db": lambda known: replace(known, todos=self._todos() or known.todos),
            "checkpoints": lambda known: replace(known, checkpoints=self._checkpoints(known)),
        }
        for name, read in readers.items():
            path = f"{self._path}{os.sep}{name}"
            try:
                if os.access(path, os.F_OK):
                    transcript = read(transcript)
            except (OSError, sqlite3.Error) as error:
                problems = (*transcript.problems, Problem(path, cause_of(error)))
                transcript = replace(transcript, problems=problems)
        return transcript

    def _pasted_text(self, tag: re.Match[str]) -> str:
        # The recorded path is stale in a fork, and in a home that was moved or is seen from WSL.
        inside = _PASTE_PATH.match(html.unescape(tag[1]).replace("\\", "/"))
        try:
            return self._text(inside[1]) if inside else tag[0]
        except (OSError, ValueError):
            return tag[0]

    def _todos(self) -> tuple[Todo, ...]:
        # `immutable` takes no lock, which in this kind of database would hold up Copilot's writes.
        path = self._file("session.db")
        try:
            with closing(sqlite3.connect(f"{file_uri(path)}?immutable=1", uri=True)) as database:
                database.text_factory = decode_text
                if not database.execute("PRAGMA table_info(todos)").fetchall():
                    return ()
                rows = database.execute("SELECT title, status FROM todos ORDER BY rowid").fetchall()
        except sqlite3.DatabaseError:
            if os.path.exists(f"{path}-journal"):  # It was caught in the middle of a write.
                return ()
            raise
        return tuple(
            Todo(title, status if status in get_args(TodoStatus) else "pending")
            for title, status in rows
            if isinstance(title, str)
        )

    def _checkpoints(self, transcript: Transcript) -> tuple[Checkpoint, ...]:
        """A log can stop short while its session goes on, and then only these files tell."""
        known = transcript.checkpoints
        names = os.listdir(os.path.join(self._path, "checkpoints"))
        files = sorted(filter(None, map(_CHECKPOINT_FILE.fullmatch, names)), key=_number)
        if not files or _number(files[-1]) <= len(known):
            return known
        index = self._text("checkpoints/index.md") if "index.md" in names else ""
        titles = {name: title.strip() for title, name in _CHECKPOINT_ROW.findall(index)}
        saved = [
            parse_checkpoint(
                self._text(f"checkpoints/{file[0]}"),
                titles.get(file[0]) or file[2].replace("-", " ").capitalize(),
            )
            for file in files
        ]
        summaries, titled = {each.summary for each in saved}, {each.title for each in saved}
        unsaved = (c for c in known if c.summary not in summaries and c.title not in titled)
        return (*unsaved, *saved)

    def _text(self, name: str) -> str:
        path = self._file(name)
        if path.stat().st_size > self._bytes_left:
            raise OSError(errno.EFBIG, "too large; skipped", str(path))
        with open_history(str(path)) as file:
            content = file.read()
        self._bytes_left -= len(content)
        return decode_text(content)

    def _file(self, name: str) -> Path:
        folder = os.path.realpath(self._path)
        path = Path(os.path.realpath(os.path.join(folder, name)))
        if not path.is_relative_to(folder):
            raise OSError(errno.EPERM, "leads out of the session's folder; skipped", name)
        if not path.is_file():
            raise OSError(errno.EINVAL, "not a regular file", name)
        return path


def _number(checkpoint_file: re.Match[str]) -> int:
    return int(checkpoint_file[1])
