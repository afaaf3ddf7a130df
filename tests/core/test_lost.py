"""A session is lost only where its own program is known to be unable to show it."""

import json
import shutil
from datetime import UTC, datetime

import pytest

from support.lost import (
    LISTED,
    REFUSED,
    RESUMED,
    SAMPLE,
    TORN,
    UNLISTED,
    cli_session,
    entry,
    log_of,
    opened,
    sample_window,
    write_index,
)
from support.world import lines, put, request, snapshot, sql


def lost(world):
    return {each["id"]: each["lost"] for each in world.sessions("is:lost")}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "src/shop"


@pytest.fixture
def storage(world, folder):
    """A window with one chat, which is whole and listed."""
    storage = sample_window(world, folder)
    for log in set(storage.glob("chatSessions/*")) - {log_of(storage, LISTED)}:
        log.unlink()
    assert lost(world) == {}
    return storage


def test_the_sample_has_two_and_doctor_says_why(world):
    world.add_sample(SAMPLE)
    assert lost(world) == {UNLISTED: "unlisted", TORN: "damaged"}
    assert "lost" not in world.show(LISTED)
    assert {each["id"]: each["lost"] for each in world.json("doctor")["lost"]} == lost(world)
    report = world.run("doctor").stdout
    assert "dropped it from its list" in report and "hangar restore" in report
    assert "damaged: VS Code cannot load it" in world.run("list", "is:lost").stderr
    assert "cannot load it" in world.run("show", TORN).stdout


@pytest.mark.parametrize(
    "sample", ["copilot-1.0.35", "copilot-1.0.102", "copilot-1.0.102-states", "vscode-1.139"]
)
def test_nothing_that_the_real_programs_wrote_is_lost(world, sample):
    world.add_sample(sample)
    assert world.ids() and lost(world) == {}


@pytest.mark.parametrize(
    ("entries", "version", "is_lost"),
    [
        ([], 1, True),
        ([entry(LISTED, isEmpty=True)], 1, True),
        ([entry(LISTED, initialLocation=None)], 1, True),
        ([entry(LISTED), entry("other", title=None)], 1, True),
        ([entry(LISTED), entry("other")], 1, False),
        ([], 2, False),
    ],
)
def test_the_index_decides_what_is_listed(world, storage, entries, version, is_lost):
    write_index(storage, *entries, version=version)
    assert lost(world) == ({LISTED: "unlisted"} if is_lost else {})
    write_index(storage, entry(LISTED))
    assert lost(world) == {}


def test_a_state_that_was_reset_lists_nothing_but_one_that_is_gone_says_nothing(world, storage):
    sql(storage / "state.vscdb", "DELETE FROM ItemTable")
    assert lost(world) == {LISTED: "unlisted"}
    (storage / "state.vscdb").unlink()
    assert lost(world) == {}
    put(storage / "state.vscdb", "Not a database")
    assert lost(world) == {}


def test_a_new_chat_has_time_to_be_listed(world, storage):
    put(log_of(storage, "brand-new"), snapshot(request("Hi", at=datetime.now(UTC).isoformat())))
    assert "brand-new" in world.ids() and lost(world) == {}


@pytest.mark.parametrize(
    ("spoil", "is_lost"),
    [
        (lambda log: log[:-9], True),
        (lambda log: log + bytes(64), True),
        (lambda log: b"\xef\xbb\xbf" + log, True),
        (lambda log: log.replace(b"\n", b"", 1), True),
        (lambda log: log.partition(b"\n")[2], True),
        (lambda log: log + lines({"kind": 9, "k": ["x"]}), True),
        (lambda log: log + lines({"kind": 1, "k": ["requests", 7, "result"], "v": {}}), True),
        (lambda log: log + lines({"kind": 2, "k": ["requests"], "v": [request("No parts")]}), True),
        (lambda log: log.replace(b"\n", b"\r\n"), False),
        (lambda log: log.rstrip(), False),
        (lambda log: log + b"\n" + lines({"kind": 1, "k": ["customTitle"], "v": "\ud83d"}), False),
    ],
)
def test_vscode_refuses_what_hangar_salvages(world, storage, spoil, is_lost):
    log = log_of(storage, LISTED)
    put(log, spoil(log.read_bytes()))
    assert LISTED in world.ids()
    assert lost(world) == ({LISTED: "damaged"} if is_lost else {})


@pytest.mark.parametrize("how", [*REFUSED, *RESUMED])
def test_the_cli_refuses_some_damage_and_mends_the_rest(world, folder, how):
    session_id = cli_session(world, folder, (REFUSED | RESUMED)[how])
    assert world.ids() == [session_id]
    assert lost(world) == ({session_id: "damaged"} if how in REFUSED else {})


def test_the_cli_refuses_metadata_that_is_not_yaml(world, folder):
    session_id = cli_session(world, folder)
    put(world.log(session_id).with_name("workspace.yaml"), "name: [")
    assert lost(world) == {session_id: "damaged"}


def test_a_folder_that_moves_and_comes_back(world, storage, folder):
    folder.rename(folder.with_name("store"))
    assert lost(world) == {LISTED: "moved"}
    folder.with_name("store").rename(folder)
    assert lost(world) == {}


@pytest.mark.skipif("sys.platform != 'linux'", reason="two folders may be born in one millisecond")
@pytest.mark.parametrize("opened_since", ["shop", "another"])
def test_a_folder_that_was_cloned_again(world, storage, folder, opened_since):
    folder.rename(folder.with_name("old"))
    folder.mkdir()
    opened(world, folder.with_name(opened_since))
    assert lost(world) == {LISTED: "moved"}


def test_an_id_that_was_made_in_an_unknown_way_proves_nothing(world, storage):
    storage.rename(storage.with_name("f" * 32))
    assert world.ids() == [LISTED] and lost(world) == {}


def test_a_folder_on_a_drive_that_is_not_there_has_not_moved(world, storage, folder):
    shutil.rmtree(folder.parent)
    assert lost(world) == {}


def test_a_workspace_file_has_links_and_can_move(world, storage, tmp_path):
    file = put(tmp_path / "all of it.code-workspace", "{}")
    put(storage / "workspace.json", json.dumps({"workspace": file.as_uri()}))
    line = world.run("resume", LISTED, "--print").stdout
    assert "/all%20of%20it.code-workspace?session=" in line.replace("%%", "%")
    file.unlink()
    assert lost(world) == {LISTED: "moved"}
