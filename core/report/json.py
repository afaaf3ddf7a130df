"""A report as JSON. Every figure is that of the period, and an unknown one is left out."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..model.transcript import Usage
from ..text.times import iso_utc
from ..views.json import VERSION, Json, session_json, usage_json
from .report import Report, SessionWork
from .work import Work, sum_of

_OF_THE_WHOLE_SESSION = ("usage", "commits", "pullRequests")


def report_json(report: Report) -> Json:
    bounds = {"since": report.period.start, "before": report.period.end}
    models = report.work.usage_by_model()
    fields: Json = {
        "version": VERSION,
        **{name: iso_utc(at) for name, at in bounds.items() if math.isfinite(at)},
        **_totals(report.sessions),
        "models": [{"model": name, "usage": usage_json(each)} for name, each in models.items()],
        "unknown": report.unknowns(),
    }
    if report.name is None:
        groups = report.by_workspace().items()
        fields["workspaces"] = [{"name": name, **_totals(sessions)} for name, sessions in groups]
    else:
        fields["workspace"] = report.name
    fields["days"] = [
        {"date": day.isoformat(), **_totals(sessions), "sessions": list(map(_share, sessions))}
        for day, sessions in report.by_day().items()
    ]
    fields["sessions"] = [_session(each, report.name) for each in report.sessions]
    return fields


def _totals(sessions: Sequence[SessionWork]) -> Json:
    work = sum_of(each.work for each in sessions)
    usage = usage_json(work.usage or Usage())
    return {"sessionCount": len(sessions), "turns": len(work.turns), "usage": usage}


def _share(each: SessionWork) -> Json:
    return {"id": each.session.id, "title": each.session.title, **_work(each.work)}


def _session(each: SessionWork, workspace: str | None) -> Json:
    facts = session_json(each.session)
    fields = {name: value for name, value in facts.items() if name not in _OF_THE_WHOLE_SESSION}
    fields |= {"workspaces": [workspace]} if workspace else {}
    return fields | _work(each.work) | ({"standing": each.standing} if each.standing else {})


def _work(work: Work) -> Json:
    fields = {
        "turns": len(work.turns),
        "usage": usage_json(work.usage or Usage()),
        "commits": list(work.commits),
        "pullRequests": work.pull_requests,
        "files": work.files,
    }
    return {name: value for name, value in fields.items() if value}
