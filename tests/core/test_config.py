"""A mistake in config.toml costs as little as it can, and never lets more into the cache."""

import os
import shutil

import pytest

from copilot_hangar.core.hangar import Hangar
from support.world import put, request, snapshot

GOOD = "exclude = ['secret']\n[sources]\nvscode = false\n"


@pytest.fixture(autouse=True)
def history(world):
    world.cli("Public")
    world.cli("Takeover", "zebraplan", cwd="/src/secret")
    world.chat(snapshot(request("okapiplan"), customTitle="Editor"))


def titles(world):
    return sorted(session["title"] for session in world.sessions())


def leaks(world):
    return world.cache_holds("zebraplan") or world.cache_holds("okapiplan")


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ("gemni = false", "no source `gemni`"),
        ("theme = 'nord'", "`theme` is under [sources]"),
        ("[export]\nfolder = 3\ninterval = 9", "export.folder"),
        ("[export]\nfoldr = 'x'", "export.foldr"),
        ("[roots]\ncopilot = 'x'", "roots.copilot"),
        ("[colours]\nx = 1", "unknown setting `colours`"),
    ],
)
def test_one_wrong_key_costs_only_that_key(world, mistake, named):
    world.configure(GOOD + mistake)
    assert named in world.run("index").stderr
    assert titles(world) == ["Public"]
    assert not leaks(world)


def test_the_other_keys_of_a_table_hold(world):
    world.configure("[export]\nfolder = 3\ninterval = 9\n[keys]\ncopy = 1\nquit = 'Q'")
    assert (Hangar().config.export.interval, Hangar().config.keys) == (9, {"quit": "Q"})


@pytest.mark.parametrize(
    "broken",
    [
        "theme = \n" + GOOD,
        "theme = ",
        "exclude = 'secret'\n[sources]\nvscode = false",
        "exclude = ['[x']\n[sources]\nvscode = 'no'",
        "excludes = ['secret']\n[source]\nvscode = false",
        "[sources]\nvscode = false\nexclude = ['secret']",
    ],
)
def test_the_last_good_limits_stay_in_force_even_without_a_cache(world, broken):
    world.configure(GOOD)
    world.run("index")
    world.configure(broken)
    shutil.rmtree(world.own.cache_folder)
    for _ in range(2):
        assert "stay in force" in world.run("index").stderr
    assert titles(world) == ["Public"]
    assert not leaks(world)


@pytest.mark.parametrize("ran_before", [False, True])
@pytest.mark.parametrize(
    "broken",
    ["theme = \nexclude = ['secret']", "[sources\nvscode = false", "exclude = 'secret'"],
)
def test_with_no_last_good_limits_nothing_is_cached_until_it_is_mended(world, broken, ran_before):
    if ran_before:
        world.run("index")
    world.configure(broken)
    assert "until it is mended" in world.run("list").stderr
    assert titles(world) == []
    assert not (leaks(world) or world.cache_holds("Public"))
    world.configure(GOOD)
    assert titles(world) == ["Public"]


def test_a_broken_file_that_sets_no_limits_hides_nothing(world):
    world.configure("theme = \n# exclude = []")
    assert "using the defaults" in world.run("list").stderr
    assert titles(world) == ["Editor", "Public", "Takeover"]


def test_limits_that_were_lifted_do_not_come_back(world):
    for text in (GOOD, ""):
        world.configure(text)
        world.run("index")
    world.configure("theme = ")
    assert titles(world) == ["Editor", "Public", "Takeover"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="named pipes")
def test_a_file_that_cannot_be_opened_might_set_limits(world):
    world.own.config_folder.mkdir()
    os.mkfifo(world.own.config_file)
    assert "not a regular file; until it is mended" in world.run("list").stderr


@pytest.mark.parametrize(
    "setting",
    [r'exclude = ["C:\src\x"]', r'exclude = ["C:\Users\dev"]', r'exclude = ["C:\temp\new"]'],
)
def test_a_windows_path_in_double_quotes_is_explained(world, setting):
    world.configure(setting)
    assert "single quotes" in world.run("list").stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_as_notepad_saves_it(world, encoding):
    put(world.own.config_file, GOOD.replace("\n", "\r\n").encode(encoding))
    assert world.run("index").stderr == ""
    assert titles(world) == ["Public"]


def test_turning_a_source_off_takes_its_text_off_the_disk(world):
    world.file("W", *world.ids())
    world.run("workspace", "set", "W", "--keep")
    assert world.cache_holds("okapiplan")
    world.configure("sources.vscode = false")
    world.run("list")
    assert not world.cache_holds("okapiplan")
