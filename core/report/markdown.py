"""A report as Markdown that is short enough to paste into a message."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from ..model.transcript import Usage
from ..text.cleaning import counted
from ..text.markdown import code_block, code_span, inline
from ..views.overview import sparkline
from ..views.wording import credits_figure, usage_summary
from .report import Report, SessionWork
from .wording import chart_columns, day_name, span_name, totals
from .work import sum_of

_FILES_SHOWN = 8
_DAYS_WITH_BARS = 14
_BAR_LENGTH = 24
_USAGE_HEADER = ("Tokens in", "Tokens out", "Credits")


def report_markdown(report: Report) -> str:
    blocks = [f"# {inline(report.name or 'All workspaces')}: {span_name(report)}"]
    if report.sessions:
        blocks += [" · ".join(totals(report)), code_block(_chart(report), "text")]
        blocks += _comparison(report) if report.name is None else ()
        blocks += _days(report)
        if models := report.work.usage_by_model():
            rows = ([inline(name or "unknown"), *_figures(each)] for name, each in models.items())
            blocks += ["## Usage by model", _table(["Model", *_USAGE_HEADER], rows)]
    else:
        blocks.append("Nothing was done in this period.")
    if unknowns := report.unknowns():
        blocks += ["## Not known", "\n".join(f"- {each}" for each in unknowns)]
    return "\n\n".join(blocks) + "\n"


def _chart(report: Report) -> str:
    daily = report.daily_turns()
    if len(daily) > _DAYS_WITH_BARS:
        columns, caption = chart_columns(report)
        return f"{sparkline(columns)}\n{caption}"
    most = max(daily.values())
    bars = {day: "█" * max(bool(n), round(n / most * _BAR_LENGTH)) for day, n in daily.items()}
    return "\n".join(
        f"{day_name(day):<10}  {bars[day]} {counted(n, 'turn')}" if n else f"{day_name(day):<10}  ·"
        for day, n in daily.items()
    )


def _comparison(report: Report) -> Iterator[str]:
    rows = []
    for name, sessions in report.by_workspace().items():
        work = sum_of(each.work for each in sessions)
        counts = (len(sessions), len(work.turns), len(work.commits))
        label = inline(name) if name else "*Unassigned*"
        rows.append([label, *(f"{each:,}" for each in counts), *_figures(work.usage or Usage())])
    yield "## Workspaces"
    yield _table(["Workspace", "Sessions", "Turns", "Commits", *_USAGE_HEADER], rows)
    if any(len(each.session.workspaces) > 1 for each in report.sessions):
        yield "A session that is in several workspaces counts in each, and once in the totals."


def _days(report: Report) -> Iterator[str]:
    days = report.by_day()
    last_days = {each.session.id: day for day, sessions in days.items() for each in sessions}
    for day, sessions in days.items():
        yield f"## {_heading(day, days)}"
        lines = (_session_lines(each, last_days[each.session.id] == day) for each in sessions)
        yield "\n".join(line for each in lines for line in each)


def _heading(day: date, days: Iterable[date]) -> str:
    spans_years = any(other.year != day.year for other in days)
    return f"{day_name(day)} {day.year}" if spans_years else day_name(day)


def _session_lines(each: SessionWork, is_its_last_day: bool) -> Iterator[str]:
    session, work = each.session, each.work
    facts = [*map(inline, session.workspaces), counted(len(work.turns), "turn")]
    facts.append(usage_summary(work.usage).replace("<", "&lt;"))
    yield f"- **{inline(session.display_title)}** ({' · '.join(filter(None, facts))})"
    if each.standing and is_its_last_day:
        yield f"  - Where it stands: {inline(each.standing)}"
    for commit, subject in work.commits.items():
        yield f"  - Commit {code_span(commit)} {inline(subject)}".rstrip()
    for number in work.pull_requests:
        yield f"  - Pull request #{inline(number)}"
    if files := work.files:
        more = f" and {len(files) - _FILES_SHOWN:,} more" if len(files) > _FILES_SHOWN else ""
        yield f"  - Changed {', '.join(map(code_span, files[:_FILES_SHOWN]))}{more}"


def _figures(usage: Usage) -> list[str]:
    tokens = (usage.input_tokens, usage.output_tokens)
    credits = "unknown" if usage.credits is None else inline(credits_figure(usage.credits))
    return [*("unknown" if each is None else f"{each:,}" for each in tokens), credits]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Padded, so that it also reads well where Markdown is not rendered."""
    lines = [header, *rows]
    first, *others = (max(len(line[column]) for line in lines) for column in range(len(header)))
    lines.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in others)])
    padded = ([line[0].ljust(first), *map(str.rjust, line[1:], others)] for line in lines)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in padded)
