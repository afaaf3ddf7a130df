"""Who needs the user, getting there, and starting new work, in the app."""

import pytest

from support.presence import dead_pid, finished, granted, lock, permission, process, waiting
from support.screen import running
from support.world import HANGAR, append, exchange, request, snapshot


@pytest.fixture
def busy(world):
    """By title, sessions in each state."""
    ids = {
        "Later": waiting(world, "Later", "make deploy", since="2026-03-04T12:00:00Z"),
        "Longest": waiting(world, "Longest", since="2026-03-04T11:00:00Z"),
        "Busy": world.cli("Busy", more=permission("make") + granted()),
        "Resting": world.cli("Resting"),
        "Crashed": waiting(world, "Crashed", pid=dead_pid()),
        "Closed": world.cli("Closed", at="2026-05-01T00:00:00Z"),
    }
    lock(world, ids["Busy"]), lock(world, ids["Resting"])
    return ids


async def test_rows_workspaces_and_the_preview_say_who_waits(world, busy):
    world.file("Shop", busy["Later"], busy["Longest"], busy["Busy"], busy["Closed"])
    async with running() as app:
        marks = {title: app.row(title).text[1] for title in busy}
        assert "".join(marks.values()) == "▲▲●○◌ "
        assert "make deploy" in app.row("Later").text
        assert any("Shop" in line and "▲2 ●1 4" in line for line in app.lines)
        await app.open_view("Active")
        await app.lists("Longest", "Later", "Busy", "Resting")
        await app.sees("Asks rm -rf build")
        append(world.log(busy["Longest"]), granted() + finished())
        await app.until(lambda: app.titles[:2] == ["Later", "Busy"])
        await app.until(lambda: "All done." in app.text and "Asks" not in app.text)


async def test_one_key_goes_round_the_waiting_and_leaves_a_view_only_if_it_must(world, busy):
    world.file("Shop", busy["Longest"], busy["Closed"])
    async with running() as app:
        await app.open_view("Shop")
        await app.lists("Closed", "Longest")
        visited = []
        for _ in range(3):
            await app.press("i")
            visited.append((app.state.session.title, bool(app.state.workspace)))
        assert visited == [("Longest", True), ("Later", False), ("Longest", False)]


@pytest.mark.parametrize("is_on", [True, False])
async def test_it_rings_for_a_wait_and_for_an_end_without_any_chat_text(
    world, busy, monkeypatch, is_on
):
    world.configure("notify = true" if is_on else "")
    async with running() as app:
        sent = []
        monkeypatch.setattr(app.app._driver, "write", sent.append)
        monkeypatch.setattr(app.app, "bell", lambda: sent.append("bell"))
        append(world.log(busy["Resting"]), exchange("More") + permission("secret-plan"))
        await app.until(lambda: app.row("Resting").text[1] == "▲")
        append(world.log(busy["Busy"]), finished())
        await app.until(lambda: app.row("Busy").text[1] == "○")
    start = "\x1b]9;Hangar: Copilot CLI session"
    waits, ends = f"{start} 0004abc is waiting for you\a", f"{start} 0003abc has finished\a"
    assert sent == (["bell", waits, "bell", ends] if is_on else [])


async def test_enter_says_where_it_runs_and_a_second_enter_starts_nothing(world, launches):
    with process() as agent:
        waiting(world, "Asks", pid=agent.pid)
        async with running() as app:
            await app.press("enter")
            await app.sees(str(agent.pid))
            await app.press("enter")
            assert ("second" in app.text, launches()) == (True, [])


async def test_the_palette_reopens_the_interrupted(world, busy, clipboard):
    async with running() as app:
        await app.press("ctrl+p", *"interrupted", "enter")
        await app.sees("Start 1 agent")
        await app.press("y")
        await app.is_told("the commands")
    assert clipboard == [f"copilot --resume={busy['Crashed']}"]


async def test_what_cannot_be_started_is_refused_before_any_more_typing(world):
    world.chat(snapshot(request("Why?")))
    async with running() as app:
        await app.press("F")
        await app.is_told("has no fork")
        await app.press("ctrl+n")
        await app.sees("New session")
        await app.press(*"/nowhere", "enter")
        await app.is_told("no folder")
        assert app.app.screen is app.main


def test_a_new_session_and_a_fork_get_windows_and_enter_goes_to_a_pane(
    world, folder, launches, terminal
):
    parent = world.cli("Parent", cwd=folder)
    world.file("Shop", parent)

    def type_after(sign, *keys):
        terminal.sees(sign)
        terminal.press(*keys)

    def back_from_the_agent():
        terminal.sees("The agent is waiting")
        terminal.tmux("select-window", "-t", "0")

    terminal.start(HANGAR)
    type_after("In Shop", "F")
    type_after("Fork Parent", "Again", "Enter")
    back_from_the_agent()
    terminal.press("Left", "G", "C-n")
    type_after("New session in Shop", "Enter")
    type_after("Start Copilot CLI", "Tax", "Enter")
    terminal.press("Why so high?", "Enter")
    back_from_the_agent()
    fork, new = launches()
    assert fork == [folder, f"--resume={parent}", "--interactive=/fork Again"]
    assert [new[0], *new[2:]] == [folder, "--name=Tax", "--interactive=Why so high?"]
    assert new[1].partition("=")[2] in world.ids("-w", "Shop")

    pid = terminal.tmux("display-message", "-p", "-t", ":1", "#{pane_pid}")
    waiting(world, "Needs you", pid=int(pid))
    type_after("next waiting", "i")
    type_after("Asks rm -rf build", "Enter")
    terminal.until(lambda: terminal.tmux("display-message", "-p", "#I").strip() == "1")
    assert len(launches()) == 2
