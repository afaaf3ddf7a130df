"""The last looks that Hangar takes before it writes or prunes. Each is the only one to object."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from copilot_hangar.core.errors import StorageError
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.workspaces.database import WorkspaceDatabase
from support.world import put


def test_nothing_is_written_to_a_database_with_a_damaged_table(world):
    world.file("W", world.cli())
    path = world.own.workspaces_file
    with closing(sqlite3.connect(path)) as database:
        sql = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        page, size = database.execute(sql, ["labels"]).fetchone()
    content = bytearray(path.read_bytes())
    content[(page - 1) * size : page * size] = bytes(size)
    put(path, bytes(content))
    with pytest.raises(StorageError, match="damaged"), WorkspaceDatabase(path).writing() as writing:
        writing.execute("DELETE FROM assignments")
    assert path.read_bytes() == content


def test_a_cut_in_the_databases_last_page_is_noticed(world):
    world.file("W", world.cli())
    put(world.own.workspaces_file, world.own.workspaces_file.read_bytes()[:-1])
    assert "cut short" in world.run("workspace", "list", code=1).stderr


def test_prune_spares_a_session_whose_root_went_away_while_it_asked(world, tmp_path):
    world.file("W", session_id := world.cli())
    world.delete(session_id)
    hangar = Hangar()
    hangar.refresh()
    doomed = hangar.upkeep.prunable()
    shutil.move(world.copilot, tmp_path / "unmounted")
    assert (len(doomed), hangar.upkeep.prune(doomed).count) == (1, 0)


def test_prune_spares_a_session_that_got_a_kept_copy_while_it_asked(world):
    world.file("W", session_id := world.cli())
    world.delete(session_id)
    hangar = Hangar()
    hangar.refresh()
    doomed = hangar.upkeep.prunable()
    world.cli(id=session_id)
    world.run("workspace", "set", "W", "--keep")
    world.delete(session_id)
    assert (len(doomed), hangar.upkeep.prune(doomed).count) == (1, 0)
    assert world.show(session_id)["state"] == "kept"
