"""Every change can be undone, in order."""

import sqlite3
from contextlib import closing

import pytest

from copilot_hangar.core.errors import HangarError
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.workspaces.rules import Rule
from support.world import sql


def rows(world):
    with closing(sqlite3.connect(world.own.workspaces_file)) as database:
        dump = database.iterdump()
        return sorted(row for row in dump if "sqlite_sequence" not in row and "revision" not in row)


def test_each_kind_of_change_is_undone_in_turn(world):
    world.cli("One")
    world.file("Before")
    hangar = Hangar()
    workspaces, session = hangar.workspaces, hangar.library().sessions[0]
    steps = [
        lambda: workspaces.create("A"),
        lambda: workspaces.assign("A", [session]),
        lambda: workspaces.rename("A", "B"),
        lambda: workspaces.create("A"),
        lambda: workspaces.rename("B", "b"),
        lambda: workspaces.change_rules("A", [Rule("repo", "x/*")]),
        lambda: workspaces.set_options("b", keep=True),
        lambda: workspaces.label(session, note="Mine"),
        lambda: workspaces.unassign("b", [session]),
        lambda: workspaces.create_with_rules([("C", [Rule("branch", "main")])]),
        lambda: workspaces.set_pinned([session], True),
        lambda: workspaces.set_archived([session], True),
        lambda: workspaces.set_workspace_archived("A", True),
        lambda: workspaces.save_view("Mine", "in:A jwt"),
        lambda: workspaces.change_view("mine", "in:A in:C"),
        lambda: workspaces.rename_view("mine", "Ours"),
        lambda: workspaces.merge("A", "b", hangar.library().by_id),
        lambda: workspaces.delete_view("Ours"),
        lambda: workspaces.set_pinned([session], False),
        lambda: workspaces.delete("b"),
    ]
    history = [(rows(world), step()) for step in steps]
    for before, change in reversed(history):
        assert change.can_undo
        workspaces.undo(change)
        assert rows(world) == before, change.summary


def test_a_rename_is_not_undone_onto_a_name_that_was_taken_since(world):
    world.file("A")
    workspaces = Hangar().workspaces
    change = workspaces.rename("A", "B")
    world.file("a")
    with pytest.raises(HangarError, match="already exists"):
        workspaces.undo(change)
    assert world.workspaces() == {"a": 0, "B": 0}


@pytest.mark.parametrize("name", ["All", " unassigned ", "MISSING", "This folder"])
def test_a_new_workspace_cannot_be_named_like_a_view(world, name):
    world.file("W")
    for command in (["create", name], ["rename", "W", name]):
        assert "built-in view" in world.run("workspace", *command, code=1).stderr
    with pytest.raises(HangarError, match="built-in view"):
        Hangar().workspaces.assign(name, [], create=True)


def test_one_that_has_such_a_name_already_keeps_working(world):
    world.file("W")
    sql(world.own.workspaces_file, "UPDATE workspaces SET name = 'All', name_key = 'all'")
    world.run("workspace", "assign", "All", world.cli())
    world.run("workspace", "rename", "All", "ALL")
    workspaces = Hangar().workspaces
    workspaces.undo(workspaces.delete("all"))
    assert world.workspaces() == {"ALL": 1}
