"""Dates in filters, and times mentioned in a question. Days are the user's local ones."""

from __future__ import annotations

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
_MONTH = f"(?P<month>{'|'.join(_MONTHS)})"
_DAY_OF_MONTH = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>20\d\d)"
_MENTIONS = (
    rf"{_YEAR}-(?P<month>\d\d)-(?P<day>\d\d)",
    rf"{_DAY_OF_MONTH} (?:of )?{_MONTH}(?:,? ?{_YEAR})?",
    rf"{_MONTH} {_DAY_OF_MONTH}(?:,? ?{_YEAR})?",
    rf"{_MONTH},? (?:of )?{_YEAR}",
    rf"(?:in|last|during|since) {_MONTH}",
    rf"(?:in|during) {_YEAR}",
    rf"(?P<count>\d{{1,3}}|{'|'.join(_NUMBERS)}) (?P<unit>{'|'.join(_DAYS_IN)})s? ago",
    r"(?P<which>last|this) (?P<unit>week|month|year)",
    rf"(?:last|on) (?P<weekday>{'|'.join(_WEEKDAYS)})",
    r"(?P<which>yesterday|today|this morning|last night)",
)


class Period(Struct, frozen=True):
    start: float
    end: float

    def closeness(self, first: float, last: float) -> float:
        """1 for a session that overlaps it, fading with distance: memories of dates are rough."""
        distance = max(self.start - last, first - self.end, 0)
        return 1 / (1 + distance / max(3 * DAY, (self.end - self.start) / 4)) ** 2


def parse_moment(text: str, now: datetime) -> float:
    """The start of a day or a month, or a time so long before now."""
    text = text.lower()
    if text in ("today", "yesterday"):
        return _midnight(now.date() - timedelta(days=text == "yesterday"))
    if ago := re.fullmatch(r"(\d{1,6})(h|d|w|mo|y)", text):
        return now.timestamp() - int(ago[1]) * _UNITS[ago[2]]
    if re.fullmatch(r"\d{4}-\d\d(-\d\d)?", text):
        with suppress(ValueError, OverflowError, OSError):
            return _midnight(date.fromisoformat(f"{text}-01"[:10]))
    raise QueryError(
        f'"{text}" is not a date. Use 2026-03-04, 2026-03, today, yesterday, 12h, 3d, 2w or 6mo.'
    )


def split_time_hint(question: str, today: date) -> tuple[str, Period | None]:
    """The question without its mention of a time, and that time."""
    lowered = question.lower()
    for pattern in _MENTIONS:
        if mention := re.search(rf"\b{pattern}\b", lowered):
            with suppress(ValueError, OverflowError, OSError):
                first, after = _days_meant(mention.groupdict(), today)
                rest = f"{lowered[: mention.start()]} {lowered[mention.end() :]}"
                return rest, Period(_midnight(first), _midnight(after))
    return question, None


def _days_meant(parts: dict[str, str | None], today: date) -> tuple[date, date]:
    """The first day, and the one after the last."""
    which, unit = parts.get("which"), parts.get("unit")
    if count := parts.get("count"):
        length = _DAYS_IN[unit or "day"]
        middle = today - timedelta(days=length * (_NUMBERS.get(count) or int(count)))
        return middle - timedelta(days=length // 2), middle + timedelta(days=length // 2 + 1)
    if unit:
        start = _start_of(unit, today)
        if which == "this":
            return start, today + timedelta(days=1)
        return _start_of(unit, start - timedelta(days=1)), start
    if weekday := parts.get("weekday"):
        day = today - timedelta(days=(today.weekday() - _WEEKDAYS.index(weekday)) % 7 or 7)
    elif which:
        day = today - timedelta(days=which in ("yesterday", "last night"))
    else:
        return _calendar_days(parts, today)
    return day, day + timedelta(days=1)


def _calendar_days(parts: dict[str, str | None], today: date) -> tuple[date, date]:
    name, day_number = parts.get("month"), parts.get("day")
    month = 1 if name is None else int(name) if name.isdigit() else _MONTHS.index(name) + 1
    day = int(day_number or 1)
    latest_year = today.year - ((month, day) > (today.month, today.day))
    first = date(int(parts.get("year") or latest_year), month, day)
    if day_number:
        return first, first + timedelta(days=1)
    return first, (first + timedelta(days=31 if name else 366)).replace(day=1)


def _start_of(unit: str, day: date) -> date:
    if unit == "week":
        return day - timedelta(days=day.weekday())
    return day.replace(day=1) if unit == "month" else day.replace(month=1, day=1)


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()
