"""Divides a list of sessions by when they happened: Today, Yesterday, This week and so on."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from operator import attrgetter

from ..library.ordering import Order
from ..model.session import Session

_TIME_OF = {"recent": attrgetter("updated_at"), "created": attrgetter("created_at")}
_YEARS_NAMED = 5


def period_headings(
    sessions: Sequence[Session], order: Order, today: date | None = None
) -> dict[int, str]:
    """Each period's name, by the index of its first session. Pinned sessions come before them."""
    first = next((place for place, each in enumerate(sessions) if not each.pinned), len(sessions))
    headings = {0: "Pinned"} if first else {}
    time_of = _TIME_OF.get(order)
    if time_of is None:
        return headings | ({first: "Others"} if 0 < first < len(sessions) else {})
    for name, first_day in _periods(today or date.today()):
        begins = datetime.combine(first_day, time()).timestamp()
        end = bisect_right(sessions, -begins, first, key=lambda session: -time_of(session))
        if end > first:
            headings[first], first = name, end
    if first < len(sessions):
        headings[first] = "Earlier"
    return headings


def _periods(today: date) -> Iterator[tuple[str, date]]:
    """Newest first, each with its first day. A session belongs to the first that holds it."""
    monday = today - timedelta(today.weekday())
    yield "Today", today
    yield "Yesterday", today - timedelta(1)
    yield "This week", monday
    yield "Last week", monday - timedelta(7)
    yield f"Earlier in {today:%B}", today.replace(day=1)
    for month in reversed(range(1, today.month)):
        first_day = date(today.year, month, 1)
        yield f"{first_day:%B}", first_day
    for year in range(today.year - 1, today.year - 1 - _YEARS_NAMED, -1):
        yield str(year), date(year, 1, 1)
