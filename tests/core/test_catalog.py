import os
import shutil
import stat

import pytest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.system.locations import Locations
from copilot_hangar.core.system.sqlite import Database
from support.world import append, exchange, put, sql


def test_a_refresh_reads_only_what_changed(world):
    world.add_sample("copilot-1.0.102")
    grown, renamed = world.cli("Grows"), world.cli("Old name")
    assert world.json("index")["read"] == 12
    assert world.json("index")["read"] == 0
    append(world.log(grown), exchange("More"))
    assert world.json("index")["read"] == 1
    put(world.log(renamed).with_name("workspace.yaml"), "name: New name\n")
    assert world.json("index")["read"] == 1
    assert (world.show(grown)["turns"], world.show(renamed)["title"]) == (2, "New name")
    assert world.json("index", "--rebuild")["read"] == 12


@pytest.fixture
def settled(world):
    """A history that has been quiet for long enough to be known by its fingerprint."""
    world.add_sample("copilot-1.0.102")
    session_id = world.cli("Before")
    for path in world.copilot.glob("session-store.db*"):
        os.utime(path, (1, 1))
    world.run("index")
    world.run("index")
    return session_id


def test_finding_no_change_opens_none_of_the_agents_databases(world, settled, monkeypatch):
    before = world.sessions()
    monkeypatch.setattr(Database, "__init__", lambda *_: pytest.fail("opened"))
    assert world.sessions() == before


def add_checkpoint(world, session_id):
    store = world.copilot / "session-store.db"
    sql(
        store,
        f"INSERT INTO sessions (id) VALUES ('{session_id}');"
        "INSERT INTO checkpoints (session_id, checkpoint_number, title)"
        f" VALUES ('{session_id}', 1, 'Halfway')",
    )
    os.utime(store, (1, 1))


@pytest.mark.parametrize(
    ("change", "field", "value"),
    [
        (lambda world, id: append(world.log(id), exchange("More")), "turns", 2),
        (lambda world, id: world.delete(id), "state", "missing"),
        (add_checkpoint, "checkpoint", "Halfway"),
        (lambda world, id: (world.cache / "catalog.db").unlink(), "title", "Before"),
    ],
)
def test_a_fingerprint_hides_no_change(world, settled, change, field, value):
    change(world, settled)
    (session,) = [each for each in world.sessions("--all") if each["id"] == settled]
    assert session[field] == value


def test_damage_to_the_cached_sessions_alone_is_mended_at_once(world, settled):
    sql(world.cache / "catalog.db", "UPDATE sessions SET record = x'00'")
    assert settled in world.ids()


def test_no_refresh_shows_the_cache_as_it_is(world):
    first = world.cli()
    world.run("index")
    world.cli()
    assert world.ids("--no-refresh") == [first]


def test_many_sessions_go_through_worker_processes(world):
    ids = [world.cli(f"Session {number}") for number in range(450)]
    seen = []
    hangar = Hangar()
    hangar.refresh(lambda done, total: seen.append((done, total, len(hangar.library().sessions))))
    assert sorted(world.ids()) == ids
    assert any(0 < done < total and listed == done for done, total, listed in seen)


def test_an_interrupted_first_refresh_takes_nothing_for_missing(world):
    ids = [world.cli() for _ in range(100)]
    world.file("W", *ids)
    shutil.rmtree(world.own.cache_folder)

    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Hangar().refresh(stop)
    assert world.run("prune", "--yes", "--no-refresh").stdout == "Nothing to prune.\n"
    assert {session["state"] for session in world.sessions("-w", "W")} == {"ok"}


@pytest.mark.parametrize(
    "damage",
    [
        lambda old: b"rubbish" * 999,
        lambda old: old[:5000],
        lambda old: old[:4096].ljust(len(old), b"\xff"),
    ],
)
def test_a_damaged_cache_is_rebuilt_unasked(world, damage):
    session_id = world.cli()
    world.run("index")
    for path in world.own.cache_folder.rglob("*"):
        if path.is_file():
            path.write_bytes(damage(path.read_bytes()))
    listed = world.run("list")
    assert (session_id[:7] in listed.stdout, listed.stderr) == (True, "")


def test_it_works_without_a_cache_folder(world):
    session_id = world.cli()
    put(world.own.cache_folder, "a file is in the way")
    listed = world.run("list")
    assert session_id[:7] in listed.stdout
    assert str(world.own.cache_folder) in listed.stderr


def test_an_absent_home_leaves_sessions_as_last_seen(world, tmp_path):
    session_id = world.cli("On a drive")
    world.run("index")
    world.copilot.rename(tmp_path / "unmounted")
    world.copilot.mkdir()
    (session,) = world.sessions()
    assert (session["title"], session["state"]) == ("On a drive", "unreachable")
    world.copilot.rmdir()
    (tmp_path / "unmounted").rename(world.copilot)
    assert world.json("index")["read"] == 0
    assert world.show(session_id)["state"] == "ok"


def test_a_log_that_cannot_be_opened_is_unreachable_and_tried_again(world):
    session_id = world.cli("Blocked")
    world.run("index")
    content = world.log(session_id).read_bytes()
    world.log(session_id).unlink()
    world.log(session_id).mkdir()
    assert "events.jsonl: not a regular file" in world.run("list").stderr
    assert [(s["title"], s["state"]) for s in world.sessions()] == [("Blocked", "unreachable")]
    world.log(session_id).rmdir()
    put(world.log(session_id), content)
    assert world.sessions()[0]["state"] == "ok"


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_only_the_owner_can_read_hangars_files(world, monkeypatch):
    monkeypatch.delenv("HANGAR_HOME")
    world.file("W", world.cli())
    own = Locations.for_this_user()
    assert own.data_folder.is_relative_to(world.home)
    for path in (
        own.data_folder,
        own.cache_folder,
        own.workspaces_file,
        world.cache / "catalog.db",
    ):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_a_history_that_was_moved_is_read_at_its_new_place(world, monkeypatch):
    session_id = world.cli(answer="Still here")
    world.run("index")
    monkeypatch.setenv("COPILOT_HOME", str(world.copilot.rename(world.home / "moved")))
    session = world.show(session_id)
    assert (session["state"], session["messages"][1]["content"]) == ("ok", "Still here")


@pytest.mark.parametrize("content", [b"", bytes(3000)])
def test_a_log_that_was_wiped_is_reported_and_stays_as_last_seen(world, content):
    session_id = world.cli("Wiped")
    world.file("W", session_id)
    put(world.log(session_id), content)
    assert "events.jsonl: no longer holds its conversation" in world.run("prune", "--yes").stderr
    assert [(s["title"], s["state"]) for s in world.sessions()] == [("Wiped", "unreachable")]
    world.run("index", "--rebuild")
    assert [(s["title"], s["state"]) for s in world.sessions("-w", "W")] == [
        ("Wiped", "unreachable")
    ]
