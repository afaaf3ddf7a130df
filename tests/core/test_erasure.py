"""Text that is pruned or excluded leaves the disk by the end of that command."""

import shutil

import pytest

from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.builtin_views import BuiltinView
from support.world import append, edited, event, lines, put, ran, sql

WORDS = ("Takeovertitle", "zebraplan", "okapianswer", "quokkacommand", "tapirfile")


@pytest.fixture
def doomed(world):
    for number in range(3):
        world.cli(f"Stays {number}", "aardvark")
    more = ran("quokkacommand") + edited("/src/tapirfile.py")
    session_id = world.cli("Takeovertitle", "zebraplan", "okapianswer", more=more)
    world.file("W", session_id)
    assert all(map(world.cache_holds, ("Takeovertitle", "zebraplan", "tapirfile")))
    return session_id


def lingering(world):
    return [word for word in WORDS if world.cache_holds(word) or world.cache_holds(word.lower())]


def test_pruning_erases_the_text_and_leaves_the_rest_searchable(world, doomed):
    open_app = Hangar()
    open_app.search.search("zebraplan", None, 5)
    world.delete(doomed)
    world.run("prune", "--yes")
    assert lingering(world) == []
    assert world.json("search", "aardvark", "--no-refresh")["total"] == 3
    assert open_app.search.search("aardvark", None, 5).total == 3


def test_pruning_one_workspace_leaves_only_the_title_for_missing(world, doomed):
    world.delete(doomed)
    world.run("prune", "--yes", "--workspace", "W")
    assert lingering(world) == ["Takeovertitle"]


def test_what_a_pruned_session_left_behind_is_not_cached_again(world, doomed):
    sql(
        world.copilot / "session-store.db",
        f"""CREATE TABLE sessions (id, summary); INSERT INTO sessions VALUES ('{doomed}', NULL);
        CREATE TABLE turns (session_id, user_message, assistant_response);
        INSERT INTO turns VALUES ('{doomed}', 'zebraplan', 'okapianswer')""",
    )
    world.delete(doomed)
    world.run("index")
    assert world.cache_holds("zebraplan")
    world.run("prune", "--yes")
    assert lingering(world) == []
    world.run("index", "--rebuild")
    assert lingering(world) == []
    assert world.show(doomed)["messages"][0]["content"] == "zebraplan"


def test_a_pruned_session_that_comes_back_is_read_again(world, doomed, tmp_path):
    shutil.move(world.log(doomed).parent, tmp_path / "aside")
    world.run("prune", "--yes")
    shutil.move(tmp_path / "aside", world.log(doomed).parent)
    assert [s["title"] for s in world.json("search", "zebraplan")["sessions"]] == ["Takeovertitle"]


def test_undoing_a_prune_brings_the_title_back(world, doomed):
    world.run("workspace", "unassign", "W", doomed)
    world.delete(doomed)
    hangar = Hangar()
    hangar.refresh()
    hangar.workspaces.undo(hangar.upkeep.prune(hangar.upkeep.prunable()))
    hangar.refresh()
    assert [each.title for each in hangar.library().listed(BuiltinView.MISSING)] == [
        "Takeovertitle"
    ]


def test_excluding_erases_the_text_even_without_a_refresh(world, doomed):
    world.configure("exclude = ['shop']")
    world.run("list", "--no-refresh")
    assert lingering(world) == []


def test_a_session_that_moves_into_an_excluded_folder_is_erased(world, doomed):
    world.configure("exclude = ['/src/secret']")
    world.run("index")
    append(world.log(doomed), lines(event("session.context_changed", cwd="/src/secret/deal")))
    assert doomed not in world.ids("--all")
    assert lingering(world) == []
    assert world.json("search", "aardvark", "--no-refresh")["total"] == 3


@pytest.mark.parametrize("place", ["catalog.db", "text-0a1b/turns/x.store", "format-99/catalog.db"])
@pytest.mark.parametrize("how", ["prune", "exclude"])
def test_other_releases_caches_are_erased_too(world, doomed, place, how):
    put(world.own.cache_folder / place, "zebraplan")
    if how == "prune":
        world.delete(doomed)
    else:
        world.configure("exclude = ['shop']")
    world.run("prune", "--yes")
    assert lingering(world) == []
