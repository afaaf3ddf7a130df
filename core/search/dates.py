"""Dates in filters, and times mentioned in a question. Days are the user's local ones."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from msgspec import Struct

from ..text.times import DAY, HOUR, MONTH, WEEK, YEAR
from .query import QueryError

_UNITS = {"h": HOUR, "d": DAY, "w": WEEK, "mo": MONTH, "y": YEAR}
_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
_NUMBERS = dict(zip("a one two three four five six".split(), (1, 1, 2, 3, 4, 5, 6), strict=True))
_NUMBERS |= {"a couple of": 2, "a few": 3}
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_MONTHS = (
    "january february march april may june july august september october november december".split()
)
_SHORT_MONTHS = "|".join([*(name[:3] for name in _MONTHS), "sept"])
_SHORT_WEEKDAYS = "|".join([*(name[:3] for name in _WEEKDAYS), "tues", "thur", "thurs"])
_MONTH = f"(?P<month>{'|'.join(_MONTHS)}|{_SHORT_MONTHS})"
_WEEKDAY = f"(?P<weekday>{'|'.join(_WEEKDAYS)}|{_SHORT_WEEKDAYS})"
_DAY_OF_MONTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>20\d\d)"

_UNMISTAKABLE = (
    r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
    rf"{_DAY_OF_MONTH} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
    rf"{_MONTH} {_DAY_OF_MONTH}(?:,? ?{_YEAR})?",
    rf"{_MONTH},? (?:of )?{_YEAR}",
    rf"(?P<which>last|this) {_MONTH}",
    rf"(?P<which>last|this) {_WEEKDAY}",
    rf"(?P<weekday>{'|'.join(_WEEKDAYS)})",
    rf"(?P<count>\d{{1,3}}|{'|'.join(_NUMBERS)}) (?P<unit>{'|'.join(_DAYS_IN)})s? ago",
    r"(?P<which>last|this) (?P<unit>week|month|year)",
    r"(?P<which>yesterday|today|this morning|last night)",
)
"""Times that a sentence may hold anywhere."""
_AMBIGUOUS = (_MONTH, _YEAR, _WEEKDAY)
"""Times that are also words or numbers, such as "may", and need "in" or the like before them."""
_ONLY_IN_FILTERS = (r"(?P<year>\d{4})-(?P<month>\d\d)", r"(?P<year>\d{4})")
_PREPOSITION = r"(?P<preposition>since|after|before|until|in|on|during|from|around) "


class Period(Struct, frozen=True):
    start: float
    end: float
    """The first moment after it. Either may be infinite."""
    label: str = ""

    def closeness(self, first: float, last: float) -> float:
        """1 for a session that overlaps it, fading with distance: memories of dates are rough."""
        distance = max(self.start - last, first - self.end, 0)
        length = self.end - self.start
        roughness = 3 * DAY if math.isinf(length) else max(3 * DAY, length / 4)
        return 1 / (1 + distance / roughness) ** 2


def parse_moment(text: str, now: datetime) -> float:
    """The start of a day, a week or a month, or a time so long before now."""
    if ago := _time_ago(text):
        return now.timestamp() - ago
    return _period_named(text, now.date()).start


def parse_period(text: str, now: datetime) -> Period:
    """A day, a week or a month, or FROM..TO, of which either may be left out."""
    first, dots, last = text.partition("..")
    if not dots:
        return _day_or_period(text, now)
    end = _day_or_period(last, now).end if last else math.inf
    start = _day_or_period(first, now).start if first else -math.inf
    if start >= end:  # On a Tuesday, "mon..wed" begins before last Wednesday.
        last_day = datetime.fromtimestamp(max(DAY, end - HOUR))
        start = _day_or_period(first, last_day).start
    if start >= end:
        raise QueryError(f'"{text}" ends before it begins.')
    return Period(start, end)


def split_time_hint(question: str, today: date) -> tuple[str, Period | None]:
    """The question without its mention of a time, and that time."""
    patterns = [
        *(f"(?:{_PREPOSITION})?{each}" for each in _UNMISTAKABLE),
        *(f"{_PREPOSITION}{each}" for each in _AMBIGUOUS),
    ]
    if not _may_mention_a_time(question):
        return question, None
    for pattern in patterns:
        if mention := re.search(
            rf"(?<![\w/.-]){pattern}(?:'s)?(?![\w/-])", question, re.IGNORECASE
        ):
            parts = {name: value.lower() for name, value in mention.groupdict().items() if value}
            with suppress(ValueError, OverflowError):
                period = _opened(_period_of(parts, today), parts.get("preposition"))
                return f"{question[: mention.start()]} {question[mention.end() :]}", period
    return question, None


def _may_mention_a_time(question: str) -> bool:
    """A quick test, which saves most commands from compiling every pattern."""
    beginnings = (*(name[:3] for name in (*_MONTHS, *_WEEKDAYS)), "20", "ago", "last", "this")
    return any(word.startswith((*beginnings, "yest", "today")) for word in question.lower().split())


def _opened(period: Period, preposition: str | None) -> Period:
    label = f"{preposition} {period.label}"
    if preposition in ("since", "after"):
        return Period(period.start if preposition == "since" else period.end, math.inf, label)
    if preposition in ("before", "until"):
        return Period(-math.inf, period.start if preposition == "before" else period.end, label)
    return period


def _time_ago(text: str) -> float:
    ago = re.fullmatch(r"(\d{1,6})(h|d|w|mo|y)", text.lower())
    return (int(ago[1]) * _UNITS[ago[2]] or 1e-6) if ago else 0


def _day_or_period(text: str, now: datetime) -> Period:
    if ago := _time_ago(text):
        day = datetime.fromtimestamp(max(DAY, now.timestamp() - ago)).date()
        return _days(day, day + timedelta(days=1))
    return _period_named(text, now.date())


def _period_named(text: str, today: date) -> Period:
    lowered = text.lower()
    for spelling in (lowered, re.sub(r"[-_]", " ", lowered)):
        for pattern in (*_ONLY_IN_FILTERS, *_AMBIGUOUS, *_UNMISTAKABLE):
            if named := re.fullmatch(pattern, spelling):
                with suppress(ValueError, OverflowError):
                    return _period_of({k: v for k, v in named.groupdict().items() if v}, today)
    raise QueryError(
        f'"{text}" is not a date. Use 2026-03-04, 2026-03, march, tuesday, today, yesterday,'
        " last-week, 12h, 3d, 2w or 6mo."
    )


def _period_of(parts: dict[str, str], today: date) -> Period:
    which, unit, one_day = parts.get("which"), parts.get("unit"), timedelta(days=1)
    if count := parts.get("count"):
        length = _DAYS_IN[unit or "day"]
        middle = today - timedelta(days=length * (_NUMBERS.get(count) or int(count)))
        return _days(middle - timedelta(days=length // 2), middle + timedelta(days=length // 2 + 1))
    if unit:
        start = _start_of(unit, today)
        if which == "this":
            return _days(start, today + one_day)
        return _days(_start_of(unit, start - one_day), start)
    if weekday := parts.get("weekday"):
        days_ago = (today.weekday() - _place_in(_WEEKDAYS, weekday)) % 7
        day = today - timedelta(days=7 if which == "last" and not days_ago else days_ago)
    elif "month" in parts or "year" in parts:
        return _calendar_period(parts, today)
    else:
        day = today - one_day if which in ("yesterday", "last night") else today
    return _days(day, day + one_day)


def _calendar_period(parts: dict[str, str], today: date) -> Period:
    name, day = parts.get("month", "1"), int(parts.get("day", 1))
    month = int(name) if name.isdigit() else _place_in(_MONTHS, name) + 1
    is_still_to_come = (month, day) > (today.month, today.day)
    is_this_one = parts.get("which") == "last" and month == today.month
    latest_year = today.year - 1 if is_still_to_come or is_this_one else today.year
    first = date(int(parts.get("year", latest_year)), month, day)
    if "day" in parts:
        return _days(first, first + timedelta(days=1))
    after = (first + timedelta(days=31 if "month" in parts else 366)).replace(day=1)
    label = f"{_MONTHS[month - 1].title()} {first.year}" if "month" in parts else str(first.year)
    return Period(_midnight(first), _midnight(after), label)


def _place_in(names: list[str], begun: str) -> int:
    return next(place for place, name in enumerate(names) if name.startswith(begun))


def _start_of(unit: str, day: date) -> date:
    if unit == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1) if unit == "month" else day.replace(month=1, day=1)


def _days(first: date, after: date) -> Period:
    last = after - timedelta(days=1)
    label = _day_name(first) if first == last else f"{_day_name(first)} to {_day_name(last)}"
    return Period(_midnight(first), _midnight(after), label)


def _day_name(day: date) -> str:
    return f"{_WEEKDAYS[day.weekday()][:3].title()} {day.day} {_MONTHS[day.month - 1][:3].title()}"


def _midnight(day: date) -> float:
    # Windows has no local time for the days around 1970 or after 3000. No session has those.
    if day.year <= 1970:
        return 0
    return datetime.combine(day, time()).timestamp() if day.year < 3000 else math.inf
