"""A damaged kept copy is noticed, and renewed while its original is still there."""

import sqlite3
import time
from contextlib import closing

import pytest

from support.world import put


@pytest.fixture
def kept(world):
    session_id = world.cli("Precious", "One")
    world.file("W", session_id)
    world.run("workspace", "set", "W", "--keep")
    return session_id


def flip_a_byte(world):
    path = world.own.workspaces_file
    with closing(sqlite3.connect(path)) as database:
        (content,) = database.execute("SELECT content FROM kept_copies").fetchone()
    put(
        path,
        path.read_bytes().replace(content, content[:40] + bytes([content[40] ^ 1]) + content[41:]),
    )


def survives(world, session_id):
    world.delete(session_id)
    return [message["content"] for message in world.show(session_id)["messages"]] == [
        "One",
        "Done.",
    ]


def test_the_next_refresh_renews_it(world, kept):
    flip_a_byte(world)
    world.run("index")
    assert survives(world, kept)


def test_damage_that_leaves_no_trace_on_the_file_is_found_within_a_day(world, kept, monkeypatch):
    flip_a_byte(world)
    world.run("workspace", "create", "Hides the change", "--no-refresh")
    tomorrow = time.time() + 90_000
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    world.run("index")
    assert survives(world, kept)


def test_doctor_renews_it_and_says_so(world, kept):
    flip_a_byte(world)
    report = world.json("doctor", "--no-refresh")["databases"][0]
    assert report["healthy"] and "renewed from their originals: 1" in report["detail"]
    assert survives(world, kept)


def test_doctor_names_one_that_cannot_be_renewed(world, kept):
    world.delete(kept)
    world.run("index")
    flip_a_byte(world)
    report = world.json("doctor")["databases"][0]
    assert not report["healthy"] and kept[:7] in report["detail"]
