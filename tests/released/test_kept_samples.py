"""Copies that 0.1.0 kept of the real samples, whose turns today's readers give otherwise."""

import shutil
import sqlite3
import zlib
from collections import Counter
from contextlib import closing

import msgspec
import pytest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.detail import FULL
from support.world import DATA, put

from .stored import KEPT_SAMPLES

STORED = DATA / "formats/0.1.0/kept-samples.db"


def use_released_database(world):
    put(world.own.workspaces_file, STORED.read_bytes())


@pytest.fixture
def released(tmp_path):
    """The role and the text of each message, as the release stored them, by session."""
    with closing(sqlite3.connect(shutil.copy(STORED, tmp_path))) as database:
        rows = database.execute("SELECT session_id, content FROM kept_copies").fetchall()
    copies = {id_: msgspec.json.decode(zlib.decompress(content, 31)) for id_, content in rows}
    assert len(copies) > 50
    return {
        id_: [(message["role"], message.get("content", "")) for message in copy["messages"]]
        for id_, copy in copies.items()
    }


def read_all(ids):
    hangar = Hangar()
    hangar.refresh()
    sessions = map(hangar.library().find, ids)
    return {each.id: hangar.read(each, redacted=False, detail=FULL) for each in sessions}


def all_that_was_done(transcript):
    return transcript.messages, transcript.plan, transcript.todos, transcript.commits


def test_they_open_whole_without_their_originals(world, released):
    use_released_database(world)
    for id_, (session, transcript) in read_all(released).items():
        assert session.state == "kept"
        assert [(each.role, each.content) for each in transcript.messages] == released[id_]


def test_they_are_renewed_with_all_that_their_originals_hold(world, released):
    for sample in KEPT_SAMPLES:
        world.add_sample(sample)
    originals = {id_: transcript for id_, (_, transcript) in read_all(released).items()}
    calls = [c for each in originals.values() for m in each.messages for c in m.tool_calls]
    assert any(call.diff for call in calls) and any(each.plan for each in originals.values())

    use_released_database(world)
    assert {session.state for session, _ in read_all(released).values()} == {"ok"}

    shutil.rmtree(world.home)
    for id_, (_, copy) in read_all(released).items():
        assert all_that_was_done(copy) == all_that_was_done(originals[id_]), id_
        assert copy.usage == originals[id_].usage, id_


def test_an_original_that_was_cut_takes_no_prompt_from_them(world, released):
    world.add_sample("copilot-1.0.102-states")
    logs = list(world.copilot.glob("session-state/*/events.jsonl"))
    for log in logs:
        put(log, log.read_bytes().rpartition(b'{"type":"user.message"')[0])
    use_released_database(world)
    for id_, (_, transcript) in read_all(released.keys() & {x.parent.name for x in logs}).items():
        kept = [text for role, text in released[id_] if role == "user"]
        assert Counter(transcript.prompts) >= Counter(kept), id_
