"""Filing in bulk, pins, the archive and saved views."""

import json
import time

import pytest

from copilot_hangar.core.agent_access.access import Caller
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.model.builtin_views import BuiltinView
from copilot_hangar.core.model.session import Session
from copilot_hangar.core.text.times import iso_utc
from support.world import sql


@pytest.fixture
def ids(world):
    titles = ["Invoice totals", "Invoice dates", "Login"]
    return [world.cli(t, at=f"2026-03-0{9 - n}T10:00:00Z") for n, t in enumerate(titles)]


def test_a_query_is_filed_in_a_workspace_made_on_the_way(world, ids):
    world.run("workspace", "assign", "W", "--query", "invoice", code=1)
    world.run("workspace", "assign", "W", "--query", " in: ", "--create", code=2)
    world.run("workspace", "assign", "W", "--query", "invoice", "--create")
    assert world.ids("-w", "W") == ids[:2]


def test_ids_are_read_from_a_pipe_in_any_usual_form(world, ids):
    forms = [
        "\n".join(ids[:2]),
        "\r\n".join([*ids[:2], ids[0], "", ""]).encode("utf-16"),
        f"\ufeff{ids[0][:6]}, {ids[1].upper()}",
        json.dumps(ids[:2]),
        world.run("list", "invoice").stdout,
        world.run("list", "invoice", "--json").stdout,
    ]
    for number, text in enumerate(forms):
        world.run("workspace", "assign", f"W{number}", "-", "--create", input=text)
    assert world.workspaces() == {f"W{number}": 2 for number in range(len(forms))}


def test_one_wrong_id_files_nothing(world, ids):
    result = world.run("workspace", "assign", "W", "-", "--create", input=f"{ids[0]} nope", code=1)
    assert "nope" in result.stderr
    assert world.workspaces() == {}


def test_a_thousand_sessions_are_one_transaction_and_one_undo(world):
    world.file("Other")
    hangar = Hangar()
    before = hangar.library().snapshot
    sessions = [Session(f"id-{n}", "", "copilot", "", 0, 0, turns=1) for n in range(1000)]
    change = hangar.workspaces.assign("W", sessions, create=True)
    after = hangar.library().snapshot
    assert (after.revision, len(after.assignments)) == (before.revision + 1, 1000)
    hangar.workspaces.undo(change)
    assert world.workspaces() == {"Other": 0}


def test_pins_lead_the_apps_views_but_not_the_list_command(world, ids):
    world.run("pin", ids[2])
    hangar = Hangar()
    shown = hangar.search.begin(hangar.library(), BuiltinView.ALL, "").all_matches().sessions
    assert [each.id for each in shown] == [ids[2], ids[0], ids[1]]
    assert [each.get("pinned") for each in world.sessions()] == [None, None, True]
    assert world.ids("is:pinned") == [ids[2]]
    world.run("unpin", ids[2])
    assert world.ids("is:pinned") == []


def test_an_archived_session_leaves_lists_and_counts_and_a_search_says_so(world, ids):
    world.file("W", *ids)
    world.run("archive", ids[0])
    assert world.ids() == world.ids("-w", "W") == ids[1:]
    assert world.workspaces() == {"W": 2}
    for command in ("list", "search"):
        found = world.json(command, "invoice")
        assert (found["total"], found["archivedMatches"]) == (1, 1)
        assert "1 more is archived" in world.run(command, "invoice").stderr
        assert "archived" not in world.run(command, "login").stderr
        assert world.json(command, "invoice is:archived")["sessions"][0]["id"] == ids[0]
    assert world.ids("--all") == ids
    assert world.show(ids[0])["archived"] is True
    hangar = Hangar()
    workspace = hangar.library().workspace("W")
    search = hangar.search.begin(hangar.library(), workspace, "invoice")
    matches = search.all_matches()
    assert (search.archived(matches), search.counts(matches).by_view[workspace]) == (1, 1)
    world.run("unarchive", ids[0])
    assert world.ids() == ids


def test_an_archived_workspace_takes_only_the_sessions_that_no_active_one_has(world, ids):
    world.file("Old", *ids[:2])
    world.file("Current", ids[1])
    world.run("archive", "--workspace", "Old")
    assert world.workspaces() == {"Current": 1}
    assert world.json("workspace", "list", "--all")["workspaces"][1]["archived"] is True
    assert world.ids() == ids[1:]
    assert world.ids("-w", "Old") == world.ids("in:old") == ids[:2]
    assert 'Unarchive "Old"' in world.run("unarchive", ids[0]).stdout
    later = world.cli("New work", at=iso_utc(time.time() + 5))
    assert "which is archived" in world.run("workspace", "assign", "Old", later).stdout
    assert "in the archive" in world.run("workspace", "create", "old", code=1).stderr
    assert later in world.ids()
    world.run("unarchive", "--workspace", "Old")
    assert world.ids() == [later, *ids]


@pytest.mark.parametrize("whole", [True, False])
def test_archiving_changes_neither_privacy_nor_copies_nor_exports(world, ids, whole, tmp_path):
    world.file("W", ids[0])
    world.run("workspace", "set", "W", "--keep", "--private")
    world.run("export", "-w", "W", "--to", tmp_path / "out")
    world.run("archive", *(["-w", "W"] if whole else [ids[0]]))
    assert "up to date, with 1 session" in world.run("export", "-w", "W", "--to", "out").stdout
    world.cli("Fork", at="2026-03-09T10:00:00Z")
    world.delete(ids[0])
    assert world.show(ids[0])["state"] == "kept"
    assert [each.id for each in Hangar().access_for(Caller("other")).past] == ids[1:]


def test_a_saved_view_follows_a_renamed_workspace(world):
    world.file("Acme")
    hangar = Hangar()
    hangar.workspaces.save_view("Bugs", 'bug in:acme -workspace:"Acme" in:acme2 plugin:acme')
    hangar.workspaces.rename("Acme", "Acme Ltd")
    (view,) = hangar.library().snapshot.saved_views
    assert view.query == 'bug in:"Acme Ltd" -workspace:"Acme Ltd" in:acme2 plugin:acme'


def test_vs_codes_marks_are_shown_and_not_acted_on(world):
    world.add_sample("vscode-1.139-lost")
    marks = {
        each["id"][:8]: each["sourceMarks"] for each in world.sessions() if "sourceMarks" in each
    }
    assert marks == {"aece851d": ["pinned"], "bc1e439e": ["archived"]}
    assert world.ids("is:pinned") == world.ids("is:archived") == []
    assert "archived in VS Code" in world.run("show", "bc1e439e").stdout
    (state,) = world.user.rglob("state.vscdb")
    sql(state, "UPDATE ItemTable SET value = '[{' WHERE key = 'agentSessions.state.cache'")
    assert "sourceMarks" not in world.show("bc1e439e")
    assert world.show("6101b874")["title"] == "Zones by postcode"
