"""What any release stored opens whole in this one."""

import sqlite3
from contextlib import closing

import pytest

from copilot_hangar.core.workspaces.schema import MIGRATIONS
from support.world import DATA, sql

FORMATS = DATA / "formats"
CURRENT = len(MIGRATIONS)


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump())


@pytest.mark.parametrize("version", range(1, CURRENT + 1))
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
    assert list(map(dump, backups)) == [original] * (version < CURRENT)
