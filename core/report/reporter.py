"""Reads the sessions that were active in a period, and keeps the turns that lie in it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ..catalog.reader import SessionReader
from ..library.library import Library, View, view_name
from ..model.builtin_views import BuiltinView
from ..model.progress import Progress, no_progress
from ..model.session import Session
from ..model.transcript import Transcript
from ..search.dates import Period
from ..text.cleaning import one_line, shorten
from ..text.redaction import make_safe
from ..views.relative_paths import RelativePaths, paths_used
from .report import Gaps, Report, SessionWork
from .work import REFS, TurnWork, Work, share_out, work_by_turn

_LINE_LENGTH = 160
# Far more than is kept, so that a cut cannot leave half a secret in what remains.
_EXAMINED_LENGTH = 20_000
_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_MARKUP = re.compile(r"`|\*\*|\[([^][]{1,200})\]\([^()]{1,500}\)")
_FIRST_SENTENCE = re.compile(r".{30,}?[.!?](?=\s)|.*")

_TurnKey = tuple[int, int]
"""Hashes of a prompt with its time, and with its answer."""


class Reporter:
    def __init__(self, reader: SessionReader, home: Path) -> None:
        self._reader, self._home = reader, str(home)

    def report(
        self, library: Library, view: View | None, period: Period, progress: Progress = no_progress
    ) -> Report:
        """The report on one workspace or view, or with None on all. Archived work counts."""
        views = [view] if view else [BuiltinView.ALL, BuiltinView.MISSING]
        active = [
            session
            for each in views
            for session in library.members(each)
            if session.created_at < period.end and session.updated_at >= period.start
        ]
        report = Report(view_name(view) if view else None, period, [])
        families = _Families(library, self._reader)
        for done, session in enumerate(active):
            progress(done, len(active))
            # Little of the text is used, so only that is redacted.
            transcript = self._reader.read(session, redacted=False, detail=REFS)[1]
            turns = work_by_turn(session, transcript)
            if not turns and (session.turns or session.state != "ok"):
                report.gaps.unreadable += 1
            own = turns[families.inherited_turns(session, turns) :]
            share_out(transcript.usage, own)
            if inside := [turn for turn in own if period.start <= turn.at < period.end]:
                _leave_out_straddling_totals(own, inside, report.gaps)
                _add_undated_refs(transcript, turns, inside, report.gaps)
                relative = RelativePaths(session, [self._home], paths_used(transcript))
                standing = _standing(session, transcript, inside[-1], relative)
                _make_safe(inside, relative)
                # One customer's report must not even name another's workspace.
                shown = replace(session, note="", workspaces=() if view else session.workspaces)
                report.sessions.append(SessionWork(shown, Work(inside), standing))
        report.sessions.sort(key=lambda each: each.work.turns[0].at)
        return report


class _Families:
    """Knows which turns a fork copied from a session before it, so that they count once."""

    def __init__(self, library: Library, reader: SessionReader) -> None:
        self._reader = reader
        self._members: dict[str | int, list[Session]] = {}
        self._turns: dict[str, list[_TurnKey]] = {}
        for session in library.sessions:
            for mark in _family_marks(session):
                self._members.setdefault(mark, []).append(session)

    def inherited_turns(self, session: Session, turns: Sequence[TurnWork]) -> int:
        origin = session.origin or session.id

        def seniority(each: Session) -> tuple[bool, float, float, str]:
            return each.origin not in (None, each.id), each.created_at, each.updated_at, each.id

        family = (each for mark in _family_marks(session) for each in self._members[mark])
        elders = [each for each in family if seniority(each) < seniority(session)]
        own = _hashes(turns) if elders else []
        shared = max((_shared(own, self._hashes_of(elder)) for elder in elders), default=0)
        # With no parent named and no turn of its own, it may be a second run of the same script.
        return 0 if origin == session.id and shared == len(turns) else shared

    def _hashes_of(self, session: Session) -> list[_TurnKey]:
        if session.id not in self._turns:
            transcript = self._reader.read(session, redacted=False, detail=REFS)[1]
            self._turns[session.id] = _hashes(work_by_turn(session, transcript))
        return self._turns[session.id]


def _family_marks(session: Session) -> list[str | int]:
    """Some agents name a fork's parent. The others' forks are known by their first turn."""
    return [mark for mark in (session.origin or session.id, session.first_turn_hash) if mark]


def _hashes(turns: Sequence[TurnWork]) -> list[_TurnKey]:
    return [(hash((turn.prompt, turn.at)), hash((turn.prompt, turn.answer))) for turn in turns]


def _shared(first: Sequence[_TurnKey], second: Sequence[_TurnKey]) -> int:
    """VS Code dates a fork's turns anew, and a fork can finish a reply, so either hash will do."""
    for place, (one, other) in enumerate(zip(first, second, strict=False)):
        if one[0] != other[0] and one[1] != other[1]:
            return place
    return min(len(first), len(second))


