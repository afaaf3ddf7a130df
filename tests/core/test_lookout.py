"""Looking only at what can change soon: the watcher, and scans that processes share."""

import os
import threading

import pytest

from copilot_hangar.core import watching
from copilot_hangar.core.catalog import lookout, recent_scan
from copilot_hangar.core.catalog.scan import Scanner
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.progress import no_progress
from support.presence import list_as_open, lock
from support.world import append, exchange, put, request, snapshot

LATER = "2026-04-01T10:00:00Z"


@pytest.fixture
def scans(monkeypatch):
    """Has one item for each scan of the whole history."""
    made, scan = [], Scanner.scan
    monkeypatch.setattr(Scanner, "scan", lambda *given: made.append(1) or scan(*given))
    monkeypatch.setattr(recent_scan, "_WORTH_SHARING_SECONDS", 0)
    monkeypatch.setattr(watching, "POLL_SECONDS", 0.01)
    return made


@pytest.fixture
def watched(monkeypatch):
    folders = []
    monkeypatch.setattr(watching.Notifications, "watch", lambda _, each: folders.append(each))
    return folders


def as_a_server_sees_it():
    hangar = Hangar()
    assert not hangar.upkeep.refresh_sparingly(wait_seconds=30).postponed
    return {each.id: each.turns for each in hangar.library().sessions if each.state == "ok"}


def test_eight_servers_make_one_scan(world, scans):
    world.cli()
    servers = [threading.Thread(target=as_a_server_sees_it) for _ in range(8)]
    for step in ("start", "join"):
        for server in servers:
            getattr(server, step)()
    assert len(scans) == 1


def test_a_recent_session_that_grows_is_read_and_indexed_without_a_scan(world, scans):
    session_id = world.cli("Mine")
    as_a_server_sees_it()
    append(world.log(session_id), exchange("And the quokka?", at=LATER))
    assert (as_a_server_sees_it(), len(scans)) == ({session_id: 2}, 1)
    assert world.ids("quokka", "--no-refresh") == [session_id]
    assert world.json("index")["read"] == 0, "a whole scan agrees with what was stored"


@pytest.mark.parametrize("change", ["new", "chat", "deleted", "excluded", "time"])
def test_anything_else_takes_a_scan(world, scans, monkeypatch, change):
    session_id = world.cli()
    expected = as_a_server_sees_it()
    if change == "new":
        expected[world.cli()] = 1
    elif change == "chat":
        expected[world.chat(snapshot(request("Why?")))] = 1
    elif change == "time":
        monkeypatch.setattr(recent_scan, "_LONGEST_USE_SECONDS", 0)
    elif change == "deleted":
        world.log(session_id).unlink()
        expected = {}
    else:
        world.configure("exclude = ['/home/dev/src/shop']")
        expected = {}
    assert (as_a_server_sees_it(), len(scans)) == (expected, 2)


def test_a_torn_record_or_one_of_other_roots_is_not_used(world, scans, monkeypatch):
    world.cli()
    as_a_server_sees_it()
    put(world.cache / "recent-scan", b"\x84torn")
    as_a_server_sees_it()
    world.copilot = world.home / "other"
    monkeypatch.setenv("COPILOT_HOME", str(world.copilot))
    session_id = world.cli()
    assert (as_a_server_sees_it(), len(scans)) == ({session_id: 1}, 3)


def test_the_watches_are_bounded_and_go_to_the_newest(world, watched, monkeypatch):
    monkeypatch.setattr(lookout, "_RECENT_SESSIONS", 2)
    monkeypatch.setattr(watching, "_WATCHED_FOLDERS", 3)
    folders = [world.log(world.cli()).parent for _ in range(9)]
    for age, folder in enumerate(folders):
        for file in folder.iterdir():
            os.utime(file, (1e9 - age,) * 2)
    Hangar().watcher().refresh(no_progress)
    assert watched == [list(map(str, folders[2:5]))], "the first two are polled"


def test_the_watcher_follows_an_old_session_once_it_is_opened(world, scans, watched, monkeypatch):
    monkeypatch.setattr(lookout, "_RECENT_SESSIONS", 0)
    session_id, hangar = world.cli(), Hangar()
    watcher = hangar.watcher()
    watcher.refresh(no_progress)
    lock(world, session_id), list_as_open(world, session_id)
    assert watcher.wait(hangar.library)
    watcher.refresh(no_progress)
    scans.clear()
    append(world.log(session_id), exchange("More", at=LATER))
    assert watcher.wait(hangar.library)
    watcher.refresh(no_progress)
    assert (hangar.library().by_id[session_id].turns, scans) == (2, [])
