from datetime import date, datetime
from types import SimpleNamespace

import pytest

from copilot_hangar.core.views.periods import period_headings


@pytest.mark.parametrize(
    ("today", "expected"),
    [
        (
            "2026-03-19",
            {
                "2026-03-20 09:00": "Today",
                "2026-03-19 00:00": None,
                "2026-03-18 23:59": "Yesterday",
                "2026-03-16 00:00": "This week",
                "2026-03-15 23:59": "Last week",
                "2026-03-01 00:00": "Earlier in March",
                "2026-01-31 12:00": "January",
                "2025-12-31 12:00": "2025",
                "2001-01-01 12:00": "Earlier",
            },
        ),
        ("2026-03-16", {"2026-03-15 12:00": "Yesterday", "2026-03-14 12:00": "Last week"}),
        ("2026-01-01", {"2025-12-29 12:00": "This week", "2025-12-01 12:00": "2025"}),
    ],
    ids=["a Thursday", "a Monday", "New Year's Day"],
)
def test_each_period_is_named_above_its_first_session(today, expected):
    sessions = [
        SimpleNamespace(pinned=False, updated_at=datetime.fromisoformat(at).timestamp())
        for at in expected
    ]
    headings = period_headings(sessions, "recent", date.fromisoformat(today))
    assert {at: headings.get(number) for number, at in enumerate(expected)} == expected
