"""Reads a session from the best of its copies."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from ..errors import Problem, cause_of
from ..model import Transcript
from ..sources.base import Copy
from ..sources.registry import SOURCES
from ..sources.sqlite import Databases


class Reading(Struct, frozen=True):
    transcript: Transcript
    """As stored: not yet sanitised or redacted."""
    copy: Copy
    blocked: bool
    """A better copy could not be opened, and may be readable later."""


def read_best(copies: Sequence[Copy], databases: Databases) -> Reading:
    """The most trusted kind of copy that has a prompt wins, and among those the most recent."""
    ranked = sorted(copies, key=lambda copy: (copy.kind, copy.path))
    problems: list[Problem] = []
    blocked = False
    best: tuple[Transcript, Copy] | None = None
    for _, equals in groupby(ranked, key=lambda copy: copy.kind):
        opened = []
        for copy in equals:
            try:
                transcript = SOURCES[copy.root.source].read(copy, databases)
            except (OSError, sqlite3.Error) as error:
                problems.append(Problem(copy.path, cause_of(error)))
                blocked = True
            except Exception as error:  # A fault in one reader must not hide other sessions.
                problems.append(Problem(copy.path, f"could not be read ({error!r})"))
            else:
                problems.extend(transcript.problems)
                opened.append((transcript, copy))
        candidate = max(opened, key=lambda pair: _merit(pair[0]), default=None)
        if candidate and candidate[0].prompts:
            best = candidate
            blocked &= not candidate[1].is_log
            break
        best = best or candidate
    transcript, winner = best or (Transcript(), ranked[0])
    siblings = [copy for copy in ranked if copy.root == winner.root]
    transcript = replace(transcript, problems=tuple(problems))
    transcript = SOURCES[winner.root.source].annotate(transcript, siblings, databases)
    return Reading(transcript, winner, blocked)


def _merit(transcript: Transcript) -> tuple[bool, float, int, bool]:
    turns = len(transcript.prompts)
    return turns > 0, transcript.updated_at or 0, turns, transcript.folder is not None
