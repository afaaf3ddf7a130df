"""A report in the form of a workspace's overview."""

from __future__ import annotations

from ..model.transcript import Usage
from ..text.cleaning import counted
from ..views.overview import Overview, OverviewItem
from ..views.wording import usage_summary
from .report import Report, SessionWork
from .wording import chart_columns, day_name, span_name, totals

_FILES_SHOWN = 3
_CHART_WIDTH, _WIDEST_BAR = 32, 4


def report_overview(report: Report) -> Overview:
    """The latest day comes first, and has where its sessions stand."""
    sections: dict[str, list[OverviewItem]] = {}
    if models := report.work.usage_by_model():
        sections["Usage by model"] = [
            OverviewItem(
                name or "unknown",
                usage_summary(Usage(credits=usage.credits)),
                usage_summary(Usage(usage.input_tokens, usage.output_tokens)),
            )
            for name, usage in models.items()
        ]
    seen: set[str] = set()
    for day, sessions in reversed(report.by_day().items()):
        items = [_item(each, with_standing=each.session.id not in seen) for each in sessions]
        sections[f"{day_name(day)} {day.year}"] = items
        seen.update(each.session.id for each in sessions)
    columns, caption = chart_columns(report)
    width = max(1, min(_WIDEST_BAR, _CHART_WIDTH // len(columns)))
    columns = [each for each in columns for _ in range(width)]
    return Overview(
        [span_name(report), *totals(report)], columns, sections, caption, report.unknowns()
    )


def _item(each: SessionWork, with_standing: bool) -> OverviewItem:
    work, files = each.work, each.work.files
    more = f" and {len(files) - _FILES_SHOWN:,} more" if len(files) > _FILES_SHOWN else ""
    refs = [*(f"#{number}" for number in work.pull_requests), *work.commits]
    details = [
        each.standing if with_standing else "",
        f"Made {', '.join(refs)}" if refs else "",
        f"Changed {', '.join(files[:_FILES_SHOWN])}{more}" if files else "",
    ]
    turns = counted(len(work.turns), "turn")
    return OverviewItem(each.session.display_title, turns, "\n".join(filter(None, details)))
