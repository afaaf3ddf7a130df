"""`session-store.db`, which Copilot CLI and the VS Code extension write in the same shape."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from ...errors import Problem
from ...model.detail import BRIEF
from ...model.transcript import Checkpoint, Transcript, Usage
from ...system.sqlite import Database
from ...text.cleaning import counted
from ..base import RootScan, StoredKind
from ..parsing.git_refs import short_hash
from ..parsing.injected import typed_text
from ..parsing.titles import is_echo
from ..parsing.values import as_int, as_text, as_time
from .usage import as_credits

_SESSION = ("summary", "cwd", "repository", "branch", "created_at", "updated_at")
_USAGE = ("turn_index", "model", "input_tokens", "output_tokens", "total_nano_aiu", "created_at")
_TURN = ("turn_index", "user_message", "assistant_response", "timestamp")
_TABLE_OF_CHATS = re.compile(r"^\w*(?:session|turn|message|chat|conversation|thread)\w*$", re.I)
_SECTIONS = ("overview", "history", "work_done", "technical_details", "important_files")


def scan(root_scan: RootScan, path: str, orphaned: bool) -> None:
    root_scan.add_database(path, partial(_add_rows, path, orphaned))


def _add_rows(path: str, orphaned: bool, root_scan: RootScan) -> None:
    with Database(path) as database:
        sessions = database.select("sessions", ("id", "summary", "updated_at"))
        # `updated_at` stands still while a session grows.
        turns = database.per_session("turns")
        checkpoints = database.per_session("checkpoints")
        refs = database.per_session("session_refs")
        ids = {row[0] for row in sessions if row[0] and isinstance(row[0], str)}
        if cause := _unread_rows(database, len(ids), len(sessions)):
            root_scan.unread.append(Problem(path, cause))
    for session_id, summary, updated_at in sessions:
        if session_id in ids:
            counts = turns.get(session_id), checkpoints.get(session_id), refs.get(session_id)
            version = f"{summary} {updated_at} {counts}"
            root_scan.add_row(session_id, StoredKind.STORE, path, version, orphaned)


def _unread_rows(database: Database, session_count: int, row_count: int) -> str:
    """What the store holds in a shape that Hangar does not know, if anything."""
    if session_count < row_count:
        return f"no session id in {counted(row_count - session_count, 'row')} of sessions"
    if session_count and database.columns("turns") >= {"session_id", "user_message"}:
        return ""
    tables = database.query("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")
    # Other tables have rows even in an unused store, such as its version and its search index.
    names = [name for (name,) in tables if _TABLE_OF_CHATS.search(name)]
    if session_count:
        names = [name for name in names if not name.startswith("session")]
    sizes = {name: database.query(f'SELECT count(*) FROM "{name}"')[0][0] for name in names}
    filled = [f"{counted(size, 'row')} of {name}" for name, size in sizes.items() if size]
    return f"no conversation could be read from {', '.join(filled)}" if filled else ""


def read_prompts(database: Database, session_id: str) -> list[str]:
    """The prompts in the store, which keeps those that were undone in the log."""
    rows = database.select("turns", ("user_message",), session_id=session_id)
    return [as_text(prompt) for (prompt,) in rows]


def read_facts(database: Database, session_id: str) -> Transcript:
    """Everything but the turns. The title may be an echo of a prompt that the store lacks."""
    rows = database.select("sessions", _SESSION, id=session_id)
    if not rows:
        return Transcript()
    summary, folder, repository, branch = (as_text(value) or None for value in rows[0][:4])
    created_at, updated_at = map(as_time, rows[0][4:])
    columns = ("title", "next_steps", *_SECTIONS)
    saved = database.select("checkpoints", columns, "checkpoint_number", session_id=session_id)
    checkpoints = tuple(
        Checkpoint(title, "\n\n".join(filter(None, sections)), next_steps)
        for title, next_steps, *sections in (map(as_text, row) for row in saved)
    )
    if summary and is_echo(summary, read_prompts(database, session_id)):
        summary = None
    refs = database.select("session_refs", ("ref_type", "ref_value"), "id", session_id=session_id)
    return Transcript(
        commits=_distinct_commits(as_text(value) for kind, value in refs if kind == "commit"),
        pull_requests=tuple(
            str(value).lstrip("#") for kind, value in refs if kind == "pr" and value
        ),
        title=summary,
        folder=folder,
        repository=repository,
        branch=branch,
        created_at=created_at,
        updated_at=updated_at,
        checkpoints=checkpoints,
    )


def read_turns(database: Database, session_id: str) -> Transcript:
    from ..parsing.dialogue import Dialogue  # A scan imports this module, and parses nothing.

    dialogue = Dialogue(BRIEF)
    times = []
    usage = database.select("assistant_usage_events", _USAGE, "id", session_id=session_id)
    unspent = deque(usage)
    turns = database.select("turns", _TURN, "turn_index", session_id=session_id)
    for index, prompt, answer, written in turns:
        while unspent and (as_int(unspent[0][0]) or 0) < (as_int(index) or 0):
            dialogue.spend(_usage_of(unspent.popleft()))
        if at := as_time(written):
            times.append(at)
        if typed := typed_text(as_text(prompt)):
            dialogue.prompt(typed, at)
        dialogue.answer(as_text(answer), at)
    for row in unspent:
        dialogue.spend(_usage_of(row))
    return dialogue.transcript(
        created_at=None,
        model=(as_text(usage[-1][1]) or None) if usage else None,
        updated_at=max(times, default=None),
    )


def _usage_of(row: tuple[object, ...]) -> Usage:
    _, model, read, written, nano_units, at = row
    credits = as_credits(nano_units)
    return Usage(as_int(read), as_int(written), credits, as_text(model) or None, as_time(at))


def _distinct_commits(hashes: Iterable[str]) -> tuple[str, ...]:
    """Each commit once, though git abbreviates a hash further as a repository grows."""
    first_spellings: dict[str, str] = {}
    for each in filter(None, hashes):
        first_spellings.setdefault(each[:7], short_hash(each))
    return tuple(first_spellings.values())


def fill_blanks(transcript: Transcript, *others: Transcript) -> Transcript:
    """Take each fact that the transcript lacks from the first of the others that has it."""
    for other in others:
        same_place = transcript.folder is None or other.folder in (None, transcript.folder)
        place = other if same_place else transcript
        transcript = replace(
            transcript,
            folder=transcript.folder or other.folder,
            repository=transcript.repository or place.repository,
            branch=transcript.branch or place.branch,
            created_at=transcript.created_at or other.created_at,
            updated_at=transcript.updated_at or other.updated_at,
            checkpoints=transcript.checkpoints or other.checkpoints,
            commits=_distinct_commits([*transcript.commits, *other.commits]),
            pull_requests=tuple(dict.fromkeys([*transcript.pull_requests, *other.pull_requests])),
        )
    return transcript
