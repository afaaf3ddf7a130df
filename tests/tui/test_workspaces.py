import pytest

from support.screen import running


@pytest.fixture
def ids(world):
    titles = ("One", "Two", "Three")
    return [world.cli(title, at=f"2026-03-0{9 - n}T10:00:00Z") for n, title in enumerate(titles)]


async def test_marked_sessions_are_assigned_together_and_undone_together(world, ids):
    async with running() as app:
        await app.press("space", "j", "space")
        await app.sees("2 marked")
        await app.type("aNew")
        await app.press("enter")
        await app.is_told("Added 2 sessions")
        assert world.ids("-w", "New") == [ids[0], ids[2]]
        await app.press("u")
        await app.is_told("Undone")
    assert world.workspaces() == {}


async def test_the_picker_offers_matching_workspaces_before_a_new_one(world, ids):
    world.file("Auth")
    world.file("Contoso")
    async with running() as app:
        await app.type("acont")
        await app.press("enter")
        await app.is_told('to "Contoso"')
        await app.type("acont")
        await app.press("down", "enter")
        await app.is_told('to "cont"')
    assert world.workspaces() == {"Auth": 0, "cont": 1, "Contoso": 1}


async def test_take_out_and_undo(world, ids):
    world.file("W", *ids[:2])
    async with running() as app:
        await app.press("x")
        await app.is_told("Choose a workspace")
        await app.open_view("W")
        await app.press("x")
        await app.lists("Two")
        await app.press("u")
        await app.lists("One", "Two")
        await app.open_view("Unassigned")
        await app.lists("Three")


async def test_create_rename_delete_and_undo(world, ids):
    world.file("Old", ids[0])
    async with running() as app:
        await app.type("nold")
        await app.press("enter")
        await app.is_told("already exists")
        await app.open_view("Old")
        await app.type("rNew")
        await app.press("enter")
        await app.is_told("Renamed")
        await app.lists("One")
        await app.press("d", "escape")
        assert world.workspaces() == {"New": 1}
        await app.press("d", "y")
        await app.lists("One", "Two", "Three")
        assert world.workspaces() == {}
        await app.press("u")
        await app.is_told("Undone")
    assert world.workspaces() == {"New": 1}


async def test_prune_shows_what_it_will_remove_and_can_be_undone(world, ids):
    world.file("W", *ids)
    world.delete(ids[1])
    async with running() as app:
        await app.open_view("Missing")
        await app.lists("Two")
        await app.sees("Missing: its log is gone")
        assert any(each.style.strike for each in app.row("Two"))
        await app.press("p")
        await app.sees("Remove 1 missing session")
        assert world.workspaces() == {"W": 3}
        await app.press("enter")
        await app.lists()
        assert world.workspaces() == {"W": 2}
        await app.press("u")
        await app.lists("Two")
    assert world.workspaces() == {"W": 3}


async def test_every_change_is_undone_in_order(world, ids):
    def stored():
        listed = [(each["title"], each["workspaces"]) for each in world.sessions()]
        return world.run("workspace", "list").stdout, listed

    steps = [
        ["n", *"Old", "enter"],
        ["a", *"Old", "enter"],
        ["left", "G", "r", *"New", "enter"],
        ["P"],
        ["enter", "T", *"Mine", "enter"],
        ["x"],
        ["d", "y"],
    ]
    async with running() as app:
        earlier = []
        for keys in steps:
            earlier.append(stored())
            app.app.clear_notifications()
            await app.press(*keys)
            await app.until(lambda: len(app.state.undoable) == len(earlier) and app.notices)
            assert stored() != earlier[-1], keys
        while earlier:
            app.app.clear_notifications()
            await app.press("u")
            await app.is_told("Undone")
            assert stored() == earlier.pop()
        await app.press("u")
        await app.is_told("Nothing to undo")


async def test_an_undo_typed_ahead_waits_for_the_change_before_it(world, ids):
    world.file("W", *ids)
    async with running() as app:
        await app.open_view("W")
        app.burst("x", "u")
        await app.is_told("Undone")
    assert world.workspaces() == {"W": 3}


async def test_opening_a_private_workspace_to_agents_asks_first(world, ids):
    world.file("W", *ids)
    async with running() as app:
        await app.open_view("W")
        await app.press("P")
        await app.sees("⊘")
        await app.press("P")
        await app.sees("Let agents read")
        assert app.state.workspace.private
        await app.press("y")
        await app.until(lambda: not app.state.workspace.private)


async def test_an_export_follows_its_workspace_through_a_rename(world, ids, tmp_path):
    world.file("A", ids[0])
    async with running() as app:
        await app.press("left", "G", "e")
        await app.sees("Export A to")
        world.run("workspace", "rename", "A", "B")
        world.file("A", ids[1])
        app.app.focused.value = str(tmp_path / "out")
        await app.press("enter")
        await app.is_told("1 session")
    exported = "".join(path.read_text("utf-8") for path in (tmp_path / "out").rglob("*.md"))
    assert "One" in exported
    assert "Two" not in exported
