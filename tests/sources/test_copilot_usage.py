"""Each token is counted once, whichever releases wrote the log."""

import pytest

from copilot_hangar.core.model.transcript import Usage, total_usage
from support.reading import read
from support.world import AT, event, exchange, lines, put

EARLIER = "2026-03-01T10:00:00Z"
RESUMED = lines(event("session.resume")) + exchange("More")


def shutdown(tokens, at=AT, **fields):
    metrics = {"m": {"usage": {"inputTokens": tokens}}}
    return lines(event("session.shutdown", at, modelMetrics=metrics, **fields))


def running_total(tokens, at=AT):
    return shutdown(tokens, at, eventsFileSizeBytes=1)


def record(tokens, **fields):
    return lines(
        event("session.usage_record", usage={"model": "m", "inputTokens": tokens, **fields})
    )


@pytest.mark.parametrize(
    ("log", "tokens"),
    [
        (shutdown(10) + RESUMED + shutdown(30), [10, 30]),
        (running_total(10) + RESUMED + running_total(30), [10, 20]),
        (shutdown(10) + RESUMED + shutdown(5) + RESUMED + running_total(7), [10, 5, 2]),
        (shutdown(10) + RESUMED + record(3) + running_total(13), [10, 3]),
        (record(3) + running_total(3) + RESUMED + shutdown(10), [3, 10]),
        (record(3) + lines(event("session.resume")) + running_total(3), [3]),
        (record(3) + record(4) + RESUMED + record(5), [7, 5]),
        (b"", []),
    ],
    ids=["1.0.35", "1.0.80", "both", "upgraded", "downgraded", "killed", "open", "unknown"],
)
def test_tokens_by_turn(world, log, tokens):
    assert [each.input_tokens for each in read(world, world.cli(more=log)).usage] == tokens


@pytest.mark.parametrize(
    ("nano_units", "status", "credits"),
    [(25e7, "complete", 0.25), (0, "complete", 0), (0, "unavailable", None), ("1", None, None)],
)
def test_an_unknown_price_is_not_zero(world, nano_units, status, credits):
    log = record(3, copilotUsage={"totalNanoAiu": nano_units}, aiCreditsStatus=status)
    assert total_usage(read(world, world.cli(more=log)).usage) == Usage(3, None, credits)


def test_an_older_release_has_its_credits_in_the_totals(world):
    log = shutdown(10, totalNanoAiu=2e12) + RESUMED + shutdown(5, totalNanoAiu=0)
    assert [each.credits for each in read(world, world.cli(more=log)).usage] == [2000, None]


def test_a_fork_that_says_so_drops_all_earlier_usage(world):
    message = r'Forked from "Not \" (this)" (parent-1) as "Fork" (child-1).'
    forked = lines(event("session.info", infoType="fork", message=message))
    log = running_total(10) + forked + RESUMED + running_total(14)
    fork = read(world, world.cli(more=log))
    assert (fork.origin, total_usage(fork.usage)) == ("parent-1", Usage(4))


def test_a_forks_parent_keeps_its_usage(world):
    forked = lines(event("session.info", infoType="fork", message="Forked this session into c-1."))
    parent = read(world, world.cli(more=shutdown(10) + forked))
    assert (parent.origin, total_usage(parent.usage)) == (None, Usage(10))


def test_totals_from_before_a_session_began_are_inherited(world):
    inherited = exchange("Old", at=EARLIER) + running_total(10, EARLIER)
    put(
        world.log("fork-1"), lines(event("session.start")) + inherited + RESUMED + running_total(14)
    )
    assert total_usage(read(world, "fork-1").usage) == Usage(4)
