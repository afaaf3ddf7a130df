"""The words and figures that a report has both as Markdown and as an overview."""

from __future__ import annotations

import math
from datetime import date

from ..system.paths import located
from ..text.cleaning import counted
from ..views.wording import credits_figure
from .report import Report

_CHART_COLUMNS = 53


def day_name(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}"


def span_name(report: Report) -> str:
    if (span := report.span()) is None:
        return "no activity"
    first, last = span
    ending = f"{day_name(last)} {last.year}"
    if first == last:
        return ending
    return f"{day_name(first)}{'' if first.year == last.year else f' {first.year}'} to {ending}"


def totals(report: Report) -> list[str]:
    work, sessions = report.work, report.sessions
    files = {located(path, each.session.folder) for each in sessions for path in each.work.files}
    # Numbers repeat between repositories.
    pull_requests = {
        (each.session.repository or each.session.folder, number)
        for each in sessions
        for number in each.work.pull_requests
    }
    said = [counted(len(sessions), "session"), counted(len(work.turns), "turn")]
    said += [counted(len(work.commits), "commit")] if work.commits else []
    said += [counted(len(pull_requests), "pull request")] if pull_requests else []
    said += [f"{counted(len(files), 'file')} changed"] if files else []
    if (usage := work.usage) and usage.credits is not None:
        at_least = "at least " if work.turns_without("credits") else ""
        unit = "credit" if usage.credits == 1 else "credits"
        said.append(f"{at_least}{credits_figure(usage.credits)} {unit}")
    return said


def chart_columns(report: Report) -> tuple[list[int], str]:
    """The turns in each day, or in each run of days if there are many, and a caption."""
    daily = list(report.daily_turns().values()) or [0]
    days = 1 if len(daily) <= _CHART_COLUMNS else 7 * math.ceil(len(daily) / 7 / _CHART_COLUMNS)
    columns = [sum(daily[start : start + days]) for start in range(0, len(daily), days)]
    unit = {1: "day", 7: "week"}.get(days, f"{days // 7} weeks")
    return columns, f"Turns per {unit}, at most {max(columns):,}"
