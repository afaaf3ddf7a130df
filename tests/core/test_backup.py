"""Backups: making one, and merging it on another machine."""

import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from copilot_hangar.core.agent_access.access import Caller
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.system.globs import from_home
from copilot_hangar.core.workspaces.backup_file import BadBackupError, opened_backup
from support.world import DATA, World, exchange, put, sql


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


@pytest.fixture
def move(tmp_path, monkeypatch):
    """Makes another machine the current one."""

    def move(name):
        home = tmp_path / name
        for variable in ("HOME", "USERPROFILE"):
            monkeypatch.setenv(variable, str(home))
        monkeypatch.setenv("HANGAR_HOME", str(home / "hangar"))
        machine = World(home)
        machine.cli("Local", "something else", id="ffff-local", cwd="/elsewhere")
        return machine

    return move


@pytest.fixture
def backup(world, tmp_path):
    world.cli("Deal", "hush", id="aaaa-deal", cwd=str(world.home / "src/deal"))
    world.file("Plain", world.cli("Filed", id="bbbb-filed"))
    world.file("Closed")
    world.run("workspace", "rule", "Closed", "--folder", world.home / "src/deal")
    world.run("workspace", "set", "Closed", "--keep", "--private")
    world.run("label", "bbbb", "--title", "Mine", "--note", "Ask Ops")
    world.run("pin", "bbbb")
    Hangar().workspaces.save_view("Bugs", "bug")
    assert "secrets" in world.run("backup", "create", "saved").stdout
    return tmp_path / "saved"


def test_everything_arrives_and_a_second_merge_changes_nothing(backup, move):
    new = move("new")
    new.file("plain", "ffff-local")
    new.cli("Later", "more", id="cccc-later", cwd=str(new.home / "src/deal/api"))
    new.run("backup", "merge", backup)
    assert new.workspaces() == {"Closed": 2, "plain": 2}
    assert new.show("aaaa")["messages"][0]["content"] == "hush"
    filed = new.show("bbbb")
    assert [filed[each] for each in ("title", "note", "pinned")] == ["Mine", "Ask Ops", True]
    assert Hangar().library().snapshot.saved_views[0].query == "bug"
    visible = {each.id for each in Hangar().access_for(Caller("other")).past}
    assert visible == {"ffff-local"}
    before = dump(new.own.workspaces_file)
    assert "here already" in new.run("backup", "merge", backup).stdout
    assert dump(new.own.workspaces_file) == before


def test_a_session_that_is_lacking_is_unreachable_even_in_the_same_home(world, backup, monkeypatch):
    log = world.log("bbbb-filed").read_bytes()
    world.delete("bbbb-filed")
    monkeypatch.setenv("HANGAR_HOME", str(world.home / "other-machine"))
    world.run("backup", "merge", backup)
    assert "Nothing to prune" in world.run("prune", "--yes").stdout
    assert world.show("bbbb")["state"] == "unreachable"
    put(world.log("bbbb-filed"), log)
    assert world.show("bbbb")["state"] == "ok"
    world.delete("bbbb-filed")
    assert world.show("bbbb")["state"] == "missing"


def test_this_machines_own_choices_stand(world, backup, move):
    world.cli("Local", "something else", id="ffff-local", cwd="/elsewhere")
    world.run("workspace", "assign", "Plain", "ffff")
    world.run("workspace", "unassign", "Plain", "ffff")
    world.run("backup", "create", backup)
    new = move("new")
    new.file("Plain", new.cli("Filed", id="bbbb-filed"))
    new.run("workspace", "unassign", "Plain", "bbbb")
    new.run("workspace", "rule", "Plain", "--folder", "/elsewhere")
    new.run("label", "bbbb", "--title", "Here", "--note", "Call back")
    Hangar().workspaces.save_view("bugs", "crash")
    for _ in range(2):
        new.run("backup", "merge", backup)
        assert new.ids("-w", "Plain") == ["ffff-local"]
        filed = new.show("bbbb")
        assert (filed["title"], filed["note"]) == ("Here", "Call back · Ask Ops")
        views = Hangar().library().snapshot.saved_views
        assert [(each.name, each.query) for each in views] == [
            ("bugs", "crash"),
            ("Bugs (2)", "bug"),
        ]


def test_an_open_workspace_of_the_same_name_becomes_private_with_all_its_sessions(backup, move):
    new = move("new")
    new.file("closed", new.cli("Deal", "hush", id="aaaa-deal", cwd=str(new.home / "src/deal")))
    new.run("workspace", "unassign", "closed", "aaaa")
    assert "now private" in new.run("backup", "merge", backup).stdout
    assert [each.id for each in Hangar().access_for(Caller("other")).past] == ["ffff-local"]


def test_a_round_trip_adds_no_rule_and_no_renamed_twin(world, backup, move, monkeypatch, tmp_path):
    new = move("new")
    new.run("backup", "merge", backup)
    new.run("workspace", "rename", "Closed", "Deal")
    new.run("backup", "create", "back")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(world.home))
    monkeypatch.setenv("HANGAR_HOME", str(tmp_path / "hangar"))
    assert "here already" in world.run("backup", "merge", "back").stdout


