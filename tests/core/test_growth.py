"""A large log that grows is read from its last turn on, with the result of reading all of it."""

import random

import pytest
from msgspec.structs import asdict, replace

from copilot_hangar.core.catalog import jobs, log_tail
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.index import clauses
from copilot_hangar.core.index.reader import IndexReader
from copilot_hangar.core.system.locations import Locations
from support.world import SAMPLES, append, exchange, put, ran

LOGS = sorted(SAMPLES.glob("copilot-1.0.102*/.copilot/session-state/*/events.jsonl"))


@pytest.fixture(autouse=True)
def every_log_is_large(monkeypatch):
    monkeypatch.setattr(log_tail, "LARGE_LOG_BYTES", 1)


@pytest.fixture
def whole_reads(monkeypatch):
    reads, read_best = [], jobs.read_best
    monkeypatch.setattr(jobs, "read_best", lambda *args: reads.append(1) or read_best(*args))
    return reads


def cached(hangar):
    hangar.refresh()
    (session,) = hangar.library().sessions
    catalog = hangar._catalog
    index = IndexReader().current(catalog.index_folder())
    hits = index.top(clauses.in_sessions([session.key], range(4)), 10_000)
    passages = sorted((each.turn, each.kind, each.text) for each in map(index.passage, hits))
    # Credits are added up in another order.
    usage = session.usage and replace(session.usage, credits=round(session.usage.credits or 0, 6))
    # A topic may be an earlier one until the session is closed, when its log is read whole.
    session = replace(session, topic="")
    files = {"touched": catalog.touched_files(), "edited": catalog.edited_files()}
    return asdict(replace(session, usage=usage)) | files | {"index": passages}


@pytest.mark.parametrize("sample", LOGS, ids=lambda path: path.parent.name[:8])
def test_a_real_log_grown_in_steps_equals_one_read_whole(world, tmp_path, sample):
    content, log = sample.read_bytes(), world.log(sample.parent.name)
    growing, chance = Hangar(), random.Random(sample.parent.name)
    ends = [place + 1 for place, byte in enumerate(content) if byte == ord("\n")]
    for end in [*sorted(chance.sample(ends, min(5, len(ends)))), len(content)]:
        put(log, content[:end])
        growing.refresh()
    assert cached(growing) == cached(Hangar(locations=Locations.inside(tmp_path / "fresh")))


def test_an_appended_turn_reads_only_the_tail(world, tmp_path, whole_reads):
    session_id = world.cli("Long", more=exchange("Second", "apricot"))
    world.run("index")
    append(world.log(session_id), ran("make", 1, "bilberry") + exchange("Third", "cherry"))
    assert world.ids("apricot bilberry cherry") == [session_id]
    assert world.sessions()[0]["turns"] == 3
    assert len(whole_reads) == 1


@pytest.mark.parametrize("grows", [False, True])
def test_a_log_that_was_rewritten_before_its_tail_is_noticed(world, grows):
    session_id = world.cli("Long", answer="apricot", more=exchange("Second") + exchange("Third"))
    world.run("index")
    log = world.log(session_id)
    put(log, log.read_bytes().replace(b"apricot", b"quinces") + (exchange("4") if grows else b""))
    assert (world.ids("quinces"), world.ids("apricot")) == ([session_id], [])


def test_a_log_that_was_cut_loses_its_last_turns(world):
    session_id = world.cli("Long", more=exchange("Second"))
    before = world.log(session_id).read_bytes()
    append(world.log(session_id), exchange("apricot") + exchange("bilberry"))
    world.run("index")
    put(world.log(session_id), before + exchange("cherry"))
    assert [world.ids(word) for word in ("apricot", "bilberry", "cherry")] == [[], [], [session_id]]
