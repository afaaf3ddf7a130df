"""Merging one workspace into another."""

import pytest

from copilot_hangar.core.agent_access.access import Caller
from copilot_hangar.core.hangar import Hangar


def seen_by_agents():
    return {each.name for each in Hangar().access_for(Caller("other")).past}


def test_the_result_holds_what_either_held_and_no_more(world):
    names = ["ruled", "out of both", "out of A", "out of B"]
    ids = {name: world.cli(name, name, cwd="/src/a") for name in names}
    world.file("A", world.cli("assigned", cwd="/elsewhere"))
    world.file("B", ids["out of A"], ids["out of B"])
    world.run("workspace", "rule", "A", "--folder", "/src/a")
    world.run("workspace", "unassign", "A", ids["out of both"], ids["out of A"])
    world.run("workspace", "unassign", "B", ids["out of B"])
    world.run("workspace", "merge", "a", "b")
    world.cli("future", cwd="/src/a")
    titles = {each["title"] for each in world.sessions("-w", "B")}
    assert titles == {"ruled", "out of A", "out of B", "assigned", "future"}
    assert world.workspaces() == {"B": 5}


@pytest.mark.parametrize("order", [("Closed", "Open"), ("Open", "Closed")])
def test_privacy_and_kept_copies_survive_either_way_round(world, order):
    secret, plain = world.cli("Secret", "hush"), world.cli("Plain", "hello")
    world.file("Closed", secret)
    world.file("Open", plain)
    world.run("workspace", "set", "Closed", "--private", "--keep")
    world.cli("Fork", "hush")
    world.cli("Unrelated", "other")
    world.delete(secret)
    assert "keeps copies and is private" in world.run("workspace", "merge", *order).stdout
    world.delete(plain)
    assert [world.show(each)["state"] for each in (secret, plain)] == ["kept", "kept"]
    assert seen_by_agents() == {"Unrelated"}


def test_the_fork_of_a_pruned_private_session_stays_private(world):
    world.file("Closed", parent := world.cli("Secret", "hush"))
    world.file("Open")
    world.run("workspace", "set", "Closed", "--private")
    world.cli("Fork", "hush")
    world.delete(parent)
    world.run("prune", "--yes")
    world.run("workspace", "merge", "Closed", "Open")
    world.run("index", "--rebuild")
    assert seen_by_agents() == set()


def test_a_removal_cannot_open_a_private_session_that_is_out_of_sight(world):
    secret = world.cli("Secret", cwd="/src/deal")
    world.file("Open", secret)
    world.run("workspace", "unassign", "Open", secret)
    world.file("Closed")
    world.run("workspace", "rule", "Closed", "--folder", "/src/deal")
    world.run("workspace", "set", "Closed", "--private")
    world.configure('exclude = ["/src/deal"]')
    world.run("workspace", "merge", "Closed", "Open")
    world.configure("")
    assert world.ids("-w", "Open") == [secret]


def test_renaming_onto_a_taken_name_offers_the_merge(world, monkeypatch):
    world.file("Acme Ltd", world.cli())
    world.file("Contoso")
    refused = world.run("workspace", "rename", "Acme Ltd", "contoso", code=1)
    assert "hangar workspace merge 'Acme Ltd' Contoso" in refused.stderr
    assert "itself" in world.run("workspace", "merge", "Contoso", "contoso", code=1).stderr
    monkeypatch.setattr("copilot_hangar.cli.workspaces.can_ask", lambda: True)
    world.run("workspace", "rename", "Acme Ltd", "contoso", input="y\n")
    assert world.workspaces() == {"Contoso": 1}
