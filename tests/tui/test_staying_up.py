"""No key, size or failure ends the app, and no failure goes unmentioned."""

import os
import random

import pytest
from textual import events

from copilot_hangar.core.catalog.reader import SessionReader
from copilot_hangar.core.export.exporter import Exporter
from copilot_hangar.core.export.run import ExportReport
from copilot_hangar.core.hangar import Hangar
from copilot_hangar.core.library.loader import LibraryLoader
from copilot_hangar.core.search.search import Search
from copilot_hangar.core.search.service import SearchService
from copilot_hangar.core.watching import Watcher
from copilot_hangar.core.workspaces.workspaces import Workspaces
from copilot_hangar.tui import keys
from copilot_hangar.tui.app import HangarApp
from support.screen import Driver, running

SEEDS = range(int(os.environ.get("HANGAR_TEST_SEEDS", "2")))
STEPS = 120
SIZES = [(1, 1), (10, 3), (3, 30), (200, 2), (24, 8), (80, 24), (80, 24), (120, 35), (200, 50)]
BOUND = sorted({key for each in keys.ACTIONS.values() for key in each.keys.split(",") if key})
KEYS = [*BOUND, *'y日[*"', "backspace", "ctrl+d", "ctrl+u", *["enter", "escape"] * 6]
KEYS.remove("q")


def broken(*_, **__):
    raise ZeroDivisionError("planted")


@pytest.mark.parametrize("seed", SEEDS)
async def test_random_keys_clicks_and_sizes(world, clipboard, monkeypatch, tmp_path, seed):
    world.add_sample("copilot-1.0.102")
    world.file("Shop [/b]", *world.ids()[:5])
    monkeypatch.setenv("PATH", str(tmp_path))  # Nothing can be launched.
    monkeypatch.chdir(tmp_path)
    # A typed path can be any.
    monkeypatch.setattr(Exporter, "export", lambda *_: ExportReport(tmp_path))
    chance = random.Random(seed)
    async with running(toasts=True) as app:
        for _ in range(STEPS):
            roll = chance.random()
            if roll < 0.12:
                await app.pilot.resize_terminal(*chance.choice(SIZES))
            elif roll < 0.2:
                x, y = (chance.randrange(max(1, each)) for each in app.app.size)
                if y < app.app.size.height - 1:  # The footer has a way to quit.
                    for kind in (events.MouseDown, events.MouseUp):
                        app.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
            elif roll < 0.3:
                app.burst(*[chance.choice(KEYS)] * 8)
            else:
                app.burst(*chance.choices(KEYS, k=chance.randint(1, 4)))
            await app.pilot.pause()
            if app.app.return_value is not None:  # The palette has one too.
                return
        await app.pilot.resize_terminal(120, 35)
        await app.press(*["escape"] * 8, "?")
        await app.sees("Search the sessions")


async def test_paging_while_the_palette_fills(world):
    world.cli()
    async with running() as app:
        app.burst("ctrl+p", *["pagedown"] * 30, "s", *["pagedown", "o", "pageup", "backspace"] * 10)
        app.burst("ctrl+u", *"change the order", "enter")
        await app.sees("newest started")


@pytest.mark.parametrize("key", ["a", "S", "R", "d", "r", "?", "ctrl+p"])
async def test_a_dialog_survives_a_tiny_terminal(world, key):
    world.file("W", world.cli(cwd="/src/a"))
    for _ in range(3):
        world.cli(cwd="/src/b", repository="contoso/b")
    async with running() as app:
        await app.open_view("W")
        await app.press(key)
        await app.until(lambda: app.app.screen is not app.main)
        for size in ((10, 3), (1, 1), (80, 24)):
            await app.pilot.resize_terminal(*size)
            await app.press("down", "pagedown")
        await app.sees("esc")


@pytest.mark.parametrize(
    "part",
    [
        (Watcher, "refresh"),
        (Watcher, "wait"),
        (LibraryLoader, "current"),
        (SearchService, "prepare"),
    ],
    ids=lambda part: part[1],
)
async def test_a_failure_while_loading_is_told_and_ends_the_wait(world, monkeypatch, part):
    world.cli()
    monkeypatch.setattr(*part, broken)
    async with HangarApp(Hangar()).run_test() as pilot:
        app = Driver(pilot)
        await app.is_told("ZeroDivisionError: planted")
        await app.until(lambda: "Reading your history" not in app.text)
        assert app.notices.count("planted") == 1
        await app.press("?")
        await app.sees("Search the sessions")


async def test_loading_is_tried_again_after_a_failure(world, monkeypatch):
    world.cli("At last")
    monkeypatch.setattr("copilot_hangar.tui.background.loader._SECONDS_BEFORE_RETRYING", 0.05)
    with monkeypatch.context() as patch:
        patch.setattr(Watcher, "refresh", broken)
        async with running(expects_bugs=True) as app:
            await app.sees("could not be read")
            patch.undo()
            await app.lists("At last")


@pytest.mark.parametrize(
    ("part", "typed"),
    [
        ((Search, "title_matches"), ["/", "a"]),
        ((Search, "all_matches"), ["/", *"apricot"]),
        (("copilot_hangar.tui.panes.top_bar.complete",), ["/", "r"]),
        ((SessionReader, "read"), ["j"]),
        ((SessionReader, "read"), ["H"]),
        ((Workspaces, "create"), ["n", "W", "enter"]),
        ((Exporter, "export"), ["e", "enter"]),
        (("copilot_hangar.core.library.suggestions.suggest",), ["S"]),
    ],
    ids=["titles", "content", "completion", "preview", "copy", "change", "export", "action"],
)
async def test_a_failure_behind_a_key_is_told_and_the_keys_still_work(
    world, monkeypatch, part, typed
):
    world.cli("One")
    world.cli("Two")
    async with running(expects_bugs=True) as app:
        monkeypatch.setattr(*part, broken)
        await app.press(*typed)
        await app.is_told("ZeroDivisionError: planted")
        await app.press("escape", "?")
        await app.sees("Search the sessions")