def test_a_longer_kept_copy_replaces_a_shorter_one_and_never_the_reverse(world, backup, move):
    shutil.copy(backup, "short")
    world.cli("Deal", "hush", id="aaaa-deal", cwd=str(world.home / "src/deal"), more=exchange("On"))
    world.run("backup", "create", backup)
    new = move("new")
    for file, turns in (("short", 1), (backup, 2), ("short", 2)):
        new.run("backup", "merge", file)
        assert (new.show("aaaa")["turns"], len(new.show("aaaa")["messages"])) == (turns, turns * 2)


def test_a_merge_can_be_undone(backup, move):
    new = move("new")
    new.file("Plain", "ffff-local")
    hangar = Hangar()
    hangar.workspaces.undo(hangar.backups.merge(backup))
    assert new.workspaces() == {"Plain": 1}
    assert new.ids("--all") == ["ffff-local"]


@pytest.mark.parametrize(
    ("glob", "home", "followed"),
    [
        ("/home/ann/src/*", "/home/ann", "~/src/*"),
        ("/home/anna/src", "/home/ann", "/home/anna/src"),
        ("/home/ann/", "/home/ann", "~"),
        ("c:/users/ann/Source/Shop", r"C:\Users\Ann", "~/Source/Shop"),
        (r"C:\Users\Ann\Source", r"C:\Users\Ann", "~/Source"),
        ("/home/a[[]1]/x", "/home/a[1]", "~/x"),
        ("/srv", "/", "/srv"),
    ],
)
def test_which_rules_follow(glob, home, followed):
    assert from_home(glob, home) == followed


BAD_FILES = {
    "cut short": lambda path: put(path, path.read_bytes()[:-100]),
    "damaged": lambda path: put(path, path.read_bytes().replace(b"Ask Ops", b"Ask 0ps")),
    "not a backup": lambda path: put(path, "# Notes\n" * 100),
    "newer release": lambda path: sql(path, "PRAGMA user_version = 99"),
    "No such file|cannot find|not found": os.unlink,
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_nothing_changed(backup, move, cause):
    new = move("new")
    new.file("Here")
    before = dump(new.own.workspaces_file)
    BAD_FILES[cause](backup)
    with pytest.raises(BadBackupError, match=cause):
        Hangar().backups.merge(backup)
    assert dump(new.own.workspaces_file) == before


def test_no_flipped_byte_passes_as_other_content(backup):
    sound, expected, chance = backup.read_bytes(), dump(backup), random.Random(1)
    for place in chance.sample([n for n, byte in enumerate(sound) if byte], 150):
        put(backup, sound[:place] + bytes([sound[place] ^ 0x10]) + sound[place + 1 :])
        try:
            with opened_backup(backup) as opened:
                rows = [row for row in opened.iterdump() if "kept_copies" not in row]
        except BadBackupError:
            continue
        assert rows == [row for row in expected if "kept_copies" not in row], place


def test_only_its_owner_reads_it_and_it_replaces_nothing_but_a_backup(world, backup):
    backup.chmod(0o644)
    world.run("backup", "create", backup)
    assert os.name == "nt" or backup.stat().st_mode & 0o777 == 0o600
    notes = put(backup.with_name("notes.txt"), "mine")
    for taken in (notes, world.own.workspaces_file):
        assert "another name" in world.run("backup", "create", taken, code=1).stderr
    assert notes.read_text("utf-8") == "mine"


def test_a_change_that_is_under_way_is_neither_waited_for_nor_included(world, backup, move):
    with closing(sqlite3.connect(world.own.workspaces_file)) as other:
        other.execute("DELETE FROM assignments")
        world.run("backup", "create", backup)
    new = move("new")
    new.run("backup", "merge", backup)
    assert new.workspaces()["Plain"] == 1


def test_the_released_database_merges_as_it_is(world):
    shutil.copy(DATA / "formats/0.1.0/workspaces.db", "old.db")
    world.run("backup", "merge", "old.db")
    with closing(sqlite3.connect("old.db")) as old:
        assert set(world.workspaces()) == {
            name for (name,) in old.execute("SELECT name FROM workspaces")
        }


def test_the_released_database_is_backed_up_and_takes_pins_after_migrating(world, move):
    put(world.own.workspaces_file, (DATA / "formats/0.1.0/workspaces.db").read_bytes())
    world.run("backup", "create", "before")
    names, kept = set(world.workspaces()), world.ids("is:kept")
    world.run("pin", kept[0])
    world.run("archive", kept[1])
    assert (world.ids("is:pinned"), world.ids("is:archived")) == ([kept[0]], [kept[1]])
    new = move("new")
    new.run("backup", "merge", "before")
    assert (set(new.workspaces()), new.ids("is:kept")) == (names, kept)
