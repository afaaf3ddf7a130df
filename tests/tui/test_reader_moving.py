import os

import pytest

from copilot_hangar.core.catalog.reader import SessionReader
from support.reader import on_day, reading, row_with, shown, spot, turns
from support.screen import running
from support.world import append, exchange, ran


@pytest.fixture
def long_session(world):
    def work(number):
        return b"".join(ran(f"make {number}-{each}", output="made") for each in range(4))

    return world.cli("Long", "Question 1.", more=turns(2, 90, work))


async def test_keys_go_from_prompt_to_prompt_and_the_turn_is_always_shown(long_session):
    async with reading() as app:
        await app.sees("turn 1 of 90")
        await app.press("J", "J", "}")
        await app.sees("turn 4 of 90")
        assert row_with(app, "Question 4.") == 1
        await app.press("j", "j", "j", "K")
        assert row_with(app, "Question 4.") == 1
        await app.press("K")
        await app.sees("turn 3 of 90")
        await app.press("G")
        await app.sees("turn 90 of 90")
        await app.press("K")
        await app.sees("turn 89 of 90")


async def test_a_turn_is_reached_by_its_number(long_session):
    async with reading() as app:
        await app.press(":", "5", "7", "enter")
        await app.sees("turn 57 of 90")
        assert row_with(app, "Question 57.") == 1
        await app.press(":", "9", "1", "enter")
        await app.is_told("There is no turn 91: this session has 90 turns.")
        await app.press(":", "3", "escape")
        assert row_with(app, "Question 57.") == 1


async def test_the_date_is_shown_where_the_day_changes(world):
    world.cli(at="2026-03-04T12:00:00Z", more=on_day(4, "Same day") + on_day(6, "Later"))
    async with reading() as app:
        headings = [line for line in shown(app) if "You " in line]
        assert ["2026-03-" in line for line in headings] == [True, False, True]
        await app.press("J", "J")
        await app.until(lambda: "turn 3 of 3" in app.lines[-2] and "2026-03-0" in app.lines[-2])


@pytest.mark.parametrize("size", [(80, 24), (140, 30)])
async def test_the_outline_filters_prompts_and_goes_to_one(long_session, size):
    async with reading(size) as app:
        assert ("Prompts" in app.text) == (size[0] > 100)
        await app.press("o", *"7. ques")
        await app.sees("Prompts: 9 of 90")
        await app.press("down", "down", "enter")
        await app.sees("turn 27 of 90")
        assert row_with(app, "Question 27.") == 1


async def test_a_click_in_the_outline_goes_to_that_prompt(long_session):
    async with reading() as app:
        await app.pilot.click("#outline", offset=(8, 12))
        await app.sees("turn 12 of 90")


async def test_space_and_control_keys_page(long_session):
    async with reading() as app:
        first = shown(app)
        half = len(first) // 2
        await app.press("ctrl+d")
        assert [line[1:] for line in shown(app)[:5]] == [line[1:] for line in first[half:][:5]]
        await app.press("ctrl+u", "space")
        assert shown(app)[0][1:] == first[-1][1:]
        await app.press("b")
        assert shown(app) == first
        assert not app.state.marked


async def test_keys_that_manage_workspaces_do_nothing(long_session, world):
    async with reading() as app:
        await app.press(*"nNaxrRSPu")
        assert app.app.screen is app.main
        assert app.state.is_zoomed
    assert world.workspaces() == {}


async def test_showing_tools_and_resizing_keep_the_place(long_session):
    async with reading() as app:
        await app.press(":", "1", "0", "enter", *"j" * 5)
        row = row_with(app, "Answer 10 begins")
        await app.press(*"j" * row, "t")
        await app.sees("Ran make 11-0")
        assert row_with(app, "Answer 10 begins") == 0
        for size in [(60, 20), (200, 50), (120, 30)]:
            await app.pilot.resize_terminal(*size)
            await app.pilot.pause()
            assert row_with(app, "Answer 10 begins") == 0
        await app.press("escape")
        await app.sees("Workspaces")
        assert row_with(app, "Answer 10 begins") == 0


async def test_the_wheel_and_the_scrollbar_move_the_text(long_session):
    async with reading() as app:
        pane, before = app.main.preview, row_with(app, "Question 2.")
        pane.scroll_relative(y=3, animate=False)
        await app.until(lambda: row_with(app, "Question 2.") == before - 3)
        pane.scroll_to(y=pane.max_scroll_y // 2, animate=False)
        await app.until(lambda: 35 < pane.turn < 55)
        await app.pilot.click(offset=spot(app, "4 tools"))
        await app.sees("Ran make")


@pytest.mark.parametrize("is_at_end", [True, False])
async def test_the_end_of_a_live_session_is_followed(world, long_session, is_at_end):
    world.log(long_session).with_name(f"inuse.{os.getpid()}.lock").write_text(str(os.getpid()))
    async with running() as app:
        await app.sees("○ idle")
        await app.press("tab", "G")
        await app.sees("Answer 90 begins")
        if not is_at_end:
            await app.press("k")
        before = shown(app)
        append(world.log(long_session), turns(91, 95) + exchange("Newest"))
        await app.sees(" of 96")
        assert ("Newest" in app.text) == is_at_end
        assert (shown(app) == before) != is_at_end


async def test_the_reader_does_not_open_on_nothing(long_session):
    async with running() as app:
        await app.press("/", *"zzzz", "enter", "z")
        await app.is_told("There is no session under the cursor.")
        assert "Workspaces" in app.text


async def test_a_huge_session_is_not_read_while_the_cursor_only_passes_it(world, monkeypatch):
    world.cli("First", at="2026-05-01T00:00:00Z")
    world.cli("Huge", more=turns(2, 500))
    world.cli("Last", at="2026-01-01T00:00:00Z")
    titles, read = [], SessionReader.read
    async with running() as app:
        await app.sees("─ First ─")
        monkeypatch.setattr("copilot_hangar.tui.panes.preview.pane._REST_SECONDS", 60)
        monkeypatch.setattr(
            SessionReader, "read", lambda *args: titles.append(args[1].title) or read(*args)
        )
        await app.press("j", "j")
        await app.sees("─ Last ─")
        assert titles == ["Last"]
        monkeypatch.setattr("copilot_hangar.tui.panes.preview.pane._REST_SECONDS", 0.1)
        await app.press("k")
        await app.sees("turn 1 of 500")
