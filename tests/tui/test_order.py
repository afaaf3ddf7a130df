"""Marks, pins, the archive, saved views, merging, reports, export options and backups."""

import pytest

from support.screen import running
from support.world import put

TITLES = ["Invoice one", "Invoice two", "Login", "Invoice three"]


@pytest.fixture
def ids(world):
    return [world.cli(t, t, at=f"2026-03-0{9 - n}T10:00:00Z") for n, t in enumerate(TITLES)]


async def command(app, words):
    await app.press("ctrl+p", *words, "enter")


async def test_all_results_are_filed_with_one_key_and_one_undo(world, ids):
    async with running() as app:
        await app.press("/", *"invoice", "enter", "+", "a", *"Bills", "enter")
        await app.is_told('Added 3 sessions to "Bills"')
        await app.press("u")
        await app.is_told("Undone")
    assert world.workspaces() == {}


async def test_a_range_is_marked_in_either_direction(ids):
    async with running() as app:
        await app.press("down", "space", "down", "m")
        assert app.state.marked == set(ids[1:])
        await app.press("-", "up", "space", "home", "m")
        assert app.state.marked == set(ids[:3])


async def test_a_pin_goes_to_the_top_and_the_archive_has_a_view(ids):
    async with running() as app:
        await app.press("end", "*")
        await app.lists(TITLES[3], *TITLES[:3])
        assert "Pinned" in app.text and "★" in app.row("three").text
        await app.press("down", "A")
        await app.lists(TITLES[3], *TITLES[1:3])
        await app.press("/", *"invoice", "enter")
        await app.sees("1 more archived")
        await app.press("escape")
        await app.open_view("Archived")
        await app.lists(TITLES[0])
        await app.press("A")
        await app.lists(TITLES[3], *TITLES[:3])


async def test_a_workspace_is_archived_and_found_again(world, ids):
    world.file("Northwind", *ids[1:])
    async with running() as app:
        await app.press("left", "end", "A")
        await app.lists(TITLES[0])
        await app.until(lambda: "Northwind" not in app.text)
        await command(app, "open an archived")
        await app.sees("3 sessions · archived")
        await app.press("enter")
        await app.lists(*TITLES[1:])
        await app.press("A")
        await app.is_told("Unarchived")
    assert world.workspaces() == {"Northwind": 3}


async def test_a_saved_view_stays_up_to_date_and_is_remembered(world, ids):
    world.file("Shop", *ids[1:])
    async with running() as app:
        await app.open_view("Shop")
        await app.press("/", *"invoice", "ctrl+s", *"Bills", "enter")
        await app.until(lambda: app.state.saved_view)
        assert (app.state.view.query, app.state.search_text) == ("in:Shop invoice", "")
        await app.lists(TITLES[1], TITLES[3])
        world.run("workspace", "assign", "Shop", ids[0])
        await app.lists(TITLES[0], TITLES[1], TITLES[3])
    world.run("workspace", "delete", "Shop")
    async with running() as app:
        await app.sees("no workspace named")
        await app.press("R", *"login", "enter")
        await app.lists("Login")
        await app.press("r", *"Logins", "enter")
        await app.is_told("Renamed")
        assert app.state.saved_view.name == "Logins"
        await app.press("d", "y")
        await app.lists(*TITLES)


async def test_renaming_onto_a_taken_name_offers_to_merge(world, ids):
    world.file("Acme", ids[0])
    world.file("Contoso", ids[1])
    async with running() as app:
        await app.open_view("Acme")
        await app.press("r", *"contoso", "enter")
        await app.sees("Merge workspaces")
        await app.press("y")
        await app.lists(*TITLES[:2])
        await app.press("u")
        await app.lists(TITLES[1])
        await command(app, "merge this")
        await app.sees("Merge Contoso into")
        await app.press("enter")
        await app.sees("Merge workspaces")
        await app.press("y")
        await app.is_told('Merged "Contoso" into "Acme"')


async def test_the_overview_takes_a_period_and_its_report_is_copied(world, ids, clipboard):
    world.file("Contoso", *ids)
    async with running() as app:
        await app.open_view("Contoso")
        await app.press("w", *"2026-03-07..2026-03-08", "enter")
        await app.sees("2 sessions · 2 turns")
        await app.press("W")
        await app.until(lambda: clipboard)
    assert clipboard[0].startswith("# Contoso: Sat 7 Mar to Sun 8 Mar 2026")


async def test_the_export_dialog_has_the_options_and_counts_secrets(world):
    world.cli("One", "Use ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8 in /home/dev/src/shop/a.py")
    async with running() as app:
        await app.press("e", *"~/a b", "down", "space", "down", "space", "enter")
        await app.sees("at least one format")
        await app.press("down", "space", "down", "down", "down", "space", "enter")
        await app.is_told("Redacted 1 secret.")
    (page,) = (world.home / "a b").glob("sessions/*.html")
    assert " in a.py" in page.read_text("utf-8")
    assert not list((world.home / "a b").glob("*.md"))


async def test_a_damaged_database_is_restored_with_a_key(world, ids):
    world.file("Contoso", ids[0])
    put(world.own.workspaces_file, b"junk" * 2048)
    async with running() as app:
        await app.sees("restore the latest backup")
        await app.press("B")
        await app.sees("Go back to the backup")
        await app.press("y")
        await app.is_told("Restored")
        await command(app, "back up the")
        await app.sees("Back up to")
        await app.press("enter")
        await app.is_told("Backed up 1 workspace")
