"""Each version of the database's tables opens whole, and is backed up before it is migrated."""

import sqlite3
from contextlib import closing

import pytest

from support.world import DATA, sql

FORMATS = DATA / "formats"
VERSIONS = sorted(int(path.stem.partition("-v")[2]) for path in FORMATS.glob("workspaces-v*.sql"))


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


def version_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_every_earlier_version_has_a_fixture(world):
    world.file("New")
    assert set(range(1, version_of(world.own.workspaces_file))) <= set(VERSIONS)


@pytest.mark.parametrize("version", VERSIONS)
def test_each_version_of_the_database(world, version):
    path = world.own.workspaces_file
    sql(path, (FORMATS / f"workspaces-v{version}.sql").read_text("utf-8"))
    original = dump(path)

    def assert_whole():
        assert world.workspaces().items() >= {("Contoso", 2), ("Café 日本", 1)}
        assert world.sessions("-w", "Café 日本")[0]["title"] == "Postgres upgrade: plan"
        if version >= 4:
            labelled = world.show("10338c87")
            assert (labelled["title"], labelled["note"]) == ("My title", "My note")
            assert "repo contoso/*" in world.run("workspace", "show", "Contoso").stdout
        if version >= 3:
            assert world.json("workspace", "list")["workspaces"][1]["private"] is True
        if version >= 2:
            kept = world.show("88ff4348")
            assert kept["state"] == "kept"
            assert (
                kept["messages"][1]["content"] == "Take a snapshot, run pg_upgrade, then analyze."
            )

    assert_whole()
    world.run("workspace", "create", "Forces the migration")
    assert_whole()
    backups = list(path.parent.glob("*.backup.db"))
    assert list(map(dump, backups)) == ([original] if version < version_of(path) else [])
