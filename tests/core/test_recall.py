import tomllib
from datetime import UTC, date, datetime, timedelta

import pytest

from copilot_hangar.core.demo import demo_hangar
from copilot_hangar.core.search.dates import split_time_hint
from support.world import DATA, exchange

QUESTIONS = tomllib.loads((DATA / "recall_questions.toml").read_text("utf-8"))


def titles(world, *arguments):
    return [session["title"] for session in world.json("recall", *arguments)["sessions"]]


def test_the_floor_on_coding_questions():
    with demo_hangar() as hangar:
        answers = {question: hangar.search.recall(question, None, 5) for question in QUESTIONS}
    misses = [
        q for q, found in answers.items() if [s.title for s in found.sessions[:1]] != [QUESTIONS[q]]
    ]
    assert len(misses) <= 2, misses


def test_it_gives_the_passage_that_answers(world):
    noise = exchange("And the footer?", "It is blue now.")
    world.cli("Web", more=noise + exchange("CORS fails", "Move the middleware up.") + noise)
    (session,) = world.json("recall", "how did we fix the CORS error?")["sessions"]
    assert session["snippet"] == "CORS fails → Move the middleware up."


def test_a_time_is_a_hint_and_not_a_filter(world):
    for title, days in (("Recent", 1), ("Older", 21), ("Oldest", 300)):
        world.cli(title, "CORS error", at=(datetime.now(UTC) - timedelta(days=days)).isoformat())
    assert titles(world, "the CORS error three weeks ago")[0] == "Older"
    assert titles(world, "the CORS error yesterday") == ["Recent", "Older", "Oldest"]


@pytest.mark.parametrize(
    ("mention", "first", "after"),
    [
        ("yesterday", "2026-03-03", "2026-03-04"),
        ("last Tuesday", "2026-03-03", "2026-03-04"),
        ("last week", "2026-02-23", "2026-03-02"),
        ("last month", "2026-02-01", "2026-03-01"),
        ("in December", "2025-12-01", "2026-01-01"),
        ("on 8 May, 2024", "2024-05-08", "2024-05-09"),
        ("on 2025-01-31", "2025-01-31", "2025-02-01"),
        ("in 2024", "2024-01-01", "2025-01-01"),
        ("3 days ago", "2026-03-01", "2026-03-02"),
    ],
)
def test_times_in_a_question(mention, first, after):
    _, period = split_time_hint(f"what broke {mention}?", date(2026, 3, 4))
    assert [str(date.fromtimestamp(at)) for at in (period.start, period.end)] == [first, after]


def test_may_is_not_always_a_month():
    assert split_time_hint("what may break on 31 February?", date(2026, 3, 4))[1] is None


@pytest.mark.parametrize("option", ["--title", "--note"])
def test_the_users_own_words_are_recalled(world, option):
    labelled, _ = world.cli(), world.cli()
    world.run("label", labelled, option, "Quarterly zebra")
    found = world.json("recall", "what about the quarterly one?")["sessions"]
    assert [session["id"] for session in found] == [labelled]
