"""Automatic backups, and going back to one."""

import os
import shutil
from pathlib import Path

import pytest

from copilot_hangar.core.agent_access.access import Caller
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.workspaces.backup_file import automatic_backups
from support.world import put, sql


def backups(world):
    return automatic_backups(world.own.data_folder)


def next_day(world):
    sql(backups(world)[0], "UPDATE backup_facts SET made_at = made_at - 2 * 86400")


def seen_by_agents(hangar):
    return {each.name for each in hangar.access_for(Caller("other")).past}


def test_there_is_one_for_each_of_the_last_five_days(world):
    for day in range(7):
        world.file(f"Morning {day}")
        world.file(f"Evening {day}")
        assert len(backups(world)) == min(day + 1, 5)
        next_day(world)
    assert os.name == "nt" or backups(world)[0].stat().st_mode & 0o077 == 0


def test_a_damaged_database_is_offered_the_latest_with_every_change(world):
    world.file("W", gone := world.cli("Gone"))
    world.run("workspace", "set", "W", "--keep")
    world.delete(gone)
    world.run("label", gone, "--note", "Last change")
    put(world.own.workspaces_file, b"junk" * 2048)
    assert "hangar backup restore" in world.run("list").stderr
    assert "--yes" in world.run("backup", "restore", code=1).stderr
    world.run("backup", "restore", "--yes")
    assert (world.show(gone)["state"], world.show(gone)["note"]) == ("kept", "Last change")
    assert (world.own.data_folder / "workspaces.replaced-1.db").read_bytes() == b"junk" * 2048


def test_starting_afresh_overwrites_no_backup_and_a_damaged_one_is_passed_over(world):
    world.file("Old")
    world.own.workspaces_file.unlink()
    for name in "ABC":
        world.file(name)
    put(backups(world)[0], backups(world)[0].read_bytes()[:-4096])
    world.run("backup", "restore", "--yes")
    assert world.workspaces() == {"Old": 0}


def test_doctor_says_when_none_can_be_written(world):
    put(world.own.data_folder / "backups", "in the way")
    world.file("W")
    assert "not backed up" in world.json("doctor")["databases"][0]["detail"]


@pytest.fixture
def older(world):
    """A backup from before three sessions became private, each in another way."""
    world.cli("Public", "hello")
    world.file("Was open", world.cli("Closed since", "one"))
    world.run("backup", "create", "older")
    world.run("workspace", "rename", "Was open", "Renamed")
    world.run("workspace", "set", "Renamed", "--private")
    world.run("workspace", "assign", "Renamed", world.cli("Filed since", "two"))
    world.cli("Ruled since", "three", cwd="/src/deal")
    world.file("New")
    world.run("workspace", "rule", "New", "--folder", "/src/deal")
    world.run("workspace", "set", "New", "--private")
    return Path("older")


@pytest.mark.parametrize("way", ["restore", "merge", "by hand"])
def test_an_older_backup_opens_nothing_that_has_become_private(world, older, way):
    running = Hangar()
    assert seen_by_agents(running) == {"Public"}
    world.own.workspaces_file.unlink()
    if way == "restore":
        said = world.run("backup", "restore", older, "--yes").stdout
        assert 'still private: "New", "Was open"' in said
    elif way == "merge":
        world.run("backup", "merge", older)
    else:
        shutil.copy(older, world.own.workspaces_file)
    assert seen_by_agents(running) == seen_by_agents(Hangar()) == {"Public"}
    assert sorted(world.workspaces().values()) == [1, 2]


def test_with_the_record_lost_too_every_workspace_is_closed(world, older):
    put(world.own.data_folder / "private-workspaces.json", "{")
    world.own.workspaces_file.unlink()
    assert "every workspace is now private" in world.run("backup", "restore", older, "-y").stdout
    assert "Closed since" not in seen_by_agents(Hangar())


def test_what_the_user_opened_again_is_not_closed_by_the_record(world, older):
    world.run("workspace", "set", "Renamed", "--no-private")
    world.run("backup", "restore", older, "--yes")
    assert seen_by_agents(Hangar()) == {"Public", "Closed since", "Filed since"}
