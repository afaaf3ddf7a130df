"""The sessions' work within a period, by day, by session and by workspace."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from ..errors import HangarError
from ..model.session import Session
from ..search.dates import Period, parse_moment
from ..text.cleaning import counted
from .work import Work, sum_of


@dataclass
class SessionWork:
    session: Session
    work: Work
    standing: str = ""
    """Where it stands, on one line. All of its text, like that of the work, is redacted."""


@dataclass
class Gaps:
    """What the figures lack."""

    unreadable: int = 0
    """Sessions that may have had turns in the period."""
    straddling: int = 0
    """Sessions whose usage is one total for turns inside and outside the period."""
    undated_refs: int = 0
    """Commits and pull requests of unknown date, in sessions that reach outside the period."""


@dataclass
class Report:
    name: str | None
    """The workspace or view that it is about. None if it compares them all."""
    period: Period
    sessions: list[SessionWork]
    """In the order of their first turns in the period."""
    gaps: Gaps = field(default_factory=Gaps)

    @property
    def work(self) -> Work:
        return sum_of(each.work for each in self.sessions)

    def by_day(self) -> dict[date, list[SessionWork]]:
        """The user's local days on which something was done, in order."""
        days: dict[date, dict[str, SessionWork]] = {}
        for each in self.sessions:
            for turn in each.work.turns:
                on_that_day = days.setdefault(local_day(turn.at), {})
                share = SessionWork(each.session, Work(), each.standing)
                on_that_day.setdefault(each.session.id, share).work.turns.append(turn)
        return {
            day: sorted(days[day].values(), key=lambda each: each.work.turns[0].at)
            for day in sorted(days)
        }

    def by_workspace(self) -> dict[str | None, list[SessionWork]]:
        """The busiest first, and last, under None, the sessions that are in none."""
        grouped: dict[str | None, list[SessionWork]] = {}
        for each in self.sessions:
            for name in each.session.workspaces or [None]:
                grouped.setdefault(name, []).append(each)
        turns = {name: sum(len(s.work.turns) for s in group) for name, group in grouped.items()}
        return dict(sorted(grouped.items(), key=lambda pair: (pair[0] is None, -turns[pair[0]])))

    def span(self) -> tuple[date, date] | None:
        """Its first and last days. Where the period is open, they are those of the work."""
        start, end = self.period.start, self.period.end
        times = [turn.at for turn in self.work.turns]
        if math.isinf(start) and not times:
            return None
        first = local_day(min(times) if math.isinf(start) else start)
        if not math.isinf(end):
            return first, local_day(end - 1)
        last = local_day(max(times)) if times else first
        return first, last if math.isinf(start) else max(last, date.today())

    def daily_turns(self) -> dict[date, int]:
        """For every day of its span."""
        if (span := self.span()) is None:
            return {}
        counts = {span[0] + timedelta(days=n): 0 for n in range((span[1] - span[0]).days + 1)}
        for turn in self.work.turns:
            counts[local_day(turn.at)] += 1
        return counts

    def unknowns(self) -> list[str]:
        """A sentence for each way in which the figures fall short."""
        work, gaps, said = self.work, self.gaps, []
        total = counted(len(work.turns), "turn")
        lacking = {
            "Tokens": max(work.turns_without("input_tokens"), work.turns_without("output_tokens")),
            "Credits": work.turns_without("credits"),
        }
        said += [f"{name} are unknown for {n:,} of {total}." for name, n in lacking.items() if n]
        if gaps.straddling:
            said.append(
                f"The usage of {counted(gaps.straddling, 'session')} is left out, since it was"
                " recorded only as a total that reaches outside this period."
            )
        if any(t.paid_with and local_day(t.paid_with.at) != local_day(t.at) for t in work.turns):
            said.append("Usage that was recorded as one total for several days is under the last.")
        if any(each.session.source == "vscode" and each.work.usage for each in self.sessions):
            said.append("VS Code records only part of its input tokens, so those are too low.")
        if undated := sum(not turn.is_dated for turn in work.turns):
            said.append(
                f"The time is unknown for {counted(undated, 'turn')}, so the day may be off."
            )
        if gaps.undated_refs:
            said.append(f"Commits and pull requests left out as undated: {gaps.undated_refs:,}.")
        if gaps.unreadable:
            said.append(f"Left out as unreadable: {counted(gaps.unreadable, 'session')}.")
        return said


def period_between(since: str | None, before: str | None) -> Period:
    """From the start of one date up to the start of another. Either may be left open."""
    now = datetime.now()
    start = -math.inf if since is None else parse_moment(since, now)
    end = math.inf if before is None else parse_moment(before, now)
    if start >= end:
        raise HangarError(f'The period is empty: "{before}" is not after "{since}".')
    return Period(start, end)


def local_day(at: float) -> date:
    return date.fromtimestamp(max(at, 0))
