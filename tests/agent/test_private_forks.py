"""A fork holds its parent's turns, so it stays private whatever becomes of the parent."""

import shutil

import pytest

from copilot_hangar.core.agent_access.access import Caller
from copilot_hangar.core.hangar import Hangar
from support.world import event, exchange, lines, put, request, snapshot, sql

LATER = "2026-03-05T10:00:00Z"


def visible(caller=None):
    """The ids of the sessions that an agent may read."""
    hangar = Hangar()
    hangar.refresh()
    return sorted(session.id for session in hangar.access_for(Caller(caller)).past)


@pytest.fixture(params=["assigned", "by rule"])
def family(world, request):
    world.cli(prompt="The merger", id="parent", cwd="/src/deal")
    world.cli(prompt="The merger", id="fork", cwd="/src/other", more=exchange("On", at=LATER))
    world.cli(prompt="The weather", id="unrelated", cwd="/src/other")
    world.file("Deal")
    if request.param == "assigned":
        world.run("workspace", "assign", "Deal", "parent")
    else:
        world.run("workspace", "rule", "Deal", "--folder", "/src/deal")
    world.run("workspace", "set", "Deal", "--private")


def test_a_fork_is_known_by_its_first_turn(family):
    assert visible() == ["unrelated"]
    assert visible("parent") == ["fork", "unrelated"]


@pytest.mark.parametrize("limit", [[], ["--workspace", "Deal"]])
def test_it_stays_private_when_its_parent_is_deleted_and_pruned(world, family, limit):
    world.delete("parent")
    world.run("prune", "--yes", *limit)
    assert world.workspaces() == {"Deal": 0}
    assert visible() == ["unrelated"]
    shutil.rmtree(world.own.cache_folder)
    assert visible() == ["unrelated"]


def test_it_stays_private_when_its_parent_is_excluded(world, family):
    world.configure("exclude = ['/src/deal']")
    assert visible() == ["unrelated"]
    world.delete("parent")
    shutil.rmtree(world.own.cache_folder)
    assert visible() == ["unrelated"]


def test_an_excluded_parent_that_was_never_marked_still_counts(world, family):
    sql(world.own.workspaces_file, "DELETE FROM private_marks")
    world.configure("exclude = ['/src/deal']")
    assert visible() == ["unrelated"]


def test_it_stays_private_through_an_undone_delete_and_a_spell_in_the_open(world, family):
    world.delete("parent")
    world.run("prune", "--yes")
    world.run("workspace", "set", "Deal", "--no-private")
    assert visible() == ["fork", "unrelated"]
    world.run("workspace", "set", "Deal", "--private")
    workspaces = Hangar().workspaces
    workspaces.undo(workspaces.delete("Deal"))
    assert visible() == ["unrelated"]


def test_taking_the_parent_out_opens_both(world, family):
    world.run("workspace", "unassign", "Deal", "parent")
    assert visible() == ["fork", "parent", "unrelated"]


def test_a_session_that_joins_later_is_marked_by_the_next_refresh(world):
    world.file("Deal")
    world.run("workspace", "rule", "Deal", "--folder", "/src/deal")
    world.run("workspace", "set", "Deal", "--private")
    world.cli(prompt="The merger", id="parent", cwd="/src/deal")
    world.run("index")
    world.delete("parent")
    shutil.rmtree(world.own.cache_folder)
    world.cli(prompt="The merger", id="fork", cwd="/src/other")
    assert visible() == []


def test_a_fork_with_other_times_is_known_by_its_parents_id(world):
    origin = {"result": {"metadata": {"sessionId": "parent"}}}
    world.chat(snapshot(request("The merger", **origin)), id="parent")
    world.chat(snapshot(request("The merger", at=LATER, **origin)), id="fork")
    world.file("Deal", "parent")
    world.run("workspace", "set", "Deal", "--private")
    (world.user / "workspaceStorage/a1/chatSessions/parent.jsonl").unlink()
    world.run("prune", "--yes")
    assert visible() == []


def test_a_fork_of_a_wiped_parent_stays_private(world, family):
    put(world.log("parent"), b"")
    world.run("index", "--rebuild")
    assert "fork" not in visible()


def test_a_session_that_was_ever_in_a_private_folder_is_private(world):
    world.file("Deal")
    world.run("workspace", "rule", "Deal", "--folder", "/src/deal")
    world.run("workspace", "set", "Deal", "--private")
    there, back = (event("session.context_changed", cwd=cwd) for cwd in ("/src/deal/a", "/tmp"))
    world.cli(prompt="Elsewhere at first", id="mover", more=lines(there, back))
    world.cli(prompt="Never there", id="stayer")
    assert visible() == ["stayer"]
