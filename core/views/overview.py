"""Where a workspace stands: its activity, its latest work, and what that work was in."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from ..library.library import Library, View
from ..library.ordering import by_urgency
from ..model.presence import Activity
from ..model.session import Session
from ..model.transcript import total_usage
from ..system.paths import comparable
from ..text.cleaning import counted, joined_lines, last_segment
from ..text.times import WEEK, age
from ..workspaces.snapshot import Workspace
from .activity import counts_summary
from .wording import credits_figure

WEEKS = 26
_ROWS = 5
_BARS = "▂▃▄▅▆▇█"


class OverviewItem(Struct, frozen=True):
    text: str
    figure: str = ""
    detail: str = ""
    """Lines that go below the text."""
    activity: Activity | None = None


class Overview(Struct, frozen=True):
    facts: list[str]
    columns: list[int]
    """The heights of the chart's columns, oldest first."""
    sections: dict[str, list[OverviewItem]]
    """The sections that have something in them, by their headings."""
    chart_caption: str
    remarks: list[str] = []
    """Sentences on what the figures lack."""

    @property
    def chart(self) -> str:
        return sparkline(self.columns)


def sparkline(values: Sequence[int]) -> str:
    most = max(values) or 1
    return "".join(_BARS[math.ceil(n / most * len(_BARS)) - 1] if n else "▁" for n in values)


def overview(library: Library, view: View, edited_files: Iterable[tuple[int, str]]) -> Overview:
    """A view's overview. `edited_files` has each session's key, and a line for each edit."""
    sessions, now = library.listed(view), time.time()
    weeks = Counter(int(max(0, now - session.updated_at) // WEEK) for session in sessions)
    present = [session for session in sessions if session.state != "missing"]
    closed = [session for session in present if not session.live]
    latest = [*by_urgency(each for each in present if each.live), *closed][:_ROWS]
    sections = {
        "Recent": [
            OverviewItem(s.display_title, age(s.updated_at), _standing(s), s.activity)
            for s in latest
        ],
        "Repositories": _commonest(session.repository for session in sessions),
        "Most edited": _commonest(_edits(edited_files, sessions)),
        "Models": _commonest(session.model for session in sessions),
        "Rules": [OverviewItem(str(rule)) for rule in library.rules(view)],
    }
    facts = [counted(len(sessions), "session"), counted(sum(s.turns for s in sessions), "turn")]
    facts += view.options if isinstance(view, Workspace) else []
    facts += filter(None, [counts_summary(library.activity_counts(view))])
    if usage := total_usage(session.usage for session in sessions):
        figures = {"In": usage.input_tokens, "Out": usage.output_tokens}
        sections["Tokens, where recorded"] = [
            OverviewItem(name, f"{figure:,}")
            for name, figure in figures.items()
            if figure is not None
        ]
        if usage.credits is not None:
            priced = sum(1 for each in sessions if each.usage and each.usage.credits is not None)
            where = f"in {counted(priced, 'session')}"
            sections["Credits, where recorded"] = [
                OverviewItem(where, credits_figure(usage.credits))
            ]
    weekly = [weeks[ago] for ago in reversed(range(WEEKS))]
    caption = f"{counted(sum(weekly), 'session')} in the last {WEEKS} weeks"
    return Overview(facts, weekly, {name: rows for name, rows in sections.items() if rows}, caption)


def _standing(session: Session) -> str:
    if session.asks:
        return f"Asks: {joined_lines(session.asks)}"
    next_steps = session.next_steps and f"Next: {session.next_steps}"
    return " · ".join(filter(None, [session.checkpoint, next_steps]))


def _commonest(values: Iterable[str | None]) -> list[OverviewItem]:
    return [
        OverviewItem(value, f"{n:,}")
        for value, n in Counter(filter(None, values)).most_common(_ROWS)
    ]


def _edits(edited_files: Iterable[tuple[int, str]], sessions: Sequence[Session]) -> list[str]:
    """A path for each edit, starting from the name of a folder in which it was edited."""
    folders = {session.key: comparable(session.folder or "") for session in sessions}
    edits: list[str] = []
    shortened: dict[str, str] = {}
    for key, paths in edited_files:
        if folder := folders.get(key):
            for path in paths.split("\n"):
                edits.append(path)
                if path.startswith(f"{folder}/"):
                    shortened[path] = last_segment(folder) + path[len(folder) :]
    return [shortened.get(path, path) for path in edits]
