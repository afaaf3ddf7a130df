import shutil
import time

import pytest

from copilot_hangar.core.errors import HangarError
from copilot_hangar.core.hangar import Hangar
from support.world import put, request, snapshot, sql


def test_create_assign_rename_unassign_delete(world):
    first, second = world.cli("First"), world.cli("Second")
    world.file("Contoso", first[:4], second)
    world.file("Auth", first)
    assert world.show(first)["workspaces"] == ["Auth", "Contoso"]
    world.run("workspace", "rename", "contoso", "Contoso Ltd")
    world.run("workspace", "unassign", "Contoso Ltd", first)
    assert [s["id"] for s in world.json("workspace", "show", "Contoso Ltd")["sessions"]] == [second]
    world.run("workspace", "delete", "Auth")
    assert world.json("workspace", "list") == {
        "version": 1,
        "workspaces": [
            {"name": "Contoso Ltd", "sessionCount": 1, "updatedAt": "2026-03-04T10:00:00Z"}
        ],
    }
    assert len(world.ids()) == 2


@pytest.mark.parametrize("same", ["  café straße ", "CAFÉ STRASSE", "Cafe\u0301 Straße"])
def test_names_are_compared_trimmed_normalised_and_folded(world, same):
    world.file("Café Straße")
    assert "already exists" in world.run("workspace", "create", same, code=1).stderr
    world.run("workspace", "delete", same)
    assert world.workspaces() == {}


@pytest.mark.parametrize(
    "name", ["[/x]", "a'; DROP TABLE workspaces; --", "日本 🎉", "100%", "All of it"]
)
def test_names_are_free_text(world, name):
    world.file(name, world.cli())
    assert world.workspaces() == {name: 1}


def test_mistakes_are_explained(world):
    world.file("Contoso")
    world.file("Auth")
    assert "needs a name" in world.run("workspace", "create", " ", code=1).stderr
    assert 'Did you mean "Contoso"?' in world.run("workspace", "show", "Contso", code=1).stderr
    assert "already exists" in world.run("workspace", "rename", "Auth", "contoso", code=1).stderr
    world.run("workspace", "assign", "Auth", world.cli(), "ffff", code=1)
    assert world.workspaces() == {"Auth": 0, "Contoso": 0}


def test_a_missing_session_keeps_its_title_even_without_the_cache(world):
    session_id = world.cli("Old name")
    world.file("W", session_id)
    world.cli("New name", id=session_id)
    world.run("index")
    world.delete(session_id)
    shutil.rmtree(world.own.cache_folder)
    assert [(s["title"], s["state"]) for s in world.sessions("-w", "W")] == [
        ("New name", "missing")
    ]
    assert world.ids() == []


@pytest.mark.parametrize("with_cache", [True, False])
def test_a_folder_without_its_log_is_missing(world, with_cache):
    session_id = world.cli("Was here")
    world.file("W", session_id)
    world.log(session_id).unlink()
    if not with_cache:
        shutil.rmtree(world.own.cache_folder)
    assert [(s["title"], s["state"]) for s in world.sessions("-w", "W")] == [
        ("Was here", "missing")
    ]


def test_prune_only_reports_until_it_is_told(world):
    gone, stays = world.cli("Gone"), world.cli("Stays")
    world.file("W", gone, stays)
    world.delete(gone)
    report = world.run("prune")
    assert "Gone" in report.stdout
    assert "--yes" in report.stderr
    assert world.workspaces() == {"W": 2}
    world.run("prune", "--yes")
    assert world.ids("-w", "W") == world.ids("--all") == [stays]


def test_pruning_one_workspace_leaves_the_others_and_missing(world):
    gone = world.cli()
    world.file("A", gone)
    world.file("B", gone)
    world.delete(gone)
    world.run("prune", "--workspace", "A", "--yes")
    assert world.workspaces() == {"A": 0, "B": 1}


def test_leftovers_stay_readable_after_a_prune(world):
    world.add_sample("copilot-1.0.102")
    assert "Pruned 1 missing session." in world.run("prune", "--yes").stdout
    assert world.run("prune").stdout == "Nothing to prune.\n"
    assert world.show("ff284203")["messages"][1]["content"] == "Zebras have stripes."


@pytest.mark.parametrize("with_cache", [True, False])
def test_prune_leaves_alone_a_source_that_it_could_not_read(world, with_cache):
    chat, gone = world.chat(snapshot(request("Why?"))), world.cli()
    world.file("W", chat, gone)
    world.delete(gone)
    shutil.rmtree(world.user)
    if not with_cache:
        shutil.rmtree(world.own.cache_folder)
    world.run("prune", "--yes")
    assert [(s["id"], s["state"]) for s in world.sessions("-w", "W")] == [(chat, "unreachable")]


def test_prune_spares_a_session_that_came_back_while_it_asked(world):
    session_id = world.cli()
    world.file("W", session_id)
    world.delete(session_id)
    hangar = Hangar()
    hangar.refresh()
    doomed = hangar.upkeep.prunable()
    world.cli(id=session_id)
    assert (len(doomed), hangar.upkeep.prune(doomed).count) == (1, 0)
    assert world.workspaces() == {"W": 1}


