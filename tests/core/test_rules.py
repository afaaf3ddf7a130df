import pytest

from support.agent import connected
from support.screen import running
from support.world import request, snapshot


def rule(world, *arguments, name="W", **options):
    return world.run("workspace", "rule", name, *arguments, **options)


@pytest.mark.parametrize(
    ("glob", "folder", "matches"),
    [
        ("/src/api", "/src/api/deep/er", True),
        ("/src/api/", "/src/api", True),
        ("/src/api", "/src/api2", False),
        ("/src/contoso-*", "/src/contoso-web/app", True),
        ("/src/*/api", "/src/a/b/api", False),
        ("/src/**/api", "/src/a/b/api", True),
        ("contoso-*", "/anywhere/contoso-web", True),
        ("/src/API", "/src/api", False),
        ("~/src", "{home}/src/x", True),
        ("C:\\src\\Shop", "c:\\SRC\\shop\\x", True),
        ("C:\\src\\*", "/mnt/c/src/shop", True),
        ("/mnt/c/Src", "c:\\src\\shop", True),
        ("Contoso*", "D:\\Contoso Web", True),
        ("/home/dev", "\\\\wsl.localhost\\Ubuntu\\home\\dev\\x", True),
        ("/src/cafe\u0301", "/src/café", True),
        ("/src/[[]x]", "/src/[x]", True),
    ],
)
def test_folder_globs(world, glob, folder, matches):
    world.cli(cwd=folder.format(home=world.home))
    world.file("W")
    rule(world, "--folder", glob)
    assert world.workspaces() == {"W": int(matches)}


def test_repository_and_branch_rules_cover_past_and_future_until_removed(world):
    past = world.cli(repository="Contoso/api")
    world.cli(repository="fabrikam/contoso")
    world.file("W")
    assert "1 session" in rule(world, "--repo", "contoso/*").stdout
    rule(world, "--branch", "release/*")
    future = world.cli(branch="release/2/fix")
    assert world.ids("-w", "W") == world.ids("in:w") == [past, future]
    rule(world, "--repo", "contoso/*", "--remove")
    assert world.ids("-w", "W") == [future]
    assert "has no rule" in rule(world, "--repo", "x", "--remove", code=1).stderr


def test_a_session_taken_out_stays_out_until_it_is_put_back(world):
    session_id = world.cli()
    world.file("W")
    rule(world, "--folder", "shop")
    assert "Took 1 session" in world.run("workspace", "unassign", "W", session_id).stdout
    rule(world, "--folder", "/home")
    assert world.workspaces() == {"W": 0}
    world.run("workspace", "assign", "W", session_id)
    assert world.workspaces() == {"W": 1}


@pytest.mark.parametrize("only", [(), ("--workspace", "W")])
def test_what_was_pruned_is_not_brought_back_by_a_rule(world, only):
    session_id = world.cli()
    world.file("W")
    rule(world, "--folder", "shop")
    world.delete(session_id)
    assert world.workspaces() == {"W": 1}
    world.run("prune", "--yes", *only)
    assert world.workspaces() == {"W": 0}


@pytest.mark.parametrize(
    ("glob", "reason"),
    [("a[b", "never closed"), (" ", "empty"), ("[z-a]", "backwards"), ("{a,b}", "not supported")],
)
def test_a_bad_glob_is_refused_with_the_reason(world, glob, reason):
    world.file("W")
    assert reason in rule(world, "--folder", glob, code=1).stderr


async def test_rules_count_for_keep_export_and_privacy(world, tmp_path):
    session_id = world.cli("HUSH", "apricot")
    world.file("W")
    world.run("workspace", "set", "W", "--keep", "--private")
    rule(world, "--folder", "shop")
    world.delete(session_id)
    assert "Exported 1 session" in world.run("export", "-w", "W", "--to", tmp_path / "out").stdout
    assert "only copy" in rule(world, "--folder", "shop", "--remove", code=1).stderr
    async with connected("not-on-disk-yet") as agent:
        assert "HUSH" not in await agent.call("recall", query="apricot")
        rule(world, "--folder", ".")  # Where the caller was started.
        assert "HUSH" in await agent.call("recall", query="apricot")


@pytest.fixture
def customers(world):
    for repository in ("contoso/api", "contoso/api", "contoso/web"):
        world.cli(repository=repository, cwd=f"/home/dev/src/{repository[8:]}")
    folders = "src/api clients/acme/a clients/acme/b src/fab-ios src/fab-web src src . .".split()
    for number, folder in enumerate(folders):
        uri = f"file:///home/dev/{folder}".removesuffix("/.")
        world.chat(snapshot(request("Why?")), uri=uri, storage=str(number))


def test_suggestions(world, customers):
    assert world.run("workspace", "suggest").stdout.splitlines() == [
        "contoso: 4 sessions in 2 repositories (repo contoso/*, folder /home/dev/src/api)",
        "acme: 2 sessions in 2 folders (folder /home/dev/clients/acme)",
        "fab: 2 sessions in 2 folders (folder /home/dev/src/fab-*)",
    ]
    world.run("workspace", "suggest", "--accept")
    assert world.workspaces() == {"acme": 2, "contoso": 4, "fab": 2}
    assert world.run("workspace", "suggest").stdout == ""


async def test_a_new_user_accepts_renames_and_skips_in_ten_keys(world, customers):
    async with running() as app:
        await app.sees("Press S for")
        await app.press("S", "j", "space", "j", "r", "F", "A", "B", "enter", "enter")
        await app.is_told("Set up 2 workspaces")
        assert world.workspaces() == {"contoso": 4, "FAB": 2}
        await app.press("u")
        await app.is_told("Undone")
    assert world.workspaces() == {}


async def test_the_editor_counts_as_you_type_and_the_preview_says_why(world, customers):
    world.file("W")
    rule(world, "--folder", "acme")
    async with running() as app:
        await app.open_view("W")
        await app.press("R", "tab")
        await app.type("contoso/[")
        await app.sees("never closed")
        await app.press("enter", "backspace", "*")
        await app.sees("Matches 3 sessions.  All rules: 5.")
        await app.press("down", "ctrl+d")
        await app.sees("All rules: 3.")
        await app.press("enter")
        await app.sees("In W (rule: repo contoso/*)")
    assert world.workspaces() == {"W": 3}


async def test_the_picker_puts_the_likeliest_workspace_first(world):
    world.file("Aardvark", world.cli(cwd="/a"))
    world.file("Zebra", world.cli(cwd="/z"))
    newest = world.cli(cwd="/z", at="2026-05-01T00:00:00Z")
    async with running() as app:
        await app.press("a", "enter")
        await app.is_told("Added")
    assert world.show(newest)["workspaces"] == ["Zebra"]


def test_a_pruned_session_stays_away_while_its_source_is_out_of_reach(world):
    pruned, other = world.cli(), world.cli()
    world.file("W", pruned)
    world.run("workspace", "rule", "W", "--folder", "shop")
    world.delete(pruned)
    world.run("prune", "--yes")
    world.copilot.rename(world.home / "unmounted")
    assert world.ids() == world.ids("-w", "W") == [other]
