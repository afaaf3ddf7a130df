"""What is worth telling an agent unasked: recent work, and a passage that clearly fits a prompt."""

from __future__ import annotations

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..model.session import Session
from ..system.files import make_private_folder
from ..text.times import WEEK
from .access import AgentAccess

if TYPE_CHECKING:
    from ..search.recall import RecallHit

_RECENT_SESSIONS = 4
_PROMPT_LENGTH = 2000
# A wrong reminder costs more than a missed one, so both of these must hold.
_LEAST_COVERAGE = 0.55
_MOST_COINCIDENCE = 0.05


def recent_work(access: AgentAccess) -> list[Session]:
    """In the caller's workspaces, or failing that in its project."""
    own = set(access.own.workspaces if access.own else ())
    filed = [session for session in access.past if not own.isdisjoint(session.workspaces)]
    return (filed or list(filter(access.is_nearby, access.past)))[:_RECENT_SESSIONS]


def strong_match(access: AgentAccess, prompt: str) -> RecallHit | None:
    for found in access.recall(prompt[:_PROMPT_LENGTH], None, limit=3, words_only=True):
        if found.coverage >= _LEAST_COVERAGE and found.coincidence <= _MOST_COINCIDENCE:
            return found
    return None


def is_first_mention(cache: Path, session_id: str, subject: str) -> bool:
    """True once for each session and subject, even between processes that race.

    An installation from the first release has two files of hooks, and each client runs both.
    """
    folder = cache / "reminded"
    make_private_folder(folder)
    name = hashlib.sha256(ascii((session_id, subject)).encode()).hexdigest()[:24]
    try:
        (folder / name).touch(0o600, exist_ok=False)
    except FileExistsError:
        return False
    for entry in os.scandir(folder):
        with suppress(OSError):
            if entry.stat().st_mtime < time.time() - WEEK:
                os.unlink(entry.path)
    return True