def test_undo_keeps_what_another_process_did_in_between(world):
    first, second = world.cli(), world.cli()
    hangar = Hangar()
    hangar.refresh()
    change = hangar.workspaces.assign("New", [hangar.library().find(first)], create=True)
    world.run("workspace", "assign", "New", second)
    hangar.workspaces.undo(change)
    assert world.ids("-w", "New") == [second]


def test_undoing_a_delete_is_refused_while_the_name_is_taken(world):
    world.file("W", world.cli())
    hangar = Hangar()
    change = hangar.workspaces.delete("W")
    world.file("w")
    with pytest.raises(HangarError, match="already exists"):
        hangar.workspaces.undo(change)
    world.run("workspace", "rename", "w", "Other")
    hangar.workspaces.undo(change)
    assert world.workspaces() == {"Other": 0, "W": 1}


def test_several_processes_write_at_once_from_nothing(world):
    ids = [world.cli() for _ in range(8)]

    def run_together(commands):
        processes = [world.spawn(*command) for command in commands]
        assert [(process.communicate()[1], process.returncode) for process in processes] == [
            ("", 0)
        ] * 8

    run_together(("workspace", "create", f"W{number}") for number in range(8))
    run_together(("workspace", "assign", "W0", session_id) for session_id in ids)
    assert world.workspaces() == {f"W{number}": 0 for number in range(8)} | {"W0": 8}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: put(path, b"not a database" * 500), "damaged"),
        (lambda path: put(path, path.read_bytes()[:6000]), "damaged"),
        (lambda path: sql(path, "PRAGMA user_version = 999"), "newer release"),
        (lambda path: sql(path, "PRAGMA user_version = 0"), "not Hangar's"),
    ],
)
def test_a_database_that_cannot_be_used_is_never_overwritten(world, spoil, cause):
    session_id = world.cli()
    world.file("W", session_id)
    path = world.own.workspaces_file
    spoil(path)
    before = path.read_bytes()
    for command in (("workspace", "create", "X"), ("workspace", "list"), ("prune", "--yes")):
        (line,) = world.run(*command, code=1).stderr.splitlines()
        assert str(path) in line
        assert cause in line
    listed = world.run("list")
    assert session_id[:7] in listed.stdout
    assert cause in listed.stderr
    assert path.read_bytes() == before


class TestImport:
    @pytest.fixture
    def legacy(self, world):
        path = world.copilot / "workspaces.db"
        sql(
            path,
            """PRAGMA journal_mode = WAL;
            CREATE TABLE workspaces (id INTEGER PRIMARY KEY, name, created_at);
            CREATE TABLE workspace_sessions (workspace_id, session_id, assigned_at);
            INSERT INTO workspaces VALUES (1, 'Contoso', '2026-01-01'), (2, 'Empty', NULL);""",
        )
        return path

    def add(self, legacy, session_id, at="'2026-01-02 09:00:00'"):
        sql(legacy, f"INSERT INTO workspace_sessions VALUES (1, '{session_id}', {at})")

    def test_it_is_imported_once_and_said(self, world, legacy):
        self.add(legacy, world.cli())
        before = legacy.read_bytes()
        assert "Imported 1 session in 2 workspaces" in world.run("list").stderr
        assert world.run("list").stderr == ""
        assert world.workspaces() == {"Contoso": 1, "Empty": 0}
        assert legacy.read_bytes() == before

    def test_additions_follow_a_rename_and_removals_stay_removed(self, world, legacy):
        first, second = world.cli(), world.cli()
        self.add(legacy, first)
        world.run("workspace", "unassign", "Contoso", first)
        world.run("workspace", "delete", "Empty")
        world.run("workspace", "rename", "Contoso", "Contoso Ltd")
        self.add(legacy, second)
        assert world.workspaces() == {"Contoso Ltd": 1}
        world.run("workspace", "delete", "Contoso Ltd")
        self.add(legacy, world.cli())
        assert world.workspaces() == {}

    def test_it_joins_a_workspace_of_the_same_name(self, world, legacy):
        Hangar().workspaces.create("CONTOSO")
        self.add(legacy, world.cli())
        assert world.workspaces() == {"CONTOSO": 1, "Empty": 0}

    def test_a_session_that_was_never_seen_gets_a_day(self, world, legacy, monkeypatch):
        world.cli()
        self.add(legacy, "not-on-disk-yet", "datetime('now')")
        assert world.show("not-on-disk-yet")["state"] == "ok"
        tomorrow = time.time() + 86_500
        monkeypatch.setattr(time, "time", lambda: tomorrow)
        assert world.show("not-on-disk-yet")["state"] == "missing"

    def test_a_damaged_one_is_named(self, world, legacy):
        world.cli()
        put(legacy, b"rubbish" * 200)
        assert f"{legacy}: file is not a database" in world.run("list").stderr
