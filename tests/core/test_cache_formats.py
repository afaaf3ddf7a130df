"""Two releases share a cache folder without erasing each other's files."""

import os
import time

import pytest

from copilot_hangar.core.catalog import cache_folders, store
from support.world import put

LONG_AGO = (time.time() - 30 * 86400,) * 2


def as_next_release(patch):
    for module in (cache_folders, store):
        patch.setattr(module, "FORMAT", module.FORMAT + 1)


def test_two_releases_take_turns_without_reading_anything_again(world, monkeypatch):
    world.cli()
    for expected in (1, 0, 0):
        assert world.json("index")["read"] == expected
        with monkeypatch.context() as patch:
            as_next_release(patch)
            assert world.json("index")["read"] == expected


@pytest.mark.parametrize("place", ["catalog.db", "text-0a1b/revision", "format-3/catalog.db"])
def test_a_cache_is_cleared_away_only_once_it_has_gone_unused(world, place):
    old = put(world.own.cache_folder / place, "older")
    world.run("index")
    assert old.exists()
    for path in world.own.cache_folder.rglob("*"):
        os.utime(path, LONG_AGO)
    world.run("index")
    assert not old.exists()
    assert (world.cache / "catalog.db").exists()
