"""`session-store.db`, which Copilot CLI and the VS Code extension write in the same shape."""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace

from ...model.detail import BRIEF
from ...model.transcript import Checkpoint, Transcript, Usage
from ...system.sqlite import Database
from ..base import RootScan, StoredKind
from ..parsing.dialogue import Dialogue
from ..parsing.injected import typed_text
from ..parsing.values import as_int, as_text, as_time

_SESSION = ("summary", "cwd", "repository", "branch", "created_at", "updated_at")
_TURN = ("user_message", "assistant_response", "timestamp")
_SECTIONS = ("overview", "history", "work_done", "technical_details", "important_files")


def scan(root_scan: RootScan, path: str, orphaned: bool) -> None:
    root_scan.add_database(path, partial(_add_rows, path, orphaned))


def _add_rows(path: str, orphaned: bool, root_scan: RootScan) -> None:
    with Database(path) as database:
        sessions = database.select("sessions", ("id", "summary", "updated_at"))
        # `updated_at` stands still while a session grows.
        turns = database.per_session("turns")
        checkpoints = database.per_session("checkpoints")
    for session_id, summary, updated_at in sessions:
        if session_id and isinstance(session_id, str):
            version = (
                f"{summary} {updated_at} {turns.get(session_id)} {checkpoints.get(session_id)}"
            )
            root_scan.add_row(session_id, StoredKind.STORE, path, version, orphaned)


def read_facts(database: Database, session_id: str) -> Transcript:
    """Everything but the turns. The title may be an echo of the first prompt."""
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
    return Transcript(
        title=summary,
        folder=folder,
        repository=repository,
        branch=branch,
        created_at=created_at,
        updated_at=updated_at,
        checkpoints=checkpoints,
    )


def read_turns(database: Database, session_id: str) -> Transcript:
    dialogue = Dialogue(BRIEF)
    times = []
    for prompt, answer, written in database.select(
        "turns", _TURN, "turn_index", session_id=session_id
    ):
        if at := as_time(written):
            times.append(at)
        if typed := typed_text(as_text(prompt)):
            dialogue.prompt(typed, at)
        dialogue.answer(as_text(answer), at)
    columns = ("model", "input_tokens", "output_tokens")
    usage = database.select("assistant_usage_events", columns, "id", session_id=session_id)
    for model, read, written in usage:
        dialogue.spend(Usage(as_int(read), as_int(written), model=as_text(model) or None))
    return dialogue.transcript(
        created_at=None,
        model=(as_text(usage[-1][0]) or None) if usage else None,
        updated_at=max(times, default=None),
    )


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
        )
    return transcript
