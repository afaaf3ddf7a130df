"""The preview of an open session reads only the end of a large log."""

import pytest

from copilot_hangar.core.catalog import log_tail
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.detail import FULL
from copilot_hangar.core.sources.copilot import CopilotCli
from support.presence import finished, granted, lock, permission
from support.world import append, exchange, put, ran


@pytest.fixture
def follow(world, monkeypatch):
    """Gives the number of whole reads that it took, having checked the result against one."""
    monkeypatch.setattr(log_tail, "LARGE_LOG_BYTES", 0)
    world.cli(id="grows", more=exchange("Second"))
    lock(world, "grows")
    hangar, reads, read = Hangar(), [], CopilotCli.read
    follower = hangar.follower()
    monkeypatch.setattr(CopilotCli, "read", lambda *given: reads.append(1) or read(*given))

    def follow():
        hangar.refresh()
        session = hangar.library().find("grows")
        expected = hangar.read(session, False, FULL)[1]
        reads.clear()
        found = follower.read(session, False, FULL)[1]
        assert (found.messages, found.commits) == (expected.messages, expected.commits)
        return len(reads)

    assert follow() == 1
    return follow


def test_steps_and_turns_are_added_without_a_whole_read(world, follow):
    commit = ran("git commit -m x", output="[main a0e5ca2] x")
    for more in (permission("make"), granted() + finished(), exchange("Third\x1b"), commit, b""):
        append(world.log("grows"), more)
        assert follow() == 0


def test_a_rewritten_log_is_read_whole(world, follow):
    put(world.log("grows"), world.log("grows").read_bytes().replace(b"Why?", b"How?"))
    assert follow() == 1


def test_a_prompt_that_cannot_be_told_from_an_earlier_one_is_no_place_to_join(world, follow):
    for _ in range(3):
        append(world.log("grows"), exchange("Second"))
        whole_reads = follow()
    assert whole_reads == 1
