"""Reads a session from the best of its copies."""

from __future__ import annotations

import sqlite3
from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from ..errors import Problem, cause_of
from ..model.detail import Detail
from ..model.transcript import ToolCall, Transcript, rewrite_text, with_calls_changed
from ..sources.base import StoredKind, StoredSession
from ..sources.registry import SOURCES
from ..system.paths import as_seen_from_wsl
from ..system.sqlite import Databases
from ..text.cleaning import sanitise
from ..workspaces import kept
from ..workspaces.reconciling import reconciled, with_lost_facts


class BestCopy(Struct, frozen=True):
    transcript: Transcript
    """The conversation as it is stored: not yet sanitised or redacted."""
    copy: StoredSession
    blocked: bool
    """Whether a better copy could not be opened, and may be readable later."""


def read_best(copies: Sequence[StoredSession], databases: Databases, detail: Detail) -> BestCopy:
    """The agent's own best copy, or Hangar's kept one if that has what the original has lost."""
    originals = [copy for copy in copies if copy.kind is not StoredKind.KEPT]
    original = _read_original(originals, databases, detail) if originals else None
    for copy in copies:
        if copy.kind is StoredKind.KEPT and (content := kept.read_kept(copy, detail)):
            if original is None:
                return BestCopy(content.transcript, copy, blocked=False)
            stored = rewrite_text(original.transcript, sanitise)
            best = reconciled(stored, content, copy.root.source)
            if best is not stored or original.copy.orphaned:
                best = with_lost_facts(best, content.transcript)
                problems = (
                    stored.problems if original.transcript.messages or not original.blocked else ()
                )
                return BestCopy(replace(best, problems=problems), copy, original.blocked)
    if original is None:
        damage = Problem(copies[0].path, f"the kept copy of {copies[0].id} cannot be read")
        return BestCopy(Transcript(problems=(damage,)), copies[0], blocked=True)
    return original


def _read_original(
    copies: Sequence[StoredSession], databases: Databases, detail: Detail
) -> BestCopy:
    """The most trusted kind of copy that has a prompt wins, and among those the most recent."""
    ranked = sorted(copies, key=_rank)
    problems: list[Problem] = []
    blocked = False
    best: tuple[Transcript, StoredSession] | None = None
    for _, equals in groupby(ranked, key=lambda copy: copy.kind):
        opened = []
        for copy in equals:
            try:
                transcript = SOURCES[copy.root.source].read(copy, databases, detail)
            except (OSError, sqlite3.Error) as error:
                problems.append(Problem(copy.path, cause_of(error)))
                blocked = True
            except Exception as error:  # A fault in one reader must not hide other sessions.
                problems.append(Problem(copy.path, f"could not be read ({error!r})"))
            else:
                problems.extend(transcript.problems)
                opened.append((transcript, copy))
        candidate = max(opened, key=lambda pair: _merit(*pair), default=None)
        if candidate and candidate[0].prompts:
            best = candidate
            blocked &= not candidate[1].is_log
            break
        best = best or candidate
    transcript, winner = best or (Transcript(), ranked[0])
    transcript = replace(transcript, problems=tuple(problems))
    return BestCopy(with_side_files(transcript, winner, ranked, databases), winner, blocked)


def with_side_files(
    transcript: Transcript,
    winner: StoredSession,
    copies: Sequence[StoredSession],
    databases: Databases,
) -> Transcript:
    """The winning copy's transcript, with the facts that the others in its root add to it."""
    siblings = sorted((copy for copy in copies if copy.root == winner.root), key=_rank)
    try:
        transcript = SOURCES[winner.root.source].annotate(transcript, siblings, databases)
    except Exception as error:  # The conversation is worth showing without its side files.
        fault = Problem(winner.path, f"its details could not be read ({error!r})")
        transcript = replace(transcript, title=None, problems=(*transcript.problems, fault))
    drives = winner.root.drives
    return _with_wsl_paths(transcript, drives) if drives else transcript


def _rank(copy: StoredSession) -> tuple[StoredKind, str]:
    return copy.kind, copy.path


def _with_wsl_paths(transcript: Transcript, drives: str) -> Transcript:
    def moved(call: ToolCall) -> ToolCall:
        files = tuple(as_seen_from_wsl(path, drives) for path in call.files)
        return replace(call, files=files, steps=tuple(map(moved, call.steps)))

    transcript = with_calls_changed(transcript, moved)
    later = tuple(as_seen_from_wsl(each, drives) for each in transcript.later_folders)
    folder = transcript.folder and as_seen_from_wsl(transcript.folder, drives)
    return replace(transcript, folder=folder, later_folders=later)


def _merit(transcript: Transcript, copy: StoredSession) -> tuple[float, ...]:
    turns, has_folder = len(transcript.prompts), transcript.folder is not None
    findable = (copy.lost != "moved", copy.lost is None)
    return turns > 0, transcript.updated_at or 0, turns, *findable, has_folder
