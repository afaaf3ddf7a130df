"""Titles, notes, the overview, sorting, the current folder and shell completion."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from support.screen import running
from support.world import append, edited, event, exchange, lines


def test_a_title_and_a_note_are_shown_searched_and_removable(world, tmp_path):
    session_id = world.cli("Agent's", answer="apricot")
    world.cli("Other", answer="apricot")
    world.run("label", session_id, "--title", "Quince plan")
    world.run("label", session_id, "--note", "Ask about medlars")
    session = world.show(session_id, "--no-redact")
    assert (session["title"], session["note"]) == ("Quince plan", "Ask about medlars")
    for query in ("quince", "medlar apricot"):
        assert (
            world.ids(query)
            == [each["id"] for each in world.json("search", query)["sessions"]]
            == [session_id]
        )
    world.run("export", "--to", tmp_path / "out")
    assert not any("medlars" in path.read_text("utf-8") for path in (tmp_path / "out").iterdir())
    world.run("label", session_id, "--title", "")
    assert world.show(session_id)["title"] == "Agent's"


async def test_the_app_edits_them(world):
    world.cli("Old")
    async with running() as app:
        await app.type("TNew")
        await app.press("enter")
        await app.lists("New")
        await app.type("NLater")
        await app.press("enter")
        await app.sees("Note Later")
        await app.press("u", "u")
        await app.lists("Old")


async def test_the_overview_in_the_app_and_on_the_command_line(world):
    def ago(days):
        return (datetime.now(UTC) - timedelta(days=days)).isoformat()

    summary = "<checkpoint_title>Half way</checkpoint_title><next_steps>Ship it</next_steps>"
    more = edited("/home/dev/src/shop/cart.py") * 2 + lines(
        event("session.compaction_complete", summaryContent=summary),
        event("session.usage_record", usage={"inputTokens": 1200, "outputTokens": 80}),
        event("session.model_change", newModel="gpt-5"),
    )
    ids = [world.cli("Cart", at=ago(days), more=more, repository="a/shop") for days in (1, 2, 15)]
    world.file("W", *ids)
    parts = [
        "▁▅▁█",
        "3 sessions · 3 turns",
        "Half way · Next: Ship it",
        "a/shop",
        "shop/cart.py",
        "gpt-5",
        "3,600",
    ]
    printed = world.run("workspace", "show", "W").stdout
    assert [part for part in parts if part not in printed] == []
    assert "6  shop/cart.py" in printed
    async with running() as app:
        await app.press("left", "G")
        await app.sees("3 sessions · 3 turns")
        assert [part for part in parts if part not in app.text] == []
        await app.press("enter")
        await app.sees("Why?")


@pytest.mark.parametrize("sample", ["copilot-1.0.102", "copilot-1.0.35"])
def test_tokens_are_counted_once_across_a_resume(world, sample):
    world.add_sample(sample)
    world.file("W", "f66de849" if sample.endswith("102") else "1967d64e")
    assert "9,600  In" in world.run("workspace", "show", "W").stdout  # Eight calls of 1,200.


async def test_sorting_and_the_view_are_remembered(world):
    first = world.cli("B", at="2026-01-01T00:00:00Z")
    append(world.log(first), exchange("More", at="2026-04-01T00:00:00Z"))
    longest = world.cli(
        "C", at="2026-02-01T00:00:00Z", more=exchange("x", at="2026-02-02T00:00:00Z") * 5
    )
    world.file("W", first, longest, world.cli("a", at="2026-03-01T00:00:00Z"))
    world.cli("Outside")
    assert [each["title"] for each in world.sessions("--sort", "title")] == [
        "a",
        "B",
        "C",
        "Outside",
    ]
    async with running() as app:
        await app.open_view("W")
        for order in ("BaC", "aCB", "aBC"):
            await app.lists(*order)
            await app.press("s")
        await app.lists(*"CBa")
    async with running() as app:
        await app.lists(*"CBa")
        await app.sees("W · longest")


async def test_the_current_folders_view(world, tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    world.cli("Here", cwd=os.path.join(os.getcwd(), "sub"))
    world.cli("Elsewhere")
    assert [each["title"] for each in world.sessions("dir:.")] == ["Here"]
    async with running() as app:
        await app.press(".")
        await app.lists("Here")


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("work", "workspace"),
        ("workspace show co", "Contoso"),
        ("list -w C", "Contoso"),
        ("resume 00", "0001abcd"),
    ],
)
def test_shell_completion(world, monkeypatch, words, offered):
    world.file("Contoso", world.cli())
    assert "_HANGAR_COMPLETE" in world.run("completion", "zsh").stdout
    monkeypatch.setenv("_HANGAR_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"hangar {words}")
    monkeypatch.setenv("COMP_CWORD", str(len(words.split())))
    assert world.spawn().communicate()[0].startswith(f"plain,{offered}")


def test_a_file_is_counted_once_from_whichever_folder_it_was_edited(world):
    edit = edited("/src/api/auth.py")
    world.file("W", world.cli(cwd="/src/api", more=edit), world.cli(cwd="/src/web", more=edit))
    shown = world.run("workspace", "show", "W").stdout
    assert [line.split() for line in shown.splitlines() if "/auth.py" in line] == [
        ["2", "api/auth.py"]
    ]
