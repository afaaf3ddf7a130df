import os
import shutil
import subprocess
import sys

import pytest

from copilot_hangar.core import watching
from copilot_hangar.core.catalog import lookout
from support.presence import lock
from support.screen import running
from support.world import append, exchange, put, request, snapshot

LATER = "2026-04-01T10:00:00Z"


@pytest.fixture
def without_notifications(monkeypatch):
    monkeypatch.setattr(watching.Notifications, "watch", lambda self, folders: None)


def test_live_lasts_as_long_as_the_process(world):
    session_id = world.cli()
    world.run("index")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as copilot:
        lock(world, session_id, copilot.pid)
        assert world.sessions()[0]["live"] is True
        copilot.kill()
    assert world.sessions()[0]["live"] is False


def test_a_lock_older_than_the_process_with_its_pid_is_stale(world):
    os.utime(lock(world, world.cli(), os.getpid()), (1e9, 1e9))
    assert world.sessions()[0]["live"] is False


def test_another_machines_pids_mean_nothing_here(world):
    world.copilot = world.home / "laptop/.copilot"
    lock(world, world.cli(), os.getpid())
    world.configure("homes = ['laptop']")
    assert world.sessions()[0]["live"] is False


async def test_polling_alone_follows_a_session_from_launch_to_exit(world, without_notifications):
    async with running() as app:
        put(world.log("new-1").with_name("workspace.yaml"), "name: Fresh\nuser_named: true\n")
        await app.until(lambda: app.state.library.sessions)
        put(world.log("new-1"), exchange("One"))
        await app.lists("Fresh")
        held = lock(world, "new-1", os.getpid())
        await app.sees("○ idle")
        append(world.log("new-1"), exchange("Two", "It grew.", LATER))
        await app.sees("It grew.")
        held.unlink()
        await app.until(lambda: "○" not in app.text)
        world.chat(snapshot(request("Hi", at="2026-05-01T00:00:00Z"), customTitle="Editor"))
        await app.lists("Editor", "Fresh")


@pytest.mark.parametrize("route", ["notification", "sweep"])
async def test_an_old_session_that_grows_is_noticed(world, monkeypatch, request, route):
    monkeypatch.setattr(lookout, "_RECENT_SESSIONS", 0)
    if route == "sweep":
        request.getfixturevalue("without_notifications")
        monkeypatch.setattr(watching, "SWEEP_SECONDS", 0.1)
    session_id = world.cli()
    async with running() as app:

        def has_grown():
            append(world.log(session_id), exchange("More"))  # The watch may not be set up yet.
            return app.main.sessions.rows[0].turns > 1

        await app.until(has_grown)


async def test_neither_the_cursor_nor_the_scroll_moves(world):
    numbered = "\n\n".join(f"Line {number}" for number in range(99))
    for day in range(1, 29):
        last = world.cli(f"Day {day}", answer=numbered, at=f"2026-02-{29 - day:02}T10:00:00Z")
    async with running(size=(120, 16)) as app:
        await app.press("G")
        await app.sees("─ Day 28 ─")
        await app.press("tab", "pagedown", "pagedown")
        await app.until(lambda: app.main.preview.scroll_y > 20)

        def both_panes():
            return [line[22:60] + line[72:90] for line in app.lines[2:-2]]

        before = both_panes()
        world.cli("Newest", at=LATER)
        append(world.log(last), exchange("More", at="2026-02-01T11:00:00Z"))
        await app.until(lambda: app.titles[0] == "Newest" and app.main.sessions.current.turns == 2)
        await app.main.preview.settled()
        assert both_panes() == before
        assert "Line 12" in "".join(before)


async def test_another_processs_filing_appears(world):
    session_id = world.cli()
    async with running() as app:
        world.file("From outside", session_id)
        await app.sees("In From outside")


@pytest.mark.parametrize(
    "upset",
    [
        lambda world: shutil.rmtree(world.own.cache_folder),
        lambda world: world.configure("exclude = ['x']"),
    ],
)
async def test_a_cache_that_starts_over_is_rebuilt_behind_the_typing(world, upset, monkeypatch):
    monkeypatch.setattr(watching, "SWEEP_SECONDS", 3600)
    world.cli("Bird")
    async with running() as app:
        await app.type("/bi")
        before = app.state.library
        upset(world)
        await app.main.reload()
        await app.until(lambda: app.state.library is not before and app.state.library.sessions)
        await app.lists("Bird")
        assert app.main.focused is app.main.top_bar.box