def _leave_out_straddling_totals(
    turns: Sequence[TurnWork], inside: Sequence[TurnWork], gaps: Gaps
) -> None:
    """A total cannot be split, so one that also covers turns outside the period is unknown."""
    counted = set(inside)
    payers = {
        turn.paid_with
        for turn in turns
        if turn.paid_with and (turn in counted) != (turn.paid_with in counted)
    }
    for payer in payers:
        payer.usage = []
    gaps.straddling += bool(payers)


def _add_undated_refs(
    transcript: Transcript, turns: Sequence[TurnWork], inside: Sequence[TurnWork], gaps: Gaps
) -> None:
    """Some commits and pull requests are known only from an agent's notes on the whole session."""
    dated = Work(list(turns))
    known = {commit[:7] for commit in dated.commits}
    commits = [each for each in transcript.commits if each[:7] not in known]
    pull_requests = [each for each in transcript.pull_requests if each not in dated.pull_requests]
    if len(inside) == len(turns):
        inside[-1].commits |= dict.fromkeys(commits, "")
        inside[-1].pull_requests += pull_requests
    else:
        gaps.undated_refs += len(commits) + len(pull_requests)


def _standing(
    session: Session, transcript: Transcript, last: TurnWork, relative: RelativePaths
) -> str:
    """The agent's own notes on a session or, without any, how its last answer began."""
    said = [
        relative(session.checkpoint),
        session.next_steps and f"Next: {relative(session.next_steps)}",
    ]
    if not any(said):
        prose = _CODE.sub("", relative(make_safe(last.answer[:_EXAMINED_LENGTH]))).splitlines()
        lines = (_MARKUP.sub(r"\1", line).strip() for line in prose if not line.startswith("#"))
        first = _FIRST_SENTENCE.match(next(filter(None, lines), ""))
        said = [shorten(first[0], _LINE_LENGTH) if first else ""]
    if todos := transcript.todos:
        said.append(f"{sum(todo.status == 'done' for todo in todos)} of {len(todos)} todos done")
    ending = transcript.messages[-1].ending
    if session.activity in ("waiting", "working", "interrupted"):
        said.append(session.activity.capitalize())
    elif ending in ("failed", "cancelled"):
        said.append(f"Its last turn {'failed' if ending == 'failed' else 'was cancelled'}")
    return " · ".join(filter(None, said))


def _make_safe(turns: Sequence[TurnWork], relative: RelativePaths) -> None:
    for turn in turns:
        turn.prompt = turn.answer = ""
        turn.files = sorted({relative(make_safe(path)) for path in turn.files})
        turn.commits = {make_safe(commit): _line(text) for commit, text in turn.commits.items()}
        turn.pull_requests = list(map(make_safe, turn.pull_requests))
        turn.usage = [replace(u, model=u.model and make_safe(u.model)) for u in turn.usage]


def _line(text: str) -> str:
    return shorten(one_line(make_safe(text[:_EXAMINED_LENGTH])), _LINE_LENGTH)
